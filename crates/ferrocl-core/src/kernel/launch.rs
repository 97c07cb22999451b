//! Setting arguments and enqueueing, as one indivisible step.

#![allow(unsafe_code)]

use std::ptr::null;

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::{SuggestedLocalWorkSizeApi, cl_kernel};
use ferrocl_info::{KernelHandle, Version, call, create};

use super::{Args, Kernel, Value};
use crate::error::{Attempt, require};
use crate::order::Label;
use crate::program::as_written;
use crate::scope::with_current_of;
use crate::work_size::Extent;
use crate::{Event, Program, Queue, Result, WorkSize};

impl Queue {
    /// Enqueues `kernel` over `size` work-items. It allocates nothing, and waits only if the queue is
    /// thousands of commands behind.
    ///
    /// The arguments' count, kinds, address spaces, types and context are checked first, and so are
    /// the sizes. A size of 1 is OpenCL's task, and a size of 0 does nothing.
    ///
    /// # Safety
    ///
    /// The library cannot see into the kernel, so the caller vouches that, at this size, it:
    ///
    /// - stays within the bounds of each argument, and has no data race or other undefined behaviour;
    /// - writes only to memory that is passed as `&mut`;
    /// - enqueues only to a [`DeviceQueue`](crate::DeviceQueue) that is kept until the launch ends;
    /// - gets arguments of the right types, where its [`Signature`](crate::program::Signature) has no
    ///   parameters to check them against.
    #[doc(alias(
        "clEnqueueNDRangeKernel",
        "clEnqueueTask",
        "clSetKernelArg",
        "clSetKernelArgSVMPointer"
    ))]
    #[inline(never)] // Keeps the inline code behind it out of each calling module.
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        args: impl Args,
    ) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        args.with_values(|values| unsafe { self.launch_values(kernel, size.into(), values) })
    }

    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    #[inline]
    pub(super) unsafe fn launch_values(
        &self,
        kernel: &Kernel,
        mut size: WorkSize,
        values: &[Value<'_>],
    ) -> Result<()> {
        if !kernel.check_launch(self, &mut size, values)? {
            return self.submit_nothing();
        }
        let twin = kernel.twin_for(values)?;
        let kernel = twin.as_ref().unwrap_or(kernel);
        let (raw, (dimensions, offset, global, local)) = (kernel.as_raw(), size.as_raw());
        let (label, accesses) =
            (Label::Kernel(kernel, &size), values.iter().filter_map(Value::access));
        // SAFETY: everything has been checked, the closure runs under the lock, and the caller
        // vouches for the kernel.
        self.submit_inline(label, accesses, |s| unsafe {
            kernel.set_args(values)?;
            enqueue!(s, clEnqueueNDRangeKernel(raw, dimensions, offset, global, local))
        })
    }

    /// The group size that the driver would choose for this launch, which is not made.
    #[doc(alias = "clGetKernelSuggestedLocalWorkSize")]
    pub fn suggested_local_size(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        args: impl Args,
    ) -> Result<Extent> {
        let (platform, mut size) = (self.platform(), size.into());
        // A loader may be older than its driver, and lack the core function.
        let is_core = platform.api_version() >= Version::V3_1
            && platform.api().clGetKernelSuggestedLocalWorkSize.get().is_ok();
        let supported = is_core || self.device().has_extension("cl_khr_suggested_local_work_size");
        require(supported, "suggested local sizes (OpenCL 3.1)", self.device())?;
        // The driver would follow a number that was passed for a pointer.
        if kernel.signature().params().is_none() {
            let problem =
                format_args!("its parameters are unknown, so arguments cannot be checked");
            return Err(kernel.misuse(ErrorCode::KernelArgInfoNotAvailable, problem));
        }
        args.with_values(|values| {
            let mut local = Extent { all: [1; 3], ..size.global };
            if !kernel.check_launch(self, &mut size, values)? {
                return Ok(local);
            }
            let twin = kernel.twin_for(values)?;
            let kernel = twin.as_ref().unwrap_or(kernel);
            let (dims, offset, global, _) = size.as_raw();
            let (queue, raw, out) = (self.as_raw(), kernel.as_raw(), local.all.as_mut_ptr());
            let khr = platform.extension::<SuggestedLocalWorkSizeApi>();
            // SAFETY: everything has been checked, the lock is held, and `out` has three entries.
            let ask = || unsafe {
                kernel.set_args(values)?;
                match is_core {
                    true => call!(
                        platform,
                        clGetKernelSuggestedLocalWorkSize(queue, raw, dims, offset, global, out)
                    ),
                    false => call!(
                        platform,
                        khr.clGetKernelSuggestedLocalWorkSizeKHR(
                            queue, raw, dims, offset, global, out
                        )
                    ),
                }
            };
            let action = || format!("ask for a local size for kernel `{}`", kernel.name());
            self.context().tracker().exclusively(ask).attempting(action)?;
            Ok(local)
        })
    }
}

