//! The devices that a program is for, and the driver calls that compile and link for them.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::ptr::{null, null_mut};

use ferrocl_info::constants::{ErrorCode, Version};
use ferrocl_info::sys::{cl_device_id, cl_program};
use ferrocl_info::{Device, Platform, ProgramHandle, call, create};
use parking_lot::RwLock;

use super::build_log::{Position, parse_log};
use super::source::Unit;
use super::{BuildError, Location};
use crate::error::{Attempt, require};
use crate::threads::exit;
use crate::workarounds::Workarounds;
use crate::{Context, Error, Result};

/// Without it, some drivers give no parameter info.
const ARG_INFO: &str = "-cl-kernel-arg-info";

/// Guards the driver's own cache folder. Builds share it; on a driver whose binaries race with
/// builds, making one holds it alone.
static DRIVER_CACHE: RwLock<()> = RwLock::new(());

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Build,
    Compile,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Target {
    pub(super) context: Context,
    /// Some of the context's devices: at least one, and none twice.
    pub(super) devices: Vec<Device>,
    /// Whether they can describe a kernel's parameters, which came with OpenCL 1.2.
    pub(super) has_arg_info: bool,
}

impl Target {
    pub(super) fn new(context: &Context, chosen: Option<&[Device]>) -> Result<Self> {
        let chosen = chosen.unwrap_or(context.devices());
        chosen.iter().try_for_each(|device| context.check_has(device))?;
        if chosen.is_empty() {
            return Err(Error::invalid("a program needs at least one device"));
        }
        let (mut devices, mut has_arg_info) = (Vec::new(), true);
        for device in context.devices().iter().filter(|device| chosen.contains(device)) {
            has_arg_info &= device.api_version()? >= Version::V1_2;
            devices.push(device.clone());
        }
        Ok(Self { context: context.clone(), devices, has_arg_info })
    }

    /// For a build whose parameters are not asked for.
    pub(super) fn without_arg_info(&self) -> Self {
        Self { has_arg_info: false, ..self.clone() }
    }

    pub(super) fn platform(&self) -> Platform {
        self.context.platform()
    }

    pub(super) fn workarounds(&self) -> &Workarounds {
        self.context.workarounds()
    }

    /// Runs a driver call that compiles or links.
    pub(super) fn compiling<T>(&self, call: impl FnOnce() -> T) -> T {
        let _shared = DRIVER_CACHE.read();
        call()
    }

    /// The driver's binaries of `program`, each with its device.
    pub(super) fn binaries_of(&self, program: &ProgramHandle) -> Result<Vec<(Device, Vec<u8>)>> {
        let _alone = self.workarounds().binaries_race_with_builds.then(|| DRIVER_CACHE.write());
        let fetch = || Ok(program.devices()?.into_iter().zip(program.binaries()?).collect());
        fetch().attempting(|| "get the program's binaries".into())
    }

    pub(super) fn raw_devices(&self) -> Vec<cl_device_id> {
        self.devices.iter().map(Device::as_raw).collect()
    }

    pub(super) fn require(
        &self,
        feature: &str,
        has: impl Fn(&Device) -> ferrocl_info::Result<bool>,
    ) -> Result<()> {
        self.devices.iter().try_for_each(|device| require(has(device)?, feature, device))
    }

    pub(super) fn require_linker(&self) -> Result<()> {
        let feature = "separate compilation and linking (OpenCL 1.2)";
        self.require(feature, |device| {
            Ok(device.api_version()? >= Version::V1_2 && device.linker_available()?)
        })
    }

    /// Takes over the reference that a `clCreateProgram*` call returned.
    ///
    /// # Safety
    ///
    /// `created` is the result of such a call on this context.
    pub(super) unsafe fn adopt(
        &self,
        created: ferrocl_info::Result<cl_program>,
        from: &str,
    ) -> Result<ProgramHandle> {
        let raw = created.attempting(|| format!("create a program from {from}"))?;
        // SAFETY: the caller hands over a new reference of this platform.
        Ok(unsafe { ProgramHandle::from_raw(self.platform(), raw) })
    }

