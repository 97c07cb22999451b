//! Gather and scatter.

mod launch;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

pub(crate) use self::launch::gather_or;
use crate::engine::{Call, same_length};
use crate::operand::{Operand, OperandMut};
use crate::scalar::Integer;

/// Reading and writing at a buffer of indices, for elements of any type: vectors and structs too.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let prices = Buffer::from_slice(&[1.5f32, 2.5, 3.5])?;
/// let picks = Buffer::from_slice(&[2u32, 0, 2])?;
/// assert_eq!(prices.gather(&picks)?.to_vec()?, [3.5, 1.5, 3.5]);
/// # Ok(()) }).unwrap();
/// ```
pub trait Gather<T: ClType>: Operand<Element = T> {
    /// The element at each index. It waits for the device, to return an error that names the first
    /// index that is out of range.
    #[track_caller]
    fn gather<I: Integer>(&self, indices: &BufferSlice<I>) -> Result<Buffer<T>> {
        let (call, data) = Call::on("gather", self)?;
        let mut out_of_range = call.queue.zeros::<u32>(1)?;
        let gathered = launch::gather(&call, data, indices, T::zeroed(), &&mut out_of_range)?;
        if data.is_empty() || call.queue.get(&out_of_range, 0)? != 0 {
            launch::check_range(&call, indices, data.len())?;
        }
        Ok(gathered)
    }

    /// The element at each index, or `fallback` for one that is out of range. It does not wait.
    #[track_caller]
    fn gather_or<I: Integer>(&self, indices: &BufferSlice<I>, fallback: T) -> Result<Buffer<T>> {
        let (call, data) = Call::on("gather_or", self)?;
        gather_or(&call, data, indices, fallback)
    }

    /// Writes each of `values` at its index. Where an index repeats, its last value stays.
    ///
    /// It waits for the device to check the indices. If one is out of range, the error names the
    /// first such, and nothing is written.
    #[track_caller]
    fn scatter<I: Integer>(
        &mut self,
        indices: &BufferSlice<I>,
        values: &BufferSlice<T>,
    ) -> Result<()>
    where
        Self: OperandMut,
    {
        same_length("a scatter's indices and values", indices.len(), values.len())?;
        let (call, target) = Call::on_mut("scatter", self)?;
        if indices.is_empty() { Ok(()) } else { launch::scatter(&call, target, indices, values) }
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Gather<T> for S {}
