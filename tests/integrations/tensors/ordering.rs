//! Indexing, scans, sorts, searches and sets.

use ferrocl::prelude::*;
use ferrocl_tests::scoped;

use crate::support::*;

const NAN: f32 = f32::NAN;

#[test]
fn indices_and_masks_take_elements() {
    scoped(|| {
        let a = Tensor::from_slice(&[0, 1, 2, 3, 0, 5], [2, 3])?;
        let indices = Tensor::from_slice(&[-1i64, 0], [2, 1])?;
        assert_eq!(
            a.take(1, &indices).to_array()?,
            ndarray::array![[[2], [0]], [[5], [3]]].into_dyn()
        );
        assert_eq!(a.take_along_axis(1, &indices).to_vec()?, [2, 3]);
        assert_eq!(a.filter(&a.gt(1)).to_vec()?, [2, 3, 5]);
        assert_eq!(a.gt(1).nonzero().to_vec()?, [0, 1, 1, 2, 0, 2]);
        Ok(())
    });
}

#[test]
fn scans_run_along_any_axis() {
    scoped(|| {
        let a = Tensor::from_slice(&[100u8, 200, 3, 4, 250, 6], [3, 2])?;
        assert_eq!(a.cumsum(0).to_vec()?, [100, 200, 103, 204, 353, 210]);
        assert_eq!(vector(&[2.0f32, 3.0, 4.0]).cumprod(0).diff(0).to_vec()?, [4.0, 18.0]);
        Ok(())
    });
}

#[test]
fn sorts_are_stable_with_nan_last() {
    scoped(|| {
        let a = vector(&[0.0, -NAN, -0.0, -1.0, f32::INFINITY, NAN]);
        assert_same(&a.sort(0).to_vec()?, &[-1.0, 0.0, -0.0, f32::INFINITY, NAN, NAN]);
        assert_eq!(a.argsort_descending(0).to_vec()?, [1, 5, 4, 0, 2, 3]);
        let columns = Tensor::from_slice(&[3i8, -1, -2, 7, 3, -1], [3, 2])?;
        assert_eq!(columns.argsort(0).to_vec()?, [1, 0, 0, 2, 2, 1]);
        Ok(())
    });
}

#[test]
fn searches_and_sets_agree_with_numpy() {
    scoped(|| {
        let (a, probes) = (vector(&[5u32, 1, 5, 3, 1, 5]), vector(&[0u32, 3, 5, 9]));
        assert_eq!(a.sort(0).lower_bound(&probes).to_vec()?, [0, 2, 3, 6]);
        assert_eq!(a.sort(0).upper_bound(&probes).to_vec()?, [0, 3, 6, 6]);
        assert_eq!(probes.is_in(&a).to_vec()?, [false, true, true, false]);
        if !ferrocl_tests::is_long() {
            return a.unique().to_vec().map(|values| assert_eq!(values, [1, 3, 5]));
        }
        let unique = a.reshape([2, 3]).unique_all();
        assert_eq!(unique.values.to_vec()?, a.unique().to_vec()?);
        assert_eq!(unique.indices.to_vec()?, [1, 3, 0]);
        assert_eq!(unique.inverse.to_vec()?, [2, 0, 2, 1, 0, 2]);
        assert_eq!(unique.counts.to_vec()?, [2, 1, 3]);
        assert_eq!(vector(&[1i64 << 40, -1, i64::MIN]).argsort(0).to_vec()?, [2, 1, 0]);
        Ok(())
    });
}
