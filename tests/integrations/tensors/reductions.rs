//! Reductions along each axis, at sizes that take each way of dividing them.

use ferrocl::prelude::*;
use ferrocl_tests::{Rng, is_long, scaled, scoped};
use ndarray::Axis;

use crate::support::*;

#[test]
fn sums_along_either_axis_are_exact_at_any_size() {
    let long = scaled(70_001, 1_100);
    let mut shapes = vec![[3, long], [long, 3], [37, 130], [2, 2]];
    if is_long() {
        shapes.extend(scaled([[1025, 1031], [3_000_017, 2]], [[65, 67], [9_000, 2]]));
    }
    on_each_path(|| {
        for shape in &shapes {
            let host = small_numbers(&mut Rng::new(1), shape).mapv(|it| it as f32);
            let a = Tensor::from_array(&host)?;
            for axis in 0..2 {
                assert!(
                    a.sum_axis(axis).to_array()? == host.sum_axis(Axis(axis)),
                    "{shape:?}, {axis}"
                );
            }
            assert_eq!(a.t().sum().item()?, host.sum(), "{shape:?}");
        }
        Ok(())
    });
}

#[test]
fn passes_over_the_same_rows_see_the_right_totals() {
    // Rows that share a group, fill one and need several. The square's totals also fit its columns.
    let mut shapes = vec![[67, 67], [scaled(700, 70), 3], [3, scaled(5_001, 1_100)]];
    shapes.extend(scaled([[2, 70_001]], [[1, 2]]));
    if is_long() {
        shapes.extend(scaled([[1025, 1031], [300_017, 10]], [[33, 130], [300, 10]]));
    }
    on_each_path(|| {
        for shape in &shapes {
            let host = ndarray::Array2::from_shape_fn(*shape, |(i, j)| {
                ((i * 31 + j * j) % (i + 5)) as i32
            });
            let greatest = host.fold_axis(Axis(1), i32::MIN, |&a, &b| a.max(b));
            let below = &host - &greatest.view().insert_axis(Axis(1));
            let expected = &below * &below.sum_axis(Axis(1)).insert_axis(Axis(1));

            let a = Tensor::from_array(&host)?;
            let below = &a - a.max_axis(1).insert_axis(1);
            let found = &below * below.sum_axis(1).cast::<i32>().insert_axis(1);
            assert!(found.to_array()? == expected.into_dyn(), "{shape:?}");
            if shape[0] == shape[1] {
                assert!((&a - a.max_axis(1)).to_array()? == (host - greatest).into_dyn());
            }
        }
        Ok(())
    });
}

#[test]
fn a_long_float_sum_keeps_its_precision() {
    scoped(|| {
        let len = scaled(5_000_000, 20_000);
        let mean = Tensor::from_elem([len], 0.1f32).sum().item()? / len as f32;
        assert!((mean - 0.1).abs() < 1e-6, "{mean}");
        Ok(())
    });
}

#[test]
fn extremes_take_nan_and_positions_take_the_first() {
    scoped(|| {
        let a = Tensor::from_slice(&[1.0, 5.0, 5.0, 2.0, f32::NAN, 9.0], [2, 3])?;
        assert_same(&a.max_axis(-1).to_vec()?, &[5.0, f32::NAN]);
        assert_eq!(a.argmax_axis(1).to_vec()?, [1, 1]);
        assert_eq!(vector(&[3u8, 255, 1, 1]).argmin().item()?, 2);
        Ok(())
    });
}

#[test]
fn integers_widen_and_truth_values_count() {
    scoped(|| {
        let a = Tensor::from_slice(&[200u8, 200, 0, 200], [2, 2])?;
        assert_eq!(a.product_axis(1).to_vec()?, [40_000u64, 0]);
        assert_eq!(a.all_axis(1).to_vec()?, [true, false]);
        assert_eq!(a.gt(0).sum().item()?, 3i64);
        Ok(())
    });
}

#[test]
fn deviations_are_from_the_mean() {
    scoped(|| {
        // The mean of the squares would lose them all.
        let a = Tensor::from_slice(&[1e6f32, 0.0, 1e6 + 2.0, 4.0, 1e6 + 4.0, 8.0], [3, 2])?;
        let found = a.std_axis(0, 1.0).to_vec()?;
        assert!((found[0] - 2.0).abs() < 1e-2 && (found[1] - 4.0).abs() < 1e-5, "{found:?}");
        Ok(())
    });
}
