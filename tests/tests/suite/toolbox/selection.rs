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
