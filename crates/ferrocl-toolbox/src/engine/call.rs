//! One call of a primitive, from its first command to its last.

use std::cell::RefCell;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use ferrocl_core::constants::{ErrorCode, MemFlags};
use ferrocl_core::types::ClType;
use ferrocl_core::{BufferSlice, Context, Error, FromStart, Hold, Overwrite, Queue, Result};

use super::View;
use super::profile::Profile;
use super::programs::{Programs, Registry};
use crate::operand::{Operand, OperandMut};
use crate::scalar::Integer;

/// What all the commands of a primitive share.
///
/// Kernels trust what an earlier command found in their input: that indices are in range, or how
/// many keys have each digit. A borrow does not stop the replay of a command buffer from changing
/// that, but a hold does. So a [`View`] can be had only here, and its memory is held until the call
/// ends.
pub(crate) struct Call {
    /// Its launches appear in a trace under the primitive's name, and the caller's file and line.
    pub queue: Queue,
    pub name: &'static str,
    pub(super) programs: Arc<Programs>,
    holds: RefCell<Vec<Hold>>,
}

impl Call {
    #[track_caller]
    pub fn new(name: &'static str, queue: &Queue) -> Result<Self> {
        let caller = Location::caller();
        let programs = queue.context().local::<Registry>().programs(queue.device())?;
        let queue = queue.traced_as(|| format!("{name} {}:{}", caller.file(), caller.line()));
        Ok(Self { queue: queue.into_owned(), name, programs, holds: RefCell::default() })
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

    /// A part of this call, whose holds end with it. A hold keeps its memory from the pool, so a step
    /// that is repeated needs this for its scratch memory to be used again.
    pub fn step(&self) -> Self {
        let (queue, programs) = (self.queue.clone(), self.programs.clone());
        Self { queue, name: self.name, programs, holds: RefCell::default() }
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

    /// A view of which a launch writes every element, and reads none. That clears an earlier failure.
    pub fn overwrite<'a, T: ClType>(&self, slice: &'a mut BufferSlice<T>) -> Result<View<'a>> {
        self.admit(slice, MemFlags::READ_ONLY)?;
        Ok(View::new(slice, |slice| Rc::new(Overwrite(FromStart(slice)))))
    }

    pub(super) fn check_context(&self, context: &Context) -> Result<()> {
        if context == self.queue.context() {
            return Ok(());
        }
        let message =
            format!("`{}` got a buffer that belongs to another context than its queue", self.name);
        Err(Error::misuse(ErrorCode::InvalidContext, message))
    }

    /// Holds the memory, unless it is of another context or was made with a `forbidden` flag.
    fn admit<T: ClType>(&self, slice: &BufferSlice<T>, forbidden: MemFlags) -> Result<()> {
        self.check_context(slice.context())?;
        let (name, flag) = (self.name, slice.flags() & forbidden);
        if !flag.is_empty() {
            let verb = if flag == MemFlags::WRITE_ONLY { "read" } else { "write" };
            let message = format!(
                "`{name}` must {verb} a buffer that was made with {flag}, which forbids kernels to \
                 {verb} it; make it without that flag"
            );
            return Err(Error::misuse(ErrorCode::InvalidArgValue, message));
        }
        self.holds.borrow_mut().push(slice.hold());
        Ok(())
    }
}

/// A refusal of a length, an index or another value.
#[cold]
pub(crate) fn invalid(message: String) -> Error {
    Error::misuse(ErrorCode::InvalidValue, message)
}

/// Refuses a type that cannot hold `greatest`, a position or a count among `len` elements.
pub(crate) fn check_index_type<I: Integer>(greatest: usize, len: usize) -> Result<()> {
    if greatest as u64 <= I::MIN_IDENTITY.constant_bits() {
        return Ok(());
    }
    let name = I::INFO.rust_name;
    Err(invalid(format!(
        "`{name}` cannot hold {greatest}, which {len} elements need; use a wider type"
    )))
}

pub(crate) fn same_length(what: &str, first: usize, second: usize) -> Result<()> {
    if first == second {
        return Ok(());
    }
    Err(invalid(format!("{what} must be of one length, but have {first} and {second} elements")))
}
