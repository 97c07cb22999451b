//! Changing a symbolic value's type.

use ferrocl_core::types::Lanes;

use super::Expr;
use crate::scalar::{Integer, Kind, Pair, Scalar, Value};

impl<T: Value> Expr<T> {
    /// The value as another type, by the rules of Rust's `as`: integers wrap, and a float rounds
    /// toward zero and saturates, with NaN giving 0.
    pub fn cast<U: Scalar>(self) -> Expr<U> {
        match (T::TYPE.kind, U::TYPE.kind) {
            _ if T::TYPE == U::TYPE => Expr::new(self.term),
            // Drivers disagree on `convert_*_sat` at the ends of the range.
            (Kind::Float, Kind::Signed | Kind::Unsigned) => {
                self.unary("$0 != $0 ? 0 : $0 >= ($S)$H ? $H : $0 <= ($S)$L ? $L : ($T)$0")
            }
            _ => self.unary("($T)$0"),
        }
    }
}

impl<T: Scalar> Expr<T> {
    /// The same bits as another type. One of another size is refused when the program is compiled.
    pub fn reinterpret<U: Scalar>(self) -> Expr<U> {
        const { assert!(size_of::<T>() == size_of::<U>(), "`reinterpret` needs types of one size") };
        self.unary("as_$T($0)")
    }

    /// The bits, in the low end of a word.
    pub(crate) fn to_word<W: Integer>(self) -> Expr<W> {
        self.unary("as_$U($0)")
    }

    pub(crate) fn from_word<W: Integer>(word: Expr<W>) -> Self {
        word.cast::<T::Bits>().reinterpret()
    }

    /// A word that compares the way that the value does under `total_cmp`.
    pub(crate) fn to_ordered_word<W: Integer>(self) -> Expr<W> {
        let template = super::ops::by_kind::<T>(
            "$0",
            "($U)$0 ^ ($W)1 << ($B - 1)",
            "($U)(as_$U($0) ^ (-($W)(as_$U($0) >> ($B - 1)) | ($W)1 << ($B - 1)))",
        );
        self.unary(template)
    }
}

impl<W: Integer + Lanes<2>> Expr<Pair<W>> {
    pub(crate) fn pair(first: Expr<W>, second: Expr<W>) -> Self {
        first.binary("($T)($0, $1)", second)
    }

    pub(crate) fn split(self) -> (Expr<W>, Expr<W>) {
        (self.unary("$0.x"), self.unary("$0.y"))
    }
}
