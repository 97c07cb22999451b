//! Elements by rank: the first few, the n-th, and quantiles.

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl::types::Half;
use ferrocl_tests::{Capability, Rng, scaled};

use super::cases::*;
use super::element::Element;

fn with_repeats<T: Element>(len: usize, rng: &mut Rng) -> Vec<T> {
    let few = rng.vec(5, T::any);
    rng.vec(len, |rng| if rng.one_in(2) { *rng.pick(&few) } else { T::any(rng) })
}

#[test]
fn the_nth_smallest_is_where_a_sort_puts_it() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths().filter(|(len, _)| *len > 0) {
            let mut x = with_repeats::<T>(len, &mut rng);
            let inset = Inset::new(&x, &mut rng)?;
            x.sort_by(T::order);
            for k in [rng.range(0..len), 0, len - 1].into_iter().take(scaled(3, 1)) {
                assert_eq!(inset.get().nth_smallest(k)?.bits(), x[k].bits(), "rank {k}");
            }
        }
        Ok(())
    }
    with_types!(check: i16, u64, i8, f32);
}

#[test]
fn the_first_k_are_the_start_of_a_stable_sort() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let x = with_repeats::<T>(len, &mut rng);
            let (buffer, mut order) = (Buffer::from_slice(&x)?, Vec::from_iter(0..len as u32));
            let at = |places: &[u32]| Vec::from_iter(places.iter().map(|&i| x[i as usize]));
            order.sort_by(|&a, &b| x[b as usize].order(&x[a as usize]));
            for k in [rng.range(0..len / 2 + 1), 0, 10].into_iter().take(scaled(3, 1)) {
                assert_holds(&buffer.top_k(k)?, &at(&order[..k.min(len)]));
                assert_holds(&buffer.top_k_positions(k)?, &order[..k.min(len)]);
            }
            if !Capability::FullSpeed.is_present() && len > 100 {
                continue;
            }
            order.sort_by(|&a, &b| x[a as usize].order(&x[b as usize]).then(a.cmp(&b)));
            assert_holds(&buffer.bottom_k(7)?, &at(&order[..len.min(7)]));
            assert_holds(&buffer.bottom_k_positions(7)?, &order[..len.min(7)]);
        }
        Ok(())
    }
    on_every_path_in_turn(1, check::<i16>);
    if has_turn(0) {
        on_own_path(check::<f32>);
    }
    if has_turn(2) {
        on_own_path(check::<u8>);
    }
}

#[test]
fn quantiles_are_interpolated() {
    on_own_path(|| {
        let shuffled = Vec::from_iter((0..5001).map(|i| (i * 37 % 5001 - 500) * 4));
        let x = Buffer::<i32>::from_slice(&shuffled)?;
        // One search, two, and a sort.
        for parts in [4, 16, 64].into_iter().take(scaled(3, 1)) {
            let shares = Vec::from_iter((0..=parts).map(|k| f64::from(k) / f64::from(parts)));
            let expected = Vec::from_iter(shares.iter().map(|share| 20_000.0 * share - 2000.0));
            assert_eq!(x.quantiles(&shares)?, expected);
        }
        assert_eq!(x.slice(..2)?.quantiles(&[0.5])?, [-1926.0]);
        assert_refused(x.quantiles(&[0.5, f64::NAN]), &["NaN", "0 to 1"]);
        assert_refused(x.slice(..0)?.quantiles(&[0.5]), &["empty"]);
        assert_refused(x.nth_smallest(5001), &["rank 5001", "5001 elements"]);
        Ok(())
    });
}

#[test]
fn positions_need_no_device_that_computes_with_the_keys() {
    if skips_turn(0) {
        return;
    }
    on_own_path(|| {
        let x = Vec::from_iter((0..5000).map(|i| Half::from_f32(((i + 7) % 1000) as f32 - 500.0)));
        assert_holds(&Buffer::from_slice(&x)?.bottom_k_positions(2)?, &[993u32, 1993]);
        Ok(())
    });
}
