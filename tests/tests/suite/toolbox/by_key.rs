use std::collections::BTreeMap;

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Rng, require, scaled};

use super::cases::*;
use super::element::Element;

/// Keys whose runs are short in places, and span several tiles in others.
fn keys_in_runs<K: Element>(len: usize, rng: &mut Rng) -> Vec<K> {
    let mut key = K::ordinary(rng);
    let next = |i| {
        if i % 30_000 < 9000 && rng.one_in(1 + i % 3000 / 300) {
            key = K::ordinary(rng);
        }
        key
    };
    (0..len).map(next).collect()
}

fn runs<'a, K: Element, V>(
    keys: &'a [K],
    mut values: &'a [V],
) -> impl Iterator<Item = (K, &'a [V])> {
    keys.chunk_by(K::eq).map(move |run| (run[0], values.split_off(..run.len()).unwrap()))
}

#[test]
fn the_values_of_each_run_are_combined_in_order() {
    fn check<K: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let (keys, maps) = (keys_in_runs::<K>(len, &mut rng), rng.vec(len, invertible_map));
            let composed =
                |(key, run): (K, &[u32])| (key, run.iter().copied().fold(UNCHANGED, compose));
            let (firsts, totals): (Vec<K>, Vec<u32>) = runs(&keys, &maps).map(composed).unzip();
            let (keys, maps) = (Inset::new(&keys, &mut rng)?, Inset::new(&maps, &mut rng)?);
            let found = keys.get().reduce_by_key(&maps.get(), compose_on_device)?;
            assert_holds(&found.0, &firsts);
            assert_holds(&found.1, &totals);
        }
        Ok(())
    }
    with_types!(check: u32, f32);
}

#[test]
fn runs_have_lengths() {
    on_own_path(|| {
        let mut rng = Rng::new(3);
        for keys in [keys_in_runs::<u8>(large(), &mut rng), vec![7; large()], vec![]] {
            let (firsts, lengths): (Vec<u8>, Vec<u32>) =
                runs(&keys, &keys).map(|(key, run)| (key, run.len() as u32)).unzip();
            let found = Buffer::from_slice(&keys)?.run_lengths()?;
            assert_holds(&found.0, &firsts);
            assert_holds(&found.1, &lengths);
        }
        assert_refused(Buffer::<u8>::zeros(256)?.run_lengths::<u8>(), &["u8", "256"]);
        Ok(())
    });
}

#[test]
fn scans_by_key_restart_at_each_run() {
    on_own_path(|| {
        for (len, mut rng) in lengths() {
            let (keys, maps) = (keys_in_runs::<i16>(len, &mut rng), rng.vec(len, invertible_map));
            let step =
                |running: &mut u32, &map| Some(std::mem::replace(running, compose(*running, map)));
            let exclusive =
                runs(&keys, &maps).flat_map(|(_, run)| run.iter().scan(UNCHANGED, step));
            let exclusive = Vec::from_iter(exclusive);
            let inclusive =
                Vec::from_iter(exclusive.iter().zip(&maps).map(|(&a, &b)| compose(a, b)));
            let (keys, maps) = (Buffer::from_slice(&keys)?, Buffer::from_slice(&maps)?);
            assert_holds(&keys.inclusive_scan_by_key(&maps, compose_on_device)?, &inclusive);
            assert_holds(
                &keys.exclusive_scan_by_key(&maps, UNCHANGED, compose_on_device)?,
                &exclusive,
            );
        }
        Ok(())
    });
}

#[test]
fn unsorted_keys_are_summed_whether_they_lie_close_or_far_apart() {
    on_own_path(|| {
        for (len, mut rng) in lengths() {
            for (least, step, count) in [(-5, 3, 20), (i32::MAX, 0, 1), (i32::MIN, 1 << 22, 1000)] {
                let len = scaled(len, len.min(600));
                let keys = rng.vec(len, |rng| least + step * rng.range(0..count / 2 + 1) as i32);
                let (values, mut sums) = (rng.vec(len, i16::any), BTreeMap::new());
                keys.iter()
                    .zip(&values)
                    .for_each(|(&k, &v)| *sums.entry(k).or_insert(0) += v as i64);
                let (keys, values) = (Inset::new(&keys, &mut rng)?, Inset::new(&values, &mut rng)?);
                let found = keys.get().sum_by_key(&values.get())?;
                assert_holds(&found.0, &Vec::from_iter(sums.keys().copied()));
                assert_holds(&found.1, &Vec::from_iter(sums.into_values()));
            }
        }
        Ok(())
    });
}

#[test]
fn values_are_summed_by_bin_and_those_in_none_are_left_out() {
    let check = |bins: usize| {
        for (len, mut rng) in lengths() {
            let keys = rng.vec(len, |rng| rng.range(0..2 * bins + 20) as i32 - 10);
            let (values, mut expected) = (rng.vec(len, f32::summable), vec![0.0; bins]);
            for (key, value) in keys.iter().zip(&values) {
                expected.get_mut((key >> 1) as usize).into_iter().for_each(|sum| *sum += value);
            }
            let (keys, values) = (Inset::new(&keys, &mut rng)?, Inset::new(&values, &mut rng)?);
            assert_holds(&keys.get().sum_by_bin(&values.get(), bins, |key| key >> 1)?, &expected);
        }
        Ok(())
    };
    on_every_path(|| check(50));
    on_own_path(|| [0, 1].into_iter().try_for_each(check));
    // These are too many for local memory.
    if has_turn(1) || has_turn(2) {
        on_every_path_in_turn(2, || check(scaled(150_000, 9000)));
    }
}

#[test]
fn float_sums_by_key_have_the_same_bits_on_every_run() {
    require!(Capability::FullSpeed);
    if skips_turn(2) {
        return;
    }
    on_own_path(|| {
        let mut rng = Rng::new(4);
        let values = Buffer::from_slice(&rng.vec(large(), f32::ordinary))?;
        for bins in [50, 150_000] {
            let keys = Buffer::from_slice(&rng.vec(large(), |rng| rng.range(0..100) as i32))?;
            let sums = || keys.sum_by_bin(&values, bins, |key| key >> 1);
            let first = sums()?.to_vec()?;
            (0..5).try_for_each(|_| sums().map(|again| assert_holds(&again, &first)))?;
        }
        Ok(())
    });
}

#[test]
fn keys_and_values_of_two_lengths_are_refused() {
    on_own_path(|| {
        let (keys, values) = (Buffer::<u32>::zeros(3)?, Buffer::<u32>::zeros(4)?);
        assert_refused(keys.reduce_by_key(&values, |a, _| a), &["3 and 4"]);
        assert_refused(keys.inclusive_scan_by_key(&values, |a, _| a), &["4 and 3"]);
        assert_refused(keys.sum_by_key(&values), &["3 and 4"]);
        assert_refused(keys.sum_by_bin(&values, 2, |key| key), &["3 and 4"]);
        Ok(())
    });
}
