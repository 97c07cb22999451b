//! Driving reduction kernels that take no length, and fold their accumulator in place.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Arg, Buffer, Kernel, Queue, Result, WorkSize};

/// `kept` is the length and group size of the dimension that is not reduced. A row is the partial
/// results at one place along the reduced one.
///
/// # Safety
///
/// The kernels have the form that [`in_place`](super::KernelReduction::in_place) describes, and
/// `main` is sound with `args`.
pub(super) unsafe fn run<A: ClType>(
    [main, fold]: [&Kernel; 2],
    queue: &Queue,
    kept: Option<(usize, usize)>,
    n: usize,
    group: usize,
    args: &[&dyn Arg],
) -> Result<Buffer<A>> {
    let kept = kept.map(|(m, group_m)| (m, dividing(m, group_m)));
    let m = kept.map_or(1, |(m, _)| m);
    let size = |start: usize, rows: usize, group: usize| match kept {
        None => WorkSize::new(rows).local(group).offset(start),
        Some((m, group_m)) => WorkSize::new([m, rows]).local([group_m, group]).offset([0, start]),
    };

    let first_group = dividing(n, group);
    let mut rows = n / first_group;
    let mut partial = queue.zeros::<A>(m.saturating_mul(rows))?;
    let out = &mut partial;
    let args = [&[&out as &dyn Arg], args].concat();
    // SAFETY: the caller vouches for the kernel, and there is a row for each group.
    unsafe { queue.launch(main, size(0, n, first_group), &args[..])? };

    while rows > 1 {
        // The results come first, and then the rows that they are made of.
        let (results, rest) = (rows.div_ceil(group), rows % group);
        let mut both = queue.zeros::<A>(m * (results + rows))?;
        queue.copy(&partial, &mut *both.slice_mut(m * results..)?)?;
        // A last, smaller group takes a launch of its own, in which its group id is 0.
        if rest > 0 {
            // SAFETY: it reads the last `rest` rows, and writes the first.
            unsafe { queue.launch(fold, size(results + rows - rest, rest, rest), &mut both)? };
            if results > 1 {
                let (front, mut back) = both.split_at_mut(m * (results - 1))?;
                queue.copy(&*front.slice(..m)?, &mut *back.slice_mut(..m)?)?;
            }
        }
        if rows > rest {
            // SAFETY: it reads rows from `results` on, and writes one before those for each group.
            unsafe { queue.launch(fold, size(results, rows - rest, group), &mut both)? };
        }
        both.truncate(m * results);
        (partial, rows) = (both, results);
    }
    Ok(partial)
}

/// The largest group of at most `group` work-items that divides `len`.
fn dividing(len: usize, group: usize) -> usize {
    (1..=group.min(len)).rev().find(|&size| len.is_multiple_of(size)).unwrap_or(group)
}
