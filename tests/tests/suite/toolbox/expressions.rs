//! What each operation of `Expr` computes. One kernel runs many, each at its own index.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl::toolbox::Scalar;
use ferrocl_tests::{Capability, Rng};

use super::cases::{assert_holds, assert_refused, has_turn, is_long, on_own_path, skips_turn};
use super::element::Element;

struct Operation<T, R> {
    text: &'static str,
    on_device: fn(Expr<T>, Expr<T>) -> Expr<R>,
    on_host: fn(T, T) -> R,
}

/// Rows of `device form => host form`, or one form for both.
macro_rules! operations {
    ($ty:ty => $result:ty, |$a:ident, $b:ident| $($device:expr $(=> $host:expr)?;)*) => {
        [$(Operation::<$ty, $result> {
            text: stringify!($device),
            on_device: |$a, $b| { _ = ($a, $b); $device },
            on_host: |$a, $b| { _ = ($a, $b); operations!(@ $($host,)? $device) },
        }),*]
    };
    (@ $first:expr $(, $ignored:expr)?) => { $first };
}

/// Applies each operation to each pair of `values`.
fn check<T: Scalar, R: Scalar>(
    values: &[T],
    operations: &[Operation<T, R>],
    agree: impl Fn(R, R) -> bool,
) -> Result<()> {
    let mut cases = Vec::new();
    for which in 0..operations.len() as u32 {
        cases.extend(values.iter().flat_map(|&a| values.iter().map(move |&b| (which, a, b))));
    }
    let which = Buffer::from_slice(&Vec::from_iter(cases.iter().map(|case| case.0)))?;
    let a = Buffer::from_slice(&Vec::from_iter(cases.iter().map(|case| case.1)))?;
    let b = Buffer::from_slice(&Vec::from_iter(cases.iter().map(|case| case.2)))?;
    let found = which.zip3(&a, &b, |which, a, b| {
        let results = operations.iter().map(|operation| (operation.on_device)(a, b));
        results
            .zip(0..)
            .fold(R::default().into(), |rest, (result, k)| which.eq(k).select(result, rest))
    })?;
    for ((which, a, b), found) in cases.into_iter().zip(found.to_vec()?) {
        let Operation { text, on_host, .. } = &operations[which as usize];
        let (expected, name) = (on_host(a, b), T::INFO.rust_name);
        assert!(
            agree(found, expected),
            "{name} {text} of {a:?}, {b:?} is {found:?}, not {expected:?}"
        );
    }
    Ok(())
}

macro_rules! check_integers {
    ($($ty:ident $wide:ident),*) => {$(
        let values = [0, 1, 7, 40, $ty::of(-1), $ty::MIN, $ty::MAX, $ty::any(&mut Rng::new(3))];
        let operations = operations! { $ty => $ty, |a, b|
            a + b => a.wrapping_add(b);
            a - b => a.wrapping_sub(b);
            a * b => a.wrapping_mul(b);
            a / b => if b == 0 { 0 } else { a.wrapping_div(b) };
            a % b => if b == 0 { a } else { a.wrapping_rem(b) };
            -a => a.wrapping_neg();
            5 - a => (5 as $ty).wrapping_sub(a);
            a << b => a.wrapping_shl(b as u32);
            a >> b => a.wrapping_shr(b as u32);
            (a & b) | (!a ^ b);
            a.min(b);
            a.max(b);
            a.clamp(1, 9);
            a.abs() => (a as $wide).abs_diff(0) as $ty;
            a.signum() => (a as i128).signum() as $ty;
            a.mul_add(b, a) => a.wrapping_mul(b).wrapping_add(a);
            a.saturating_add(b);
            a.saturating_sub(b);
            a.mul_high(b) => ((a as $wide * b as $wide) >> $ty::BITS) as $ty;
            a.rotate_left(b) => a.rotate_left(b as u32);
            a.rotate_right(b) => a.rotate_right(b as u32);
            a.count_ones().cast() => a.count_ones() as $ty;
            a.leading_zeros().cast() => a.leading_zeros() as $ty;
            a.trailing_zeros().cast() => a.trailing_zeros() as $ty;
            (a.lt(b) | a.eq(b) & !a.ge(7)).cast() => (a < b || a == b && a < 7) as $ty;
            (a.gt(b) ^ a.le(1) ^ a.ne(b)).cast() => ((a > b) ^ (a <= 1) ^ (a != b)) as $ty;
        };
        check(&values, &operations, |found, expected| found == expected)?;
    )*};
}

