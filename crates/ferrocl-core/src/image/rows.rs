//! An image's mapped pixels, row by row.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;

/// The mapped pixels of a region. The driver may leave gaps between rows.
#[derive(Debug)]
pub struct PixelRows<'a, P> {
    start: *mut P,
    size: [usize; 3],
    /// In bytes.
    pitch: [usize; 2],
    borrow: PhantomData<&'a [P]>,
}

/// [`PixelRows`] that can be changed.
#[derive(Debug)]
pub struct PixelRowsMut<'a, P>(pub(crate) PixelRows<'a, P>);

impl<P> PixelRows<'_, P> {
    /// # Safety
    ///
    /// The rows are mapped, aligned and apart for as long as the value lives.
    pub(crate) unsafe fn new(start: *mut P, size: [usize; 3], pitch: [usize; 2]) -> Self {
        Self { start, size, pitch, borrow: PhantomData }
    }

    /// The region's width, rows and planes.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Every row, plane after plane.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[P]> {
        // SAFETY: each row is mapped and initialised, and nothing writes it while `self` is borrowed.
        self.raw_rows().map(|row| unsafe { &*row })
    }

    fn raw_rows(&self) -> impl ExactSizeIterator<Item = *mut [P]> + use<P> {
        let Self { start, size: [width, rows, planes], pitch, .. } = *self;
        (0..rows * planes).map(move |index| {
            let row = start.wrapping_byte_add(index % rows * pitch[0] + index / rows * pitch[1]);
            std::ptr::slice_from_raw_parts_mut(row, width)
        })
    }
}

impl<P> PixelRowsMut<'_, P> {
    /// Every row, plane after plane.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [P]> {
        // SAFETY: each row is mapped for writing, rows do not overlap, and the borrow is exclusive.
        self.0.raw_rows().map(|row| unsafe { &mut *row })
    }
}

impl<'a, P> Deref for PixelRowsMut<'a, P> {
    type Target = PixelRows<'a, P>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
