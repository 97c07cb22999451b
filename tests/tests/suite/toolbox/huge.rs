//! Lengths beyond 2^32, checked on the device. They run with `FERROCL_TEST_LONG=1`.

use std::sync::Mutex;

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, require};

use super::cases::{assert_holds, has_warps, is_long, tuned};

const ROUNDS: usize = (1 << 24) + 3;
const LEN: usize = 256 * ROUNDS;

/// Runs `check` on the bytes 0 to 255, over and over.
fn on_huge_buffer(check: impl Fn(Buffer<u8>) -> Result<()>) {
    static MEMORY: Mutex<()> = Mutex::new(());
    if !is_long() {
        return ferrocl_tests::skip("FERROCL_TEST_LONG=1");
    }
    require!(Capability::Allocation(LEN as u64), Capability::FullSpeed);
    let _one_at_a_time = MEMORY.lock();
    let tunings = match (Capability::Gpu.is_present(), has_warps()) {
        (true, _) => &["", "portable"][..],
        (false, true) => &["", "nvidia"],
        (false, false) => &[""],
    };
    tunings.iter().for_each(|tuning| tuned(tuning, || check(Buffer::iota(LEN)?)));
}

fn assert_all(found: &Buffer<u8>, expected: impl FnOnce(Expr<u64>) -> Expr<u64>) -> Result<()> {
    let expected = Buffer::<u8>::from_fn(found.len(), |i| expected(i).cast())?;
    assert_eq!(found.zip_reduce(&expected, |a, b| a ^ b, 0, |a, b| a | b)?, 0);
    Ok(())
}

#[test]
fn reductions_and_histograms_count_past_32_bits() {
    on_huge_buffer(|mut x| {
        assert_eq!(x.sum()?, (ROUNDS * 255 * 128) as u64);
        assert_holds(&x.histogram(2, |v| v.gt(255).cast::<u8>())?, &[LEN as u64, 0]);
        x.map_in_place(|v| v / 2)?;
        x.slice_mut(LEN - 5..)?.fill(200)?;
        assert_eq!(x.argmax()?, Some(LEN - 5));
        assert_holds(
            &x.gather(&Buffer::from_slice(&[LEN as u64 - 6, LEN as u64 - 1])?)?,
            &[125, 200],
        );
        Ok(())
    });
}

#[test]
fn a_scan_runs_past_32_bits() {
    on_huge_buffer(|mut x| {
        x.fill(1)?;
        x.slice_mut(..1)?.fill(7)?;
        x.inclusive_scan_in_place()?;
        assert_all(&x, |i| i + 7)
    });
}

#[test]
fn a_filter_keeps_more_than_32_bits_can_count() {
    on_huge_buffer(|mut x| {
        x.fill_with(|i| i.lt(5).select(0, (i - 5) % 251 + 1).cast())?;
        let kept = x.filter(|v| v.ne(0))?;
        drop(x);
        assert_eq!(kept.len(), LEN - 5);
        assert_all(&kept, |i| i % 251 + 1)
    });
}

#[test]
fn a_sort_places_keys_past_32_bits() {
    on_huge_buffer(|mut x| {
        x.sort()?;
        assert_all(&x, |i| i / ROUNDS as u64)
    });
}

#[test]
fn runs_ranks_and_searches_count_past_32_bits() {
    on_huge_buffer(|mut x| {
        assert_eq!(x.nth_smallest(LEN - ROUNDS - 1)?, 254);
        x.fill_with(|i| i.ge(LEN as u64 - 5).cast())?;
        assert_eq!(x.find(|v| v.eq(1))?, Some(LEN - 5));
        assert_holds(&x.lower_bound(&Buffer::from_slice(&[1, 2])?)?, &[LEN as u64 - 5, LEN as u64]);
        let offsets = Buffer::from_slice(&[3, LEN as u64 - 2, LEN as u64])?;
        assert_holds(&x.segments(&offsets).sum()?, &[3, 2]);
        assert_holds(&x.reduce_by_key(&x, |a, b| a + b)?.1, &[0, 5]);
        Ok(())
    });
}
