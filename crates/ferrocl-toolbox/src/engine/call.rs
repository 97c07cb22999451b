//! One call of a primitive, from its first command to its last.

use std::rc::Rc;
use std::sync::Arc;

use ferrocl_core::constants::{ErrorCode, MemFlags};
use ferrocl_core::types::ClType;
use ferrocl_core::{BufferSlice, Error, FromStart, Queue, Result};

use super::View;
use super::programs::{Programs, Registry};
use super::table::Profile;
use crate::operand::{Operand, OperandMut};

/// What all the commands of a primitive share.
pub(crate) struct Call {
    pub queue: Queue,
    pub name: &'static str,
    pub(super) programs: Arc<Programs>,
}

impl Call {
    #[track_caller]
    pub fn new(name: &'static str, queue: &Queue) -> Result<Self> {
        let programs = queue.context().local::<Registry>().programs(queue.device())?;
        let queue = queue.clone();
        Ok(Self { queue, name, programs })
    }

    /// A call of a method that reads `operand`, and its elements.
    #[track_caller]
    pub fn on<'a, S: Operand + ?Sized>(
        name: &'static str,
        operand: &'a S,
    ) -> Result<(Self, &'a BufferSlice<S::Element>)> {
        let (queue, slice) = operand.parts();
        let call = Self::new(name, &queue)?;
        call.admit(slice, MemFlags::WRITE_ONLY)?;
        Ok((call, slice))
    }

    /// A call of a method that writes `operand`, and its elements.
    #[track_caller]
    pub fn on_mut<'a, S: OperandMut + ?Sized>(
        name: &'static str,
        operand: &'a mut S,
    ) -> Result<(Self, &'a mut BufferSlice<S::Element>)> {
        let (queue, slice) = operand.parts_mut();
        let call = Self::new(name, &queue)?;
        call.admit(slice, MemFlags::READ_ONLY)?;
        Ok((call, slice))
    }

    pub fn profile(&self) -> &Profile {
        &self.programs.profile
    }

    /// A view that kernels read.
    pub fn read<'a, T: ClType>(&self, slice: &'a BufferSlice<T>) -> Result<View<'a>> {
        self.admit(slice, MemFlags::WRITE_ONLY)?;
        Ok(View::new(slice, |slice| Rc::new(FromStart(slice))))
    }

    /// A view that kernels read and write.
    pub fn modify<'a, T: ClType>(&self, slice: &'a mut BufferSlice<T>) -> Result<View<'a>> {
        self.admit(slice, MemFlags::WRITE_ONLY | MemFlags::READ_ONLY)?;
        Ok(View::new(slice, |slice| Rc::new(FromStart(slice))))
    }

    /// A view of which kernels write some elements, and read none.
    pub fn write<'a, T: ClType>(&self, slice: &'a mut BufferSlice<T>) -> Result<View<'a>> {
        self.admit(slice, MemFlags::READ_ONLY)?;
        Ok(View::new(slice, |slice| Rc::new(FromStart(slice))))
    }

    /// Refuses memory that is of another context or was made with a `forbidden` flag.
    fn admit<T: ClType>(&self, slice: &BufferSlice<T>, forbidden: MemFlags) -> Result<()> {
        let name = self.name;
        if slice.context() != self.queue.context() {
            let message =
                format!("`{name}` got a buffer that belongs to another context than its queue");
            return Err(Error::misuse(ErrorCode::InvalidContext, message));
        }
        let flag = slice.flags() & forbidden;
        if !flag.is_empty() {
            let verb = if flag == MemFlags::WRITE_ONLY { "read" } else { "write" };
            let message = format!(
                "`{name}` must {verb} a buffer that was made with {flag}, which forbids kernels to \
                 {verb} it; make it without that flag"
            );
            return Err(Error::misuse(ErrorCode::InvalidArgValue, message));
        }
        Ok(())
    }
}

/// A refusal of a length, an index or another value.
#[cold]
pub(crate) fn invalid(message: String) -> Error {
    Error::misuse(ErrorCode::InvalidValue, message)
}

pub(crate) fn same_length(what: &str, first: usize, second: usize) -> Result<()> {
    if first == second {
        return Ok(());
    }
    Err(invalid(format!("{what} must be of one length, but have {first} and {second} elements")))
}
