//! Element-wise operations, and those of the standard that are made of several.

use ferrocl_core::Result;
use ferrocl_ir::{Math, Op, Scalar};
use smallvec::SmallVec;

use super::Array;
use crate::graph::{Kind, Operands};
use crate::shape::{Shape, broadcast};

impl Array {
    /// Broadcasts the operands together.
    pub(crate) fn zip(ty: Scalar, kind: Kind, operands: &[&Self]) -> Result<Self> {
        let mut shape = Shape::from_slice(&operands[0].shape);
        for operand in &operands[1..] {
            shape = broadcast(&shape, &operand.shape)?;
        }
        let mut spread = Operands::new();
        for operand in operands {
            spread.push(operand.broadcast_to(&shape)?.0);
        }
        Self::lazy(ty, &shape, kind, spread)
    }

    pub(crate) fn apply(op: Op, operands: &[&Self]) -> Result<Self> {
        let types: SmallVec<[_; 3]> = operands.iter().map(|it| it.ty.into()).collect();
        let ty = op.result_type(&types).and_then(|ty| ty.scalar());
        Self::zip(ty.expect("the methods' bounds suit their operations"), Kind::Apply(op), operands)
    }

    pub(crate) fn unary(&self, op: Op) -> Result<Self> {
        Self::apply(op, &[self])
    }

    pub(crate) fn binary(&self, op: Op, other: &Self) -> Result<Self> {
        Self::apply(op, &[self, other])
    }

    /// With a number as the second operand.
    pub(crate) fn with(&self, op: Op, number: f64) -> Result<Self> {
        self.binary(op, &self.like(number)?)
    }

    pub(crate) fn select(&self, if_true: &Self, if_false: &Self) -> Result<Self> {
        Self::apply(Op::Select, &[self, if_true, if_false])
    }

    pub(crate) fn cast(&self, ty: Scalar) -> Result<Self> {
        match ty {
            _ if ty == self.ty => Ok(self.clone()),
            Scalar::Bool => self.with(Op::Ne, 0.0),
            _ => self.unary(Op::Cast(ty)),
        }
    }

    pub(crate) fn is_nan(&self) -> Result<Self> {
        self.binary(Op::Ne, self)
    }

    /// `Op::Min` or `Op::Max`, but NaN if either is.
    pub(crate) fn extreme(&self, op: Op, other: &Self) -> Result<Self> {
        if !self.ty.is_float() {
            return self.binary(op, other);
        }
        let (low, high) = if op == Op::Min { (other, self) } else { (self, other) };
        low.binary(Op::Lt, high)?.binary(Op::Or, &other.is_nan()?)?.select(other, self)
    }

    /// The quotient of floats, and the floored quotient of integers.
    pub(crate) fn divide(&self, other: &Self) -> Result<Self> {
        match self.ty.is_float() {
            true => self.binary(Op::TotalDiv, other),
            false => self.floor_divide(other),
        }
    }

    /// The truncated remainder, and where flooring instead moves it by one divisor.
    fn truncated_remainder(&self, other: &Self) -> Result<(Self, Self)> {
        let rest = self.binary(Op::TotalRem, other)?;
        let signs_differ = rest.with(Op::Lt, 0.0)?.binary(Op::Ne, &other.with(Op::Lt, 0.0)?)?;
        let moves = rest.with(Op::Ne, 0.0)?.binary(Op::And, &other.with(Op::Ne, 0.0)?)?;
        Ok((rest, moves.binary(Op::And, &signs_differ)?))
    }

    pub(crate) fn floor_divide(&self, other: &Self) -> Result<Self> {
        let (rest, moves) = self.truncated_remainder(other)?;
        let (plain, moves) = (self.binary(Op::TotalDiv, other)?, moves.cast(self.ty)?);
        if !self.ty.is_float() {
            return plain.binary(Op::Sub, &moves);
        }
        // The floor of the rounded quotient would be one too high for 1.0 / 0.1.
        let whole = self.binary(Op::Sub, &rest)?.binary(Op::TotalDiv, other)?;
        let floored = whole.unary(Op::Math(Math::Round))?.binary(Op::Sub, &moves)?;
        plain
            .unary(Op::IsFinite)?
            .select(&floored.binary(Op::Math(Math::Copysign), &plain)?, &plain)
    }

    /// The remainder that has the divisor's sign.
    pub(crate) fn remainder(&self, other: &Self) -> Result<Self> {
        let (rest, moves) = self.truncated_remainder(other)?;
        let floored = moves.select(&rest.binary(Op::Add, other)?, &rest)?;
        match self.ty.is_float() {
            true => floored.binary(Op::Math(Math::Copysign), other),
            false => other.with(Op::Eq, 0.0)?.select(&self.like(0.0)?, &floored),
        }
    }

    pub(crate) fn sign(&self) -> Result<Self> {
        self.with(Op::Eq, 0.0)?.select(&self.like(0.0)?, &self.unary(Op::Signum)?)
    }

    /// By repeated squaring.
    pub(crate) fn power(&self, exponent: u32) -> Result<Self> {
        match exponent {
            0 => self.like(1.0),
            1 => Ok(self.clone()),
            _ => {
                let even = self.binary(Op::Mul, self)?.power(exponent / 2)?;
                if exponent % 2 == 1 { even.binary(Op::Mul, self) } else { Ok(even) }
            }
        }
    }

    /// `Op::Shl` or `Op::Shr`, where a count past the width shifts everything out.
    pub(crate) fn shift(&self, op: Op, count: &Self) -> Result<Self> {
        let top = f64::from(self.ty.bits() - 1);
        let is_short = count.cast(self.ty.unsigned())?.with(Op::Le, top)?;
        is_short.select(&self.binary(op, count)?, &self.with(op, top)?.with(op, 1.0)?)
    }

    pub(crate) fn ln_add_exp(&self, other: &Self) -> Result<Self> {
        // Equal infinities have no difference.
        let apart = self.binary(Op::Sub, other)?.unary(Op::Abs)?.unary(Op::Neg)?;
        let apart = self.binary(Op::Eq, other)?.select(&self.like(0.0)?, &apart)?;
        let excess = apart.unary(Op::Math(Math::Exp))?.unary(Op::Math(Math::Ln1p))?;
        self.extreme(Op::Max, other)?.binary(Op::Add, &excess)
    }

    pub(crate) fn next_after(&self, toward: &Self) -> Result<Self> {
        let bits = self.unary(Op::Bitcast(self.ty.unsigned()))?;
        let float = |bits: Self| bits.unary(Op::Bitcast(self.ty));
        let shrinks = self.binary(Op::Lt, toward)?.binary(Op::Eq, &self.with(Op::Lt, 0.0)?)?;
        let moved = float(shrinks.select(&bits.with(Op::Sub, 1.0)?, &bits.with(Op::Add, 1.0)?)?)?;
        let least = float(bits.like(1.0)?)?.binary(Op::Math(Math::Copysign), toward)?;
        let moved = self.with(Op::Eq, 0.0)?.select(&least, &moved)?;
        let stays = self.binary(Op::Eq, toward)?.binary(Op::Or, &toward.is_nan()?)?;
        self.is_nan()?.select(self, &stays.select(toward, &moved)?)
    }
}
