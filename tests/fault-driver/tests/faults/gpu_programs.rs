//! The programs that AMD's and Intel's GPUs get give right results. `cargo xtask compilers` then
//! gives the same programs to those vendors' compilers.

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_fault_driver::roles::vendors::{amd_gfx90a, intel_gpu};
use ferrocl_tests::Rng;

use crate::on_vendor;

/// The primitives whose work-items work together, and so differ with the device's sub-groups.
fn collectives(queue: &Queue) -> Result<()> {
    let mut host = Rng::new(1).vec(20_000, |rng| rng.u32() % 1000);
    let mut numbers = queue.upload(&host)?;
    let sum = host.iter().sum::<u32>();
    assert_eq!(numbers.sum()?, sum.into());
    assert_eq!(numbers.inclusive_scan()?.get(host.len() - 1)?, sum);
    assert_eq!(numbers.map(|x| x.cast::<f32>())?.max()?, Some(999.0));
    let small = Vec::from_iter(host.iter().copied().filter(|&x| x < 100));
    assert_eq!(numbers.filter(|x| x.lt(100))?.to_vec()?, small);
    assert_eq!(numbers.histogram(10, |x| x / 100)?.get(0)? as usize, small.len());
    assert_eq!(numbers.sum_by_key(&numbers)?.1.sum()?, sum.into());
    assert_eq!(numbers.reduce_by_key(&numbers, |a, b| a + b)?.1.sum()?, sum.into());
    let mut merge_sorted = queue.duplicate(&numbers)?;
    merge_sorted.sort_by(|a, b| a.lt(b))?;
    host.sort_unstable();
    assert!(merge_sorted.intersection(&merge_sorted)?.to_vec()? == host);
    assert_eq!(numbers.nth_smallest(777)?, host[777]);
    numbers.sort()?;
    assert!(numbers.to_vec()? == host);
    Ok(())
}

#[test]
fn collective_primitives_run_as_built_for_amd() {
    on_vendor(amd_gfx90a, collectives);
}

#[test]
fn collective_primitives_run_as_built_for_intel() {
    on_vendor(intel_gpu, collectives);
}
