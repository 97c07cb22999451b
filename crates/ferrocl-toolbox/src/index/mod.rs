//! Gather and scatter.

mod launch;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Null, Result};

use crate::engine::same_length;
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
    fn gather<I: Integer>(&self, indices: &BufferSlice<I>) -> Result<Buffer<T>> {
        let (queue, data) = self.parts();
        let mut stray = queue.zeros::<u32>(1)?;
        let gathered = launch::gather(&queue, data, indices, T::zeroed(), &&mut stray)?;
        if data.is_empty() || queue.get(&stray, 0)? != 0 {
            launch::check_range(&queue, indices, data.len())?;
        }
        Ok(gathered)
    }

    /// The element at each index, or `fallback` for one that is out of range. It does not wait.
    fn gather_or<I: Integer>(&self, indices: &BufferSlice<I>, fallback: T) -> Result<Buffer<T>> {
        let (queue, data) = self.parts();
        launch::gather(&queue, data, indices, fallback, &Null)
    }

    /// Writes each of `values` at its index. Where an index repeats, its last value stays.
    ///
    /// It waits for the device to check the indices. If one is out of range, the error names the
    /// first such, and nothing is written.
    fn scatter<I: Integer>(
        &mut self,
        indices: &BufferSlice<I>,
        values: &BufferSlice<T>,
    ) -> Result<()>
    where
        Self: OperandMut,
    {
        same_length("a scatter's indices and values", indices.len(), values.len())?;
        let (queue, target) = self.parts_mut();
        if indices.is_empty() { Ok(()) } else { launch::scatter(&queue, target, indices, values) }
    }
}

impl<T: ClType, S: Operand<Element = T> + ?Sized> Gather<T> for S {}
