//! A program's binaries and reports.
#![allow(unsafe_code)]

use parking_lot::Mutex;
use std::ptr::null_mut;

use crate::constants::ProgramInfo;
use crate::queries::program::{BUILD, PROGRAM};
use crate::queries::query;
use crate::source::{Source, Subject, zeroed};
use crate::{Device, ProgramHandle, Report, Result};

impl ProgramHandle {
    /// The binary for each of [`Self::devices`]; empty where there is none.
    ///
    /// PoCL compiles every kernel to answer this or [`Self::binary_sizes`], which can take seconds.
    #[doc(alias = "CL_PROGRAM_BINARIES")]
    pub fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        // A driver may make the binaries when first asked, and is never told how much room it has.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        // The driver's lock comes first, as it does for a callback that asks for binaries.
        let _driver = self.platform().lock();
        let _guard = ONE_AT_A_TIME.lock();

        let sizes = self.binary_sizes()?;
        // Never null, even for no bytes: not every driver skips a null pointer.
        let mut binaries =
            sizes.iter().map(|&size| zeroed::<u8>(size.max(1))).collect::<Result<Vec<_>>>()?;
        let mut starts: Vec<*mut u8> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
        if sizes.iter().any(|&size| size != 0) {
            let query = query!(ProgramInfo::Binaries, "CL_PROGRAM_BINARIES");
            // SAFETY: each pointer has room for the size that the driver gave. Only another build
            // changes those, and whoever starts one vouches that nothing else uses the program.
            unsafe {
                self.subject()?.call(
                    query,
                    size_of_val(&*starts),
                    starts.as_mut_ptr().cast(),
                    null_mut(),
                )?
            };
        }
        binaries.iter_mut().zip(sizes).for_each(|(binary, size)| binary.truncate(size));
        Ok(binaries)
    }

    /// The answers to all its queries but [`Self::binaries`].
    pub fn report(&self) -> Report {
        Report::of(self.subject(), PROGRAM)
    }

    /// The answers to all the queries of its build for one device.
    pub fn build_report(&self, device: &Device) -> Report {
        Report::of(self.build_for(device), BUILD)
    }

    pub(crate) fn build_for<'a>(&'a self, device: &'a Device) -> Result<Source<'a>> {
        let platform = self.platform();
        super::check_platform(platform, device)?;
        let subject =
            Subject::OnDevice(&platform.api().clGetProgramBuildInfo, self.as_raw(), device);
        Ok(Source { platform, subject })
    }
}
