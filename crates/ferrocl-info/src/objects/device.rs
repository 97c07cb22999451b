//! A device's capabilities, clocks and report.
#![allow(unsafe_code)]

use std::time::Duration;

use crate::queries::{device::*, device_data::*, device_extensions::*};
use crate::source::{Source, Subject};
use crate::{Device, Error, Report, Result, Version};

/// One moment on two clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timestamps {
    /// On the device's clock, which profiling uses.
    pub device: Duration,
    /// On the host's clock, which [`Device::host_timer`] reads.
    pub host: Duration,
}

impl Device {
    /// The OpenCL version that both the device and its platform support.
    pub fn api_version(&self) -> Result<Version> {
        Ok(self.version()?.number().unwrap_or(Version::V1_0).min(self.platform().api_version()))
    }

    /// The newest OpenCL C that it compiles, which [`Self::opencl_c_version`] may understate.
    pub fn newest_c_version(&self) -> Result<Version> {
        let newest = match self.api_version()? {
            Version::V1_0 => None,
            version if version < Version::V3_0 => self.opencl_c_version()?.number(),
            _ => self.opencl_c_all_versions()?.iter().map(|language| language.version).max(),
        };
        Ok(newest.unwrap_or(Version::V1_0))
    }

    /// Whether it lists this extension; `false` if it lists none.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions().is_ok_and(|extensions| extensions.contains(name))
    }

    /// The revision of one of its extensions, if it has that. It needs OpenCL 3.0.
    pub fn extension_version(&self, name: &str) -> Result<Option<Version>> {
        let extensions = self.extensions_with_version()?;
        Ok(extensions.iter().find(|extension| extension.name == name).map(|found| found.version))
    }

    /// Whether its kernels have sub-groups, by core OpenCL or by `cl_khr_subgroups`.
    pub fn has_sub_groups(&self) -> bool {
        self.max_num_sub_groups().is_ok_and(|most| most > 0)
            || self.has_extension("cl_khr_subgroups")
    }

    /// Reads the device's clock and the host's at one moment, to convert between them.
    #[doc(alias = "clGetDeviceAndHostTimer")]
    pub fn device_and_host_timer(&self) -> Result<Timestamps> {
        self.check_timers("clGetDeviceAndHostTimer")?;
        let (mut device, mut host) = (0, 0);
        // SAFETY: the device is live and has timers, and both numbers can be written.
        unsafe {
            call!(self.platform(), clGetDeviceAndHostTimer(self.as_raw(), &mut device, &mut host))?
        };
        Ok(Timestamps { device: Duration::from_nanos(device), host: Duration::from_nanos(host) })
    }

    /// Reads the host's clock, as [`Self::device_and_host_timer`] does but faster.
    #[doc(alias = "clGetHostTimer")]
    pub fn host_timer(&self) -> Result<Duration> {
        self.check_timers("clGetHostTimer")?;
        let mut host = 0;
        // SAFETY: the device is live and has timers, and the number can be written.
        unsafe { call!(self.platform(), clGetHostTimer(self.as_raw(), &mut host))? };
        Ok(Duration::from_nanos(host))
    }

    fn check_timers(&self, function: &'static str) -> Result<()> {
        let platform = self.platform();
        if platform.api_version() < Version::V2_1 {
            Err(platform.too_old(function, Version::V2_1))
        } else if platform.host_timer_resolution()?.is_zero() {
            Err(Error::Unsupported { query: function, feature: "host timers" })
        } else {
            Ok(())
        }
    }

    /// The answers to all its queries.
    pub fn report(&self) -> Report {
        let topics = [
            IDENTITY,
            COMPILER,
            EXECUTION,
            MEMORY,
            ARITHMETIC,
            IMAGES_AND_PIPES,
            QUEUES,
            PARTITION,
            KHRONOS,
            VENDORS,
        ];
        topics.iter().fold(Report::default(), |report, rows| report.with(self.subject(), rows))
    }

    pub(crate) fn subject(&self) -> Result<Source<'_>> {
        Ok(Source { platform: self.platform(), subject: Subject::Device(self) })
    }
}
