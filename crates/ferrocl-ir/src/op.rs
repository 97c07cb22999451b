//! Operations, and the types that they take and give.

use crate::{Scalar, Type};

/// An operation with no effect. It means what Rust's operator or method does in a release build:
/// integers wrap, and shifts count modulo the width. On vectors it works lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Undefined where Rust's would panic.
    Div,
    /// Undefined where Rust's would panic.
    Rem,
    /// Division in which an integer divided by 0 is 0, and overflow wraps.
    TotalDiv,
    /// The remainder of `TotalDiv`.
    TotalRem,
    Neg,
    And,
    Or,
    Xor,
    Not,
    /// The count is any integer.
    Shl,
    /// The count is any integer.
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    /// The second operand if the first holds, else the third.
    Select,
    /// Rust's `as`.
    Cast(Scalar),
    /// The same bits, as a type of the same size.
    Bitcast(Scalar),
    Min,
    Max,
    Clamp,
    Abs,
    Signum,
    MulAdd,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    SaturatingAdd,
    SaturatingSub,
    /// The upper half of the full product.
    MulHigh,
    RotateLeft,
    RotateRight,
    Math(Math),
    Recip,
    Fract,
    Powi,
    IsNan,
    IsFinite,
    IsInfinite,
    IsSignNegative,
    /// From the bits of a half, in a `U16`. It needs no extension.
    HalfToFloat,
    /// To the bits of the nearest half, in a `U16`. It needs no extension.
    FloatToHalf,
    /// The number itself. Where a compiler can be told so, it is computed by here, and not at its first use.
    Pin,
    /// A vector, array or struct from all its parts.
    Construct(Type),
    /// One lane, element or field.
    Extract(usize),
    /// Along this axis of the launch.
    GlobalId(u8),
    /// Along this axis of the launch.
    LocalId(u8),
    /// Along this axis of the launch.
    GroupId(u8),
}

