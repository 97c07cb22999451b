use ferrocl::prelude::*;
use ferrocl_tests::scaled;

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
        for range in [1.0..1.0, 0.0..f32::INFINITY, f32::NAN..1.0, f32::MIN..f32::MAX] {
            assert_refused(x.histogram_even(4, range), &["4 bins"]);
        }
        Ok(())
    });
}
