//! Functions of each element, creation and views.

use ferrocl::prelude::*;
use ferrocl::tensor::step;
use ferrocl_tests::{Capability, require, scoped};

use crate::support::*;

const NAN: f32 = f32::NAN;
const INF: f32 = f32::INFINITY;

#[test]
fn the_design_sample_runs() {
    scoped(|| {
        let (data, rows, columns) = (vec![1.0f32, 1.0, 2.0, 2.0, 4.0, 4.0], 3usize, 2usize);
        let a = Tensor::from_slice(&data, [rows, columns])?;
        let e = (&a - a.max_axis(1).insert_axis(1)).exp();
        let softmax = &e / e.sum_axis(1).insert_axis(1);
        let steps = a.slice((1..rows, ..)) - a.slice((0..rows - 1, ..));
        let gram = a.t().matmul(&a) * 0.5 + a.sum_axis(0);
        let (host, total): (Vec<f32>, f32) = (softmax.to_vec()?, (&gram + &gram).sum().item()?);
        assert_eq!((host, total), (vec![0.5; 6], 140.0));
        assert_eq!(steps.to_vec()?, [1.0, 1.0, 2.0, 2.0]);
        Ok(())
    });
}

#[test]
fn float_functions_agree_with_the_standard_library() {
    macro_rules! cases {
        ($($unary:ident)*; $($binary:ident)*) => {[
            $((stringify!($unary), (|a, _| a.$unary()) as Function<f32>, (|a, _| a.$unary()) as fn(f32, f32) -> f32),)*
            $((stringify!($binary), |a, b| a.$binary(b), |a, b| a.$binary(b)),)*
            ("powi", |a, _| a.powi(3) + a.powi(-2), |a, _| a.powi(3) + a.powi(-2)),
            ("round", |a, _| a.round(), |a, _| a.round_ties_even()),
            ("ln_add_exp", |a, b| a.ln_add_exp(b), |a, b| (a.exp() + b.exp()).ln()),
            ("mul_add", |a, b| a.mul_add(b, 2.0) - 1.0 / a, |a, b| a.mul_add(b, 2.0) - 1.0 / a),
        ]};
    }
    let cases = cases!(abs sqrt cbrt recip exp exp2 exp_m1 ln ln_1p log2 log10 sin cos tan asin acos atan
        sinh cosh tanh asinh acosh atanh floor ceil trunc; powf atan2 hypot copysign);
    let (a, b) = ([0.3, -0.7, 2.5, 3.5], [1.5, 2.0, -0.25, 3.5]);
    scoped(|| {
        for ((name, _, host), found) in
            cases.iter().zip(all_at_once([&a, &b], &cases.map(|case| case.1)))
        {
            for ((&a, b), found) in a.iter().zip(b).zip(found) {
                let expected = host(a, b);
                let is_close = (found - expected).abs() <= 1e-4 * expected.abs();
                assert!(
                    is_close || found.is_nan() && expected.is_nan(),
                    "{name}({a}, {b}) is {found}"
                );
            }
        }
        Ok(())
    });
}

