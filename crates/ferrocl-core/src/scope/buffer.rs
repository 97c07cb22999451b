//! The operations on memory without a named queue. Each calls the [`Queue`] method that holds the logic.

use super::{Scope, with_current_of};
use crate::memory::{Buffer, BufferSlice, Grid, MemOptions, Pinned, Pipe, Refused, Svm, View};
use crate::types::ClType;
use crate::{Context, Pending, Queue, Result};

impl View {
    /// Calls `body` with the scope's queue if that is of this context, else the one that made it.
    pub(super) fn on_queue<T>(&self, body: impl FnOnce(&Queue) -> T) -> T {
        let home = &self.allocation.home;
        with_current_of(home.context(), |queue| body(queue.unwrap_or(home)))
    }
}

impl<T: ClType> Buffer<T> {
    /// `len` elements whose bytes are all zero.
    pub fn zeros(len: usize) -> Result<Self> {
        Scope::with_queue(|queue| queue.zeros(len))
    }

    /// `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Result<Self> {
        Scope::with_queue(|queue| queue.filled(len, value))
    }

    /// A copy of `data`.
    pub fn from_slice(data: &[T]) -> Result<Self> {
        Scope::with_queue(|queue| queue.upload(data))
    }

    /// `len` zeros, with memory flags or properties.
    pub fn zeros_with(len: usize, options: &MemOptions) -> Result<Self> {
        Scope::with_queue(|queue| queue.zeros_with(len, options))
    }

    /// A copy of `data`, with memory flags or properties.
    pub fn from_slice_with(data: &[T], options: &MemOptions) -> Result<Self> {
        Scope::with_queue(|queue| queue.upload_with(data, options))
    }

    /// A buffer whose storage is `data` itself: see [`Queue::adopt`].
    pub fn from_vec(data: Vec<T>) -> Result<Self> {
        Scope::with_queue(|queue| queue.adopt(data))
    }

    /// `len` zeros in shared virtual memory: see [`Queue::svm`].
    pub fn svm(len: usize, kind: Svm) -> Result<Self> {
        Scope::with_queue(|queue| queue.svm(len, kind))
    }
}

impl<T: ClType> Pinned<T> {
    /// `len` zeros, for transfers in the current scope's context.
    pub fn zeros(len: usize) -> Result<Self> {
        Self::zeros_in(&Context::current()?, len)
    }
}

impl<T: ClType> Pipe<T> {
    /// An empty pipe with room for `capacity` packets, in the current scope.
    pub fn new(capacity: u32) -> Result<Self> {
        Scope::with_queue(|queue| queue.pipe(capacity))
    }
}

impl<T: ClType> BufferSlice<T> {
    /// The queue that this slice's methods use: the current scope's if it is of the same context,
    /// and otherwise the queue that made the buffer.
    pub fn queue(&self) -> Queue {
        self.on_queue(Queue::clone)
    }

    /// Lends [that queue](Self::queue), which costs a launch less than a clone.
    #[doc(hidden)]
    pub fn on_queue<R>(&self, body: impl FnOnce(&Queue) -> R) -> R {
        self.view.on_queue(body)
    }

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

    /// Reads the first and last few elements, for printing with `{:?}`. The buffer's own `Debug` reads none.
    pub fn preview(&self) -> Result<crate::Preview<T>> {
        self.view.on_queue(|queue| queue.preview(self))
    }

    /// Starts to overwrite the elements: see [`Queue::write_async`].
    pub fn write_async<O>(&mut self, data: O) -> Result<Pending<O>, Refused<O>>
    where
        O: AsRef<[T]> + Send + 'static,
    {
        self.queue().write_async(self, data)
    }

    /// Starts to read the elements: see [`Queue::read_async`].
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
