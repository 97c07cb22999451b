//! Sorting, searching and sets, on the toolbox's sorts. These run at once.

use ferrocl_core::Result;
use ferrocl_ir::{Op, Scalar};
use ferrocl_toolbox::prelude::*;

use crate::array::Array;
use crate::shape::{axis_of, invalid};
use crate::{Element, Position, Tensor};

/// The distinct elements of a tensor: see [`Tensor::unique_all`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Unique<T> {
    /// The elements, least first.
    pub values: Tensor<T>,
    /// The row-major position at which each first occurs.
    pub indices: Tensor<i64>,
    /// For each element of the tensor, its place in `values`.
    pub inverse: Tensor<i64>,
    /// How often each occurs.
    pub counts: Tensor<i64>,
}

/// Evaluates `$body` with `$K` as the type of the keys of an array.
macro_rules! with_key_type {
    ($keys:expr, $K:ident => $body:expr) => {
        if $keys.ty == Scalar::U64 {
            type $K = u64;
            $body
        } else {
            type $K = u32;
            $body
        }
    };
}

impl<T: Element> Tensor<T> {
    /// Sorted along an axis, least first. The sort is stable, the two zeros are equal, and NaN is
    /// above every number.
    #[track_caller]
    pub fn sort(&self, axis: impl Position) -> Self {
        self.derive("sort", |a| sorted(a, axis.widened(), false))
    }

    /// As [`sort`](Self::sort), greatest first.
    #[track_caller]
    pub fn sort_descending(&self, axis: impl Position) -> Self {
        self.derive("sort_descending", |a| sorted(a, axis.widened(), true))
    }

    /// The indices along an axis that [`sort`](Self::sort) takes.
    #[track_caller]
    pub fn argsort(&self, axis: impl Position) -> Tensor<i64> {
        self.derive("argsort", |a| order(a, axis_of(&a.shape, axis.widened())?, false))
    }

    /// The indices along an axis that [`sort_descending`](Self::sort_descending) takes.
    #[track_caller]
    pub fn argsort_descending(&self, axis: impl Position) -> Tensor<i64> {
        self.derive("argsort_descending", |a| order(a, axis_of(&a.shape, axis.widened())?, true))
    }

    /// For each of `values`, how many elements of this sorted vector are below it.
    #[doc(alias = "searchsorted")]
    #[track_caller]
    pub fn lower_bound(&self, values: &Self) -> Tensor<i64> {
        self.combine("lower_bound", values, |a, values| search(a, values, false))
    }

    /// For each of `values`, how many elements of this sorted vector are not above it.
    #[track_caller]
    pub fn upper_bound(&self, values: &Self) -> Tensor<i64> {
        self.combine("upper_bound", values, |a, values| search(a, values, true))
    }

    /// Where an element equals any of `values`.
    #[doc(alias = "isin")]
    #[track_caller]
    pub fn is_in(&self, values: &Self) -> Tensor<bool> {
        self.combine("is_in", values, |a, values| {
            if values.len == 0 {
                return a.filled(Scalar::Bool, &a.shape, 0.0);
            }
            let set = sorted(&values.flatten()?, 0, false)?;
            let places = search(&set, a, false)?.binary(Op::Min, &a.integer(set.len - 1)?)?;
            set.gather(&places)?.binary(Op::Eq, a)
        })
    }

    /// The distinct elements, least first. Each NaN is distinct. It waits for the device to count them.
    #[doc(alias = "unique_values")]
    #[track_caller]
    pub fn unique(&self) -> Self {
        self.derive("unique", |a| {
            let all = sorted(&a.flatten()?, 0, false)?;
            all.gather(&run_starts(&all)?.nonzero_positions()?)
        })
    }