/// The expected values are NumPy's.
#[test]
fn floats_follow_the_array_api_at_the_edges() {
    let a = [-7.0, 7.0, NAN, 1.0, 1.0, -4.0, -INF];
    let b = [2.0, -2.0, 1.0, NAN, 0.1, 2.0, -INF];
    let functions: [Function<f32>; 7] = [
        |a, b| a.floor_divide(b),
        |a, b| a % b,
        |a, b| a.maximum(b),
        |a, b| a.clamp(b, 5.0),
        |a, _| (a - 1.0).sign(),
        |a, b| a.next_after(b),
        |a, b| a.ln_add_exp(b).is_infinite().cast(),
    ];
    let [up, down] = [f32::next_up, f32::next_down];
    let expected = [
        [-4.0, -4.0, NAN, NAN, 9.0, -2.0, NAN],
        [1.0, -1.0, NAN, NAN, 1.0 % 0.1, 0.0, NAN],
        [2.0, 7.0, NAN, NAN, 1.0, 2.0, -INF],
        [2.0, 5.0, NAN, NAN, 1.0, 2.0, -INF],
        [-1.0, 1.0, NAN, 0.0, 0.0, -1.0, -1.0],
        [up(-7.0), down(7.0), NAN, NAN, down(1.0), up(-4.0), -INF],
        [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
    ];
    assert_same(&scoped(|| Ok(all_at_once([&a, &b], &functions))), &expected.map(Vec::from));
}

/// The expected values are NumPy's.
#[test]
fn integers_floor_wrap_and_shift_out() {
    let (a, b) = ([-7i8, 7, 5, -128, -100], [2i8, -2, 0, -1, 9]);
    let functions: [Function<i8>; 8] = [
        |a, b| a / b,
        |a, b| a % b,
        |a, b| a << b,
        |a, b| a >> b,
        |a, _| a.pow(3),
        |a, b| (3 - a) * -b,
        |a, b| (a & b) | (!a ^ 1),
        |a, b| (a.lt(b) ^ a.cast::<bool>()).select(a.abs(), b.sign()),
    ];
    let expected = [
        [-4, -4, 0, -128, -12],
        [1, -1, 0, 0, 8],
        [-28, 0, 5, 0, 0],
        [-2, 0, 5, -1, -1],
        [-87, 87, 125, 0, -64],
        [-20, -8, 0, -125, 97],
        [7, -1, -5, -2, 106],
        [1, 7, 5, -1, 1],
    ];
    assert_eq!(scoped(|| Ok(all_at_once([&a, &b], &functions))), expected);
}

#[test]
fn halves_need_no_extension_and_round_after_each_operation() {
    scoped(|| {
        let a = vector(&[2048.0, 0.1, -3.0].map(Half::from_f32));
        let one = Half::from_f32(1.0);
        assert_eq!((&a + one + one - &a).cast::<f32>().to_vec()?, [0.0, 2.0, 2.0]);
        // A sum in halves would stop at 2,048.
        assert_eq!(Tensor::from_elem([3000], one).sum().item()?.to_f32(), 3000.0);
        Ok(())
    });
}

#[test]
fn doubles_keep_their_precision() {
    require!(Capability::Fp64);
    scoped(|| {
        let a = Tensor::linspace(1.0, 1.0 + 2e-12, 3);
        assert_eq!(a.to_vec()?, [1.0, 1.0 + 1e-12, 1.0 + 2e-12]);
        Ok(())
    });
}

#[test]
fn closures_fuse_and_broadcast() {
    scoped(|| {
        let (a, b) = (vector(&[1u32, 3]).insert_axis(1), vector(&[0.5f32, 2.0]));
        let c = (a + 4).map(|n| n.count_ones()).zip(&b, |n, x| (n.cast::<f32>() * x).gt(1.25));
        assert_eq!(c.kernels()?.len(), 1);
        assert_eq!(c.to_vec()?, [false, true, true, true]);
        Ok(())
    });
}

#[test]
fn created_tensors_have_numpys_elements() {
    scoped(|| {
        assert_eq!(Tensor::range(1.0f32, 0.0, -0.25).to_vec()?, [1.0, 0.75, 0.5, 0.25]);
        for (end, step, len) in [(1.0f32, 0.01, 100), (-0.3, -0.1, 3), (1.001, 0.01, 101)] {
            assert_eq!(Tensor::range(0.0, end, step).len()?, len);
        }
        let square = Tensor::<u8>::ones([3, 3]);
        let marks = square.tril(-1) + square.triu(2) * 2 + Tensor::eye(3) * 4;
        assert_eq!(marks.to_vec()?, [4, 0, 2, 1, 4, 0, 1, 1, 4]);

        let mut expected = Buffer::<f32>::zeros(6)?;
        expected.fill_uniform(&mut Philox::new(7))?;
        assert_eq!(
            Tensor::<f32>::random_uniform([2, 3], &mut Philox::new(7)).to_vec()?,
            expected.to_vec()?
        );
        Ok(())
    });
}

#[test]
fn views_and_joins_arrange_elements_as_numpys_do() {
    scoped(|| {
        let a = Tensor::from_slice(&[0, 1, 2, 3, 4, 5], [2, 3])?;
        assert_eq!(a.slice((..=-2, step(1.., -1))).to_vec()?, [2, 1]);
        assert_eq!(a.t().flatten().to_vec()?, [0, 3, 1, 4, 2, 5]);
        assert_eq!(a.repeat(0, 2).slice((.., 0)).to_vec()?, [0, 0, 3, 3]);
        assert_eq!(a.slice((1, 1..)).tile([2, 2]).to_vec()?, [4, 5, 4, 5, 4, 5, 4, 5]);
        assert_eq!(a.roll(-1, -1).to_vec()?, [1, 2, 0, 4, 5, 3]);
        assert_eq!(Tensor::stack(1, &[a.slice(1), a.slice(0)]).to_vec()?, [3, 0, 4, 1, 5, 2]);
        assert_eq!(a.insert_axis(-1).move_axis(0, 2).shape()?, [3, 1, 2]);
        Ok(())
    });
}

#[test]
fn empty_tensors_and_rank_0_work() {
    scoped(|| {
        let empty = Tensor::<f32>::from_slice(&[], [0, 3])?;
        assert_eq!((empty.exp() + vector(&[1.0, 2.0, 3.0])).t().shape()?, [3, 0]);
        assert!(empty.max_axis(1).sort(0).cumsum(0).unique().to_vec()?.is_empty());
        assert_eq!(empty.sum_axis(0).to_vec()?, [0.0; 3]);
        assert_eq!(empty.t().matmul(&empty).to_vec()?, [0.0; 9]);
        assert!(empty.mean().item()?.is_nan());
        assert_eq!(empty.unique_all().counts.shape()?, [0]);

        let number = Tensor::from_slice(&[3.0f32], [])?;
        assert_eq!((number.sum() * Tensor::scalar(2.0)).item()?, 6.0);
        assert_eq!(number.argmax().shape()?, [0usize; 0]);
        Ok(())
    });
}