    /// Builds or compiles source.
    pub(super) fn translate(&self, step: Step, unit: &Unit<'_>) -> Result<ProgramHandle> {
        self.require("building from source: it has no compiler", Device::compiler_available)?;
        if step == Step::Compile {
            self.require_linker()?;
        }
        let (text, name) = (unit.text(), unit.source.name());
        // SAFETY: there is one string, and with no lengths given it is read up to its NUL.
        let handle = unsafe {
            let (context, mut text) = (self.context.as_raw(), text.as_ptr());
            let created =
                create!(self.platform(), clCreateProgramWithSource(context, 1, &mut text, null()));
            self.adopt(created, &name)?
        };
        let mut options: Vec<_> = unit.include_options().collect();
        options.extend_from_slice(&unit.source.options.flags);
        options.extend(self.has_arg_info.then(|| ARG_INFO.to_owned()));
        self.run(step, &handle, &options.join(" "), &name, |position| unit.locate(position))?;
        Ok(handle)
    }

    /// Builds a program that was made from a binary or from SPIR-V.
    pub(super) fn finish(&self, handle: &ProgramHandle, flags: &str, name: &str) -> Result<()> {
        self.run(Step::Build, handle, flags, name, |position| position.unresolved())
    }

    pub(super) fn with_arg_info(&self, flags: &str) -> String {
        if self.has_arg_info {
            format!("{flags} {ARG_INFO}").trim_start().to_owned()
        } else {
            flags.to_owned()
        }
    }

    fn run(
        &self,
        step: Step,
        handle: &ProgramHandle,
        options: &str,
        name: &str,
        locate: impl Fn(&Position<'_>) -> Location,
    ) -> Result<()> {
        let (devices, text) = (self.raw_devices(), c_string(options)?);
        let (raw, count, list) = (handle.as_raw(), devices.len() as u32, devices.as_ptr());
        // SAFETY: the program is new, so it has no kernels and no other thread knows of it. The
        // lists outlive the call, which blocks as it has no callback.
        let status = self.compiling(|| unsafe {
            match step {
                Step::Build => call!(
                    self.platform(),
                    clBuildProgram(raw, count, list, text.as_ptr(), None, null_mut())
                ),
                Step::Compile => call!(
                    self.platform(),
                    clCompileProgram(
                        raw,
                        count,
                        list,
                        text.as_ptr(),
                        0,
                        null(),
                        null_mut(),
                        None,
                        null_mut()
                    )
                ),
            }
        });
        exit::guard_process();
        let verb = if step == Step::Build { "build" } else { "compile" };
        status.map_err(|cause| {
            failure(cause, format!("{verb} {name}"), options, self.log(handle), locate)
        })
    }

    /// The logs of all devices, with no repeats.
    pub(super) fn log(&self, handle: &ProgramHandle) -> String {
        let mut logs: Vec<_> =
            self.devices.iter().flat_map(|device| handle.build_log(device)).collect();
        logs.retain(|log| !log.trim().is_empty());
        logs.dedup();
        logs.join("\n")
    }
}

pub(super) fn failure(
    cause: ferrocl_info::Error,
    attempt: String,
    options: &str,
    log: String,
    locate: impl Fn(&Position<'_>) -> Location,
) -> Error {
    use ErrorCode::*;
    let Some(
        code @ (BuildProgramFailure
        | CompileProgramFailure
        | LinkProgramFailure
        | InvalidBuildOptions
        | InvalidCompilerOptions
        | InvalidLinkerOptions),
    ) = cause.code()
    else {
        return Error::while_attempting(attempt, cause);
    };
    let mut error = BuildError { attempt, code, diagnostics: parse_log(&log, locate), log };
    let options = options.strip_suffix(ARG_INFO).unwrap_or(options).trim_end();
    // Drivers report a bad option in many ways, but never with a place in the source.
    if !options.is_empty() && error.diagnostics.iter().all(|each| each.location.is_none()) {
        error.attempt += &format!(" with the options `{options}`");
    }
    Error::Build(Box::new(error))
}

pub(super) fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::invalid(format!("{text:?} has a NUL character")))
}
