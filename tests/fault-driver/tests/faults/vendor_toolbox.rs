//! The toolbox on other vendors' GPUs, as the fault driver plays them.

use std::sync::{Arc, Mutex};

use ferrocl::prelude::*;
use ferrocl::{Error, Result};
use ferrocl_fault_driver::roles::vendors::*;
use ferrocl_fault_driver::{Role, ledger};

use crate::{on_vendor, programs};

fn scans_and_sums(queue: &Queue) -> Result<()> {
    let ones = queue.upload(&[1u32; 10_000])?;
    assert_eq!(queue.to_vec(&ones.on(queue).inclusive_scan()?)?, Vec::from_iter(1..=10_000));
    assert_eq!(ones.on(queue).sum()?, 10_000);
    Ok(())
}

#[test]
fn a_smaller_group_is_tried_when_apple_refuses_the_kernel() {
    on_vendor(apple_m1, scans_and_sums);
}

#[test]
fn a_smaller_group_is_tried_when_adreno_refuses_the_build() {
    on_vendor(adreno, scans_and_sums);
}

#[test]
fn a_device_without_64_bit_integers_is_refused_by_name() {
    on_vendor(videocore, |queue| {
        programs::saxpy(queue)?;
        let refusal = scans_and_sums(queue).unwrap_err();
        let is_named = refusal.to_string().contains("64-bit integers");
        assert!(is_named && matches!(refusal, Error::Unsupported { .. }), "{refusal}");
        assert_eq!(ledger().calls_of("clBuildProgram"), 1);
        Ok(())
    });
}

/// Arithmetic flushes them there, as the manual says. Ordering and moving must keep every bit.
#[test]
fn denormals_are_ordered_and_moved_unchanged_on_a_device_that_flushes_them() {
    on_vendor(amd_gfx803, |queue| {
        let mut tiny = queue.upload(&[3, 1, 0, 2].map(f32::from_bits))?;
        let doubled = tiny.on(queue).map(|x| x * 2.0)?;
        assert_eq!(queue.get(&doubled, 0)?.to_bits(), 0, "the role flushes them");
        let (least, greatest) = (tiny.slice(..2)?.min()?, tiny.slice(1..)?.max()?);
        assert_eq!([least, greatest].map(|found| found.unwrap().to_bits()), [1, 2]);
        assert_eq!(tiny.rows([2, 2]).max()?.cast::<u32>()?.to_vec()?, [3, 2]);
        assert_eq!((tiny.argmin()?, tiny.unique()?.len()), (Some(2), 4));
        assert_eq!(tiny.histogram_even(2, 0.0..f32::from_bits(3))?.to_vec()?, [2, 1]);
        tiny.on_mut(queue).sort()?;
        assert_eq!(queue.to_vec(&tiny.cast::<u32>()?)?, [0, 1, 2, 3]);
        Ok(())
    });
}

/// The role's sub-group functions are macros, so one that is made to fail shows that it is used.
fn assert_scans_use(function: &'static str, vendor: fn() -> Vec<Role>) {
    let sources = Arc::new(Mutex::new(Vec::new()));
    let seen = sources.clone();
    let spy: Role = Arc::new(move |call| {
        if call.name == "clCreateProgramWithSource" {
            seen.lock().unwrap().push(call.source());
        }
        None
    });
    on_vendor(
        || [vec![spy], vendor()].concat(),
        |queue| {
            scans_and_sums(queue)?;
            let scan = sources.lock().unwrap().remove(0);
            let poisoned = format!("#undef {function}\n#define {function}(...) is_used\n{scan}");
            let error = Program::source(poisoned).build_in(queue.context()).err();
            assert!(error.is_some_and(|error| error.to_string().contains("is_used")));
            Ok(())
        },
    );
}

#[test]
fn scans_use_amds_sub_groups_although_it_has_no_shuffles() {
    assert_scans_use("sub_group_scan_inclusive_add", amd_gfx90a);
}

#[test]
fn scans_use_intels_sub_groups() {
    assert_scans_use("get_sub_group_id", intel_gpu);
}
