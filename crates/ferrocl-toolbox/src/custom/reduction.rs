//! Driving a user's pair of reduction kernels.
#![allow(unsafe_code)]

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::types::ClType;
use ferrocl_core::{Arg, Buffer, Error, Kernel, Queue, Result, WorkSize};

use super::in_place;

/// A reduction by two kernels of your own, in which each group leaves one partial result.
///
/// `main` reads the data, and `fold` runs on the partial results until one is left. Each level
/// writes to a new buffer, so no group overwrites what another has yet to read. Work sizes are
/// rounded up to whole groups, so the kernels must check their ids. In one dimension they are:
///
/// ```c
/// kernel void first(/* your arguments */, ulong n, global A* partial);
/// kernel void fold(global const A* values, ulong n, global A* partial);
/// // Each group writes partial[get_group_id(0)].
/// ```
///
/// In two, `ulong m, ulong n` replace `ulong n`, and the second dimension is the one reduced. `fold`
/// finds the value of ids `(i, j)` at `values[j * m + i]`, and for each `i` below `m` both kernels
/// write `partial[get_group_id(1) * m + i]`.
///
/// ```
/// use ferrocl_core::{Program, Queue, with_default};
/// use ferrocl_toolbox::{GROUP_HEADER, GROUP_HEADER_NAME, KernelReduction};
///
/// const SOURCE: &str = r#"
/// #include "ferrocl_group.h"
/// FERROCL_GROUP_FUNCTIONS(greatest, uint, max)
///
/// kernel void fold(global const uint* values, ulong n, global uint* partial) {
///     local uint scratch[16];
///     uint greatest = greatest_reduce(get_global_id(0) < n ? values[get_global_id(0)] : 0, scratch);
///     if (get_local_id(0) == 0) partial[get_group_id(0)] = greatest;
/// }"#;
///
/// with_default(|| {
///     let fold = Program::source(SOURCE).header(GROUP_HEADER_NAME, GROUP_HEADER).build()?.kernel("fold")?;
///     let queue = Queue::current()?;
///     let values = queue.upload(&Vec::from_iter(0..1000u32))?;
///     let reduction = KernelReduction::new(&fold, &fold);
///     // SAFETY: the kernel reads below `n`, and writes one result for each group of 16.
///     let greatest = unsafe { reduction.run::<u32>(&queue, values.len(), 16, &[&&values])? };
///     assert_eq!(greatest.get(0)?, 999);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[doc(alias = "enq-reduce!")]
#[derive(Clone, Copy, Debug)]
pub struct KernelReduction<'a> {
    main: &'a Kernel,
    fold: &'a Kernel,
    in_place: bool,
}

impl<'a> KernelReduction<'a> {
    /// The reduction that starts with `main` and goes on with `fold`.
    pub fn new(main: &'a Kernel, fold: &'a Kernel) -> Self {
        Self { main, fold, in_place: false }
    }

    /// The same for kernels in the form that ClojureCL's `enq-reduce!` takes, which have no length
    /// and fold their accumulator in place:
    ///
    /// ```c
    /// kernel void first(global A* acc, /* your arguments */);
    /// kernel void fold(global A* acc); // reads acc[get_global_id(0)]
    /// // Each group writes acc[get_group_id(0)].
    /// ```
    ///
    /// In two dimensions `m` is `get_global_size(0)`: `fold` reads `acc[get_global_id(1) * m + i]`,
    /// and both kernels write `acc[get_group_id(1) * m + i]`.
    ///
    /// No work-item lies past the length, so groups may be smaller than asked for, down to one
    /// work-item. `main` is quickest where its group divides the length. `fold` is launched with a
    /// global offset, which keeps what it reads apart from what it writes.
    pub fn in_place(main: &'a Kernel, fold: &'a Kernel) -> Self {
        Self { main, fold, in_place: true }
    }

    /// Reduces `n` work-items in groups of `group`, to a buffer of one element. It does not wait.
    ///
    /// # Safety
    ///
    /// As for a launch: both kernels must stay inside their buffers, and write only `partial` and
    /// what `args` borrows mutably.
    pub unsafe fn run<A: ClType>(
        &self,
        queue: &Queue,
        n: usize,
        group: usize,
        args: &[&dyn Arg],
    ) -> Result<Buffer<A>> {
        // SAFETY: the caller vouches for the kernels.
        unsafe { self.run_levels(queue, None, n, group, args) }
    }

    /// Reduces `[m, n]` work-items along `n`, to a buffer of `m` elements. It does not wait.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run).
    pub unsafe fn run_2d<A: ClType>(
        &self,
        queue: &Queue,
        [m, n]: [usize; 2],
        [group_m, group_n]: [usize; 2],
        args: &[&dyn Arg],
    ) -> Result<Buffer<A>> {
        // SAFETY: the caller vouches for the kernels.
        unsafe { self.run_levels(queue, Some((m, group_m)), n, group_n, args) }
    }

    /// `kept` is the length and group size of the dimension that is not reduced.
    unsafe fn run_levels<A: ClType>(
        &self,
        queue: &Queue,
        kept: Option<(usize, usize)>,
        mut n: usize,
        group: usize,
        args: &[&dyn Arg],
    ) -> Result<Buffer<A>> {
        if n == 0 || group < 2 {
            let message = format!(
                "a reduction by kernels needs a length of 1 or more and groups of 2 or more along it, \
                 but got {n} and {group}"
            );
            return Err(Error::misuse(ErrorCode::InvalidWorkGroupSize, message));
        }
        if self.in_place {
            // SAFETY: the caller vouches for the kernels.
            return unsafe { in_place::run([self.main, self.fold], queue, kept, n, group, args) };
        }
        let level = |kernel: &Kernel, n: usize, args: &[&dyn Arg]| -> Result<Buffer<A>> {
            let (m, size) = match kept {
                None => (1, WorkSize::covering(n, group)),
                Some((m, group_m)) => (m, WorkSize::covering([m, n], [group_m, group])),
            };
            let mut partial = queue.zeros(m.saturating_mul(n.div_ceil(group)))?;
            let lengths = [m as u64, n as u64];
            let lengths = lengths[kept.is_none().into()..].iter().map(|length| length as &dyn Arg);
            let out = &mut partial;
            let args: Vec<_> =
                args.iter().copied().chain(lengths).chain([&out as &dyn Arg]).collect();
            // SAFETY: the caller vouches for the kernels, given the documented sizes.
            unsafe { queue.launch(kernel, size, &args[..])? };
            Ok(partial)
        };
        let mut partial = level(self.main, n, args)?;
        while n > group {
            n = n.div_ceil(group);
            partial = level(self.fold, n, &[&&partial])?;
        }
        Ok(partial)
    }
}
