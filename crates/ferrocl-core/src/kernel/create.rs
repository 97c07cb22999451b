//! Making kernels.

#![allow(unsafe_code)]

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::sys::cl_kernel;
use ferrocl_info::{KernelHandle, Version, create};

use super::Kernel;
use crate::error::Attempt;
use crate::program::as_written;
use crate::{Program, Result};

impl Program {
    /// The kernel called `name`. Each call gives a kernel with arguments of its own.
    #[doc(alias = "clCreateKernel")]
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let (handle, signature) = self.create_kernel(name)?;
        Kernel::new(self.clone(), handle, signature)
    }

    /// All the program's kernels, sorted by name.
    #[doc(alias = "clCreateKernelsInProgram")]
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        self.kernel_names().into_iter().map(|name| self.kernel(name)).collect()
    }
}

impl Kernel {
    /// A separate driver object for the same function, for code that sets raw arguments on it.
    /// `clone` shares one, which is all that launching needs.
    #[doc(alias = "clCloneKernel")]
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
        Ok(self.with_handle(handle.attempting(|| format!("clone kernel `{}`", self.name()))?))
    }

    /// Shares a kernel of `program` that other code made, adding a reference to it.
    ///
    /// # Safety
    ///
    /// `raw` is a valid kernel on the program's platform. Other code sets its arguments or enqueues
    /// it only while no launch of ours is being made.
    pub unsafe fn from_raw(program: &Program, raw: cl_kernel) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { KernelHandle::retain_raw(program.platform(), raw)? };
        let name = handle.function_name()?;
        // The raw kernel may have local arguments set, which would count as its own memory.
        let fresh = program.kernel(as_written(&name))?;
        if handle.program()? != **program {
            return Err(fresh.misuse(
                ErrorCode::InvalidKernel,
                format_args!("the raw kernel is of another program"),
            ));
        }
        Ok(fresh.with_handle(handle))
    }
}
