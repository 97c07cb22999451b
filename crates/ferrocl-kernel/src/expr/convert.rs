//! Changing a symbolic value's type.

use ferrocl_ir::Op;

use super::Expr;
use crate::scalar::{Integer, Kind, Number, Scalar, Value};

impl<T: Value> Expr<T> {
    /// A scalar or `bool` as another type, by the rules of Rust's `as`: integers wrap, and a float
    /// rounds toward zero and saturates, with NaN giving 0.
    pub fn cast<U: Scalar>(self) -> Expr<U> {
        const { assert!(!matches!(T::TYPE.kind, Kind::Vector), "a vector has `cast_lanes`") };
        if T::TYPE.lane == U::TYPE.lane {
            Expr::of(self.term)
        } else {
            self.unary(Op::Cast(U::TYPE.lane))
        }
    }
}

impl<T: Scalar> Expr<T> {
    /// The same bits as another type. One of another size is refused when the program is compiled.
    pub fn reinterpret<U: Scalar>(self) -> Expr<U> {
        const { assert!(size_of::<T>() == size_of::<U>(), "`reinterpret` needs types of one size") };
        self.unary(Op::Bitcast(U::TYPE.lane))
    }

    /// The bits, in the low end of a word.
    #[doc(hidden)]
    pub fn to_word<W: Integer>(self) -> Expr<W> {
        self.reinterpret::<T::Bits>().cast()
    }

    #[doc(hidden)]
    pub fn from_word<W: Integer>(word: Expr<W>) -> Self {
        word.cast::<T::Bits>().reinterpret()
    }

    /// A word that compares the way that the value does under `total_cmp`.
    #[doc(hidden)]
    pub fn to_ordered_word<W: Integer>(self) -> Expr<W> {
        let (bits, top) = (self.reinterpret::<T::Bits>(), T::TYPE.bits() as u64 - 1);
        let sign = Expr::literal(T::Bits::from_low_bits(1 << top));
        match T::TYPE.kind {
            Kind::Signed => (bits ^ sign).cast(),
            Kind::Float => {
                (bits ^ (-(bits >> Expr::literal(T::Bits::from_low_bits(top))) | sign)).cast()
            }
            _ => bits.cast(),
        }
    }

    /// A constant that is written into the code, so that another value is another program.
    #[doc(hidden)]
    pub fn literal(value: T) -> Self {
        Self::of(super::tape::record([], |[]| {
            super::Node::Literal(T::TYPE.lane, value.constant_bits())
        }))
    }
}
