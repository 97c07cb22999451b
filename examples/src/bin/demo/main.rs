//! Runs three workloads on the default device, and checks each against the host.

mod mandelbrot;
mod matrix_product;
mod saxpy;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use ferrocl::prelude::*;
use ferrocl::{Error, Result};

fn main() -> ExitCode {
    let outcome = with_default(|| {
        let queue = Queue::current()?;
        let device = queue.device();
        println!("Device: {} ({})", device.name()?, device.platform().name()?);
        saxpy::run()?;
        matrix_product::run()?;
        mandelbrot::run("mandelbrot.png")
    });
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Times the second of two runs, since some drivers finish compiling at the first launch.
fn time(mut launch: impl FnMut() -> Result<()>) -> Result<Duration> {
    let queue = Queue::current()?;
    launch()?;
    queue.finish()?;
    let start = Instant::now();
    launch()?;
    queue.finish()?;
    Ok(start.elapsed())
}

fn report(workload: &str, time: Duration, agrees_with_host: bool) -> Result<()> {
    if !agrees_with_host {
        return Err(Error::other(format!("{workload}: the device and the host disagree")));
    }
    println!("{workload:<50} {time:>9.1?}  agrees with the host");
    Ok(())
}
