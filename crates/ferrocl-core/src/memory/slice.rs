//! Typed runs of device memory, and borrowed parts of them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, RangeBounds};

use bytemuck::NoUninit;
use ferrocl_info::MemHandle;
use ferrocl_info::sys::cl_mem;

use super::View;
use crate::types::ClType;
use crate::{Context, Error, Result};

/// Elements in device memory: to a [`Buffer`](super::Buffer) what `[T]` is to a `Vec`.
///
/// `&` lets commands read the elements and `&mut` lets them write. Offsets and lengths count
/// elements. The second type parameter only keeps the type unsized, so that a borrowed slice cannot
/// be moved out of its borrow.
///
/// ```
/// use ferrocl_core::{Buffer, with_default};
///
/// with_default(|| {
///     let mut numbers = Buffer::from_slice(&[1, 2, 3, 4])?;
///     let (front, mut back) = numbers.split_at_mut(2)?;
///     back.copy_from(&front)?;
///     assert_eq!(numbers.slice(1..)?.to_vec()?, [2, 1, 2]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
pub struct BufferSlice<T, Unsized: ?Sized = [()]> {
    pub(crate) view: View,
    element: PhantomData<T>,
    _unsized: Unsized,
}

/// The form in which buffers and guards hold their slice.
pub(crate) type SizedSlice<T> = BufferSlice<T, [(); 0]>;

impl<T> SizedSlice<T> {
    pub(crate) fn over(view: View) -> Self {
        const { assert!(size_of::<T>() > 0, "OpenCL has no elements of size 0") };
        Self { view, element: PhantomData, _unsized: [] }
    }
}

/// A shared borrow of part of a buffer. As a kernel's argument, it is a sub-buffer.
#[doc(alias("clCreateSubBuffer", "cl-sub-buffer"))]
pub struct SliceRef<'a, T>(SizedSlice<T>, PhantomData<&'a ()>);

/// An exclusive borrow of part of a buffer. As a kernel's argument, it is a sub-buffer.
pub struct SliceMut<'a, T>(SizedSlice<T>, PhantomData<&'a mut ()>);

impl<T: ClType> BufferSlice<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.view.size / size_of::<T>()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.view.size == 0
    }

    /// How many elements lie between the start of the allocation and this slice.
    pub fn offset(&self) -> usize {
        self.view.offset / size_of::<T>()
    }

    /// A power of two that the first element's address is known to be a multiple of.
    pub fn alignment(&self) -> usize {
        self.view.alignment()
    }

    /// The flags that the memory was made with.
    pub fn flags(&self) -> ferrocl_info::constants::MemFlags {
        self.view.allocation.flags
    }

    /// The memory's context.
    pub fn context(&self) -> &Context {
        self.view.allocation.home.context()
    }

    /// Borrows a range of the elements.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<SliceRef<'_, T>> {
        Ok(SliceRef(SizedSlice::over(self.part(range)?), PhantomData))
    }

    /// Borrows a range of the elements for writing.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        Ok(SliceMut(SizedSlice::over(self.part(range)?), PhantomData))
    }

    /// Borrows the elements before `mid` and those from it on, both for writing.
    pub fn split_at_mut(&mut self, mid: usize) -> Result<(SliceMut<'_, T>, SliceMut<'_, T>)> {
        let [front, back] =
            [self.part(..mid)?, self.part(mid..)?].map(View::split).map(SizedSlice::over);
        Ok((SliceMut(front, PhantomData), SliceMut(back, PhantomData)))
    }

    /// The same bytes as elements of another type, whose size divides this slice's start and size.
    pub fn cast<U: ClType>(&self) -> Result<SliceRef<'_, U>>
    where
        T: NoUninit,
    {
        self.check_cast::<U>()?;
        Ok(SliceRef(SizedSlice::over(self.view.clone()), PhantomData))
    }

    /// As [`cast`](Self::cast), for writing.
    pub fn cast_mut<U: ClType + NoUninit>(&mut self) -> Result<SliceMut<'_, U>>
    where
        T: NoUninit,
    {
        self.check_cast::<U>()?;
        Ok(SliceMut(SizedSlice::over(self.view.clone()), PhantomData))
    }

    /// The memory object, for queries. A buffer from the pool may be larger than its elements.
    #[doc(alias = "clGetMemObjectInfo")]
    pub fn info(&self) -> Result<MemHandle> {
        self.view.object().cloned()
    }

    /// The raw handle, valid while `self` is. Use it inside [`Queue::external`](crate::Queue::external), which orders other
    /// code's commands with ours. The memory is not pooled afterwards.
    pub fn as_raw(&self) -> Result<cl_mem> {
        self.view.allocation.export();
        Ok(self.view.object()?.as_raw())
    }

    fn part(&self, range: impl RangeBounds<usize>) -> Result<View> {
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        self.view.elements(bounds, size_of::<T>())
    }

    pub(super) fn check_cast<U: ClType>(&self) -> Result<()> {
        let (View { offset, size, .. }, to) = (&self.view, U::INFO);
        if size % to.size == 0 && offset % to.size == 0 && self.alignment() >= to.align {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "cannot cast {size} bytes at byte {offset}, aligned to {}, to {}, which has size {} and \
             alignment {}",
            self.alignment(),
            to.rust_name,
            to.size,
            to.align
        )))
    }

    /// Refuses a host slice or another buffer whose length differs.
    pub(crate) fn check_len(&self, verb: &str, other: &str, len: usize) -> Result<()> {
        if len == self.len() {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "cannot {verb} a buffer of {} elements: the {other} has {len}; `slice` and `slice_mut` \
             select part of a buffer",
            self.len()
        )))
    }
}

impl<T: ClType> fmt::Debug for BufferSlice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}] on the device", T::INFO.rust_name, self.len())
    }
}

/// Lets a type whose first field is a `SizedSlice<T>` be used as the slice.
macro_rules! derefs_to_slice {
    ($Holder:ty $(, $mutably:ident)?) => {
        impl<T> Deref for $Holder {
            type Target = BufferSlice<T>;

            fn deref(&self) -> &BufferSlice<T> {
                &self.0
            }
        }

        impl<T: ClType> fmt::Debug for $Holder {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(f)
            }
        }

        $(impl<T> $mutably for $Holder {
            fn deref_mut(&mut self) -> &mut BufferSlice<T> {
                &mut self.0
            }
        })?
    };
}

derefs_to_slice!(super::Buffer<T>, DerefMut);
derefs_to_slice!(SliceMut<'_, T>, DerefMut);
derefs_to_slice!(SliceRef<'_, T>);
