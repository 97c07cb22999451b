//! A slice's operations without a named queue. Each calls the [`Queue`] method that holds the logic.

use super::{Buffer, BufferSlice, Grid};
use crate::types::ClType;
use crate::{Pending, Refused, Result};

impl<T: ClType> BufferSlice<T> {
    /// Overwrites the elements with `data`, which has the same length, and waits for that.
    pub fn write(&mut self, data: &[T]) -> Result<()> {
        self.queue().write(self, data)
    }

    /// Reads the elements into `out`, which has the same length.
    pub fn read(&self, out: &mut [T]) -> Result<()> {
        self.view.on_queue(|queue| queue.read(self, out))
    }

    /// Reads the elements into a new vector.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.view.on_queue(|queue| queue.to_vec(self))
    }

    /// Reads one element.
    pub fn get(&self, index: usize) -> Result<T> {
        self.view.on_queue(|queue| queue.get(self, index))
    }

    /// Starts to overwrite the elements: see [`Queue::write_async`](crate::Queue::write_async).
    pub fn write_async<O>(&mut self, data: O) -> Result<Pending<O>, Refused<O>>
    where
        O: AsRef<[T]> + Send + 'static,
    {
        self.queue().write_async(self, data)
    }

    /// Starts to read the elements: see [`Queue::read_async`](crate::Queue::read_async).
    pub fn read_async<O>(&self, out: O) -> Result<Pending<O>, Refused<O>>
    where
        O: AsMut<[T]> + Send + 'static,
    {
        self.view.on_queue(|queue| queue.read_async(self, out))
    }

    /// Starts to read the elements into a new vector.
    pub fn to_vec_async(&self) -> Result<Pending<Vec<T>>> {
        self.view.on_queue(|queue| queue.to_vec_async(self))
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<()> {
        self.queue().fill(self, value)
    }

    /// Overwrites the elements with those of `source`, which has the same length.
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        self.queue().copy(source, self)
    }

    /// A new buffer with a copy of the elements.
    pub fn to_buffer(&self) -> Result<Buffer<T>> {
        self.view.on_queue(|queue| queue.duplicate(self))
    }

    /// Lends the elements to `body` as a host slice.
    pub fn with_mapped<R>(&self, body: impl FnOnce(&[T]) -> R) -> Result<R> {
        self.queue().with_mapped(self, body)
    }

    /// Lends the elements to `body` as a host slice to change.
    pub fn with_mapped_mut<R>(&mut self, body: impl FnOnce(&mut [T]) -> R) -> Result<R> {
        self.queue().with_mapped_mut(self, body)
    }

    /// Reads a box of `size` elements at `grid` into `out` at `out_grid`.
    pub fn read_rect<const N: usize>(
        &self,
        grid: Grid,
        out: &mut [T],
        out_grid: Grid,
        size: [usize; N],
    ) -> Result<()> {
        self.view.on_queue(|queue| queue.read_rect(self, grid, out, out_grid, size))
    }

    /// Writes a box of `size` elements at `grid` from `data` at `data_grid`.
    pub fn write_rect<const N: usize>(
        &mut self,
        grid: Grid,
        data: &[T],
        data_grid: Grid,
        size: [usize; N],
    ) -> Result<()> {
        self.queue().write_rect(self, grid, data, data_grid, size)
    }

    /// Copies a box of `size` elements to `grid` from `source` at `source_grid`.
    pub fn copy_rect_from<const N: usize>(
        &mut self,
        grid: Grid,
        source: &Self,
        source_grid: Grid,
        size: [usize; N],
    ) -> Result<()> {
        self.queue().copy_rect(source, source_grid, self, grid, size)
    }
}
