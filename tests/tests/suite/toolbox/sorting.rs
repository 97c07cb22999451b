use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Rng, require, scaled};

use super::cases::*;
use super::element::Element;

#[test]
fn keys_sort_in_their_total_order() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let mut keys = rng.vec(len, T::any);
            let mut inset = Inset::new(&keys, &mut rng)?;
            keys.sort_by(T::order);
            if len % 2 == 0 {
                inset.get_mut().sort()?;
            } else {
                inset.get_mut().sort_descending()?;
                keys.reverse();
            }
            inset.assert_holds(&keys);
        }
        Ok(())
    }
    with_types!(check: i16, u32, i8, f64);
}

#[test]
fn special_floats_sort_as_by_total_cmp() {
    on_own_path(|| {
        let mut keys =
            [0.0, f32::NAN, -0.0, f32::INFINITY, -f32::NAN, 1e-45, -1.0, f32::NEG_INFINITY];
        let mut buffer = Buffer::from_slice(&keys)?;
        buffer.sort()?;
        keys.sort_by(f32::total_cmp);
        assert_holds(&buffer, &keys);
        Ok(())
    });
}

#[test]
fn pairs_sort_stably_in_both_directions() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let few = rng.vec(40, T::any);
            let mut pairs = rng.vec(len, |rng| (*rng.pick(&few), rng.u64()));
            let (keys, values): (Vec<T>, Vec<u64>) = pairs.iter().copied().unzip();
            let (mut on_keys, mut on_values) =
                (Inset::new(&keys, &mut rng)?, Inset::new(&values, &mut rng)?);
            if len % 2 == 0 {
                on_keys.get_mut().sort_pairs(&mut on_values.get_mut())?;
                pairs.sort_by(|a, b| a.0.order(&b.0));
            } else {
                on_keys.get_mut().sort_pairs_descending(&mut on_values.get_mut())?;
                pairs.sort_by(|a, b| b.0.order(&a.0));
            }
            let (keys, values): (Vec<T>, Vec<u64>) = pairs.into_iter().unzip();
            on_keys.assert_holds(&keys);
            on_values.assert_holds(&values);
        }
        Ok(())
    }
    with_types!(check: u8, f32);
}

#[test]
fn sorted_reversed_and_constant_keys_sort() {
    require!(Capability::FullSpeed);
    on_own_path(|| {
        let rising = Vec::from_iter(0..large() as u32);
        let falling = Vec::from_iter(rising.iter().rev().copied());
        for mut keys in [rising, falling, vec![0; large()], vec![u32::MAX; large()]] {
            let mut buffer = Buffer::from_slice(&keys)?;
            buffer.sort()?;
            keys.sort();
            assert_holds(&buffer, &keys);
        }
        Ok(())
    });
}

#[test]
fn argsort_gives_stable_positions_and_leaves_the_keys() {
    on_own_path(|| {
        let keys = Rng::new(6).vec(999, i8::any);
        let buffer = Buffer::from_slice(&keys)?;
        let mut positions = Vec::from_iter(0..keys.len() as u64);
        positions.sort_by_key(|&i| keys[i as usize]);
        assert_holds(&buffer.argsort()?, &positions);
        positions.sort_by_key(|&i| std::cmp::Reverse(keys[i as usize]));
        assert_holds(&buffer.argsort_descending()?, &positions);
        assert_holds(&buffer, &keys);
        Ok(())
    });
}

#[test]
fn unequal_pairs_and_narrow_positions_are_refused() {
    on_own_path(|| {
        let mut keys = Buffer::<u32>::zeros(257)?;
        assert_refused(keys.sort_pairs(&mut Buffer::<f32>::zeros(3)?), &["257 and 3"]);
        assert_refused(keys.argsort::<u8>(), &["u8", "257"]);
        Ok(())
    });
}

#[test]
fn a_comparison_sorts_stably() {
    on_every_path(|| {
        for (len, mut rng) in lengths() {
            let mut x = rng.vec(scaled(len, len.min(2100)), Rng::u32);
            let mut inset = Inset::new(&x, &mut rng)?;
            inset.get_mut().sort_by(|a, b| (a >> 20).gt(b >> 20))?;
            x.sort_by_key(|v| std::cmp::Reverse(v >> 20));
            inset.assert_holds(&x);
        }
        Ok(())
    });
}

#[test]
fn an_inconsistent_comparison_leaves_elements_of_the_input_and_touches_no_other_memory() {
    on_every_path(|| {
        let mut rng = Rng::new(9);
        let x = rng.vec(scaled(large(), 2100), |rng| rng.u32() | 0xff);
        let (mut keys, mut values) = (Inset::new(&x, &mut rng)?, Inset::new(&x, &mut rng)?);
        keys.get_mut()
            .sort_pairs_by(&mut values.get_mut(), |a, b| ((a * 77 + b) & 0x1000).eq(0))?;
        let found = keys.get().to_vec()?;
        assert!(found.iter().all(|it| it & 0xff == 0xff));
        keys.assert_holds(&found);
        values.assert_holds(&found);
        Ok(())
    });
}

#[test]
fn millions_of_keys_sort() {
    require!(Capability::FullSpeed);
    if !has_warps() && skips_turn(0) {
        return;
    }
    let check = || {
        let mut keys = Rng::new(3).vec(1_500_007, u16::any);
        let mut buffer = Buffer::from_slice(&keys)?;
        buffer.sort()?;
        keys.sort_unstable();
        assert_holds(&buffer, &keys);
        Ok(())
    };
    on_every_path(check);
}

/// No group of a warp's size can hold one of these for each of its work-items.
#[test]
fn very_wide_values_move_with_their_keys() {
    #[derive(ClType, Clone, Copy)]
    #[repr(C)]
    struct Page {
        words: [u32; 512],
    }

    require!(Capability::FullSpeed);
    if skips_turn(2) {
        return;
    }
    on_own_path(|| {
        let keys = Vec::from_iter((0..700u16).map(|i| i * 3 % 700));
        let pages = Vec::from_iter(keys.iter().map(|&key| Page { words: [key.into(); 512] }));
        let mut pages = Buffer::from_slice(&pages)?;
        Buffer::from_slice(&keys)?.sort_pairs(&mut pages)?;
        assert!(pages.to_vec()?.iter().zip(0..).all(|(page, key)| page.words == [key; 512]));
        Ok(())
    });
}

#[test]
fn a_computed_key_loses_no_element_to_the_sign_of_a_nan_or_a_zero() {
    on_every_path_in_turn(0, || {
        let mut x = Rng::new(3).vec(scaled(20_007, 300), |rng| match rng.range(0..8) {
            0 => f32::from_bits(rng.u32() | f32::NAN.to_bits()),
            1 => *rng.pick(&[0.0, -0.0]),
            _ => f32::ordinary(rng),
        });
        let mut buffer = Buffer::from_slice(&x)?;
        buffer.sort_by_key(|v| -v * v.abs())?;
        x.sort_by(|a, b| b.partial_cmp(a).unwrap_or(a.is_nan().cmp(&b.is_nan())));
        assert_holds(&buffer, &x);
        Ok(())
    });
}
