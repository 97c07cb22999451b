//! To and from `ndarray`.

use ferrocl_core::{Buffer, Error, Result};
use ndarray::{ArrayD, ArrayRef, Dimension};

use crate::{Element, Tensor};

impl<T: Element> Tensor<T> {
    /// Uploads an array or a view, whatever its strides.
    #[track_caller]
    pub fn from_array<D: Dimension>(array: &ArrayRef<T, D>) -> Result<Self> {
        // What a broadcast view repeats is uploaded once.
        let mut distinct = array.view();
        distinct.slice_each_axis_inplace(|axis| match axis.stride {
            0 => (..axis.len.min(1)).into(),
            _ => (..).into(),
        });
        let packed = distinct.as_standard_layout();
        let buffer = Buffer::from_slice(&T::to_stored(packed.as_slice().unwrap_or_default()))?;
        Ok(Self::from_buffer(buffer, distinct.shape())?.broadcast(array.shape()))
    }

    /// The elements on the host, in a row-major array of this shape.
    #[track_caller]
    pub fn to_array(&self) -> Result<ArrayD<T>> {
        ArrayD::from_shape_vec(self.shape()?, T::from_stored(self.read("to_array")?))
            .map_err(|error| Error::other(error.to_string()))
    }
}
