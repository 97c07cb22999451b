use ferrocl::Result;
use ferrocl::prelude::*;

use super::cases::{Inset, assert_holds, assert_refused, lengths, on_every_path, on_own_path};
use super::element::Element;

#[test]
fn map_and_its_in_place_form_agree_with_the_host() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let (x, factor) = (rng.vec(len, T::ordinary), T::of(3));
            let expected = Vec::from_iter(x.iter().map(|v| v.times(factor).plus(*v)));
            let mut inset = Inset::new(&x, &mut rng)?;
            assert_holds(&inset.get().map(|v| v * factor + v)?, &expected);
            inset.get_mut().map_in_place(|v| v * factor + v)?;
            inset.assert_holds(&expected);
        }
        Ok(())
    }
    with_types!(check: f32, u8, i64, Half);
}

#[test]
fn zip_joins_up_to_four_buffers_of_different_types() {
    on_own_path(|| {
        let (a, b) = (Buffer::from_slice(&[1.5f32, 2.5])?, Buffer::from_slice(&[3u8, 200])?);
        let (c, mut d) = (Buffer::from_slice(&[-1i16, 1])?, Buffer::from_slice(&[10i64, 20])?);
        assert_holds(&a.zip(&b, |a, b| a * b.cast())?, &[4.5, 500.0]);
        assert_holds(&a.zip3(&b, &c, |a, b, c| c.lt(0).select(a, b.cast()))?, &[1.5, 200.0]);
        let all = |d: Expr<i64>, a: Expr<f32>, b: Expr<u8>, c: Expr<i16>| {
            d * c.cast() + b.cast() * a.cast::<i64>()
        };
        assert_holds(&d.zip4(&a, &b, &c, all)?, &[-7, 420]);
        d.zip4_in_place(&a, &b, &c, all)?;
        assert_holds(&d, &[-7, 420]);
        Ok(())
    });
}

#[test]
fn one_half_of_a_buffer_can_be_zipped_into_the_other() {
    on_own_path(|| {
        let mut both = Buffer::from_slice(&[1u32, 2, 3, 10, 20, 30])?;
        let (mut left, right) = both.split_at_mut(3)?;
        left.zip_in_place(&right, |a, b| a + b)?;
        assert_holds(&both, &[11, 22, 33, 10, 20, 30]);
        Ok(())
    });
}

#[test]
fn zipping_unequal_lengths_is_refused() {
    on_own_path(|| {
        let (mut a, b) = (Buffer::<u32>::zeros(5)?, Buffer::<u32>::zeros(4)?);
        assert_refused(a.zip(&b, |a, b| a + b), &["5 and 4"]);
        assert_refused(a.zip_in_place(&b, |a, b| a + b), &["5 and 4"]);
        assert_refused(a.dot(&b), &["5 and 4"]);
        assert_refused(a.segmented_inclusive_scan(&b), &["5 and 4"]);
        Ok(())
    });
}

#[test]
fn iota_counts_from_the_start_of_its_range() {
    on_every_path(|| {
        for (len, mut rng) in lengths() {
            let expected = Vec::from_iter(0..len as u32);
            assert_holds(&Buffer::iota(len)?, &expected);
            let mut inset = Inset::new(&vec![7u32; len], &mut rng)?;
            inset.get_mut().fill_iota()?;
            inset.assert_holds(&expected);
        }
        Ok(())
    });
}

#[test]
fn elements_are_reversed_and_their_neighbours_subtracted() {
    on_own_path(|| {
        for (len, mut rng) in lengths() {
            let mut x = rng.vec(len, i16::any);
            let mut inset = Inset::new(&x, &mut rng)?;
            let steps = x
                .iter()
                .scan(0, |previous, &it| Some(it.wrapping_sub(std::mem::replace(previous, it))));
            assert_holds(&inset.get().adjacent_difference()?, &Vec::from_iter(steps));
            x.reverse();
            assert_holds(&inset.get().reversed()?, &x);
            inset.get_mut().reverse()?;
            inset.assert_holds(&x);
        }
        Ok(())
    });
}

#[test]
fn overwriting_all_of_a_buffer_clears_its_failure() -> ferrocl::Result<()> {
    let queue = ferrocl_tests::queue();
    type Overwrite = fn(&mut BufferSlice<u32>) -> ferrocl::Result<()>;
    let overwrites: [Overwrite; 2] = [|x| x.fill_iota(), |x| x.fill_random(&mut Philox::new(1))];
    for overwrite in overwrites {
        let (mut x, gate) = (queue.zeros::<u32>(4)?, UserEvent::new(queue.context())?);
        queue.after(&[&gate]).fill(&mut x, 1)?;
        gate.fail(-1)?;
        assert_refused(x.to_vec(), &["overwritten"]);
        overwrite(&mut x)?;
        assert_ne!(x.to_vec()?, [1; 4]);
    }
    Ok(())
}
