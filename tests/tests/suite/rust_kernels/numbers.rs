//! The standard library's methods give the host's results.

use ferrocl::prelude::*;
use ferrocl::types::Half;
use ferrocl_tests::{Capability, is_long, require};

macro_rules! assert_integers_agree {
    ($($ty:ident)*) => {$({
        let values = [$ty::MIN, $ty::MIN + 1, $ty::MAX, $ty::MAX / 3, 0, 1, 2, 7, 64, (0 as $ty).wrapping_sub(1)];
        assert_agrees!(values, |a: $ty, b| -> [$ty; 24] {
            let divisor = if b == 0 || b.wrapping_add(1) == 0 { 5 } else { b };
            let flags = a.overflowing_add(b).1 as $ty + 2 * a.overflowing_sub(b).1 as $ty + 4 * a.overflowing_mul(b).1 as $ty;
            [
                a.wrapping_add(b) ^ a.wrapping_mul(b), a.wrapping_sub(b) | !a & b, a.wrapping_neg(),
                a / divisor, a % divisor, a.div_euclid(divisor), a.rem_euclid(divisor), a.wrapping_div(b | 1),
                a.wrapping_shl(b as u32), a.wrapping_shr(b as u32), a.rotate_left(b as u32) ^ b.rotate_right(3),
                a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b), flags, a.wrapping_pow(b as u32 % 70),
                a.min(b).clamp(1, 100) ^ a.max(b), a.abs_diff(b) as $ty, a.swap_bytes(), a.reverse_bits(),
                (a.count_ones() + a.leading_zeros() + b.trailing_zeros() + b.leading_ones()) as $ty,
                $ty::from_be_bytes(a.to_le_bytes()) ^ b, a.max(0).isqrt(), a.max(1).ilog2() as $ty,
            ]
        });
    })*};
}

#[test]
fn integer_methods_agree() {
    assert_integers_agree!(i8 i16 u32 i64);
    if is_long() {
        assert_integers_agree!(u8 u16 i32 u64);
    }
}

#[test]
fn wide_and_unsigned_methods_agree() {
    assert_agrees!([0, 1, 6, 1 << 40, u64::MAX / 3, u64::MAX], |a: u64, b| -> [u64; 9] {
        let ((low, high), (sum, carry)) = (a.carrying_mul_add(b, a, b), a.carrying_add(b, true));
        let flags = u64::from(carry)
            + 2 * a.borrowing_sub(b, true).1 as u64
            + 4 * a.is_power_of_two() as u64;
        let small = (a % 1000) as usize;
        [
            low,
            high,
            sum,
            flags,
            a.div_ceil(b | 1),
            (a >> 2).next_power_of_two(),
            small.next_multiple_of(7) as u64,
            a.is_multiple_of(b) as u64,
            a.wrapping_add_signed(b.cast_signed()),
        ]
    });
}

macro_rules! assert_floats_agree {
    ($ty:ident) => {
        let values = [-2.5, -0.0, 0.3, 1.0 + $ty::EPSILON, 7.0, 3e9, $ty::NEG_INFINITY, $ty::NAN];
        assert_agrees!(values, |a: $ty, b| -> [$ty; 14] {
            let tests =
                a.is_nan() as u8 + 2 * a.is_finite() as u8 + 4 * (a < b) as u8 + 8 * (a != b) as u8;
            [
                a * b - 1.0,
                a.mul_add(b, -1.0),
                -a + b,
                a % b,
                a.rem_euclid(b),
                a.abs().min(b.abs()),
                a.clamp(-1.0, 2.0),
                a.floor() + a.round() + b.ceil(),
                a.trunc().copysign(-1.0),
                a.to_radians(),
                tests as $ty,
                a as i32 as $ty + b as u8 as $ty,
                $ty::from_bits(a.to_bits()),
                [a, b].iter().sum(),
            ]
        });
    };
}

#[test]
fn float_arithmetic_agrees_bit_for_bit() {
    assert_floats_agree!(f32);
    require!(Capability::Fp64);
    assert_floats_agree!(f64);
}

#[test]
fn float_functions_are_close() {
    #[device]
    fn functions(x: f32) -> [f32; 12] {
        let (sin, cos) = x.sin_cos();
        [
            sin,
            cos,
            x.sqrt(),
            x.exp(),
            x.ln(),
            x.log(3.0),
            x.powi(3),
            x.powf(1.5),
            x.atan2(2.0),
            x.tanh(),
            x.recip(),
            f32::hypot(x, 1.0),
        ]
    }
    #[kernel]
    fn apply(x: &f32, results: &mut [f32; 12]) {
        *results = functions(*x);
    }
    let inputs = [0.25, 1.5, 9.0];
    let found = ferrocl_tests::scoped(|| {
        let mut results = Buffer::zeros(36)?;
        apply(&Buffer::from_slice(&inputs)?, &mut results)?;
        results.to_vec()
    });
    for (found, expected) in found.into_iter().zip(inputs.into_iter().flat_map(functions)) {
        assert!((found - expected).abs() <= 1e-5 * expected.abs(), "{found} is not {expected}");
    }
}

#[test]
fn vectors_and_halves_agree() {
    assert_agrees!([-3.0, 0.1, 2.0, 70000.0], |a: f32, b| -> [f32; 5] {
        let mut v = Float3::new(a, b, 1.0) * 2.0 - Float3::splat(b);
        v[(a > 0.0) as usize] += 0.5;
        v *= -v;
        let whole =
            (Int4::from_array([a as i32, b as i32, 3, -4]) / 3 + (Int4::splat(1) << 2)).to_array();
        let lanes: [f32; 3] = v.into();
        [
            v.x(),
            lanes[1],
            v.iter().sum(),
            (whole[0] + whole[3]) as f32,
            Half::from_f32(a * b).to_f32(),
        ]
    });
}

#[test]
fn generic_code_sums_references_and_leaves_an_integers_min_alone() {
    use ferrocl::Numeric;

    #[device]
    fn capped<T: Numeric>(all: &[T], most: T) -> T {
        all.iter().sum::<T>().min(most)
    }
    assert_agrees!([1, 5, 9], |a: u32, b| -> u32 { capped(&[a, b], 12).max(a.min(b) * 3) });
}

#[test]
fn a_widened_integer_compares_with_constants() {
    assert_agrees!([i32::MIN, -4, -3, 0, 2, 3, 4, i32::MAX], |a: i32, b| -> i64 {
        let (a, b) = (a as i64, b as i64);
        let order = (a < 3) as i64 + 2 * (a <= -3) as i64 + 4 * (0 < b) as i64;
        order
            + 8 * (a.min(3)
                + b.max(-3)
                + a.clamp(-3, 3)
                + b.abs()
                + a.signum()
                + b.saturating_sub(a))
    });
}