#[test]
fn integer_operations_wrap_and_never_trap() {
    on_own_path(|| {
        check_integers!(i32 i128);
        if has_turn(0) {
            check_integers!(i8 i128, u64 u128);
        }
        if has_turn(2) {
            check_integers!(u16 u128);
        }
        if is_long() {
            check_integers!(u8 u128, i16 i128, u32 u128, i64 i128);
        }
        Ok(())
    });
}

macro_rules! check_float_functions {
    ($ty:ident) => {
        let operations = operations! { $ty => $ty, |a, b|
            a + b; a - b; a * b; a / b; a % b; -a; 2.0 / a;
            a.min(b); a.max(b); a.clamp(-1.0, 1.0); a.abs(); a.signum(); a.copysign(b);
            a.sqrt(); a.rsqrt() => a.sqrt().recip(); a.cbrt(); a.recip(); a.hypot(b);
            a.exp(); a.exp2(); a.exp_m1(); a.ln(); a.ln_1p(); a.log2(); a.log10();
            a.abs().powf(b); a.powi(3);
            a.sin(); a.cos(); a.tan(); a.asin(); a.acos(); a.atan(); a.atan2(b);
            a.sinh(); a.cosh(); a.tanh(); a.asinh(); a.acosh(); a.atanh();
            Expr::<$ty>::from(0.5).erf() => 0.520_499_877_813_046_5_f64 as $ty;
            a.floor(); a.ceil(); a.round(); a.round_ties_even(); a.trunc(); a.fract();
            a.is_nan().cast() => a.is_nan().into();
            a.is_finite().cast() => a.is_finite().into();
            a.is_infinite().cast() => a.is_infinite().into();
            a.is_sign_negative().cast() => a.is_sign_negative().into();
        };
        let close = |found: $ty, expected: $ty| {
            let error = (found / expected - 1.0).abs();
            found == expected || error < 32.0 * $ty::EPSILON || found.is_nan() && expected.is_nan()
        };
        check(&[0.3, -0.75, 2.5, $ty::INFINITY, $ty::NAN], &operations, close)?;
    };
}

#[test]
fn float_functions_agree_with_the_standard_library() {
    on_own_path(|| {
        check_float_functions!(f32);
        if is_long() && !Capability::Fp64.skips_test() {
            check_float_functions!(f64);
        }
        Ok(())
    });
}

#[test]
fn casts_follow_the_rules_of_as() {
    on_own_path(|| {
        let operations = operations! { f32 => i64, |a, b|
            a.cast::<u8>().cast() => a as u8 as i64;
            a.cast::<i16>().cast() => a as i16 as i64;
            a.cast::<i32>().cast() => a as i32 as i64;
            a.cast::<u32>().cast() => a as u32 as i64;
            a.cast::<u64>().cast() => a as u64 as i64;
            a.cast() => a as i64;
            a.cast::<i32>().cast::<i8>().cast() => a as i32 as i8 as i64;
            a.reinterpret::<u32>().cast() => a.to_bits() as i64;
        };
        let values = [-1.9, 300.7, -4e4, 2_147_483_648.0, 1e19, -1e30, f32::INFINITY, f32::NAN];
        check(&values, &operations, |found, expected| found == expected)?;
        assert_holds(
            &Buffer::from_slice(&[-3i64, (1 << 24) + 3])?.convert()?,
            &[-3.0f32, 16_777_220.0],
        );
        Ok(())
    });
}

#[test]
fn multiply_and_add_are_fused_only_on_request() {
    on_own_path(|| {
        let operations = operations! { f32 => f32, |a, b| a * b - 1.0; a.mul_add(b, -1.0); };
        let near_one = [1.0 + f32::EPSILON, 1.0 - f32::EPSILON];
        assert_ne!(near_one[0] * near_one[1] - 1.0, near_one[0].mul_add(near_one[1], -1.0));
        check(&near_one, &operations, |found, expected| found == expected)
    });
}

