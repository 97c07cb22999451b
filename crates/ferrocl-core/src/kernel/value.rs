//! One argument, with its Rust type erased, and how it reaches the driver.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fmt;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use ferrocl_info::constants::MemObjectType;
use ferrocl_info::{KernelHandle, call};

use crate::memory::{Storage, View};
use crate::order::{Access, Mode};
use crate::types::TypeInfo;
use crate::{Context, DeviceQueue, Sampler};

/// What an [`Arg`](super::Arg) turns into. Only this crate can make one.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub(crate) Kind<'a>);

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Data { ty: &'static TypeInfo, bytes: &'a [MaybeUninit<u8>] },
    Memory { view: &'a View, role: Role, mode: Mode },
    Local { ty: &'static TypeInfo, len: usize },
    Null,
    Sampler(&'a Sampler),
    Queue(&'a DeviceQueue),
}

/// What a piece of memory is to the kernel.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Buffer(&'static TypeInfo),
    /// The pointer is to the start of the allocation.
    FromStart(&'static TypeInfo),
    /// Reached through a pointer that is stored elsewhere. It fills no parameter.
    Indirect,
    Image {
        kind: MemObjectType,
        is_depth: bool,
    },
    Pipe(&'static TypeInfo),
}

/// The type of an [`Untyped`](super::Untyped) argument, which is known by its address.
pub(super) static UNTYPED: TypeInfo =
    TypeInfo { name: "uchar", rust_name: "untyped", size: 1, align: 1, fields: &[], wrapped: None };

impl<'a> Value<'a> {
    /// A number, never 0, that is equal for two arguments only if their kinds and types are.
    #[inline]
    pub(super) fn type_key(&self) -> u64 {
        let address = |ty: &TypeInfo| std::ptr::from_ref(ty).addr();
        let (kind, detail) = match self.0 {
            Kind::Data { ty, bytes } if std::ptr::eq(ty, &UNTYPED) => (1, bytes.len()),
            Kind::Data { ty, .. } => (2, address(ty)),
            Kind::Local { ty, .. } => (3, address(ty)),
            Kind::Memory { role, mode, .. } => match role {
                Role::Buffer(ty) | Role::FromStart(ty) => (4, address(ty)),
                Role::Pipe(ty) => (5, address(ty)),
                Role::Image { kind, is_depth } => (
                    6,
                    (kind.code() as usize) << 2
                        | usize::from(is_depth) << 1
                        | usize::from(mode.writes()),
                ),
                Role::Indirect => (7, 0),
            },
            Kind::Null => (8, 0),
            Kind::Sampler(_) => (9, 0),
            Kind::Queue(_) => (10, 0),
        };
        (detail as u64) << 4 | kind
    }

    pub(crate) fn memory(&self) -> Option<(&'a View, Mode)> {
        let Kind::Memory { view, mode, .. } = self.0 else { return None };
        Some((view, mode))
    }

    pub(crate) fn access(&self) -> Option<Access<'a>> {
        self.memory().map(|(view, mode)| view.access(mode))
    }

    pub(super) fn is_shared(&self) -> bool {
        matches!(self.0, Kind::Memory { view, .. } if view.allocation.shared().is_some())
    }

    /// The memory, if it fills no parameter.
    pub(super) fn indirect(&self) -> Option<&'a View> {
        if let Kind::Memory { view, role: Role::Indirect, .. } = self.0 { Some(view) } else { None }
    }

    pub(super) fn context(&self) -> Option<&'a Context> {
        match self.0 {
            Kind::Memory { view, .. } => Some(view.allocation.home.context()),
            Kind::Sampler(sampler) => Some(sampler.context()),
            Kind::Queue(queue) => Some(queue.context()),
            Kind::Data { .. } | Kind::Local { .. } | Kind::Null => None,
        }
    }

    /// # Safety
    ///
    /// The value has passed the kernel's checks for this index, the context's lock is held, and
    /// `set_arg` is the platform's `clSetKernelArg`, entered.
    #[inline]
    pub(super) unsafe fn set(
        &self,
        kernel: &KernelHandle,
        index: u32,
        set_arg: SetArg,
    ) -> ferrocl_info::Result<()> {
        let handle: *mut c_void;
        let (size, value): (usize, *const c_void) = match self.0 {
            Kind::Data { bytes, .. } => (bytes.len(), bytes.as_ptr().cast()),
            // A size of 0 is an error before OpenCL 3.1.
            Kind::Local { ty, len } => (ty.size * len.max(1), null()),
            Kind::Memory { view, role, .. }
                if let Storage::Object(whole) = &view.allocation.storage
                    && (view.is_whole || matches!(role, Role::FromStart(_))) =>
            {
                handle = whole.as_raw();
                (size_of_val(&handle), (&raw const handle).cast())
            }
            Kind::Memory { view, role: role @ (Role::Buffer(_) | Role::FromStart(_)), .. }
                if let Some(address) = view.address() =>
            {
                let address = address
                    .wrapping_sub(if let Role::FromStart(_) = role { view.offset } else { 0 })
                    .cast();
                // SAFETY: the address is within shared memory of this context.
                return unsafe {
                    call!(
                        kernel.platform(),
                        clSetKernelArgSVMPointer(kernel.as_raw(), index, address)
                    )
                };
            }
            _ => {
                handle = self.handle();
                (size_of_val(&handle), (&raw const handle).cast())
            }
        };
        // SAFETY: `value` is `size` readable bytes, or null for local memory.
        ferrocl_info::Error::check("clSetKernelArg", unsafe {
            set_arg(kernel.as_raw(), index, size, value)
        })
    }

    fn handle(&self) -> *mut c_void {
        match self.0 {
            // The checks have made the object, so asking again cannot fail.
            Kind::Memory { view, .. } => view.object().map_or(null_mut(), |object| object.as_raw()),
            Kind::Sampler(sampler) => sampler.as_raw(),
            Kind::Queue(queue) => queue.as_raw(),
            Kind::Data { .. } | Kind::Local { .. } | Kind::Null => null_mut(),
        }
    }
}

type SetArg = unsafe extern "system" fn(*mut c_void, u32, usize, *const c_void) -> i32;

/// The argument as a Rust programmer wrote it.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Data { ty, bytes } if std::ptr::eq(ty, &UNTYPED) => {
                write!(f, "{} bytes", bytes.len())
            }
            Kind::Data { ty, .. } => f.write_str(ty.rust_name),
            Kind::Local { ty, .. } => write!(f, "Local<{}>", ty.rust_name),
            Kind::Null => f.write_str("Null"),
            Kind::Sampler(_) => f.write_str("a sampler"),
            Kind::Queue(_) => f.write_str("a device queue"),
            Kind::Memory { role, .. } => match role {
                Role::Buffer(ty) | Role::FromStart(ty) => write!(f, "Buffer<{}>", ty.rust_name),
                Role::Indirect => f.write_str("Indirect"),
                Role::Image { kind, is_depth: true } => {
                    write!(f, "a depth image ({})", kind.name())
                }
                Role::Image { kind, is_depth: false } => write!(f, "an image ({})", kind.name()),
                Role::Pipe(ty) => write!(f, "Pipe<{}>", ty.rust_name),
            },
        }
    }
}
