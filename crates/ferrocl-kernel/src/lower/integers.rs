//! The standard library's arithmetic methods of integers.

use ferrocl_ir::{Op, Scalar, Value};

use super::value::Val;
use super::{Flow, Lowerer};

const BY_ZERO: &str = "attempt to divide {} by zero";

impl Lowerer {
    pub(super) fn integer_method(&mut self, name: &str, ty: Scalar, operands: &[Value]) -> Flow {
        let [zero, one] = [0, 1].map(|number| self.like(operands[0], number));
        let value = match (name, operands) {
            ("is_negative", &[x]) => self.op(Op::Lt, [x, zero]),
            ("is_positive", &[x]) => self.op(Op::Lt, [zero, x]),
            ("unsigned_abs", &[x]) => {
                let magnitude = self.op(Op::Abs, [x]);
                self.op(Op::Cast(ty.unsigned()), [magnitude])
            }
            ("abs_diff", &[a, b]) => {
                let ends = [Op::Max, Op::Min].map(|op| self.op(op, [a, b]));
                let difference = self.op(Op::Sub, ends);
                self.op(Op::Cast(ty.unsigned()), [difference])
            }
            ("wrapping_add_signed", &[a, b]) => {
                // Added as signed numbers, so that the prover follows a small negative step.
                let signed = self.ty(b).scalar().unwrap_or(ty);
                let a = self.op(Op::Cast(signed), [a]);
                let sum = self.op(Op::Add, [a, b]);
                self.op(Op::Cast(ty), [sum])
            }
            ("wrapping_div" | "wrapping_rem", &[a, b]) => {
                self.check_divisor(a, b, BY_ZERO);
                self.op(if name == "wrapping_div" { Op::TotalDiv } else { Op::TotalRem }, [a, b])
            }
            ("div_ceil", &[a, b]) => self.div_ceil(a, b),
            ("next_multiple_of", &[a, b]) => {
                let count = self.div_ceil(a, b);
                self.op(Op::Mul, [count, b])
            }
            ("is_multiple_of", &[a, b]) => {
                let remainder = self.op(Op::TotalRem, [a, b]);
                self.op(Op::Eq, [remainder, zero])
            }
            ("pow" | "wrapping_pow", &[base, exponent]) => self.power(base, exponent, one)?,
            ("isqrt", &[x]) => self.square_root(ty, x),
            ("saturating_mul", &[a, b]) => {
                let (product, overflows) = self.overflowing(Op::Mul, ty, a, b);
                let [least, greatest] =
                    <[i128; 2]>::from(ty.limits()).map(|limit| self.like(a, limit));
                let signs = self.op(Op::Xor, [a, b]);
                let is_negative = self.op(Op::Lt, [signs, zero]);
                let limit = self.op(Op::Select, [is_negative, least, greatest]);
                self.op(Op::Select, [overflows, limit, product])
            }
            _ => return self.wide_method(name, ty, operands),
        };
        Ok(value.into())
    }

    /// The methods that give a result and what did not fit in it.
    fn wide_method(&mut self, name: &str, ty: Scalar, operands: &[Value]) -> Flow {
        let (low, rest) = match (name, operands) {
            ("overflowing_add", &[a, b]) => self.overflowing(Op::Add, ty, a, b),
            ("overflowing_sub", &[a, b]) => self.overflowing(Op::Sub, ty, a, b),
            ("overflowing_mul", &[a, b]) => self.overflowing(Op::Mul, ty, a, b),
            ("carrying_add" | "borrowing_sub", &[a, b, carry]) => {
                let op = if name == "carrying_add" { Op::Add } else { Op::Sub };
                let ((partial, first), carry) =
                    (self.overflowing(op, ty, a, b), self.op(Op::Cast(ty), [carry]));
                let (result, second) = self.overflowing(op, ty, partial, carry);
                (result, self.op(Op::Or, [first, second]))
            }
            ("carrying_mul" | "carrying_mul_add", &[a, b, ref addends @ ..]) => {
                let product = (self.op(Op::Mul, [a, b]), self.op(Op::MulHigh, [a, b]));
                addends.iter().fold(product, |(low, high), &addend| {
                    let (low, carries) = self.overflowing(Op::Add, ty, low, addend);
                    let carry = self.op(Op::Cast(ty), [carries]);
                    (low, self.op(Op::Add, [high, carry]))
                })
            }
            _ => return self.bit_method(name, ty, operands),
        };
        Ok(Val::pair(low, rest))
    }

    /// The wrapped result of `Add`, `Sub` or `Mul`, and whether it wrapped.
    fn overflowing(&mut self, op: Op, ty: Scalar, a: Value, b: Value) -> (Value, Value) {
        let result = self.op(op, [a, b]);
        let (found, expected) = match op {
            Op::Add => (self.op(Op::SaturatingAdd, [a, b]), result),
            Op::Sub => (self.op(Op::SaturatingSub, [a, b]), result),
            _ if ty.is_signed() => (
                self.op(Op::MulHigh, [a, b]),
                self.op_with(Op::Shr, result, (ty.bits() - 1).into()),
            ),
            _ => (self.op(Op::MulHigh, [a, b]), self.like(a, 0)),
        };
        (result, self.op(Op::Ne, [found, expected]))
    }

    pub(super) fn div_ceil(&mut self, a: Value, b: Value) -> Value {
        let (quotient, remainder) = (self.divide(Op::Div, a, b), self.op(Op::Rem, [a, b]));
        let more = self.op_with(Op::Min, remainder, 1);
        self.op(Op::Add, [quotient, more])
    }

    fn power(&mut self, base: Value, exponent: Value, one: Value) -> Flow<Value> {
        if let Some(small @ 0..=8) = self.integer(exponent) {
            return Ok((0..small).fold(one, |product, _| self.op(Op::Mul, [product, base])));
        }
        let variables = [one, base, exponent].map(|first| self.code.declare(first));
        self.looping(None, |this| {
            let [product, square, left] = variables.map(|variable| this.code.load(variable.into()));
            let (goes_on, bit) = (this.op_with(Op::Ne, left, 0), this.op_with(Op::And, left, 1));
            this.break_unless(goes_on)?;
            let is_odd = this.op_with(Op::Ne, bit, 0);
            let factor = this.op(Op::Select, [is_odd, square, one]);
            let next = [
                this.op(Op::Mul, [product, factor]),
                this.op(Op::Mul, [square, square]),
                this.op_with(Op::Shr, left, 1),
            ];
            variables
                .into_iter()
                .zip(next)
                .for_each(|(variable, value)| this.code.store(variable.into(), value));
            Ok(())
        })?;
        Ok(self.code.load(variables[0].into()))
    }

    /// Bit by bit, from the top.
    fn square_root(&mut self, ty: Scalar, x: Value) -> Value {
        let zero = self.like(x, 0);
        let is_natural = self.op(Op::Le, [zero, x]);
        self.check(
            is_natural,
            "argument of integer square root cannot be negative, but is {}",
            &[x],
        );
        let (x, zero) =
            (self.op(Op::Cast(ty.unsigned()), [x]), self.code.zero(ty.unsigned().into()));
        let root = (0..ty.bits() / 2).rev().fold(zero, |root, bit| {
            let larger = self.op_with(Op::Or, root, 1 << bit);
            let square = self.op(Op::Mul, [larger, larger]);
            let fits = self.op(Op::Le, [square, x]);
            self.op(Op::Select, [fits, larger, root])
        });
        self.op(Op::Cast(ty), [root])
    }
}