#[test]
fn a_value_that_left_its_closure_is_refused() {
    on_own_path(|| {
        let x = Buffer::from_slice(&[1u32, 2])?;
        let mut kept = None;
        x.map(|v| *kept.insert(v))?;
        assert_refused(x.map(|v| v + kept.unwrap()), &["computed outside"]);
        let loose = Expr::from(1u32) + 1;
        assert_refused(x.filter(|v| v.gt(loose)), &["computed outside"]);
        Ok(())
    });
}

#[test]
fn a_closure_may_call_primitives_and_survive_their_panics() {
    on_own_path(|| {
        let x = Buffer::from_slice(&[1u32, 2])?;
        let shifted = x.map(|v| {
            let panicked =
                catch_unwind(AssertUnwindSafe(|| x.map::<u32>(|_| panic!("in a closure"))));
            assert!(panicked.is_err());
            v + x.sum().unwrap() as u32
        })?;
        assert_holds(&shifted, &[4, 5]);
        Ok(())
    });
}

#[test]
fn constants_may_repeat_and_outnumber_a_kernels_arguments() {
    if skips_turn(1) {
        return;
    }
    on_own_path(|| {
        let x = Buffer::from_slice(&[1u32])?;
        assert_holds(&x.map(|v| (0..1000).fold(v, |v, _| v + 3))?, &[3001]);
        assert_holds(&x.map(|v| (0..600).fold(v, |v, k| v + k))?, &[1 + 599 * 300]);
        Ok(())
    });
}

#[test]
fn a_closure_too_large_to_compile_is_refused() {
    on_own_path(|| {
        let x = Buffer::from_slice(&[1u32])?;
        let huge = x.map(|v| (0..100_000).fold(v, |v, k| v ^ k));
        assert_refused(huge, &["10000 operations", "a loop in a #[kernel]"]);
        Ok(())
    });
}

#[test]
fn float_remainders_are_exact_for_many_distant_operands() {
    on_own_path(|| {
        let dividends: Vec<f32> = (0..2000).map(|k| (k as f32 - 999.5) * 1.7e35).collect();
        let divisors: Vec<f32> = (0..2000).map(|k| 1.3 * 1.04f32.powi(k - 1000)).collect();
        let found =
            Buffer::from_slice(&dividends)?.zip(&Buffer::from_slice(&divisors)?, |a, b| a % b)?;
        let expected: Vec<_> = dividends.iter().zip(&divisors).map(|(a, b)| a % b).collect();
        assert_holds(&found, &expected);
        Ok(())
    });
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Sample {
    tag: u8,
    position: Float2,
    history: [i32; 3],
}

#[test]
fn vectors_and_structs_are_made_and_taken_apart() {
    on_own_path(|| {
        let known = Sample { tag: 7, position: Float2::new(1.0, 2.0), history: [4, 5, 6] };
        let found = Buffer::from_slice(&[1.0f32, 3.0])?.map(|v| {
            let scaled =
                Expr::<Float2>::new(v, 2.0) * Float2::splat(2.0) - Expr::<Float2>::splat(v);
            let made = Expr::constant(known).with(|s| &s.position, scaled.max(Float2::splat(2.0)));
            let moved = Expr::<Sample>::zeroed().with(|s| &s.history, made.field(|s| &s.history));
            let same = made
                .with(|s| &s.position[0], v - 2.0)
                .with(|s| &s.position[1], 2.0)
                .eq(Expr::constant(known));
            let position =
                same.select::<Sample>(made, moved).field(|s| &s.position).cast_lanes::<i32>();
            position.x() * 100 + position.y() * 10 + moved.field(|s| &s.history[2])
        })?;
        assert_holds(&found, &[6, 326]);
        Ok(())
    });
}

#[test]
fn a_type_that_the_device_lacks_is_named() {
    on_own_path(|| {
        let x = Buffer::from_slice(&[1.5f32])?;
        match x.sum_as::<f64>() {
            sum if Capability::Fp64.is_present() => assert_eq!(sum?, 1.5),
            sum => assert_refused(sum, &["cl_khr_fp64"]),
        }
        match x.convert::<ferrocl::types::Half>() {
            half if Capability::Fp16.is_present() => assert_eq!(half?.get(0)?.to_f32(), 1.5),
            half => assert_refused(half, &["cl_khr_fp16"]),
        }
        Ok(())
    });
}
