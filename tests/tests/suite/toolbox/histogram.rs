use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl::toolbox::Float;
use ferrocl_tests::{Capability, scaled};

use super::cases::*;

#[test]
fn elements_are_counted_by_bin_and_strays_are_skipped() {
    on_every_path(|| {
        for (len, mut rng) in lengths() {
            // The last is too many for local memory.
            for bins in [0, 1, 200, scaled(150_000, 9000)] {
                let x = rng.vec(len, |rng| rng.range(0..2 * bins + 20) as i32 - 10);
                let mut expected = vec![0u64; bins];
                for count in x.iter().map(|v| (v >> 1) as usize).filter(|&bin| bin < bins) {
                    expected[count] += 1;
                }
                assert_holds(
                    &Inset::new(&x, &mut rng)?.get().histogram(bins, |v| v >> 1)?,
                    &expected,
                );
            }
        }
        Ok(())
    });
}

#[test]
fn even_bins_hold_their_start_and_not_their_end() {
    on_own_path(|| {
        let below_end = 1.0f32.next_down();
        let x = Buffer::from_slice(&[
            -1.5,
            -1.0,
            -0.5,
            0.0,
            0.1,
            below_end,
            1.0,
            f32::NAN,
            f32::INFINITY,
        ])?;
        assert_holds(&x.histogram_even(4, -1.0..1.0)?, &[1, 1, 2, 1]);
        for range in [1.0..1.0, 0.0..f32::INFINITY, f32::NAN..1.0, 2.0..1.0] {
            assert_refused(x.histogram_even(4, range), &["4 bins"]);
        }
        Ok(())
    });
}

#[test]
fn whole_numbers_fall_in_their_exact_bins_at_every_width() {
    fn check<T: Float + From<u16>>() -> Result<()> {
        let numbers = Buffer::<T>::iota(10_000)?;
        for width in (1..=1000).step_by(scaled(1, 200)) {
            let part = numbers.slice(..scaled(10 * width, 410))?;
            let mut expected = [0; 10];
            (0..part.len().min(10 * width)).for_each(|number| expected[number / width] += 1);
            let range = T::from(0)..T::from(10 * width as u16);
            assert_holds(&part.histogram_even(10, range)?, &expected);
        }
        Ok(())
    }
    on_own_path(check::<f32>);
    if !Capability::Fp64.skips_test() {
        on_own_path(check::<f64>);
    }
}

#[test]
fn any_finite_range_has_even_bins() {
    on_own_path(|| {
        let x = Buffer::from_slice(&[f32::MIN, -1.0, -0.0, 1e-45, 1.0, f32::MAX / 2.0, f32::MAX])?;
        assert_holds(&x.histogram_even(4, f32::MIN..f32::MAX)?, &[1, 1, 3, 1]);
        assert_holds(&x.histogram_even(5, 0.0..3e-45)?, &[1, 0, 1, 0, 0]);
        let mut expected = vec![0; 1000];
        expected[500] = 1;
        assert_holds(
            &x.histogram_even(1000, 1f32.next_down().next_down()..1f32.next_up())?,
            &expected,
        );
        Ok(())
    });
}
