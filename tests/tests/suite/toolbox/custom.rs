//! The header and the reduction driver for users' own kernels.

use ferrocl::prelude::*;
use ferrocl::toolbox::{GROUP_HEADER, GROUP_HEADER_NAME, KernelReduction};
use ferrocl::{Queue, Result};
use ferrocl_tests::{Capability, Rng, require};

use super::cases::*;

fn kernel(name: &str) -> Result<Kernel> {
    let source = Program::source(include_str!("custom.cl")).option("-cl-std=CL1.2");
    source.header(GROUP_HEADER_NAME, GROUP_HEADER).build()?.kernel(name)
}

#[test]
fn the_header_reduces_and_scans_groups_of_any_shape() {
    on_own_path(|| {
        let kernel = kernel("prefixes")?;
        for shape in [[1, 1, 1], [29, 1, 1], [4, 3, 2]] {
            let len = shape.iter().product();
            let maps = Rng::new(len as u64).vec(len, invertible_map);
            let (input, mut out) = (Buffer::from_slice(&maps)?, Buffer::<u32>::zeros(3 * len)?);
            let args = (&input, &mut out, Local::<u32>::new(len));
            // SAFETY: each work-item of the one group reads one element and writes three.
            unsafe { kernel.launch(WorkSize::new(shape).local(shape), args)? };
            let prefix = |end: usize| maps[..end].iter().copied().fold(UNCHANGED, compose);
            let expected = (0..len).flat_map(|i| [prefix(i), prefix(i + 1), prefix(len)]);
            assert_holds(&out, &Vec::from_iter(expected));
        }
        Ok(())
    });
}

#[test]
fn two_kernels_reduce_to_one_value() {
    on_own_path(|| {
        let (main, fold, queue) =
            (kernel("sum_scaled")?, kernel("sum_partial")?, Queue::current()?);
        for len in [1, 8, 9, 64, 65, 1000] {
            let x = Rng::new(len as u64).vec(len, Rng::u32);
            let input = Buffer::from_slice(&x)?;
            // SAFETY: both kernels read below `n`, and write one sum for each group of 8.
            let sum = unsafe {
                KernelReduction::new(&main, &fold).run(&queue, len, 8, &[&&input, &3u64])?
            };
            assert_holds(&sum, &[x.iter().map(|&v| 3 * v as u64).sum::<u64>()]);
        }
        Ok(())
    });
}

#[test]
fn two_kernels_reduce_along_the_second_dimension() {
    on_own_path(|| {
        let (kernel, queue, [m, n]) = (kernel("sum_along")?, Queue::current()?, [5, 77]);
        let x = Rng::new(1).vec(m * n, |rng| rng.u32() as u64);
        let (input, reduction) = (Buffer::from_slice(&x)?, KernelReduction::new(&kernel, &kernel));
        // SAFETY: the kernel reads inside `m` by `n`, and writes `m` sums for each group along `n`.
        let sums = unsafe { reduction.run_2d(&queue, [m, n], [2, 4], &[&&input])? };
        assert_holds(&sums, &Vec::from_iter((0..m).map(|i| x[i..].iter().step_by(m).sum::<u64>())));
        // SAFETY: as above; groups of one would never finish, and are refused.
        let endless = unsafe { reduction.run_2d::<u64>(&queue, [m, n], [2, 1], &[&&input]) };
        assert_refused(endless, &["groups of 2 or more"]);
        Ok(())
    });
}

#[test]
fn kernels_that_have_no_length_and_fold_in_place_run_unchanged() {
    // Oclgrind takes the target of a partial copy for uninitialised.
    require!(Capability::FullSpeed);
    on_own_path(|| {
        let (main, fold) = (kernel("start_in_place")?, kernel("fold_in_place")?);
        let (reduction, queue) = (KernelReduction::in_place(&main, &fold), Queue::current()?);
        let x = Rng::new(1).vec(6 * 37, Rng::u32);
        let input = Buffer::from_slice(&x)?;
        let sum =
            |values: &[u32], step| values.iter().step_by(step).map(|&v| v as u64).sum::<u64>();
        for len in [1, 4, 37, 64, 68] {
            // SAFETY: the first kernel reads one element for each work-item.
            let found = unsafe { reduction.run(&queue, len, 4, &[&&input])? };
            assert_holds(&found, &[sum(&x[..len], 1)]);
        }
        // SAFETY: as above.
        let found = unsafe { reduction.run_2d(&queue, [6, 37], [4, 4], &[&&input])? };
        assert_holds(&found, &Vec::from_iter((0..6).map(|i| sum(&x[i..], 6))));
        Ok(())
    });
}
