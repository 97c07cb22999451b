//! New tensors. Those that take no buffer are made on the scope's queue.

use ferrocl_core::constants::MemFlags;
use ferrocl_core::{Buffer, Queue, Result};
use ferrocl_ir::{Op, Scalar};
use ferrocl_toolbox::prelude::*;

use crate::array::Array;
use crate::element::{computed_as, pattern_of};
use crate::graph::Kind;
use crate::shape::{checked_len, invalid};
use crate::tensor::located;
use crate::{Element, Float, Integer, Number, Tensor};

impl<T: Element> Tensor<T> {
    /// Uploads `data`, which has the elements of `shape` in row-major order.
    #[doc(alias = "asarray")]
    #[track_caller]
    pub fn from_slice(data: &[T], shape: impl AsRef<[usize]>) -> Result<Self> {
        located("from_slice", check_len(data.len(), shape.as_ref()))?;
        Self::from_buffer(Buffer::from_slice(&T::to_stored(data))?, shape)
    }

    /// Takes over a buffer that has the elements of `shape` in row-major order. A tensor of `bool`
    /// takes bytes, of which any but 0 is true.
    ///
    /// Nothing is copied, unless a command buffer could still write to the buffer.
    #[track_caller]
    pub fn from_buffer(buffer: Buffer<T::Stored>, shape: impl AsRef<[usize]>) -> Result<Self> {
        let adopt = |shape| {
            check_len(buffer.len(), shape)?;
            if buffer.flags().contains(MemFlags::WRITE_ONLY) {
                return Err(invalid("kernels must not read a buffer made with WRITE_ONLY".into()));
            }
            let buffer = if buffer.is_recorded() { buffer.to_buffer()? } else { buffer };
            Array::stored(T::ELEMENT, shape, buffer)
        };
        Ok(Self::carrying(Ok(located("from_buffer", adopt(shape.as_ref()))?)))
    }

    /// Every element is `value`. It takes no memory until it is stored.
    #[doc(alias = "full")]
    #[track_caller]
    pub fn from_elem(shape: impl AsRef<[usize]>, value: T) -> Self {
        Self::made(
            "from_elem",
            generated(T::ELEMENT, shape.as_ref(), Kind::Constant(value.pattern())),
        )
    }

    /// A tensor with no axes, and one element.
    #[track_caller]
    pub fn scalar(value: T) -> Self {
        Self::from_elem([], value)
    }

    /// Every element is 0, or false.
    #[doc(alias = "empty")]
    #[track_caller]
    pub fn zeros(shape: impl AsRef<[usize]>) -> Self {
        Self::made("zeros", generated(T::ELEMENT, shape.as_ref(), Kind::Constant(0)))
    }

    /// Every element is 1, or true.
    #[track_caller]
    pub fn ones(shape: impl AsRef<[usize]>) -> Self {
        let one = Kind::Constant(pattern_of(T::ELEMENT, 1.0));
        Self::made("ones", generated(T::ELEMENT, shape.as_ref(), one))
    }

    /// A tensor of this one's shape and context, of which every element is `value`.
    #[doc(alias("zeros_like", "ones_like", "empty_like"))]
    #[track_caller]
    pub fn full_like(&self, value: T) -> Self {
        self.combine("full_like", value, |a, value| value.broadcast_to(&a.shape))
    }

    /// The identity matrix.
    #[track_caller]
    pub fn eye(side: usize) -> Self {
        let ones = generated(Scalar::I64, &[side, side], Kind::Index)
            .and_then(|a| a.coordinates(0)?.binary(Op::Eq, &a.coordinates(1)?)?.cast(T::ELEMENT));
        Self::made("eye", ones)
    }
}

impl<T: Number> Tensor<T> {
    /// The numbers from 0, up to but not including `len`.
    #[track_caller]
    pub fn arange(len: usize) -> Self {
        let holds = T::ELEMENT.is_float() || len as i128 - 1 <= T::ELEMENT.limits().1;
        let numbers = match holds {
            true => generated(Scalar::I64, &[len], Kind::Index).and_then(|it| it.cast(T::ELEMENT)),
            false => Err(invalid(format!("`{}` cannot count {len} elements", T::INFO.rust_name))),
        };
        Self::made("arange", numbers)
    }

