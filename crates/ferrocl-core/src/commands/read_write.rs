//! Reading and writing buffers.

#![allow(unsafe_code)]

use crate::memory::{BufferSlice, Refused, View};
use crate::order::Mode;
use crate::staging::{Place, Transfer, with_room_for};
use crate::transfer::{InFlight, Lent, Pending};
use crate::types::ClType;
use crate::{Error, Queue, Result};

impl Queue {
    /// Overwrites `target` with `data`, which has the same length, and waits for that.
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn write<T: ClType>(&self, target: &mut BufferSlice<T>, data: &[T]) -> Result<()> {
        target.check_len("write", "host slice", data.len())?;
        // SAFETY: the lengths are equal, and an upload only reads `data`.
        unsafe { self.transfer_view(true, &target.view, data.as_ptr().cast_mut().cast()) }
    }

    /// Reads `source` into `out`, which has the same length.
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn read<T: ClType>(&self, source: &BufferSlice<T>, out: &mut [T]) -> Result<()> {
        source.check_len("read", "host slice", out.len())?;
        // SAFETY: the lengths are equal, and any bytes are a valid `T`.
        unsafe { self.transfer_view(false, &source.view, out.as_mut_ptr().cast()) }
    }

    /// Reads `source` into a new vector.
    pub fn to_vec<T: ClType>(&self, source: &BufferSlice<T>) -> Result<Vec<T>> {
        let mut out = with_room_for::<T>(source.len())?;
        // SAFETY: there is room for every element, and after a read that succeeded each is there.
        unsafe {
            self.transfer(
                &source.view,
                Mode::Read,
                into_new(&source.view, out.as_mut_ptr().cast())?,
            )?;
            out.set_len(source.len());
        }
        Ok(out)
    }

    /// Reads one element of `source`.
    pub fn get<T: ClType>(&self, source: &BufferSlice<T>, index: usize) -> Result<T> {
        let len = source.len();
        if index >= len {
            return Err(Error::invalid(format!(
                "index {index} is not within a buffer of {len} elements"
            )));
        }
        let mut element = [T::zeroed()];
        self.read(&*source.slice(index..=index)?, &mut element)?;
        Ok(element[0])
    }

    /// Starts to overwrite `target` with `data`, which has the same length.
    ///
    /// `data` is anything that owns its elements, such as a `Vec`, an `Arc<[T]>` or a
    /// [`Pinned`](crate::Pinned); the future gives it back. Later commands on `target` follow the
    /// write, whether or not it is awaited.
    pub fn write_async<T: ClType, O: AsRef<[T]> + Send + 'static>(
        &self,
        target: &mut BufferSlice<T>,
        data: O,
    ) -> Result<Pending<O>, Refused<O>> {
        Lent::new(data).start(|data| {
            let data = O::as_ref(data);
            target.check_len("write", "host data", data.len())?;
            // SAFETY: the lengths are equal, and `Lent` keeps the owner untouched for long enough.
            unsafe { self.start_view(true, &target.view, data.as_ptr().cast_mut().cast()) }
        })
    }

    /// Starts to read `source` into `out`, which has the same length and owns its elements. The
    /// future gives it back, filled.
    ///
    /// ```
    /// use ferrocl_core::Context;
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// let mut numbers = queue.upload(&[1, 2, 3])?;
    /// let before = queue.read_async(&numbers, vec![0; 3])?;
    /// queue.fill(&mut numbers, 0)?;
    /// assert_eq!(before.wait()?, [1, 2, 3]);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn read_async<T: ClType, O: AsMut<[T]> + Send + 'static>(
        &self,
        source: &BufferSlice<T>,
        out: O,
    ) -> Result<Pending<O>, Refused<O>> {
        Lent::new(out).start(|out| {
            let out = out.as_mut();
            source.check_len("read", "host data", out.len())?;
            // SAFETY: the lengths are equal, and `Lent` keeps the owner untouched for long enough.
            unsafe { self.start_view(false, &source.view, out.as_mut_ptr().cast()) }
        })
    }

    /// Starts to read `source` into a new vector.
    pub fn to_vec_async<T: ClType>(&self, source: &BufferSlice<T>) -> Result<Pending<Vec<T>>> {
        // SAFETY: the read fills every element, and is given memory that `Pending` keeps for it.
        unsafe {
            Pending::filling(source.len(), |host| {
                self.start_transfer(&source.view, Mode::Read, into_new(&source.view, host)?)
            })
        }
    }

    /// Starts to overwrite `view`, which the caller has borrowed exclusively, with as many bytes.
    pub(super) fn start_write<T: ClType>(
        &self,
        view: &View,
        data: Vec<T>,
    ) -> Result<Pending<Vec<T>>, Refused<Vec<T>>> {
        assert_eq!(size_of_val(&data[..]), view.size);
        // SAFETY: the sizes are equal, and `Lent` keeps the vector untouched for long enough.
        Lent::new(data)
            .start(|data| unsafe { self.start_view(true, view, data.as_mut_ptr().cast()) })
    }

    /// # Safety
    ///
    /// As for `transfer`, with as many bytes at `host` as the view has.
    unsafe fn transfer_view(&self, upload: bool, view: &View, host: *mut u8) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.transfer(view, mode(upload), linear(upload, view, host)?) }
    }

    /// # Safety
    ///
    /// As for `start_transfer`, with as many bytes at `host` as the view has.
    unsafe fn start_view(&self, upload: bool, view: &View, host: *mut u8) -> Result<InFlight> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.start_transfer(view, mode(upload), linear(upload, view, host)?) }
    }
}

/// All of `view`, and as many bytes at `host`.
fn linear(upload: bool, view: &View, host: *mut u8) -> Result<Transfer> {
    let place = match view.address() {
        Some(address) => Place::Shared(address),
        None => Place::Linear { memory: view.allocation.object()?.as_raw(), offset: view.offset },
    };
    Ok(Transfer::packed(upload, place, [view.size, 1, 1], host))
}

fn into_new(view: &View, host: *mut u8) -> Result<Transfer> {
    Ok(Transfer { host_is_new: true, ..linear(false, view, host)? })
}

fn mode(upload: bool) -> Mode {
    if upload { Mode::Overwrite } else { Mode::Read }
}
