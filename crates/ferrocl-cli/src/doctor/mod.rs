//! `ferrocl doctor`: follows the path from the library to a device, and says where it ends.

mod drivers;
mod hardware;

use std::io::Write;
use std::process::ExitCode;

use ferrocl_info::sys::{self, INSTALL_ADVICE, LIBRARY_VARIABLE, LoadAttempt};
use ferrocl_info::{DEVICE_VARIABLE, Device, Driver, Error, Platform};
use serde_json::{Value, json};

use crate::Outcome;
use crate::output::{BAD, GOOD, HEADING, Output, shown};

/// The variables of loaders and drivers that decide which drivers and devices a process sees.
const DRIVER_VARIABLES: [&str; 6] = [
    "OCL_ICD_VENDORS",
    "OCL_ICD_FILENAMES",
    "OPENCL_VENDOR_PATH",
    "RUSTICL_ENABLE",
    "POCL_DEVICES",
    "CUDA_VISIBLE_DEVICES",
];

/// One thing that was looked at.
struct Finding {
    name: String,
    /// What was found, or what is wrong with it.
    detail: Result<String, String>,
}

impl Finding {
    fn new(name: impl ToString, detail: Result<String, String>) -> Self {
        Self { name: name.to_string(), detail }
    }

    fn to_json(&self) -> Value {
        let (Ok(detail) | Err(detail)) = &self.detail;
        json!({ "name": self.name, "ok": self.detail.is_ok(), "detail": detail })
    }
}

pub fn run(out: &mut Output) -> Outcome {
    // The loader goes first: opening a driver ourselves could change which others then load.
    let platforms = ferrocl_info::platforms().unwrap_or_default();
    let default = ferrocl_info::default_device();
    let sections = [
        ("environment", "Environment", environment()),
        ("libraries", "Libraries tried", libraries()),
        ("drivers", "Drivers registered", drivers::registered()),
        ("platforms", "Platforms", platforms.iter().map(platform).collect()),
        ("hardware", "GPUs on the PCI bus", hardware::gpus()),
    ];
    let advice = advice(&default);

    if out.wants_json {
        let name = default.as_ref().ok().map(|device| shown(device.name()));
        let mut report = json!({ "ok": default.is_ok(), "default_device": name, "advice": advice });
        for (key, _, findings) in &sections {
            report[key] = findings.iter().map(Finding::to_json).collect();
        }
        out.json(&report)?;
    } else {
        for (_, title, findings) in &sections {
            print_section(out, title, findings)?;
        }
        match &default {
            Ok(device) => writeln!(
                out,
                "{GOOD}OpenCL works.{GOOD:#} The default device is {}.",
                shown(device.name())
            )?,
            Err(_) => writeln!(
                out,
                "{BAD}No device can be used.{BAD:#} To get one, {}",
                advice.unwrap_or_default()
            )?,
        }
    }
    Ok(if default.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print_section(out: &mut Output, title: &str, findings: &[Finding]) -> std::io::Result<()> {
    writeln!(
        out,
        "{HEADING}{title}{HEADING:#}{}",
        if findings.is_empty() { ": none" } else { "" }
    )?;
    for Finding { name, detail } in findings {
        match detail {
            Ok(detail) => writeln!(out, "  {GOOD}ok{GOOD:#}       {name}: {detail}")?,
            Err(problem) => writeln!(out, "  {BAD}problem{BAD:#}  {name}: {problem}")?,
        }
    }
    writeln!(out)
}

fn environment() -> Vec<Finding> {
    let setting = |name| Some(Finding::new(name, Ok(format!("{:?}", std::env::var_os(name)?))));
    let ours = sys::variables::ALL.iter().map(|variable| variable.name);
    ours.chain(DRIVER_VARIABLES).filter_map(setting).collect()
}

fn libraries() -> Vec<Finding> {
    let failure = |attempt: &LoadAttempt| Finding::new(&attempt.name, Err(attempt.reason.clone()));
    match sys::origin() {
        Ok(origin) => {
            let name = origin.name.as_deref().unwrap_or("the library linked at build time");
            origin
                .failed
                .iter()
                .map(failure)
                .chain([Finding::new(name, Ok("loaded".into()))])
                .collect()
        }
        Err(error) => error.attempts.iter().map(failure).collect(),
    }
}

fn platform(platform: &Platform) -> Finding {
    let name = shown(platform.name());
    let detail = match platform.devices() {
        Ok(devices) if devices.is_empty() && platform.driver() == Driver::Rusticl => {
            Err("no devices; RUSTICL_ENABLE turns them on (iris, radeonsi, llvmpipe)".into())
        }
        Ok(devices) if devices.is_empty() => Err("no devices".into()),
        Ok(devices) => {
            let names =
                devices.iter().map(|device| shown(device.name())).collect::<Vec<_>>().join(", ");
            match platform.best_device() {
                Ok(_) => Ok(format!("OpenCL {}, with {names}", platform.api_version())),
                Err(_) => Err(format!("none of its devices is available: {names}")),
            }
        }
        Err(error) => Err(error.to_string()),
    };
    Finding::new(name, detail)
}

/// What to do about the lack of a device.
fn advice(default: &Result<Device, Error>) -> Option<String> {
    let hides_drivers = std::env::var_os("OCL_ICD_VENDORS").is_some();
    Some(match default.as_ref().err()? {
        Error::NoMatch { listing, .. } => {
            format!("unset {DEVICE_VARIABLE}, or make it name one of:{listing}")
        }
        Error::Load(error) if error.overridden => format!("correct or unset {LIBRARY_VARIABLE}."),
        Error::NoDevice { .. } if hides_drivers => {
            format!(
                "correct or unset OCL_ICD_VENDORS, which hides all other drivers, or {INSTALL_ADVICE}."
            )
        }
        Error::Load(_) | Error::NoDevice { .. } => format!("{INSTALL_ADVICE}."),
        error => format!("repair the OpenCL loader: {error}"),
    })
}
