//! The order of numbers, as that of unsigned ranks.

use crate::expr::Expr;
use crate::scalar::{Integer, Kind, Number, Scalar};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Ascending,
    Descending,
}

impl Order {
    /// The bits of a `T` to invert for its rank, and those to invert too if its top bit is set. The
    /// latter never hold the top bit.
    pub(super) fn flips<T: Scalar>(self) -> [T::Bits; 2] {
        let top = 1u64 << (8 * size_of::<T>() - 1);
        let (flip, negative_flip) = match T::TYPE.kind {
            Kind::Float => (top, top - 1),
            Kind::Signed => (top, 0),
            _ => (0, 0),
        };
        [if self == Self::Descending { !flip } else { flip }, negative_flip]
            .map(T::Bits::from_low_bits)
    }

    /// A number that is less for a value that goes earlier. Floats go as by `total_cmp`.
    pub fn rank<T: Scalar>(self, value: Expr<T>) -> Expr<T::Bits> {
        rank_of_bits(value.reinterpret(), self.flips::<T>())
    }

    /// The value that has this rank.
    pub fn with_rank<T: Scalar>(self, rank: u64) -> T {
        let [flip, negative_flip] = self.flips::<T>().map(Number::constant_bits);
        let bits = rank ^ flip;
        T::from_low_bits(bits ^ ((bits >> (8 * size_of::<T>() - 1)) * negative_flip))
    }
}

/// The flips travel as constants, so one program serves all types of a size, and both orders.
pub(super) fn rank_of_bits<B: Integer>(bits: Expr<B>, [flip, negative_flip]: [B; 2]) -> Expr<B> {
    let top_bit = bits >> Expr::literal(B::from_low_bits(8 * size_of::<B>() as u64 - 1));
    bits ^ (-top_bit & negative_flip) ^ flip
}

/// The ascending rank of a key that each kernel computes anew. Compilers choose the sign of a NaN, and of
/// the `max` of two zeros, in each place, and a sort whose kernels disagree would lose elements.
pub(super) fn rank_of_computed<T: Scalar>(key: Expr<T>) -> Expr<T::Bits> {
    let rank = Order::Ascending.rank(key);
    if T::TYPE.kind != Kind::Float {
        return rank;
    }
    let literal = |bits| Expr::literal(T::Bits::from_low_bits(bits));
    let is_zero = (key.reinterpret::<T::Bits>() << literal(1)).eq(literal(0));
    let of_zero = literal(1 << (8 * size_of::<T>() - 1));
    key.ne(key).select(literal(u64::MAX), is_zero.select(of_zero, rank))
}

/// Whether `a` goes before `b` in an ascending sort.
pub(crate) fn ascending<T: Scalar>(a: Expr<T>, b: Expr<T>) -> Expr<bool> {
    match T::TYPE.kind {
        Kind::Float => a.to_ordered_word::<T::Word>().lt(b.to_ordered_word()),
        _ => a.lt(b),
    }
}
