//! The associative operators of reductions and scans.

use ferrocl_core::Result;
use ferrocl_core::types::{ClType, TypeInfo};

use crate::engine::Call;
use crate::expr::{Expr, Function, param, trace, trace_once};
use crate::scalar::{Arithmetic, Integer, Kind, Number, Scalar};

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

impl<A: ClType> Operator<A> {
    pub fn ordered(
        identity: impl FnOnce() -> Expr<A>,
        combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>,
    ) -> Result<Self> {
        let (identity, combine) = (trace(identity)?, trace(|| combine(param(), param()))?);
        Ok(Self { identity, combine, commutes: false, on_host: None, lanes: None })
    }

    pub fn custom(identity: A, combine: impl FnOnce(Expr<A>, Expr<A>) -> Expr<A>) -> Result<Self> {
        Self::ordered(|| Expr::constant(identity), combine)
    }

    pub fn commuting(self) -> Self {
        Self { commutes: true, ..self }
    }
}

impl<A: Arithmetic> Operator<A> {
    pub fn sum() -> Result<Self> {
        let on_host = |mut a: A, b: A| {
            let sums: &mut [A::Lane] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut a));
            for (sum, &lane) in sums.iter_mut().zip(bytemuck::cast_slice(&[b])) {
                *sum = sum.wrapping_sum(lane);
            }
            a
        };
        let lanes = match A::TYPE.kind {
            Kind::Vector => None,
            Kind::Signed => Some(<A::Lane as Number>::Bits::INFO),
            _ => Some(A::INFO),
        };
        let (identity, combine) =
            (trace_once(Expr::<A>::zeroed)?, trace_once(|| param::<A>() + param::<A>())?);
        Ok(Self { identity, combine, commutes: true, on_host: Some(on_host), lanes })
    }
}

impl<A: Scalar> Operator<A> {
    /// The lesser or the greater operand, passing over NaN.
    pub fn extreme(call: &Call, extreme: Extreme) -> Result<Self> {
        // A half's subnormals are optional apart from those of `f32`.
        let may_flush = A::TYPE.kind == Kind::Float
            && (size_of::<A>() == 2 || size_of::<A>() == 4 && call.profile().flushes_subnormals);
        let operator = Self::custom(extreme.identity(), |a, b| match extreme {
            _ if may_flush => extreme.rank::<A, u32>(b).lt(extreme.rank(a)).select(b, a),
            Extreme::Least => a.min(b),
            Extreme::Greatest => a.max(b),
        })?;
        let on_host = match extreme {
            Extreme::Least => |a: A, b: A| if b < a || a.partial_cmp(&a).is_none() { b } else { a },
            Extreme::Greatest => {
                |a: A, b: A| if b > a || a.partial_cmp(&a).is_none() { b } else { a }
            }
        };
        Ok(Self { on_host: Some(on_host), ..operator.commuting() })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extreme {
    Least,
    Greatest,
}

impl Extreme {
    pub fn identity<A: Scalar>(self) -> A {
        if self == Self::Least { A::MIN_IDENTITY } else { A::MAX_IDENTITY }
    }

    /// A word that is least for the extreme value, and greatest for NaN.
    pub fn rank<K: Scalar, W: Integer>(self, key: Expr<K>) -> Expr<W> {
        let last = W::MIN_IDENTITY;
        let flip = if self == Self::Least { W::default() } else { last };
        let rank = key.to_ordered_word::<W>() ^ flip;
        if K::TYPE.kind == Kind::Float { key.ne(key).select(last, rank) } else { rank }
    }
}

/// A function of an index, its element and the previous one, which tells whether a run of equal
/// elements starts there.
pub(crate) fn starts_run<T: ClType>() -> Result<Function> {
    if T::INFO != f32::INFO {
        return trace_once(|| param::<u64>().eq(0) | param::<T>().ne(param()));
    }
    // By the bits, as some devices take every subnormal for zero when they compare.
    trace_once(|| {
        let (index, value, previous) = (param::<u64>(), param::<f32>(), param::<f32>());
        let (a, b) = (value.reinterpret::<u32>(), previous.reinterpret::<u32>());
        index.eq(0) | value.is_nan() | a.ne(b) & ((a | b) << 1).ne(0)
    })
}
