//! The memory that primitives take besides their input and result, and the ways round taking more.

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl::toolbox::{Path, Tuning};
use ferrocl_tests::{Capability, Rng, require, scoped};

use super::cases::*;

/// Large enough that no fixed allowance hides a second copy.
fn len() -> usize {
    if has_warps() || Capability::Gpu.is_present() { 1 << 23 } else { 1 << 21 }
}

/// Runs `check` with a pool of its own. The `nvidia` path takes other memory, so it has every turn.
fn in_turn(k: usize, check: impl Fn() -> Result<()>) {
    require!(Capability::FullSpeed);
    if has_warps() {
        scoped(|| {
            Tuning::default().path(Path::Nvidia).apply(&Context::current()?);
            check()
        });
    } else if !skips_turn(k) {
        scoped(check);
    }
}

/// Runs `call`, and checks its scratch memory against `copies` of an input of `bytes` for each element.
/// What it took from the pool either lies idle there afterwards, or belongs to its result, whose size
/// it gives.
#[track_caller]
fn within<T>(copies: f64, bytes: usize, call: impl FnOnce() -> Result<(T, usize)>) -> Result<T> {
    let queue = Queue::current()?;
    let context = queue.context();
    queue.finish()?;
    context.set_pool_cap(usize::MAX);
    context.trim_pool();
    let before = context.pool_stats().live_bytes;
    let (result, result_bytes) = call()?;
    let after = context.pool_stats();
    let scratch = after.idle_bytes + after.live_bytes - before - result_bytes;
    let taken = scratch as f64 / (len() * bytes) as f64;
    assert!(taken <= copies, "it took {taken} copies");
    Ok(result)
}

fn sized<T: ClType>(buffer: Buffer<T>) -> (Buffer<T>, usize) {
    let bytes = buffer.len() * size_of::<T>();
    (buffer, bytes)
}

fn both_sized<K: ClType, V: ClType>(
    pair: (Buffer<K>, Buffer<V>),
) -> ((Buffer<K>, Buffer<V>), usize) {
    let bytes = pair.0.len() * size_of::<K>() + pair.1.len() * size_of::<V>();
    (pair, bytes)
}

/// Half are one of three values, so runs of equal keys reach across the windows of a sort.
fn keys() -> Vec<u32> {
    Rng::new(1).vec(len(), |rng| if rng.one_in(2) { (rng.u32() % 3) << 30 } else { rng.u32() })
}

#[test]
fn reductions_and_scans_take_a_twentieth_and_sorts_one_copy() {
    in_turn(0, || {
        let mut x = Buffer::from_slice(&keys())?;
        within(0.05, 4, || Ok((x.sum()?, 0)))?;
        within(0.05, 4, || Ok((x.inclusive_scan_in_place()?, 0)))?;
        let offsets = Buffer::<u32>::iota(len() + 1)?;
        within(0.05, 4, || x.segments(&offsets).argmax::<u32>().map(sized))?;
        within(1.15, 4, || Ok((x.sort()?, 0)))?;
        within(1.15, 4, || x.filter(|v| v.gt(0xf000_0000)).map(sized))?;
        within(1.15, 8, || x.union(&x).map(sized))?;
        // Each of these runs takes twice the room of its key.
        let (firsts, lengths) = within(1.15, 4, || x.run_lengths::<u32>().map(both_sized))?;
        assert_holds(&firsts, &x.unique()?.to_vec()?);
        assert_eq!(lengths.sum()?, len() as u64);
        Ok(())
    });
}

#[test]
fn elements_that_are_narrower_than_their_positions_or_bins_take_one_copy() {
    in_turn(1, || {
        let bytes = Rng::new(3).vec(4 * len(), |rng| rng.u32() as u8);
        let x = Buffer::from_slice(&bytes)?;
        let later = within(0.05, 4, || x.rows([2 * len(), 2]).argmax::<u8>().map(sized))?;
        assert_holds(&later, &Vec::from_iter(bytes.chunks(2).map(|it| u8::from(it[1] > it[0]))));

        let (bins, mut expected) = (1 << 16, vec![0; 1 << 16]);
        bytes.iter().for_each(|&byte| expected[usize::from(byte) << 8] += u64::from(byte));
        let binned = || x.sum_by_bin(&x, bins, |key| key.cast::<u32>() << 8).map(sized);
        assert_holds(&within(1.15, 8, binned)?, &expected);
        Ok(())
    });
}

#[test]
fn positions_and_quantiles_take_one_copy() {
    in_turn(0, || {
        let keys = keys();
        let x = Buffer::from_slice(&keys)?;
        let order = within(1.15, 4, || x.argsort::<u32>().map(sized))?.to_vec()?;
        assert_eq!(order.len(), len());
        assert!(order.iter().map(|&i| (keys[i as usize], i)).is_sorted_by(|a, b| a < b));

        let most = len() / 8 * 7;
        let first = within(1.15, 4, || x.bottom_k_positions::<u32>(most).map(sized))?;
        assert_holds(&first, &order[..most]);

        for count in [9, 200] {
            let places = Vec::from_iter((0..count).map(|k| k * (len() - 1) / count));
            let shares = Vec::from_iter(places.iter().map(|&k| k as f64 / (len() - 1) as f64));
            let found = within(1.15, 4, || Ok((x.quantiles(&shares)?, 0)))?;
            let expected = places.iter().map(|&k| f64::from(keys[order[k] as usize]));
            assert!(found.iter().zip(expected).all(|(found, it)| (found - it).abs() < 1.0));
        }
        Ok(())
    });
}

#[test]
fn sums_by_keys_that_lie_far_apart_and_scatters_take_one_copy() {
    in_turn(1, || {
        let (keys, values) = (keys(), Rng::new(2).vec(len(), Rng::u32));
        let on_device = Buffer::from_slice(&values)?;
        // Few sums and many, as the second outgrow the room that is made at first.
        for bits in [4, 18] {
            let mut expected = vec![0; 1 << bits];
            let pairs = keys.iter().zip(&values);
            pairs.for_each(|(key, &value)| {
                expected[(key >> (32 - bits)) as usize] += u64::from(value)
            });
            let spread = Buffer::from_slice(&keys)?.map(|key| key & (u32::MAX << (32 - bits)))?;
            let (groups, sums) = within(1.15, 8, || spread.sum_by_key(&on_device).map(both_sized))?;
            let (mut last, indices) =
                (Buffer::zeros(1 << bits)?, spread.map(|key| key >> (32 - bits))?);
            within(1.15, 8, || Ok((last.scatter(&indices, &on_device)?, 0)))?;
            assert_eq!(last.get(indices.get(len() - 1)? as usize)?, values[len() - 1]);
            let binned = || spread.sum_by_bin(&on_device, 1 << bits, |key| key >> (32 - bits));
            assert_holds(&within(1.15, 8, || binned().map(sized))?, &expected);
            let present = (0u32..).zip(expected).filter(|(_, sum)| *sum > 0);
            let expected: (Vec<u32>, Vec<u64>) =
                present.map(|(k, sum)| (k << (32 - bits), sum)).unzip();
            assert_holds(&groups, &expected.0);
            assert_holds(&sums, &expected.1);
        }
        Ok(())
    });
}
