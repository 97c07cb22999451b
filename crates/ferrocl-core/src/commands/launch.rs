//! Launching kernels.

#![allow(unsafe_code)]

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::{SuggestedLocalWorkSizeApi, cl_mem};
use ferrocl_info::{Version, call};
use smallvec::SmallVec;

use crate::error::{Attempt, require};
use crate::kernel::{Arg, Args, BoundKernel, Kernel, Null, Value};
use crate::order::{Assertions, Fallible, Label};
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
    /// - gets arguments of the right types, where they are [`Untyped`](crate::Untyped) or its
    ///   [`Signature`](crate::program::Signature) has no parameters to check them against.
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
        args.with_values(|values| unsafe {
            self.launch_values(kernel, size.into(), values, Fallible::No)
        })
    }

    /// As [`launch`](Self::launch), for a kernel that can report its own failure.
    ///
    /// After `args` it has two more parameters, `global uint* reports, uint report`. At `reports + report`
    /// are eight zeroed words. A work-item fails the launch by changing the first with `atomic_cmpxchg`,
    /// and the one that succeeds at that may fill the others. The failure shows at the next wait or read,
    /// in the words of `assertions`. What the launch writes, and what is computed from that, then cannot be
    /// read until it is overwritten.
    ///
    /// ```
    /// use ferrocl_core::{Assertions, Context, Program};
    ///
    /// let source = "kernel void halve(global uint* x, global uint* reports, uint report) {
    ///     uint value = x[get_global_id(0)];
    ///     if (value % 2 == 1 && atomic_cmpxchg(reports + report, 0, 1) == 0) reports[report + 1] = value;
    ///     x[get_global_id(0)] = value / 2;
    /// }";
    /// let queue = Context::builder().build()?.default_queue()?;
    /// let halve = Program::source(source).build_in(queue.context())?.kernel("halve")?;
    /// let assertions = Assertions::new(|report| format!("{} is odd", report[1]));
    /// let mut numbers = queue.upload(&[4u32, 7])?;
    /// // SAFETY: each work-item changes its own element, and the report as described.
    /// unsafe { queue.launch_checked(&halve, 2, &mut numbers, &assertions)? };
    /// assert!(numbers.to_vec().unwrap_err().to_string().ends_with("7 is odd"));
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch), and the kernel touches no other word of `reports`.
    pub unsafe fn launch_checked(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        args: impl Args,
        assertions: &Assertions,
    ) -> Result<()> {
        let fallible = Fallible::Asserts(assertions);
        // SAFETY: the caller's promise is the same.
        with_report_args(args, |values| unsafe {
            self.launch_values(kernel, size.into(), values, fallible)
        })
    }

    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    unsafe fn launch_values(
        &self,
        kernel: &Kernel,
        mut size: WorkSize,
        values: &[Value<'_>],
        fallible: Fallible<'_>,
    ) -> Result<()> {
        if !kernel.check_launch(self, &mut size, values)? {
            return self.submit_nothing();
        }
        let svm_kernel = kernel.svm_kernel_for(values)?;
        let kernel = svm_kernel.as_ref().unwrap_or(kernel);
        let (raw, (dimensions, offset, global, local)) = (kernel.as_raw(), size.as_raw());
        let (label, accesses) =
            (Label::Kernel(kernel.name(), &size), values.iter().filter_map(Value::access));
        // SAFETY: everything has been checked, the closure runs under the lock, and the caller
        // vouches for the kernel.
        self.submit_fallible(label, accesses, fallible, |with| unsafe {
            kernel.set_args(values)?;
            if with.report.is_some() {
                set_report(kernel, with.report)?;
            }
            enqueue!(with, clEnqueueNDRangeKernel(raw, dimensions, offset, global, local))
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
        self.with_values(|values| unsafe {
            queue.launch_values(self.kernel(), size.into(), values, Fallible::No)
        })
    }
}

/// Calls `body` with `args` and two more, which stand for a report in the checks.
pub(super) fn with_report_args<T>(args: impl Args, body: impl FnOnce(&[Value<'_>]) -> T) -> T {
    args.with_values(|values| {
        let mut all = SmallVec::<[Value<'_>; 32]>::from_slice(values);
        all.extend([Null.value(), 0u32.value()]);
        body(&all)
    })
}

/// # Safety
///
/// The kernel has passed the checks with [`with_report_args`], and no other thread is setting its arguments.
pub(super) unsafe fn set_report(
    kernel: &Kernel,
    report: Option<(cl_mem, u32)>,
) -> ferrocl_info::Result<()> {
    let Some((buffer, word)) = report else { return Ok(()) };
    let (platform, raw, last) =
        (kernel.platform(), kernel.as_raw(), kernel.signature().len() as u32 - 1);
    // SAFETY: the last two parameters take a buffer and a `uint`.
    unsafe {
        call!(
            platform,
            clSetKernelArg(raw, last - 1, size_of::<cl_mem>(), (&raw const buffer).cast())
        )?;
        call!(platform, clSetKernelArg(raw, last, size_of::<u32>(), (&raw const word).cast()))
    }
}
