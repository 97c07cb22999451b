//! What a suite runs with: the device, the options, and a record of failures.

use std::cell::Cell;
use std::{env, thread};

use ferrocl::prelude::*;

use crate::data::MIB;
use crate::{Options, Result};

pub const EXPECTED_DEVICE: &str = "FERROCL_BENCH_EXPECTED_DEVICE";

pub struct Bench {
    pub options: Options,
    pub queue: Queue,
    /// Most goals are set for GPUs only.
    pub on_gpu: bool,
    failures: Cell<usize>,
}

impl Bench {
    /// Runs `suite` inside `with_default`, so that it can use scoped forms too.
    pub fn enter(options: Options, suite: impl FnOnce(&Self) -> Result) -> Result {
        expected_device()?;
        for _ in 0..if options.busy { cores() } else { 0 } {
            thread::spawn(|| {
                loop {
                    std::hint::spin_loop();
                }
            });
        }
        with_default(|| {
            let queue = Queue::current()?;
            let on_gpu = queue.device().device_type()? == DeviceType::GPU;
            let bench = Self { options, queue, on_gpu, failures: Cell::new(0) };
            Ok(suite(&bench).and_then(|()| match bench.failures.get() {
                0 => Ok(()),
                failures => Err(format!("{failures} measurements failed").into()),
            }))
        })?
    }

    pub fn device(&self) -> &Device {
        self.queue.device()
    }

    /// The sizes for this run: `quick` or `full`, without those above `cpu_limit` on a CPU.
    pub fn sizes(&self, full: &[usize], quick: &[usize], cpu_limit: usize) -> Vec<usize> {
        let sizes = if self.options.quick { quick } else { full };
        sizes.iter().copied().filter(|&size| self.on_gpu || size <= cpu_limit).collect()
    }

    /// A goal that is set for GPUs only.
    pub fn gpu_goal<T>(&self, goal: T) -> Option<T> {
        self.on_gpu.then_some(goal)
    }

    /// How many times as fast as its peers a transfer of `bytes` should be.
    pub fn transfer_goal(&self, bytes: usize) -> f64 {
        let has_free_cores = cores() > 1 && !self.options.busy;
        if self.on_gpu && has_free_cores && bytes >= 3 * MIB { 2.0 } else { 0.95 }
    }

    /// Reports a failure at once, and makes the suite fail when it ends.
    pub fn fail(&self, what: &str, error: &dyn std::error::Error) {
        eprintln!("{what} failed: {error}");
        self.failures.set(self.failures.get() + 1);
    }
}

/// The default device, if it is the one that the first process named at the head of the report.
pub fn expected_device() -> Result<Device> {
    let device = ferrocl::info::default_device()?;
    let found = device.name()?;
    match env::var(EXPECTED_DEVICE) {
        Ok(expected) if expected != found => {
            Err(format!("a child process got the device {found}, not {expected}").into())
        }
        _ => Ok(device),
    }
}

pub fn describe_machine(device: &Device) -> Result<String> {
    let (name, driver) = (device.name()?, device.driver_version()?);
    let (platform, cores) = (device.platform().name()?, thread::available_parallelism()?);
    Ok(format!("{name}; {platform}, driver {driver}; {cores} host cores."))
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}
