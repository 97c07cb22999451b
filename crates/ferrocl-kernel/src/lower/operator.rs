//! Operators: those of numbers and vectors, and those that users implement.

use ferrocl_ir::{Op, Scalar, Type, Value};

use super::value::{Location, Val};
use super::{Flow, Lowerer};
use crate::link::{Definition, Link};
use crate::syntax::Node;

impl Lowerer {
    /// The user's implementation of an operator or method, if it is not built in.
    pub(super) fn implementation(&mut self, link: usize) -> Flow<Option<fn() -> Definition>> {
        self.with_link(link, |_, link| {
            Ok(if let Link::Function(define) = link { Some(*define) } else { None })
        })
    }

    pub(super) fn binary(
        &mut self,
        name: &str,
        link: usize,
        left: &'static Node,
        right: &'static Node,
    ) -> Flow {
        let (left, right) = (self.eval(left)?, self.eval(right)?);
        let Some(define) = self.implementation(link)? else {
            return self.arithmetic(name, left, right).map(Val::Data);
        };
        if !matches!(name, "eq" | "ne") {
            return self.inline(define(), vec![left, right]);
        }
        let borrowed = [left, right].map(|operand| Location::Fixed(operand).borrowed());
        let equal = self.inline(define(), borrowed.into()).and_then(|val| self.data(val))?;
        Ok(if name == "eq" { equal } else { self.op(Op::Not, [equal]) }.into())
    }

    pub(super) fn update(
        &mut self,
        name: &str,
        link: usize,
        target: &'static Node,
        value: &'static Node,
    ) -> Flow {
        if let Some(define) = self.implementation(link)? {
            let (target, value) = (self.locate(target)?, self.eval(value)?);
            return self.inline(define(), vec![target.borrowed(), value]);
        }
        let (value, target) = (self.eval(value)?, self.locate(target)?);
        let result = self.arithmetic(name, target.clone().borrowed(), value)?;
        self.write(target, result.into()).map(|()| Val::UNIT)
    }

    pub(super) fn unary(&mut self, name: &str, link: usize, operand: &'static Node) -> Flow {
        let operand = self.eval(operand)?;
        match self.implementation(link)? {
            Some(define) => self.inline(define(), vec![operand]),
            None => self
                .data(operand)
                .map(|it| self.op(if name == "neg" { Op::Neg } else { Op::Not }, [it]).into()),
        }
    }

    pub(super) fn subscript(
        &mut self,
        link: usize,
        whole: &'static Node,
        index: &'static Node,
    ) -> Flow<Location> {
        let (whole, index) = (self.locate(whole)?, self.eval(index)?);
        let Some(define) = self.implementation(link)? else { return self.index(whole, index) };
        // An `IndexMut` might lead elsewhere, so what `Index` gives is only read.
        let whole = self.peel(whole)?.borrowed();
        match self.inline(define(), vec![whole, index])? {
            Val::Reference(target) if let Some(target) = target.clone().read_only() => Ok(target),
            _ => self.unsupported("an `Index` whose result holds references; write a method"),
        }
    }

    pub(super) fn arithmetic(&mut self, name: &str, left: Val, right: Val) -> Flow<Value> {
        if matches!(name, "eq" | "ne") {
            let equal = self.equal(left, right)?;
            return Ok(if name == "eq" { equal } else { self.op(Op::Not, [equal]) });
        }
        let (left, right) = (self.data(left)?, self.data(right)?);
        let [a, b] = [self.widened(left, right), self.widened(right, left)];
        let (op, operands) = match name {
            "add" => (Op::Add, [a, b]),
            "sub" => (Op::Sub, [a, b]),
            "mul" => (Op::Mul, [a, b]),
            "div" => return Ok(self.divide(Op::Div, a, b)),
            "rem" => return Ok(self.divide(Op::Rem, a, b)),
            "bitand" => (Op::And, [a, b]),
            "bitor" => (Op::Or, [a, b]),
            "bitxor" => (Op::Xor, [a, b]),
            "shl" => (Op::Shl, [a, b]),
            "shr" => (Op::Shr, [a, b]),
            "lt" => (Op::Lt, [a, b]),
            "le" => (Op::Le, [a, b]),
            "gt" => (Op::Lt, [b, a]),
            _ => (Op::Le, [b, a]),
        };
        match op.result_type(&operands.map(|operand| self.ty(operand))) {
            Some(_) => Ok(self.op(op, operands)),
            None => {
                self.unsupported(format_args!("`{name}` of these types; apply it to their parts"))
            }
        }
    }

    /// A scalar beside a vector stands for every lane.
    fn widened(&mut self, value: Value, other: Value) -> Value {
        match (self.ty(value), self.ty(other)) {
            (Type::Scalar(_), ty @ Type::Vector(_, lanes)) => {
                self.code.apply(Op::Construct(ty), &vec![value; lanes.into()])
            }
            _ => value,
        }
    }

    pub(super) fn equal(&mut self, left: Val, right: Val) -> Flow<Value> {
        let left = self.data(left)?;
        let right = self.coerce(right, self.ty(left))?;
        let parts = (0..self.ty(left).part_count()).map(|k| {
            let [a, b] = [left, right].map(|whole| self.op(Op::Extract(k), [whole]).into());
            self.equal(a, b)
        });
        let parts = parts.collect::<Flow<_>>()?;
        Ok(self.combined(Op::And, parts).unwrap_or_else(|| self.op(Op::Eq, [left, right])))
    }

    /// `Div` or `Rem`, which fails where Rust's panics.
    pub(super) fn divide(&mut self, op: Op, a: Value, b: Value) -> Value {
        match self.ty(a) {
            Type::Vector(lane, lanes) if lane.is_integer() => {
                for k in 0..lanes.into() {
                    let [a, b] = [a, b].map(|whole| self.op(Op::Extract(k), [whole]));
                    self.check_division(op, lane, a, b);
                }
            }
            Type::Scalar(ty) if ty.is_integer() => self.check_division(op, ty, a, b),
            _ => {}
        }
        self.op(op, [a, b])
    }

    fn check_division(&mut self, op: Op, ty: Scalar, a: Value, b: Value) {
        if self.integer(b).is_some_and(|divisor| divisor > 0) {
            return;
        }
        let (by_zero, overflow) = match op {
            Op::Div => {
                ("attempt to divide {} by zero", "attempt to divide {} by -1, which overflows")
            }
            _ => (
                "attempt to calculate the remainder of {} with a divisor of zero",
                "attempt to calculate the remainder of {} by -1, which overflows",
            ),
        };
        self.check_divisor(a, b, by_zero);
        if ty.is_signed() {
            let differs = [self.op_with(Op::Ne, a, ty.limits().0), self.op_with(Op::Ne, b, -1)];
            let fits = self.op(Op::Or, differs);
            self.check(fits, overflow, &[a]);
        }
    }

    pub(super) fn check_divisor(&mut self, a: Value, b: Value, message: &str) {
        let is_nonzero = self.op_with(Op::Ne, b, 0);
        self.check(is_nonzero, message, &[a]);
    }
}
