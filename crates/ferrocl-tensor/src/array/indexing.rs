//! Elements that other arrays choose.

use ferrocl_core::Result;
use ferrocl_ir::{Op, Scalar};
use ferrocl_toolbox::prelude::*;
use smallvec::smallvec;

use super::Array;
use crate::graph::{Kind, Reducer};
use crate::shape::{broadcast, invalid, with_side, within};

impl Array {
    /// The elements at row-major `positions`, which are inside this array.
    pub(crate) fn gather(&self, positions: &Self) -> Result<Self> {
        let operands = smallvec![self.0.clone(), positions.0.clone()];
        Self::lazy(self.ty, &positions.shape, Kind::Gather, operands)
    }

    /// Users' indices along `axis`, as `i64`s from 0. It waits for the device, to check them.
    pub(crate) fn checked_indices(&self, axis: usize, indices: &Self) -> Result<Self> {
        let side = self.shape[axis];
        let wide = match indices.ty {
            Scalar::U64 => indices.with(Op::Min, 2f64.powi(62))?.cast(Scalar::I64)?,
            _ => indices.cast(Scalar::I64)?,
        };
        let from_end = wide.binary(Op::Add, &self.integer(side)?)?;
        let from_start = wide.with(Op::Lt, 0.0)?.select(&from_end, &wide)?;
        if indices.len == 0 {
            return Ok(from_start);
        }
        let greatest = from_start.cast(Scalar::U64)?.reduce(Reducer::Max, &indices.all_axes())?;
        if greatest.elements::<u64>()?.get(0)? < side as u64 {
            return Ok(from_start);
        }
        let all = indices.cast(Scalar::I64)?.elements::<u64>()?.to_vec()?;
        let ty = if indices.ty == Scalar::U64 { Scalar::U64 } else { Scalar::I64 };
        let mut outside =
            all.into_iter().map(|bits| ty.integer(bits)).filter(|&it| within(it, side).is_none());
        let (index, shape) = (outside.next().unwrap_or_default(), &self.shape);
        Err(invalid(format!("index {index} is outside axis {axis} of shape {shape:?}")))
    }

    /// `indices` are inside `axis`, and have as many axes as this array.
    pub(crate) fn take_along(&self, axis: usize, indices: &Self) -> Result<Self> {
        if indices.rank() != self.rank()
            || broadcast(&with_side(&self.shape, axis, 1), &indices.shape).is_err()
        {
            let (a, b) = (&self.shape, &indices.shape);
            return Err(invalid(format!(
                "indices of shape {b:?} do not match shape {a:?} beside axis {axis}"
            )));
        }
        let starts = self.positions(&self.shape)?.narrow(axis, 0, 1)?;
        let stride = self.integer(self.shape[axis + 1..].iter().product())?;
        self.gather(&starts.binary(Op::Add, &indices.binary(Op::Mul, &stride)?)?)
    }

    /// `indices` are inside `axis`, whose place their axes take.
    pub(crate) fn take(&self, axis: usize, indices: &Self) -> Result<Self> {
        let along = indices.reshape(&with_side(&vec![1; self.rank()], axis, indices.len))?;
        let shape = [&self.shape[..axis], &indices.shape, &self.shape[axis + 1..]].concat();
        self.take_along(axis, &along)?.reshape(&shape)
    }

    /// The row-major positions of the elements that are not zero. It waits for their number.
    pub(crate) fn nonzero_positions(&self) -> Result<Self> {
        let mask = self.cast(Scalar::Bool)?;
        let positions = mask.elements::<u8>()?.positions::<i64>(|flag| flag.ne(0))?;
        Self::stored(Scalar::I64, &[positions.len()], positions)
    }

    /// The later of each two neighbours along `axis`, and the earlier.
    pub(crate) fn neighbours(&self, axis: usize) -> Result<[Self; 2]> {
        let len = self.shape[axis].saturating_sub(1);
        Ok([self.narrow(axis, self.shape[axis] - len, len)?, self.narrow(axis, 0, len)?])
    }
}
