//! The associative operators of reductions and scans.

use ferrocl_core::Result;
use ferrocl_core::types::{ClType, TypeInfo};

use crate::expr::{Expr, Function, param, trace};
use crate::scalar::{Kind, Repr, Scalar};

/// What a reduction or scan accumulates in.
pub(crate) trait Accumulator: Repr + ClType {}
impl<A: Repr + ClType> Accumulator for A {}

pub(crate) struct Operator<A> {
    pub identity: Function,
    pub combine: Function,
    /// Whether operands may change places, which allows a faster order of reading them.
    pub commutes: bool,
    /// The same operator for host values, if there is one.
    pub on_host: Option<fn(A, A) -> A>,
    /// For a sum, the type whose vectors add the same way.
    pub lanes: Option<&'static TypeInfo>,
}

impl<A: Accumulator> Operator<A> {
    pub fn ordered(
        identity: impl FnOnce() -> Expr<A>,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<Self> {
        let (identity, combine) = (trace(identity)?, trace(|| combine(param(), param()))?);
        Ok(Self { identity, combine, commutes: false, on_host: None, lanes: None })
    }

    pub fn commuting(self) -> Self {
        Self { commutes: true, ..self }
    }
}

impl<A: Scalar> Operator<A> {
    pub fn custom(identity: A, combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>) -> Result<Self> {
        Self::ordered(|| identity.into(), combine)
    }

    pub fn sum() -> Result<Self> {
        let on_device = Self::custom(A::default(), |a, b| a + b)?.commuting();
        let lanes = if A::TYPE.kind == Kind::Signed { A::Bits::INFO } else { A::INFO };
        Ok(Self { on_host: Some(A::wrapping_sum), lanes: Some(lanes), ..on_device })
    }

    pub fn min() -> Result<Self> {
        Ok(Self::custom(A::MIN_IDENTITY, Expr::min)?.commuting())
    }

    pub fn max() -> Result<Self> {
        Ok(Self::custom(A::MAX_IDENTITY, Expr::max)?.commuting())
    }
}
