//! Searches, merges and set operations.

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::Rng;

use super::cases::*;
use super::element::Element;

/// Two sorted lists with many values in common, and many repeats.
fn sorted_pair<T: Element>(len: usize, rng: &mut Rng) -> [Vec<T>; 2] {
    let values = rng.vec(len / 3 + 1, T::any);
    [len, rng.range(0..len + 2)].map(|len| {
        let mut list =
            rng.vec(len, |rng| if rng.one_in(9) { values[0] } else { *rng.pick(&values) });
        list.sort_by(T::order);
        list
    })
}

#[test]
fn bounds_agree_with_partition_point() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let [sorted, mut queries] = sorted_pair::<T>(len, &mut rng);
            queries.extend(rng.vec(40, T::any));
            let bounds = |is_before: fn(std::cmp::Ordering) -> bool| {
                let bound = |query| sorted.partition_point(|it| is_before(it.order(query))) as u32;
                Vec::from_iter(queries.iter().map(bound))
            };
            let (lower, upper) = (bounds(|order| order.is_lt()), bounds(|order| order.is_le()));
            let (sorted, queries) =
                (Inset::new(&sorted, &mut rng)?, Inset::new(&queries, &mut rng)?);
            assert_holds(&sorted.get().lower_bound(&queries.get())?, &lower);
            assert_holds(&sorted.get().upper_bound(&queries.get())?, &upper);
        }
        Ok(())
    }
    with_types!(check: f32);
}

#[test]
fn a_merge_is_a_stable_sort_of_both_buffers() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let [a, b] = sorted_pair::<T>(len, &mut rng);
            let mut pairs = Vec::from_iter(a.iter().chain(&b).copied().zip(0u32..));
            let tags = Buffer::<u32>::from_slice(&Vec::from_iter(0..pairs.len() as u32))?;
            pairs.sort_by(|a, b| a.0.order(&b.0));
            let (keys, values): (Vec<T>, Vec<u32>) = pairs.into_iter().unzip();
            let (a, b) = (Inset::new(&a, &mut rng)?, Inset::new(&b, &mut rng)?);
            let (a_tags, b_tags) = (tags.slice(..len)?, tags.slice(len..)?);
            let merged = a.get().merge_pairs(&a_tags, &b.get(), &b_tags)?;
            assert_holds(&merged.0, &keys);
            assert_holds(&merged.1, &values);
        }
        Ok(())
    }
    with_types!(check: i16);
}

#[test]
fn set_operations_count_repeats() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let [a, b] = sorted_pair::<T>(len, &mut rng);
            let mut all = [&a[..], &b].concat();
            all.sort_by(T::order);
            all.dedup_by(|a, b| a.order(b).is_eq());
            let count = |list: &[T], value: &T| {
                list.partition_point(|it| it.order(value).is_le())
                    - list.partition_point(|it| it.order(value).is_lt())
            };
            let counts = Vec::from_iter(all.iter().map(|it| (*it, count(&a, it), count(&b, it))));
            let expected = |times: fn(usize, usize) -> usize| {
                Vec::from_iter(
                    counts.iter().flat_map(|&(it, a, b)| std::iter::repeat_n(it, times(a, b))),
                )
            };
            let (a, b) = (Inset::new(&a, &mut rng)?, Inset::new(&b, &mut rng)?);
            assert_holds(&a.get().union(&b.get())?, &expected(usize::max));
            assert_holds(&a.get().intersection(&b.get())?, &expected(usize::min));
            assert_holds(&a.get().difference(&b.get())?, &expected(usize::saturating_sub));
            assert_holds(&a.get().symmetric_difference(&b.get())?, &expected(usize::abs_diff));
        }
        Ok(())
    }
    with_types!(check: u32);
}

#[test]
fn unsorted_input_gives_elements_of_the_input_and_touches_no_other_memory() {
    on_every_path(|| {
        let mut rng = Rng::new(5);
        let [a, b] = [large(), large() / 3].map(|len| rng.vec(len, |rng| rng.u32() | 0xff));
        let (a, b) = (Buffer::from_slice(&a)?, Buffer::from_slice(&b)?);
        for found in [a.merge(&b)?, a.union(&b)?, b.intersection(&a)?] {
            assert!(found.to_vec()?.iter().all(|it| it & 0xff == 0xff));
        }
        Ok(())
    });
}

#[test]
fn one_descent_anywhere_is_noticed() {
    on_own_path(|| {
        let mut x = Buffer::<f32>::iota(large())?;
        assert!(x.is_sorted()? && x.slice(..1)?.is_sorted()? && !x.is_sorted_by(|a, b| a.gt(b))?);
        x.slice_mut(large() - 1..)?.fill_iota()?;
        assert!(!x.is_sorted()?);
        assert!(!Buffer::from_slice(&[0.0f32, -0.0])?.is_sorted()?);
        assert_refused(x.lower_bound::<u8>(&x), &["u8"]);
        Ok(())
    });
}