macro_rules! math {
    ($($variant:ident $method:literal $c:literal $arity:literal,)*) => {
        /// A function of floats from OpenCL C's library.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Math {
            $(#[doc = concat!("`", $c, "`")] $variant,)*
        }

        impl Math {
            /// The function that Rust's floats have under this name.
            pub fn of_method(name: &str) -> Option<Self> {
                match name {
                    $($method => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its name in OpenCL C, and how many operands it has.
            pub(crate) fn signature(self) -> (&'static str, usize) {
                match self {
                    $(Self::$variant => ($c, $arity),)*
                }
            }
        }
    };
}

math! {
    Sqrt "sqrt" "sqrt" 1, Rsqrt "rsqrt" "rsqrt" 1, Cbrt "cbrt" "cbrt" 1,
    Exp "exp" "exp" 1, Exp2 "exp2" "exp2" 1, ExpM1 "exp_m1" "expm1" 1,
    Ln "ln" "log" 1, Ln1p "ln_1p" "log1p" 1, Log2 "log2" "log2" 1, Log10 "log10" "log10" 1,
    Sin "sin" "sin" 1, Cos "cos" "cos" 1, Tan "tan" "tan" 1,
    Asin "asin" "asin" 1, Acos "acos" "acos" 1, Atan "atan" "atan" 1,
    Sinh "sinh" "sinh" 1, Cosh "cosh" "cosh" 1, Tanh "tanh" "tanh" 1,
    Asinh "asinh" "asinh" 1, Acosh "acosh" "acosh" 1, Atanh "atanh" "atanh" 1,
    Erf "erf" "erf" 1, Floor "floor" "floor" 1, Ceil "ceil" "ceil" 1, Round "round" "round" 1,
    RoundTiesEven "round_ties_even" "rint" 1, Trunc "trunc" "trunc" 1,
    Powf "powf" "pow" 2, Atan2 "atan2" "atan2" 2, Hypot "hypot" "hypot" 2,
    Copysign "copysign" "copysign" 2,
}

impl Op {
    /// The type of the result, or None if the operands do not suit the operation.
    pub fn result_type(self, operands: &[Type]) -> Option<Type> {
        match (self, operands) {
            (Self::GlobalId(axis) | Self::LocalId(axis) | Self::GroupId(axis), []) => {
                (axis < 3).then_some(Type::INDEX)
            }
            (Self::Construct(ty), [_, ..]) => {
                ty.parts().map(|part| part.0).eq(operands.iter().copied()).then_some(ty)
            }
            (Self::Extract(index), [whole]) => Some(whole.part(index)?.0),
            (Self::Select, &[Type::BOOL, a, b]) => (a == b).then_some(a),
            (_, &[Type::Vector(_, lanes), ..]) => {
                let lane = |ty: &Type| ty.lane().filter(|_| ty.part_count() == lanes.into());
                let result =
                    self.scalar_result(&operands.iter().map(lane).collect::<Option<Vec<_>>>()?)?;
                (result != Scalar::Bool).then_some(Type::Vector(result, lanes))
            }
            _ => {
                let scalars: Option<Vec<_>> = operands.iter().map(|ty| ty.scalar()).collect();
                self.scalar_result(&scalars?).map(Type::Scalar)
            }
        }
    }

    fn scalar_result(self, operands: &[Scalar]) -> Option<Scalar> {
        use Op::*;
        let &first = operands.first()?;
        let (float, integer) = (first.is_float(), first.is_integer());
        let number = float || integer;
        let alike = |count| operands.len() == count && operands.iter().all(|&ty| ty == first);
        let (suits, result) = match self {
            Add | Sub | Mul | Div | Rem | TotalDiv | TotalRem | Min | Max => {
                (number && alike(2), first)
            }
            Neg | Abs | Signum | Pin => (number && alike(1), first),
            Clamp | MulAdd => (number && alike(3), first),
            And | Or | Xor => (!float && alike(2), first),
            Not => (!float && alike(1), first),
            Shl | Shr | RotateLeft | RotateRight => {
                (integer && matches!(operands, [_, count] if count.is_integer()), first)
            }
            Eq | Ne | Lt | Le => (alike(2), Scalar::Bool),
            Cast(to) => (alike(1) && to != Scalar::Bool, to),
            Bitcast(to) => {
                (number && alike(1) && to != Scalar::Bool && to.size() == first.size(), to)
            }
            CountOnes | LeadingZeros | TrailingZeros => (integer && alike(1), Scalar::U32),
            SaturatingAdd | SaturatingSub | MulHigh => (integer && alike(2), first),
            Math(function) => (float && alike(function.signature().1), first),
            Recip | Fract => (float && alike(1), first),
            Powi => (float && matches!(operands, [_, Scalar::I32]), first),
            IsNan | IsFinite | IsInfinite | IsSignNegative => (float && alike(1), Scalar::Bool),
            HalfToFloat => (operands == [Scalar::U16], Scalar::F32),
            FloatToHalf => (operands == [Scalar::F32], Scalar::U16),
            Select | Construct(_) | Extract(_) | GlobalId(_) | LocalId(_) | GroupId(_) => {
                return None;
            }
        };
        suits.then_some(result)
    }
}

/// A relaxed atomic operation on a number of 32 or 64 bits, which gives the number's old value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum AtomicOp {
    Load,
    Swap,
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// Stores the second operand if the number has the first one's bits.
    CompareSwap,
}

impl AtomicOp {
    pub(crate) fn suits(self, number: Scalar, operands: usize) -> bool {
        let (wanted, is_bitwise) = match self {
            Self::Load => (0, false),
            Self::CompareSwap => (2, false),
            _ => (1, matches!(self, Self::And | Self::Or | Self::Xor)),
        };
        let has_type = number.is_integer() || number.is_float() && !is_bitwise;
        has_type && number.size() >= 4 && operands == wanted
    }
}

/// How an image is read. Coordinates are OpenCL's: x first, in a vector of 2 or 4 lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampling {
    /// The pixel at `I32` coordinates, or the nearest one of the edge.
    Nearest,
    /// Interpolated at `F32` coordinates in pixels, with the edge extended.
    Linear,
    /// Interpolated at `F32` coordinates that are 1 across the image, which repeats.
    LinearRepeating,
}
