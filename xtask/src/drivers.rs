//! The CPU drivers that the tests run on: where each comes from and how it is selected.

use std::env::{self, consts::DLL_PREFIX, consts::DLL_SUFFIX};
use std::ffi::OsString;
use std::process::Command;
use std::str::FromStr;

use crate::shell::{Run, target_dir};
use crate::{Result, install};

/// Environment variables that show a process one driver.
pub type Selection = Vec<(&'static str, OsString)>;

/// The subcommand that succeeds if there is a device.
pub const PROBE: &str = "probe-for-a-device";

const LOADER: &str = "ocl-icd-libopencl1";
const POCL: &str = "pocl-opencl-icd";

#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    Pocl3,
    Pocl7,
    Intel,
    Rusticl,
    Oclgrind,
    /// PoCL 3 behind the fault-injecting driver, which refuses what the specification leaves undefined.
    Strict,
}

impl Driver {
    pub const ALL: [Self; 6] =
        [Self::Pocl3, Self::Pocl7, Self::Intel, Self::Rusticl, Self::Oclgrind, Self::Strict];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pocl3 => "pocl3",
            Self::Pocl7 => "pocl7",
            Self::Intel => "intel",
            Self::Rusticl => "rusticl",
            Self::Oclgrind => "oclgrind",
            Self::Strict => "strict",
        }
    }

    pub fn debian_packages(self) -> &'static [&'static str] {
        match self {
            Self::Pocl3 | Self::Strict => &[LOADER, POCL],
            Self::Pocl7 | Self::Intel => &[LOADER],
            Self::Rusticl => &[LOADER, "mesa-opencl-icd"],
            Self::Oclgrind => &[LOADER, "oclgrind"],
        }
    }

    /// Installs the driver if need be. Drivers break each other, so a process is shown only one.
    pub fn select(self) -> Result<Selection> {
        install::debian(self.debian_packages(), self.name())?;
        let (vendors, setting) = match self {
            Self::Pocl3 | Self::Strict => {
                ("pocl.icd".into(), Some(("POCL_DEVICES", "pthread pthread")))
            }
            Self::Pocl7 => (self.conda("pocl=7.1")?, Some(("POCL_DEVICES", "cpu cpu"))),
            Self::Intel => (self.conda("intel-opencl-rt=2026.2")?, None),
            Self::Rusticl => ("rusticl.icd".into(), Some(("RUSTICL_ENABLE", "llvmpipe"))),
            Self::Oclgrind => ("/usr/lib/oclgrind/liboclgrind-rt-icd.so".into(), None),
        };
        let mut selection = vec![("OCL_ICD_VENDORS", vendors)];
        selection.extend(setting.map(|(name, value)| (name, value.into())));
        if !has_device(&selection)? {
            return Err(format!("{} is installed but offers no device", self.name()).into());
        }
        if self == Self::Strict {
            // It is built later, with the tests.
            let library = format!("debug/{DLL_PREFIX}ferrocl_fault_driver{DLL_SUFFIX}");
            selection.push(("FERROCL_LIBRARY", target_dir()?.join(library).into()));
        }
        Ok(selection)
    }

    fn conda(self, package: &str) -> Result<OsString> {
        const VENDORS: &str = "etc/OpenCL/vendors";
        Ok(install::conda(self.name(), &[package], VENDORS, self.name())?.join(VENDORS).into())
    }
}

impl FromStr for Driver {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        Self::ALL.into_iter().find(|driver| driver.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("there is no driver `{name}`; choose one of {names}")
        })
    }
}

/// Installs PoCL if the machine has no OpenCL device.
pub fn ensure_a_device() -> Result {
    if has_device(&Selection::new())? {
        return Ok(());
    }
    eprintln!("There is no OpenCL device. PoCL turns the CPU into one.");
    install::debian(Driver::Pocl3.debian_packages(), "an OpenCL device")?;
    let mut probe = probe_command()?;
    probe.run().map_err(|_| format!("{POCL} is installed, yet there is no device").into())
}

fn has_device(selection: &Selection) -> Result<bool> {
    Ok(probe_command()?.envs(selection.iter().cloned()).succeeds())
}

/// The loader reads its drivers once, so each probe is a new process.
fn probe_command() -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(PROBE);
    Ok(command)
}

pub fn probe() -> Result {
    let platforms = ferrocl_info::platforms()?;
    if platforms.iter().any(|platform| platform.devices().is_ok_and(|all| !all.is_empty())) {
        return Ok(());
    }
    Err("no platform has a device; check OCL_ICD_VENDORS and FERROCL_LIBRARY".into())
}
