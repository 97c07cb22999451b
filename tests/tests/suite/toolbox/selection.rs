use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::Rng;

use super::cases::*;
use super::element::Element;

#[test]
fn filter_keeps_the_order() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let (x, limit) = (rng.vec(len, T::ordinary), T::ordinary(&mut rng));
            let expected = Vec::from_iter(x.iter().copied().filter(|&v| v > limit));
            assert_holds(&Inset::new(&x, &mut rng)?.get().filter(|v| v.gt(limit))?, &expected);
        }
        Ok(())
    }
    with_types!(check: u32, i8, f64);
}

#[test]
fn filter_may_keep_all_or_few_or_none() {
    on_every_path(|| {
        let x = Rng::new(2).vec(large(), |rng| rng.u32() | 1);
        let buffer = Buffer::from_slice(&x)?;
        for limit in [0, u32::MAX - u32::MAX / 1000, u32::MAX] {
            let expected = Vec::from_iter(x.iter().copied().filter(|&v| v > limit));
            assert_holds(&buffer.filter(|v| v.gt(limit))?, &expected);
        }
        Ok(())
    });
}

#[test]
fn partition_keeps_the_order_on_both_sides() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let (x, limit) = (rng.vec(len, T::ordinary), T::ordinary(&mut rng));
            let (low, high): (Vec<T>, Vec<T>) = x.iter().partition(|&&v| v < limit);
            let found = Inset::new(&x, &mut rng)?.get().partition(|v| v.lt(limit))?;
            assert_holds(&found.0, &low);
            assert_holds(&found.1, &high);
        }
        Ok(())
    }
    with_types!(check: i64);
}

#[test]
fn unique_keeps_the_first_of_each_run() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let mut x = rng.vec(len, |rng| T::of(rng.one_in(5).into()));
            let found = Inset::new(&x, &mut rng)?.get().unique()?;
            x.dedup();
            assert_holds(&found, &x);
        }
        Ok(())
    }
    with_types!(check: u16);
}

#[test]
fn narrow_elements_are_selected_from_every_place_in_a_word() {
    fn check<T: Element>() -> Result<()> {
        let mut rng = Rng::new(4);
        let (all, limit) = (rng.vec(large(), |rng| T::of(rng.range(0..3) as i8)), T::of(1));
        let entries = rng.vec(all.len(), |rng| u8::from(rng.one_in(2)));
        let (buffer, mask) = (Buffer::from_slice(&all)?, Buffer::from_slice(&entries)?);
        for start in 0..4 {
            let range = start..all.len() - 2 * start;
            let (mut x, on_device) = (all[range.clone()].to_vec(), buffer.slice(range.clone())?);
            let (low, high): (Vec<T>, Vec<T>) = x.iter().partition(|&&v| v < limit);
            let found = on_device.partition(|v| v.lt(limit))?;
            assert_holds(&found.0, &low);
            assert_holds(&found.1, &high);
            let masked = range.clone().filter(|&i| entries[i] != 0).map(|i| all[i]);
            assert_holds(&on_device.filter_by_mask(&mask.slice(range)?)?, &Vec::from_iter(masked));
            x.dedup();
            assert_holds(&on_device.unique()?, &x);
        }
        Ok(())
    }
    if has_warps() {
        tuned("nvidia", || check::<u8>().and_then(|()| check::<i16>()));
    } else {
        ferrocl_tests::skip("the `nvidia` path");
    }
}

#[test]
fn a_selection_takes_the_same_rows_from_each_column() {
    on_own_path(|| {
        for (len, mut rng) in lengths() {
            let (mask, x) =
                (rng.vec(len, |rng| u8::from(rng.one_in(3)) * 9), rng.vec(len, u32::any));
            let (on, off): (Vec<u32>, Vec<u32>) =
                (0..len as u32).partition(|&i| mask[i as usize] > 0);
            let at = |rows: &[u32]| Vec::from_iter(rows.iter().map(|&i| x[i as usize]));
            let (mask, column) = (Buffer::from_slice(&mask)?, Inset::new(&x, &mut rng)?);
            let rows = mask.selection(|flag| flag.ne(0))?;
            assert_holds(&rows.take(&column.get())?, &at(&on));
            assert_holds(&rows.take_rest(&column.get())?, &at(&off));
            assert_holds(&rows.take(&mask)?, &vec![9; rows.len()]);
            assert_holds(&column.get().filter_by_mask(&mask)?, &at(&on));
            assert_holds(&mask.positions(|flag| flag.ne(0))?, &on);
            assert_refused(rows.take(&Buffer::<u32>::zeros(len + 1)?), &["one length"]);
        }
        Ok(())
    });
}

#[test]
fn unique_takes_a_test_of_sameness() {
    on_own_path(|| {
        let x = Buffer::from_slice(&[1u32, 2, 4, 5, 6, 9])?;
        assert_holds(&x.unique_by(|previous, it| (previous + 1).eq(it))?, &[1, 4, 9]);
        Ok(())
    });
}

#[test]
fn find_gives_the_first_match_in_any_stage() {
    on_own_path(|| {
        let len = ferrocl_tests::scaled(5_000_000, 5000);
        let x = Buffer::<u32>::iota(len)?;
        for first in [0, 77, len - 1] {
            assert_eq!(x.find(|v| v.ge(first as u32))?, Some(first));
        }
        assert!(!x.any(|v| v.ge(len as u32))? && x.any(|v| v.ge(5))?);
        assert!(x.all(|v| v.ge(0))? && !x.all(|v| v.ge(1))? && x.slice(..0)?.all(|v| v.ge(1))?);
        Ok(())
    });
}
