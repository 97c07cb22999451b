//! Lists the devices, marks the default, and prints its full report.
//!
//! `cargo run -p ferrocl-info --example devices`

use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(error) = describe_devices() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn describe_devices() -> ferrocl_info::Result<()> {
    let default = ferrocl_info::default_device()?;
    for device in ferrocl_info::devices()? {
        let mark = if device == default { '*' } else { ' ' };
        let (name, units, mebibytes) =
            (device.name()?, device.max_compute_units()?, device.global_mem_size()? >> 20);
        println!(
            "{mark} {name}: {units} compute units, {mebibytes} MiB, OpenCL {}",
            device.api_version()?
        );
    }
    print!("\n{}", default.report());
    Ok(())
}
