use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, require};

use super::cases::*;
use super::element::Element;

#[test]
fn sums_widen_and_agree_with_the_host() {
    fn check<T: Element<Sum: Element>>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let x = rng.vec(len, T::summable);
            let expected = x.iter().fold(T::Sum::default(), |sum, v| sum.plus(v.widened()));
            assert_eq!(Inset::new(&x, &mut rng)?.get().sum()?, expected);
        }
        Ok(())
    }
    with_types!(check: u32, i8, f64, Half, f32);
}

#[test]
fn min_and_max_find_the_extremes() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let x = rng.vec(len, T::ordinary);
            let inset = Inset::new(&x, &mut rng)?;
            assert_eq!(inset.get().min()?, x.iter().copied().min_by(T::order));
            assert_eq!(inset.get().max()?, x.iter().copied().max_by(T::order));
        }
        Ok(())
    }
    with_types!(check: f32, i16);
}

#[test]
fn argmin_and_argmax_give_the_first_position() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let few = rng.vec(len / 3 + 1, T::ordinary);
            let x = rng.vec(len, |rng| *rng.pick(&few));
            let inset = Inset::new(&x, &mut rng)?;
            assert_eq!(inset.get().argmin()?, (0..len).min_by(|&a, &b| x[a].order(&x[b])));
            assert_eq!(inset.get().argmax()?, (0..len).min_by(|&a, &b| x[b].order(&x[a])));
        }
        Ok(())
    }
    with_types!(check: f32, i8, i64);
}

#[test]
fn extremes_pass_over_nan() {
    on_own_path(|| {
        let x = Buffer::from_slice(&[f32::NAN, 2.0, -f32::NAN, f32::NEG_INFINITY, f32::NAN])?;
        assert_eq!((x.min()?, x.max()?), (Some(f32::NEG_INFINITY), Some(2.0)));
        assert_eq!((x.argmin()?, x.argmax()?), (Some(3), Some(1)));
        let nans = Buffer::from_slice(&[f32::NAN; 3])?;
        assert!(nans.min()?.unwrap().is_nan());
        assert_eq!(nans.argmax()?, Some(0));
        Ok(())
    });
}

#[test]
fn dot_and_count_agree_with_the_host() {
    on_own_path(|| {
        for (len, mut rng) in lengths() {
            let (x, y) = (rng.vec(len, i16::any), rng.vec(len, i16::any));
            let (on_x, on_y) = (Inset::new(&x, &mut rng)?, Inset::new(&y, &mut rng)?);
            let dot: i64 = x.iter().zip(&y).map(|(&a, &b)| a as i64 * b as i64).sum();
            assert_eq!(on_x.get().dot(&on_y.get())?, dot);
            assert_eq!(on_x.get().count(|v| v.lt(-9))?, x.iter().filter(|&&v| v < -9).count());
        }
        Ok(())
    });
}

#[test]
fn a_custom_operator_keeps_the_order() {
    on_every_path(|| {
        for (len, mut rng) in lengths() {
            let maps = rng.vec(len, invertible_map);
            let found = Inset::new(&maps, &mut rng)?.get().reduce(UNCHANGED, compose_on_device)?;
            assert_eq!(found, maps.into_iter().fold(UNCHANGED, compose));
        }
        Ok(())
    });
}

#[test]
fn a_map_or_zip_is_fused_with_a_custom_operator() {
    on_own_path(|| {
        let (x, y) = (Buffer::from_slice(&[1.0f32, -7.5, 3.0])?, Buffer::from_slice(&[1u8, 2, 9])?);
        assert_eq!(x.map_reduce(|v| v.abs().cast::<u64>(), 1, |a, b| a * b)?, 21);
        assert_eq!(x.zip_reduce(&y, |x, y| (x - y.cast()).abs(), 0.0, Expr::max)?, 9.5);
        Ok(())
    });
}

#[test]
fn a_float_sum_of_millions_does_not_drift() {
    require!(Capability::FullSpeed);
    on_every_path(|| {
        let len = 5_000_000;
        let tenths = Buffer::from_slice(&vec![0.1f32; len])?;
        let error = tenths.sum()? as f64 / (0.1f32 as f64 * len as f64) - 1.0;
        assert!(error.abs() < (len as f64).log2() * f32::EPSILON as f64 / 2.0, "off by {error}");
        Ok(())
    });
}

#[test]
fn a_wider_accumulator_is_used_from_the_first_step() {
    require!(Capability::FullSpeed, Capability::Fp64);
    if skips_turn(2) {
        return;
    }
    on_own_path(|| {
        let x = Buffer::<f32>::iota(2_802_421)?;
        assert_eq!(x.sum_as::<f64>()?, 3_926_780_329_410.0);
        assert_eq!(x.inclusive_scan_as::<f64>()?.get(x.len() - 1)?, 3_926_780_329_410.0);
        Ok(())
    });
}

#[test]
fn millions_of_narrow_elements_have_sums_and_extremes() {
    require!(Capability::FullSpeed);
    on_own_path(|| {
        let len = 5_000_003;
        assert_eq!(Buffer::filled(len, u16::MAX)?.sum()?, 65_535 * len as u64);
        assert_eq!(Buffer::filled(len, i8::MIN)?.sum()?, -128 * len as i64);
        let x = Buffer::from_fn(len, |i| (i % 201).cast::<i8>() - 100)?;
        assert_eq!((x.min()?, x.max()?), (Some(-100), Some(100)));
        Ok(())
    });
}
