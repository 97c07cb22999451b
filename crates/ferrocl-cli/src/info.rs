//! `ferrocl info`: the platforms and their devices.

use std::io::{self, Write};
use std::process::ExitCode;

use ferrocl_info::constants::{DeviceType, SvmCapabilities};
use ferrocl_info::{Device, Platform, Report, Result};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Outcome;
use crate::output::{self, GOOD, HEADING, Output, bytes, shown};

#[derive(clap::Args)]
pub struct Args {
    /// Print every query under its C name, not a summary
    #[arg(short, long)]
    all: bool,
}

struct ListedPlatform {
    platform: Platform,
    devices: Result<Vec<ListedDevice>>,
}

struct ListedDevice {
    device: Device,
    /// The number that selects it.
    index: usize,
    is_default: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let platforms = ferrocl_info::platforms()?;
    let default = ferrocl_info::default_device();
    let mut indices = 0..;
    let mut list = |platform: Platform| {
        let listed = |(device, index)| ListedDevice {
            is_default: default.as_ref() == Ok(&device),
            device,
            index,
        };
        let devices = platform
            .devices()
            .map(|devices| devices.into_iter().zip(&mut indices).map(listed).collect());
        ListedPlatform { platform, devices }
    };
    let listing: Vec<_> = platforms.into_iter().map(&mut list).collect();

    if out.wants_json {
        out.json(&listing)?;
    } else {
        for (position, listed) in listing.iter().enumerate() {
            write!(out, "{}", if position == 0 { "" } else { "\n" })?;
            print_platform(out, listed, args.all)?;
        }
    }
    match default {
        Err(error) if indices.start == 0 => {
            return Err(format!("{error}\n`ferrocl doctor` says more").into());
        }
        Err(error) => output::warning(&error),
        Ok(_) => {}
    }
    Ok(ExitCode::SUCCESS)
}

fn print_platform(out: &mut Output, listed: &ListedPlatform, all: bool) -> io::Result<()> {
    let platform = listed.platform;
    writeln!(out, "{HEADING}Platform: {}{HEADING:#}", shown(platform.name()))?;
    if all {
        print_report(out, "  ", &platform.report())?;
    } else {
        writeln!(out, "  {}\n  {}", shown(platform.vendor()), shown(platform.version()))?;
    }
    match &listed.devices {
        Ok(devices) if devices.is_empty() => writeln!(out, "\n  No devices."),
        Ok(devices) => devices.iter().try_for_each(|device| print_device(out, device, all)),
        Err(error) => writeln!(out, "\n  Its devices cannot be listed: {error}"),
    }
}

fn print_device(out: &mut Output, listed: &ListedDevice, all: bool) -> io::Result<()> {
    let ListedDevice { device, index, is_default } = listed;
    let mark = if *is_default { format!(" {GOOD}(default){GOOD:#}") } else { String::new() };
    writeln!(out, "\n  {HEADING}Device {index}: {}{HEADING:#}{mark}", shown(device.name()))?;
    if all {
        return print_report(out, "    ", &device.report());
    }
    for (label, describe) in SUMMARY {
        writeln!(out, "    {label:<15} {}", shown(describe(device)))?;
    }
    Ok(())
}

fn print_report(out: &mut Output, indent: &str, report: &Report) -> io::Result<()> {
    report.to_string().lines().try_for_each(|line| writeln!(out, "{indent}{line}"))
}

type Describe = fn(&Device) -> Result<String>;

const SUMMARY: [(&str, Describe); 12] = [
    ("Type", |device| {
        let types = (device.device_type()? - DeviceType::DEFAULT).iter().map(DeviceType::name);
        Ok(list(types.chain((!device.available()?).then_some("not available"))))
    }),
    ("Vendor", Device::vendor),
    ("Driver", Device::driver_version),
    ("Version", |device| {
        Ok(format!("OpenCL {}, OpenCL C {}", device.api_version()?, device.newest_c_version()?))
    }),
    ("Compute units", |device| {
        match (device.max_compute_units()?, device.max_clock_frequency()?) {
            (units, 0) => Ok(units.to_string()),
            (units, clock) => Ok(format!("{units} at {clock} MHz")),
        }
    }),
    ("Work-group", |device| {
        Ok(format!(
            "up to {} items, within {:?}",
            device.max_work_group_size()?,
            device.max_work_item_sizes()?
        ))
    }),
    ("Global memory", |device| {
        let (total, largest) = (device.global_mem_size()?, device.max_mem_alloc_size()?);
        Ok(format!("{}, up to {} in one buffer", bytes(total), bytes(largest)))
    }),
    ("Local memory", |device| device.local_mem_size().map(bytes)),
    ("Shared memory", |device| {
        Ok(list(device.svm_capabilities().unwrap_or_default().iter().map(SvmCapabilities::name)))
    }),
    ("Images", |device| match device.image_support()? {
        true => {
            Ok(format!("up to {} x {}", device.image2d_max_width()?, device.image2d_max_height()?))
        }
        false => Ok("none".into()),
    }),
    ("Features", |device| Ok(features(device))),
    ("Extensions", |device| {
        Ok(format!("{} (--all lists them)", device.extensions()?.iter().len()))
    }),
];

fn features(device: &Device) -> String {
    let features = [
        ("compiler", device.compiler_available().unwrap_or(false)),
        ("half", device.has_extension("cl_khr_fp16")),
        ("double", device.double_fp_config().is_ok_and(|config| !config.is_empty())),
        ("sub-groups", device.has_sub_groups()),
        ("SPIR-V", device.il_version().is_ok_and(|languages| !languages.is_empty())),
        ("pipes", device.max_pipe_args().is_ok_and(|most| most > 0)),
        ("device queues", device.max_on_device_queues().is_ok_and(|most| most > 0)),
        ("sub-devices", device.partition_properties().is_ok_and(|ways| !ways.is_empty())),
        ("command buffers", device.has_extension("cl_khr_command_buffer")),
    ];
    list(features.iter().filter(|(_, present)| *present).map(|(name, _)| *name))
}

fn list(names: impl Iterator<Item = &'static str>) -> String {
    let names: Vec<_> = names.collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

fn serialize_report<M: SerializeMap>(map: &mut M, report: &Report) -> Result<(), M::Error> {
    report.fields().iter().try_for_each(|field| map.serialize_entry(field.name, field))
}

impl Serialize for ListedPlatform {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        serialize_report(&mut map, &self.platform.report())?;
        if let Err(error) = &self.devices {
            map.serialize_entry("error", &error.to_string())?;
        }
        map.serialize_entry("devices", self.devices.as_deref().unwrap_or_default())?;
        map.end()
    }
}

impl Serialize for ListedDevice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("index", &self.index)?;
        map.serialize_entry("default", &self.is_default)?;
        serialize_report(&mut map, &self.device.report())?;
        map.end()
    }
}
