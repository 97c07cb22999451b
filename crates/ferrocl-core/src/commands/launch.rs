//! Launching kernels.

#![allow(unsafe_code)]

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::SuggestedLocalWorkSizeApi;
use ferrocl_info::{Version, call};

use crate::error::{Attempt, require};
use crate::kernel::{Args, BoundKernel, Kernel, Value};
use crate::order::Label;
use crate::work_size::Extent;
use crate::{Queue, Result, WorkSize};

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
    unsafe fn launch_values(
        &self,
        kernel: &Kernel,
        mut size: WorkSize,
        values: &[Value<'_>],
    ) -> Result<()> {
        if !kernel.check_launch(self, &mut size, values)? {
            return self.submit_nothing();
        }
        let svm_kernel = kernel.svm_kernel_for(values)?;
        let kernel = svm_kernel.as_ref().unwrap_or(kernel);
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
            let svm_kernel = kernel.svm_kernel_for(values)?;
            let kernel = svm_kernel.as_ref().unwrap_or(kernel);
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

impl BoundKernel {
    /// Launches it on `queue`.
    ///
    /// # Safety
    ///
    /// As for [`Queue::launch`]. Since the arguments are not borrowed, the caller also makes sure that
    /// no other thread is using a buffer in a way that `&` and `&mut` would have ruled out.
    pub unsafe fn launch_on(&self, queue: &Queue, size: impl Into<WorkSize>) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { queue.launch_values(self.kernel(), size.into(), &self.values()?) }
    }
}
