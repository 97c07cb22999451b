//! The types in which sums are kept.

use ferrocl_core::types::{Lanes, Vector};

use crate::{Arithmetic, Expr, Scalar};

/// What has a type for its sums: a [`Scalar`], or a vector, lane by lane.
pub trait Summable: Arithmetic {
    /// [`Scalar::Sum`], or a vector of that.
    type Sum: Arithmetic;

    #[doc(hidden)]
    fn widen(value: Expr<Self>) -> Expr<Self::Sum>;
}

impl<T: Scalar> Summable for T {
    type Sum = <T as Scalar>::Sum;

    fn widen(value: Expr<T>) -> Expr<Self::Sum> {
        value.cast()
    }
}

impl<T: Scalar<Sum: Lanes<N>> + Lanes<N>, const N: usize> Summable for Vector<T, N> {
    type Sum = Vector<<T as Scalar>::Sum, N>;

    fn widen(value: Expr<Self>) -> Expr<Self::Sum> {
        value.cast_lanes()
    }
}