    #[track_caller]
    fn random(
        name: &str,
        shape: &[usize],
        fill: impl FnOnce(&mut Buffer<T>) -> Result<()>,
    ) -> Self {
        let make = || {
            let mut buffer = Buffer::zeros(checked_len(shape)?)?;
            fill(&mut buffer)?;
            Array::stored(T::ELEMENT, shape, buffer)
        };
        Self::made(name, make())
    }
}

impl<T: Integer> Tensor<T> {
    /// Integers that are uniform over their whole range.
    #[track_caller]
    pub fn random_bits(shape: impl AsRef<[usize]>, generator: &mut Philox) -> Self {
        Self::random("random_bits", shape.as_ref(), |buffer| buffer.fill_random(generator))
    }
}

impl<T: Float> Tensor<T> {
    /// `start`, `start + step` and on, up to but not including `end`. For `f32` and halves, a number
    /// that only the rounding of the three puts before `end` is left out.
    #[doc(alias = "arange")]
    #[track_caller]
    pub fn range(start: T, end: T, step: T) -> Self {
        let [start, end, step] = [start, end, step].map(T::to_f64);
        let numbers = match count_steps(T::ELEMENT, start, end, step) {
            len if len.is_finite() => steps(T::ELEMENT, len as usize, start, step),
            _ => Err(invalid(format!("steps of {step} do not lead from {start} to {end}"))),
        };
        Self::made("range", numbers.and_then(|it| it.cast(T::ELEMENT)))
    }

    /// `len` evenly spaced numbers, of which the first is `start` and the last is `end`.
    #[track_caller]
    pub fn linspace(start: T, end: T, len: usize) -> Self {
        let (start, end, last) = (start.to_f64(), end.to_f64(), len.max(2) - 1);
        let make = || {
            let even = steps(T::ELEMENT, len, start, (end - start) / last as f64)?;
            let is_last = even.coordinates(0)?.binary(Op::Eq, &even.integer(last)?)?;
            is_last.select(&even.like(end)?, &even)?.cast(T::ELEMENT)
        };
        Self::made("linspace", make())
    }

    /// Numbers that are uniform from 0 to below 1. Halves are drawn as `f32` and rounded, so they
    /// can be 1.
    #[track_caller]
    pub fn random_uniform(shape: impl AsRef<[usize]>, generator: &mut Philox) -> Self {
        if T::ELEMENT == Scalar::F16 {
            return Tensor::<f32>::random_uniform(shape, generator).cast();
        }
        Self::random("random_uniform", shape.as_ref(), |buffer| buffer.fill_uniform(generator))
    }

    /// Normally distributed numbers of mean 0 and deviation 1.
    #[track_caller]
    pub fn random_normal(shape: impl AsRef<[usize]>, generator: &mut Philox) -> Self {
        if T::ELEMENT == Scalar::F16 {
            return Tensor::<f32>::random_normal(shape, generator).cast();
        }
        Self::random("random_normal", shape.as_ref(), |buffer| buffer.fill_normal(generator))
    }
}

fn generated(ty: Scalar, shape: &[usize], kind: Kind) -> Result<Array> {
    Array::generated(ty, shape, kind, &Queue::current()?)
}

/// How many steps start before `end`. An `f32` of 0.01 is a little less than that, and 100 still reach 1.
fn count_steps(ty: Scalar, start: f64, end: f64, step: f64) -> f64 {
    let exact = (end - start) / step;
    let epsilon = match ty {
        Scalar::F16 => 1.0 / 1024.0,
        Scalar::F32 => f32::EPSILON.into(),
        // NumPy allows for no rounding of these.
        _ => 0.0,
    };
    let rounding = (epsilon * (start.abs() + end.abs()) / step.abs()).min(1.0 / 16.0);
    if exact >= 1.0 && exact.fract() <= rounding { exact.floor() } else { exact.ceil() }
}

/// In the type that `ty` is computed in.
fn steps(ty: Scalar, len: usize, start: f64, step: f64) -> Result<Array> {
    let counts = generated(Scalar::I64, &[len], Kind::Index)?.cast(computed_as(ty))?;
    counts.with(Op::Mul, step)?.with(Op::Add, start)
}

fn check_len(len: usize, shape: &[usize]) -> Result<()> {
    match checked_len(shape)? {
        wanted if wanted == len => Ok(()),
        wanted => {
            Err(invalid(format!("shape {shape:?} has {wanted} elements, but there are {len}")))
        }
    }
}
