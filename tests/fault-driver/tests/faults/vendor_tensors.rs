//! Tensors on other vendors' GPUs, as the fault driver plays them.

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_fault_driver::ledger;
use ferrocl_fault_driver::roles::vendors::*;

use crate::on_vendor;

fn sums_rows_and_builds_only_once(queue: &Queue) -> Result<()> {
    let sums = || {
        let rows = Tensor::<i32>::from_buffer(queue.upload(&[1; 600])?, [2, 300])?;
        rows.sum_axis(1).to_vec()
    };
    assert_eq!(sums()?, [300; 2]);
    let builds = ledger().calls_of("clBuildProgram");
    assert!(builds > 1, "the role refuses the first group");
    assert_eq!((sums()?, ledger().calls_of("clBuildProgram")), (vec![300; 2], builds));
    Ok(())
}

/// `cargo xtask compilers` then gives these programs to AMD's and Intel's compilers.
#[test]
fn a_product_and_passes_over_its_rows_run_as_built_for_amd() {
    on_vendor(amd_gfx90a, |queue| {
        let a = Tensor::<f32>::from_buffer(queue.upload(&[1.0, 2.0, 3.0, 5.0])?, [2, 2])?;
        let square = a.matmul(&a);
        assert_eq!(
            (&square - square.max_axis(1).insert_axis(1)).to_vec()?,
            [-5.0, 0.0, -13.0, 0.0]
        );
        Ok(())
    });
}

#[test]
fn a_smaller_group_is_tried_when_apple_refuses_the_kernel() {
    on_vendor(apple_m1, sums_rows_and_builds_only_once);
}

#[test]
fn a_smaller_group_is_tried_when_adreno_refuses_the_build() {
    on_vendor(adreno, sums_rows_and_builds_only_once);
}
