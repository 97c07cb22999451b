//! Matrix products and their relatives.

use ferrocl_core::Result;
use ferrocl_ir::Op;
use smallvec::smallvec;

use super::Array;
use crate::element::computed_as;
use crate::graph::{Kind, Reducer};
use crate::shape::{broadcast, checked_len, invalid};

impl Array {
    pub(crate) fn matmul(&self, other: &Self) -> Result<Self> {
        let refusal = |reason: &str| {
            invalid(format!(
                "shapes {:?} and {:?} have no product: {reason}",
                self.shape, other.shape
            ))
        };
        if self.rank() == 0 || other.rank() == 0 {
            return Err(refusal("each needs an axis; `*` multiplies by a number"));
        }
        let a = if self.rank() == 1 { self.insert_axis(0)? } else { self.clone() };
        let b = if other.rank() == 1 { other.insert_axis(1)? } else { other.clone() };
        let ([a_batch @ .., m, k], [b_batch @ .., b_rows, n]) = (&a.shape[..], &b.shape[..]) else {
            unreachable!("both have two axes")
        };
        if k != b_rows {
            return Err(refusal(&format!(
                "the first has rows of {k}, and the second columns of {b_rows}"
            )));
        }
        let batch =
            broadcast(a_batch, b_batch).map_err(|_| refusal("their stacks do not broadcast"))?;
        let (m, n, k) = (*m, *n, *k);
        let shape = [&batch[..], &[m, n]].concat();

        let product = if m == 1 || n == 1 || k <= 1 || !self.ty.is_float() {
            // Memory bounds these, or no tuned kernel has the type.
            let columns = b.move_axis(b.rank() - 1, b.rank() - 2)?.insert_axis(b.rank() - 2)?;
            a.insert_axis(a.rank() - 1)?.dot_along(&columns, shape.len())?
        } else {
            let count = checked_len(&batch)?;
            let stack = |it: &Self, [rows, columns]: [usize; 2]| {
                it.broadcast_to(&[&batch[..], &[rows, columns]].concat())?
                    .reshape(&[count, rows, columns])
            };
            Self::lazy(
                self.ty,
                &shape,
                Kind::Product,
                smallvec![stack(&a, [m, k])?.0, stack(&b, [k, n])?.0],
            )?
        };
        let sides = [(m, self), (n, other)].into_iter().filter(|it| it.1.rank() > 1).map(|it| it.0);
        product.reshape(&Vec::from_iter(batch.into_iter().chain(sides)))
    }

    /// The sums of the broadcast products, along one of their axes.
    pub(crate) fn dot_along(&self, other: &Self, axis: usize) -> Result<Self> {
        let wide = computed_as(self.ty);
        self.cast(wide)?
            .binary(Op::Mul, &other.cast(wide)?)?
            .reduce(Reducer::Sum, &[axis])?
            .cast(self.ty)
    }

    /// Each of the two lists has distinct axes.
    pub(crate) fn tensordot(&self, other: &Self, [own, others]: [&[usize]; 2]) -> Result<Self> {
        let sides =
            |it: &Self, axes: &[usize]| Vec::from_iter(axes.iter().map(|&axis| it.shape[axis]));
        if sides(self, own) != sides(other, others) {
            let (a, b) = (&self.shape, &other.shape);
            return Err(invalid(format!(
                "the axes {own:?} of shape {a:?} do not match the axes {others:?} of shape {b:?}"
            )));
        }
        let rest = |it: &Self, axes: &[usize]| {
            Vec::from_iter((0..it.rank()).filter(|axis| !axes.contains(axis)))
        };
        let (left, right) = (rest(self, own), rest(other, others));
        let [m, k, n] = [(self, &left[..]), (self, own), (other, &right)]
            .map(|(it, axes)| sides(it, axes).iter().product());
        let a = self.permute(&[&left, own].concat())?.reshape(&[m, k])?;
        let b = other.permute(&[others, &right].concat())?.reshape(&[k, n])?;
        a.matmul(&b)?.reshape(&[sides(self, &left), sides(other, &right)].concat())
    }
}