    /// [`unique`](Self::unique), with where and how often each occurs.
    #[doc(alias("unique_counts", "unique_inverse"))]
    #[track_caller]
    pub fn unique_all(&self) -> Unique<T> {
        let flat = self.flatten();
        let order = flat.argsort(0);
        let all: Self = flat.combine("unique_all", &order, Array::gather);
        let is_start: Tensor<bool> = all.derive("unique_all", run_starts);
        let starts: Tensor<i64> = is_start.derive("unique_all", Array::nonzero_positions);
        Unique {
            values: all.combine("unique_all", &starts, Array::gather),
            indices: order.combine("unique_all", &starts, Array::gather),
            inverse: self.combine3(
                "unique_all",
                (is_start.cumsum(0) - 1, order.argsort(0)),
                |a, runs, ranks| runs.gather(ranks)?.reshape(&a.shape),
            ),
            counts: self.combine("unique_all", &starts, |a, starts| {
                let bounds =
                    Array::concatenate(0, &[starts.clone(), a.integer(a.len)?.flatten()?])?;
                let [ends, starts] = bounds.neighbours(0)?;
                ends.binary(Op::Sub, &starts)
            }),
        }
    }
}

/// Unsigned integers of 32 or 64 bits in the order of the elements, so that two sorts serve all types.
fn keys(a: &Array) -> Result<Array> {
    let (signed, unsigned) =
        if a.ty.size() == 8 { (Scalar::I64, Scalar::U64) } else { (Scalar::I32, Scalar::U32) };
    let ordered = if a.ty.is_float() {
        // By the bits, as some devices compare a subnormal number equal to zero.
        let bits = a.cast(crate::element::computed_as(a.ty))?.unary(Op::Bitcast(signed))?;
        let (magnitude, top) = (bits.with(Op::And, f64::INFINITY)?, bits.like(f64::INFINITY)?);
        let number = bits.with(Op::Lt, 0.0)?.select(&magnitude.unary(Op::Neg)?, &magnitude)?;
        a.is_nan()?.select(&top, &number)?
    } else if a.ty.is_signed() {
        a.cast(signed)?
    } else {
        return a.cast(unsigned);
    };
    ordered.with(Op::Xor, f64::NEG_INFINITY)?.cast(unsigned)
}

fn order(a: &Array, axis: usize, is_descending: bool) -> Result<Array> {
    let (last, side) = (a.rank() - 1, a.shape[axis]);
    if a.len == 0 || side == 1 {
        return a.filled(Scalar::I64, &a.shape, 0.0);
    }
    let keys = keys(&a.move_axis(axis, last)?)?;
    let keys = if is_descending { keys.unary(Op::Not)? } else { keys };
    let shape = keys.shape.clone();
    let indices = if a.len == side {
        with_key_type!(keys, K => keys.elements::<K>()?.argsort::<i64>()?)
    } else {
        let mut indices = keys.coordinates(last)?.broadcast_to(&shape)?.into_buffer::<i64>()?;
        let offsets = a.positions(&[a.len / side + 1])?.binary(Op::Mul, &a.integer(side)?)?;
        let offsets = offsets.elements::<i64>()?;
        with_key_type!(keys, K => keys.into_buffer::<K>()?.sort_segment_pairs(&mut indices, &offsets)?);
        indices
    };
    Array::stored(Scalar::I64, &shape, indices)?.move_axis(last, axis)
}

fn sorted(a: &Array, axis: i128, is_descending: bool) -> Result<Array> {
    let axis = axis_of(&a.shape, axis)?;
    a.take_along(axis, &order(a, axis, is_descending)?)
}

fn search(a: &Array, values: &Array, counts_equal: bool) -> Result<Array> {
    a.check_context(values)?;
    if a.rank() != 1 {
        return Err(invalid(format!("only a vector can be searched, not shape {:?}", a.shape)));
    }
    let (keys, queries) = (keys(a)?, keys(values)?);
    let places = with_key_type!(keys, K => match (keys.elements::<K>()?, queries.elements::<K>()?) {
        (keys, queries) if counts_equal => keys.upper_bound::<i64>(&queries)?,
        (keys, queries) => keys.lower_bound::<i64>(&queries)?,
    });
    Array::stored(Scalar::I64, &values.shape, places)
}

/// Where an element of a vector differs from the one before it, or has none.
fn run_starts(a: &Array) -> Result<Array> {
    let [later, earlier] = a.neighbours(0)?;
    Array::concatenate(
        0,
        &[a.filled(Scalar::Bool, &[a.len.min(1)], 1.0)?, later.binary(Op::Ne, &earlier)?],
    )
}