impl Kernel {
    /// [`Queue::launch`] on the current scope's queue or, outside a scope of this kernel's context, on
    /// that context's default queue.
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`]: the kernel stays in bounds, has no races, and writes only through
    /// `&mut` arguments.
    #[doc(alias = "enq-kernel!")]
    #[inline]
    pub unsafe fn launch(&self, size: impl Into<WorkSize>, args: impl Args) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        self.on_queue(|queue| unsafe { queue.launch(self, size, args) })
    }

    /// As [`launch`](Self::launch), and returns the command's event.
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`].
    pub unsafe fn launch_event(&self, size: impl Into<WorkSize>, args: impl Args) -> Result<Event> {
        // SAFETY: the caller's promise is the same.
        self.on_queue(|queue| queue.event_of(|queue| unsafe { queue.launch(self, size, args) }))
    }

    /// A separate driver object for the same function, for code that sets raw arguments on it.
    /// `clone` shares one, which is all that launching needs.
    #[doc(alias = "clCloneKernel")]
    #[inline]
    pub fn duplicate(&self) -> Result<Self> {
        // This kernel's last arguments may name memory that is gone, and a driver copies them.
        let (platform, unused) = (self.platform(), self.program().kernel(self.name())?);
        if platform.api_version() < Version::V2_1 {
            return Ok(unused);
        }
        // SAFETY: no other thread knows the kernel, and the new reference is ours.
        let handle = unsafe {
            create!(platform, clCloneKernel(unused.as_raw()))
                .map(|raw| KernelHandle::from_raw(platform, raw))
        };
        Ok(self.through(handle.attempting(|| format!("clone kernel `{}`", self.name()))?))
    }

    /// Shares a kernel of `program` that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid kernel on the program's platform. Other code sets its arguments or enqueues
    /// it only while no launch of ours is being made.
    #[inline]
    pub unsafe fn from_raw(program: &Program, raw: cl_kernel) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { KernelHandle::retain_raw(program.platform(), raw)? };
        let name = handle.function_name()?;
        // The raw kernel may have local arguments set, which would count as its own memory.
        let twin = program.kernel(as_written(&name))?;
        if handle.program()? != **program {
            return Err(twin.misuse(
                ErrorCode::InvalidKernel,
                format_args!("the raw kernel is of another program"),
            ));
        }
        Ok(twin.through(handle))
    }

    #[inline]
    pub(super) fn on_queue<T>(&self, body: impl FnOnce(&Queue) -> Result<T>) -> Result<T> {
        with_current_of(self.context(), |queue| match queue {
            Some(queue) => body(queue),
            None => body(&self.context().default_queue_on(&self.program().devices()[0])?),
        })
    }

    /// Runs every check, and says whether there are any work-items.
    #[inline]
    pub(crate) fn check_launch(
        &self,
        queue: &Queue,
        size: &mut WorkSize,
        values: &[Value<'_>],
    ) -> Result<bool> {
        if queue.context() != self.context() {
            return Err(self.misuse(
                ErrorCode::InvalidContext,
                format_args!("the queue belongs to another context"),
            ));
        }
        let limits = self.limits(queue.device())?;
        self.check_args(values, limits)?;
        self.check_size(size, limits, queue.device())?;
        Ok(!size.global.all.contains(&0))
    }

    /// # Safety
    ///
    /// The values have passed `check_launch`, and the context's ordering lock is held.
    #[inline]
    pub(crate) unsafe fn set_args(&self, values: &[Value<'_>]) -> ferrocl_info::Result<()> {
        let platform = self.platform();
        let (set_arg, _turn) = platform.enter(&platform.api().clSetKernelArg)?;
        for (value, index) in values.iter().filter(|value| value.indirect().is_none()).zip(0..) {
            // SAFETY: the caller's promise is the same.
            unsafe { value.set(self, index, set_arg)? };
        }
        if values.len() > self.signature().len() { self.name_indirect(values) } else { Ok(()) }
    }
}

impl WorkSize {
    /// Dimensions, offset, global and local size, as the C API takes them.
    #[inline]
    pub(crate) fn as_raw(&self) -> (u32, *const usize, *const usize, *const usize) {
        let optional = |extent: &Option<Extent>| extent.as_ref().map_or(null(), |e| e.all.as_ptr());
        (
            self.global.dimensions as u32,
            optional(&self.offset),
            self.global.all.as_ptr(),
            optional(&self.local),
        )
    }
}
