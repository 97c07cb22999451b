//! Arrays that are written part by part. These run at once.

use ferrocl_core::constants::MemFlags;
use ferrocl_core::{Buffer, Result};

use super::{Array, Pick};
use crate::element::stored_as;
use crate::layout::Layout;
use crate::schedule::{self, Destination};
use crate::shape::{axis_of, checked_len, invalid, unstored, with_side};

impl Array {
    /// This array with a slice replaced, in the same memory if nothing else holds it.
    pub(crate) fn assign(self, picks: &[Pick], value: Self) -> Result<Self> {
        self.check_context(&value)?;
        let (part, layout) = self.sliced(picks)?;
        // As in NumPy, the value may have more axes than the slice, if those have one element.
        let spread = match value.shape.split_at(value.rank().saturating_sub(part.len())) {
            (extra, rest) if extra.iter().all(|&side| side == 1) => value.reshape(rest)?,
            _ => value.clone(),
        };
        let spread = spread.broadcast_to(&part)?;
        // A small value that is computed from this array would hold it, and so have it copied.
        if value.len <= self.len / 2 && value.operation().is_some_and(|it| !it.operands.is_empty())
        {
            schedule::store(&value.0)?;
        }
        let (ty, shape, len) = (self.ty, self.shape.clone(), self.len);
        let mut bytes = self.into_buffer::<u8>()?;
        if bytes.flags().contains(MemFlags::READ_ONLY) {
            bytes = bytes.queue().duplicate(&bytes)?;
        }
        schedule::write(&spread.0, &mut bytes, &Destination { layout: &layout, len })?;
        Self::stored(ty, &shape, bytes)
    }

    pub(crate) fn concatenate(axis: i128, parts: &[Self]) -> Result<Self> {
        let first = parts.first().ok_or_else(|| invalid("there are no tensors to join".into()))?;
        let axis = axis_of(&first.shape, axis)?;
        let mut shape = with_side(&first.shape, axis, 0);
        for part in parts {
            first.check_context(part)?;
            if part.rank() != first.rank() || with_side(&part.shape, axis, shape[axis]) != shape {
                let (a, b) = (&first.shape, &part.shape);
                return Err(invalid(format!("shapes {a:?} and {b:?} differ beside axis {axis}")));
            }
            shape[axis] = shape[axis].saturating_add(part.shape[axis]);
        }
        let len = checked_len(&shape)?;
        #[allow(unsafe_code)]
        // SAFETY: the parts cover the shape, and an error drops the buffer unread.
        let mut bytes: Buffer<u8> =
            unsafe { first.queue().uninit(len * stored_as(first.ty).size()) }
                .map_err(|error| unstored(&shape, error))?;
        let (strides, mut start) = (Layout::row_major(&shape).strides, 0);
        for part in parts {
            let layout = Layout::new(start * strides[axis], &strides, &part.shape);
            schedule::write(&part.0, &mut bytes, &Destination { layout: &layout, len })?;
            start += part.shape[axis] as i64;
        }
        Self::stored(first.ty, &shape, bytes)
    }
}
