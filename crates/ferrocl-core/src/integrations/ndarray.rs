//! `ndarray`'s arrays and views. On the device their elements are in row-major order.

use std::borrow::Cow;

use ndarray::{Array, ArrayRef, Dimension, IntoDimension};

use crate::memory::checked_size;
use crate::staging::with_room_for;
use crate::{Buffer, BufferSlice, ClType, Error, Queue, Result, Scope};

impl Queue {
    /// A buffer of the array's elements in row-major order, whatever its strides.
    ///
    /// An array in any other layout is first packed on the host.
    ///
    /// ```
    /// let queue = ferrocl_core::Context::builder().build()?.default_queue()?;
    /// let matrix = ndarray::array![[1, 2, 3], [4, 5, 6]];
    /// let transposed = queue.upload_array(&matrix.t())?;
    /// assert_eq!(transposed.to_vec()?, [1, 4, 2, 5, 3, 6]);
    /// assert_eq!(transposed.to_array([3, 2])?, matrix.t());
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn upload_array<T: ClType, D: Dimension>(
        &self,
        array: &ArrayRef<T, D>,
    ) -> Result<Buffer<T>> {
        // A broadcast view may stand for far more elements than it stores.
        checked_size(self.context(), array.len(), size_of::<T>())?;
        self.upload(&packed(array)?)
    }

    /// Overwrites `target` with the elements of `array`, which has as many, in row-major order.
    pub fn write_array<T: ClType, D: Dimension>(
        &self,
        target: &mut BufferSlice<T>,
        array: &ArrayRef<T, D>,
    ) -> Result<()> {
        check_shape(target, array.shape())?;
        self.write(target, &packed(array)?)
    }

    /// Reads `source` into `out`, which has as many elements, in row-major order. What lies between
    /// a view's elements is left alone.
    pub fn read_array<T: ClType, D: Dimension>(
        &self,
        source: &BufferSlice<T>,
        out: &mut ArrayRef<T, D>,
    ) -> Result<()> {
        check_shape(source, out.shape())?;
        match out.as_slice_mut() {
            Some(elements) => self.read(source, elements),
            None => self.to_array(source, out.raw_dim()).map(|array| out.assign(&array)),
        }
    }

    /// Reads `source` into a new row-major array of `shape`, which has as many elements.
    pub fn to_array<T: ClType, S: IntoDimension>(
        &self,
        source: &BufferSlice<T>,
        shape: S,
    ) -> Result<Array<T, S::Dim>> {
        let shape = shape.into_dimension();
        check_shape(source, shape.slice())?;
        Array::from_shape_vec(shape, self.to_vec(source)?)
            .map_err(|error| Error::invalid(error.to_string()))
    }
}

impl<T: ClType> Buffer<T> {
    /// The array's elements in row-major order: see [`Queue::upload_array`].
    pub fn from_array<D: Dimension>(array: &ArrayRef<T, D>) -> Result<Self> {
        Scope::with_queue(|queue| queue.upload_array(array))
    }
}

impl<T: ClType> BufferSlice<T> {
    /// Overwrites the elements with those of `array`, in row-major order.
    pub fn write_array<D: Dimension>(&mut self, array: &ArrayRef<T, D>) -> Result<()> {
        self.queue().write_array(self, array)
    }

    /// Reads the elements into `out`, in row-major order.
    pub fn read_array<D: Dimension>(&self, out: &mut ArrayRef<T, D>) -> Result<()> {
        self.queue().read_array(self, out)
    }

    /// Reads the elements into a new row-major array of `shape`.
    pub fn to_array<S: IntoDimension>(&self, shape: S) -> Result<Array<T, S::Dim>> {
        self.queue().to_array(self, shape)
    }
}

fn packed<T: Copy, D: Dimension>(array: &ArrayRef<T, D>) -> Result<Cow<'_, [T]>> {
    if let Some(elements) = array.as_slice() {
        return Ok(elements.into());
    }
    let mut elements = with_room_for(array.len())?;
    // `for_each` runs along whole rows, where `extend` would step through every axis each time.
    array.iter().for_each(|&element| elements.push(element));
    Ok(elements.into())
}

fn check_shape<T: ClType>(buffer: &BufferSlice<T>, shape: &[usize]) -> Result<()> {
    let len = buffer.len();
    if shape.iter().try_fold(1usize, |count, &side| count.checked_mul(side)) == Some(len) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "an array of shape {shape:?} does not match a buffer of {len} elements; `slice` and \
         `slice_mut` select part of a buffer"
    )))
}
