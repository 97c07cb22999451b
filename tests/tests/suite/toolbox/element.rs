//! What checks need of each element type, on the host.

use std::cmp::Ordering;

use ferrocl::toolbox::Scalar;
use ferrocl::types::Half;
use ferrocl_tests::{Capability, Rng};

pub trait Element: Scalar {
    const NEEDS: Option<Capability> = None;

    /// Any bit pattern, NaNs and infinities too.
    fn any(rng: &mut Rng) -> Self;
    /// A number whose sums are exact in any order.
    fn summable(rng: &mut Rng) -> Self;
    fn of(number: i8) -> Self;
    fn bits(self) -> u64;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn widened(self) -> Self::Sum;
    fn order(&self, other: &Self) -> Ordering;

    /// Any number but NaN, whose bits arithmetic need not keep, and the subnormals that some
    /// devices flush.
    fn ordinary(rng: &mut Rng) -> Self {
        Self::any(rng)
    }
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Element for $ty {
            fn any(rng: &mut Rng) -> Self { rng.u64() as Self }
            fn summable(rng: &mut Rng) -> Self { Self::any(rng) }
            fn of(number: i8) -> Self { number as Self }
            fn bits(self) -> u64 { self as u64 }
            fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
            fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
            fn widened(self) -> Self::Sum { self as _ }
            fn order(&self, other: &Self) -> Ordering { self.cmp(other) }
        }
    )*};
}
integers!(u8 u16 u32 u64 i8 i16 i32 i64);

macro_rules! floats {
    ($($ty:ty: $wide:ty, $narrow:expr, $needs:expr, $sparseness:literal;)*) => {$(
        impl Element for $ty {
            const NEEDS: Option<Capability> = $needs;

            fn any(rng: &mut Rng) -> Self { Self::from_bits(rng.u64() as _) }
            fn summable(rng: &mut Rng) -> Self {
                Self::of(if rng.one_in($sparseness) { rng.range(0..7) as i8 - 3 } else { 0 })
            }
            fn of(number: i8) -> Self { $narrow(number.into()) }
            fn bits(self) -> u64 { self.to_bits().into() }
            fn plus(self, other: Self) -> Self { $narrow(self.widened() + other.widened()) }
            fn times(self, other: Self) -> Self { $narrow(self.widened() * other.widened()) }
            fn widened(self) -> $wide { self.into() }
            fn order(&self, other: &Self) -> Ordering {
                let sign = 1 << (8 * size_of::<Self>() - 1);
                let rank = |bits: u64| if bits & sign == 0 { bits as i64 } else { !(bits ^ sign) as i64 };
                rank(self.bits()).cmp(&rank(other.bits()))
            }
            fn ordinary(rng: &mut Rng) -> Self { $narrow((rng.f32() * 2000.0 - 1000.0).into()) }
        }
    )*};
}
floats! {
    Half: f32, Half::from_f32, Some(Capability::Fp16), 16;
    f32: f32, |wide: f32| wide, None, 1;
    f64: f64, |wide: f64| wide, Some(Capability::Fp64), 1;
}
