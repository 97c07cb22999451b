//! The standard library's methods of floats, and those that all numbers share.

use ferrocl_ir::{Math, Op, Scalar, Value};

use super::value::Val;
use super::{Flow, Lowerer};

impl Lowerer {
    /// The receiver, a scalar, is the first operand.
    pub(super) fn number_method(&mut self, name: &str, operands: &[Value]) -> Flow {
        let ty = self.ty(operands[0]).scalar().unwrap_or(Scalar::Bool);
        let result = match (name, operands) {
            _ if let Some(op) = operation(name) => self.code.apply(op, operands).into(),
            ("clamp", &[value, low, high]) => {
                let is_ordered = self.op(Op::Le, [low, high]);
                self.check(
                    is_ordered,
                    "`clamp` needs min <= max, but min = {} and max = {}",
                    &[low, high],
                );
                self.op(Op::Clamp, [value, low, high]).into()
            }
            ("rem_euclid" | "div_euclid", &[a, b]) => {
                self.euclid(name == "div_euclid", ty, a, b).into()
            }
            ("to_bits", &[value]) => self.op(Op::Bitcast(ty.unsigned()), [value]).into(),
            ("to_f32", &[half]) if ty == Scalar::U16 => self.op(Op::HalfToFloat, [half]).into(),
            _ if ty.is_float() => self.float_method(name, ty, operands)?,
            _ => self.integer_method(name, ty, operands)?,
        };
        Ok(result)
    }

    fn float_method(&mut self, name: &str, ty: Scalar, operands: &[Value]) -> Flow {
        use std::f64::consts::PI;
        let value = match (name, operands) {
            ("to_f32", &[x]) => self.op(Op::Cast(Scalar::F32), [x]),
            ("to_f64", &[x]) => self.op(Op::Cast(Scalar::F64), [x]),
            ("to_degrees" | "to_radians", &[x]) => {
                let factor = match name {
                    "to_degrees" => self.float(ty, 1f32.to_degrees(), 180.0 / PI),
                    _ => self.float(ty, 1f32.to_radians(), PI / 180.0),
                };
                self.op(Op::Mul, [x, factor])
            }
            ("is_sign_positive", &[x]) => {
                let is_negative = self.op(Op::IsSignNegative, [x]);
                self.op(Op::Not, [is_negative])
            }
            ("log", &[x, base]) => {
                let logarithms = [x, base].map(|it| self.op(Op::Math(Math::Ln), [it]));
                self.op(Op::Div, logarithms)
            }
            ("sin_cos", &[x]) => {
                return Ok(Val::pair(
                    self.op(Op::Math(Math::Sin), [x]),
                    self.op(Op::Math(Math::Cos), [x]),
                ));
            }
            _ => return self.unsupported(format_args!("`{name}` of a float")),
        };
        Ok(value.into())
    }

    fn float(&mut self, ty: Scalar, single: f32, double: f64) -> Value {
        self.code.constant(
            ty,
            if ty == Scalar::F32 { single.to_bits().into() } else { double.to_bits() },
        )
    }

    /// 0 or 1, or -1 if the type has it.
    pub(super) fn small_number(&mut self, ty: Scalar, number: i8) -> Value {
        match ty.is_float() {
            true => self.float(ty, number.into(), number.into()),
            false => self.code.constant(ty, number as u64),
        }
    }

    fn euclid(&mut self, wants_quotient: bool, ty: Scalar, a: Value, b: Value) -> Value {
        let [zero, one, minus_one] = [0, 1, -1].map(|number| self.small_number(ty, number));
        let mut result = self.divide(if wants_quotient { Op::Div } else { Op::Rem }, a, b);
        if !ty.is_signed() && !ty.is_float() {
            return result;
        }
        let remainder = self.op(Op::Rem, [a, b]);
        let step = if wants_quotient {
            if ty.is_float() {
                result = self.op(Op::Math(Math::Trunc), [result]);
            }
            let is_positive = self.op(Op::Lt, [zero, b]);
            self.op(Op::Select, [is_positive, minus_one, one])
        } else {
            self.op(Op::Abs, [b])
        };
        let (is_negative, corrected) =
            (self.op(Op::Lt, [remainder, zero]), self.op(Op::Add, [result, step]));
        let result = self.op(Op::Select, [is_negative, corrected, result]);
        if ty.is_signed() && !wants_quotient {
            // Wrapping gives the greatest integer for the least divisor, which is right.
            let greatest = self.op(Op::Sub, [step, one]);
            self.assume(Op::Le, zero, result);
            self.assume(Op::Le, result, greatest);
        }
        result
    }

    /// `from_bits` and the like, which give a `ty`.
    pub(super) fn number_from(&mut self, name: &str, ty: Scalar, value: Value) -> Flow<Value> {
        match name {
            "from_bits" => Ok(self.op(Op::Bitcast(ty), [value])),
            "from_f32" if ty == Scalar::U16 => Ok(self.op(Op::FloatToHalf, [value])),
            "from_le" => Ok(value),
            "from_be" => Ok(self.swap_bytes(ty, value)),
            "from_le_bytes" | "from_be_bytes" => {
                let bytes = (0..ty.size()).map(|k| self.op(Op::Extract(k), [value])).collect();
                Ok(self.join_bytes(ty, bytes, name == "from_be_bytes"))
            }
            _ => self.unsupported(format_args!("`{name}`")),
        }
    }
}

/// The methods that are one operation on all their operands.
fn operation(name: &str) -> Option<Op> {
    Some(match name {
        "min" => Op::Min,
        "max" => Op::Max,
        "abs" | "wrapping_abs" => Op::Abs,
        "signum" => Op::Signum,
        "mul_add" => Op::MulAdd,
        "recip" => Op::Recip,
        "fract" => Op::Fract,
        "powi" => Op::Powi,
        "is_nan" => Op::IsNan,
        "is_finite" => Op::IsFinite,
        "is_infinite" => Op::IsInfinite,
        "is_sign_negative" => Op::IsSignNegative,
        "wrapping_add" => Op::Add,
        "wrapping_sub" => Op::Sub,
        "wrapping_mul" => Op::Mul,
        "wrapping_neg" => Op::Neg,
        "wrapping_shl" => Op::Shl,
        "wrapping_shr" => Op::Shr,
        "saturating_add" => Op::SaturatingAdd,
        "saturating_sub" => Op::SaturatingSub,
        "count_ones" => Op::CountOnes,
        "leading_zeros" => Op::LeadingZeros,
        "trailing_zeros" => Op::TrailingZeros,
        "rotate_left" => Op::RotateLeft,
        "rotate_right" => Op::RotateRight,
        _ => Op::Math(Math::of_method(name)?),
    })
}
