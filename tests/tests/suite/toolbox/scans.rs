use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Rng, require};

use super::cases::*;
use super::element::Element;

/// The inclusive and exclusive prefixes, which restart where `is_head`.
fn prefixes<T: Copy>(
    x: &[T],
    identity: T,
    combine: impl Fn(T, T) -> T,
    is_head: impl Fn(usize) -> bool,
) -> (Vec<T>, Vec<T>) {
    let step = |running: &mut T, (i, &value)| {
        let before = if is_head(i) { identity } else { *running };
        *running = combine(before, value);
        Some((*running, before))
    };
    x.iter().enumerate().scan(identity, step).unzip()
}

/// Heads that are dense in places and absent from whole tiles.
fn heads(len: usize, rng: &mut Rng) -> Vec<u8> {
    (0..len).map(|i| if i % 20_000 < 900 && rng.one_in(9) { rng.u32() as u8 } else { 0 }).collect()
}

#[test]
fn prefix_sums_agree_with_the_host() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let x = rng.vec(len, T::summable);
            let (inclusive, exclusive) = prefixes(&x, T::default(), T::plus, |_| false);
            let mut inset = Inset::new(&x, &mut rng)?;
            assert_holds(&inset.get().inclusive_scan()?, &inclusive);
            inset.get_mut().exclusive_scan_in_place()?;
            inset.assert_holds(&exclusive);
        }
        Ok(())
    }
    with_types!(check: u32, i8, u64, Half, f32);
}

#[test]
fn a_scan_widens_on_request() {
    on_own_path(|| {
        let mut x = Buffer::from_slice(&[200u8, 100, 1])?;
        assert_holds(&x.exclusive_scan_as::<u32>()?, &[0, 200, 300]);
        assert_holds(&x.exclusive_scan()?, &[0, 200, 44]);
        x.inclusive_scan_in_place()?;
        assert_holds(&x, &[200, 44, 45]);
        Ok(())
    });
}

#[test]
fn a_custom_operator_need_not_commute() {
    on_every_path(|| {
        for (len, mut rng) in lengths() {
            let maps = rng.vec(len, invertible_map);
            let (inclusive, exclusive) = prefixes(&maps, UNCHANGED, compose, |_| false);
            let inset = Inset::new(&maps, &mut rng)?;
            assert_holds(&inset.get().inclusive_scan_by(UNCHANGED, compose_on_device)?, &inclusive);
            assert_holds(&inset.get().exclusive_scan_by(UNCHANGED, compose_on_device)?, &exclusive);
        }
        Ok(())
    });
}

#[test]
fn segmented_sums_restart_at_each_head() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let (x, heads) = (rng.vec(len, T::summable), heads(len, &mut rng));
            let (inclusive, exclusive) = prefixes(&x, T::default(), T::plus, |i| heads[i] != 0);
            let (x, heads) = (Inset::new(&x, &mut rng)?, Inset::new(&heads, &mut rng)?);
            assert_holds(&x.get().segmented_inclusive_scan(&heads.get())?, &inclusive);
            assert_holds(&x.get().segmented_exclusive_scan(&heads.get())?, &exclusive);
        }
        Ok(())
    }
    with_types!(check: f32, i64);
}

#[test]
fn a_segmented_scan_takes_a_custom_operator() {
    on_own_path(|| {
        let mut rng = Rng::new(5);
        let (maps, heads) = (rng.vec(large(), invertible_map), heads(large(), &mut rng));
        let (_, expected) = prefixes(&maps, UNCHANGED, compose, |i| heads[i] != 0);
        let (maps, heads) = (Buffer::from_slice(&maps)?, Buffer::from_slice(&heads)?);
        assert_holds(
            &maps.segmented_exclusive_scan_by(&heads, UNCHANGED, compose_on_device)?,
            &expected,
        );
        Ok(())
    });
}

#[test]
fn a_float_scan_of_millions_does_not_drift() {
    require!(Capability::FullSpeed);
    if skips_turn(0) {
        return;
    }
    on_every_path(|| {
        let len = 3_000_000;
        let sums = Buffer::from_slice(&vec![0.1f32; len])?.inclusive_scan()?.to_vec()?;
        let errors =
            sums.iter().zip(1..).map(|(&sum, n)| sum as f64 / (0.1f32 as f64 * n as f64) - 1.0);
        let worst = errors.map(f64::abs).fold(0.0, f64::max);
        assert!(worst < (len as f64).log2() * f32::EPSILON as f64, "off by {worst}");
        Ok(())
    });
}

#[test]
fn results_are_the_same_on_every_run_even_if_the_operator_is_not_associative() {
    require!(Capability::FullSpeed);
    on_own_path(|| {
        let len = if Capability::Gpu.is_present() { 20_000_000 } else { large() };
        let x = Buffer::from_slice(&Rng::new(8).vec(len, f32::ordinary))?;
        let sums = x.inclusive_scan()?.to_vec()?;
        let differences = x.inclusive_scan_by(0.0, |a, b| a - b)?.to_vec()?;
        for _ in 0..5 {
            assert_holds(&x.inclusive_scan()?, &sums);
            assert_holds(&x.inclusive_scan_by(0.0, |a, b| a - b)?, &differences);
        }
        Ok(())
    });
}

#[test]
fn prefixes_cross_several_levels_of_tiles() {
    if !has_warps() {
        return ferrocl_tests::skip("the `nvidia` path");
    }
    tuned("nvidia", || {
        let maps = Rng::new(2).vec(17_000_000, invertible_map);
        let buffer = Buffer::from_slice(&maps)?;
        let (expected, _) = prefixes(&maps, UNCHANGED, compose, |_| false);
        assert_holds(&buffer.inclusive_scan_by(UNCHANGED, compose_on_device)?, &expected);
        let expected = Vec::from_iter(maps.into_iter().filter(|&v| v > 1 << 31));
        assert_holds(&buffer.filter(|v| v.gt(1 << 31))?, &expected);
        Ok(())
    });
}

#[test]
fn narrow_elements_that_are_aligned_scan_and_filter_in_quads() {
    let check = || {
        let x = Rng::new(4).vec(large(), u8::any);
        let buffer = Buffer::from_slice(&x)?;
        assert_holds(&buffer.inclusive_scan()?, &prefixes(&x, 0, u8::plus, |_| false).0);
        assert_holds(
            &buffer.filter(|v| v.gt(99))?,
            &Vec::from_iter(x.iter().copied().filter(|&v| v > 99)),
        );
        assert_eq!(buffer.sum()?, x.iter().map(|&v| u64::from(v)).sum::<u64>());
        Ok(())
    };
    on_every_path_in_turn(1, check);
}
