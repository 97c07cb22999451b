//! `ferrocl bench`: what a device and its bus can do, as a ferrocl program gets it.

mod measure;
mod timing;

use std::io::Write;
use std::process::ExitCode;

use ferrocl::{Result, Scope};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};

use crate::Outcome;
use crate::device::DeviceChoice;
use crate::output::{HEADING, Output, bytes};
use timing::Sample;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    device: DeviceChoice,
}

/// What a sample counts, which decides how it is shown.
#[derive(Clone, Copy)]
enum Work {
    Bytes,
    Operations,
    Launches,
}

struct Measurement {
    name: &'static str,
    label: &'static str,
    work: Work,
    /// `None` if the device lacks what it needs.
    run: fn() -> Result<Option<Sample>>,
}

#[rustfmt::skip]
const MEASUREMENTS: [Measurement; 9] = {
    use {Work::*, measure::*};
    [
        Measurement { name: "upload", label: "Upload", work: Bytes, run: || upload(ordinary).map(Some) },
        Measurement { name: "download", label: "Download", work: Bytes, run: || download(ordinary).map(Some) },
        Measurement { name: "upload_pinned", label: "Upload, pinned", work: Bytes, run: || upload(pinned).map(Some) },
        Measurement { name: "download_pinned", label: "Download, pinned", work: Bytes, run: || download(pinned).map(Some) },
        Measurement { name: "bandwidth", label: "Memory bandwidth", work: Bytes, run: || bandwidth().map(Some) },
        Measurement { name: "f32", label: "Arithmetic, f32", work: Operations, run: single_precision },
        Measurement { name: "f64", label: "Arithmetic, f64", work: Operations, run: double_precision },
        Measurement { name: "launch_latency", label: "Launch and wait", work: Launches, run: || launches(true).map(Some) },
        Measurement { name: "launch_queued", label: "Launch, queued", work: Launches, run: || launches(false).map(Some) },
    ]
};

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let device = args.device.find()?;
    let samples = Scope::of_device(&device)?.run(measure_all)?;
    let results = MEASUREMENTS.iter().zip(samples);
    if out.wants_json {
        let results = results.map(|(what, sample)| (what.name, what.to_json(sample)));
        out.json(&json!({ "device": device.name()?, "results": results.collect::<Value>() }))?;
    } else {
        writeln!(out, "{HEADING}{}{HEADING:#}", device.name()?)?;
        for (what, sample) in results {
            writeln!(out, "  {:18}{}", what.label, what.to_text(sample))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The bar goes to standard error, and only if that is a terminal.
fn measure_all() -> Result<Vec<Option<Sample>>, Box<dyn std::error::Error>> {
    let bar = ProgressBar::new(MEASUREMENTS.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:27} {pos}/{len} {msg}")?)
        .with_finish(ProgressFinish::AndClear);
    let measure = |what: &Measurement| {
        bar.set_message(what.label);
        let sample = (what.run)().map_err(|error| format!("{}: {error}", what.label))?;
        bar.inc(1);
        Ok(sample)
    };
    MEASUREMENTS.iter().map(measure).collect()
}

impl Measurement {
    fn figure(&self, Sample { work, time }: Sample) -> (f64, &'static str) {
        let a_second = work as f64 / time.as_secs_f64();
        match self.work {
            Work::Bytes => (a_second / 1e9, "GB/s"),
            Work::Operations => (a_second / 1e9, "GFLOP/s"),
            Work::Launches => (1e6 / a_second, "µs"),
        }
    }

    fn to_json(&self, sample: Option<Sample>) -> Value {
        sample.map_or(Value::Null, |sample| {
            let ((value, unit), seconds) = (self.figure(sample), sample.time.as_secs_f64());
            json!({ "value": value, "unit": unit, "work": sample.work, "seconds": seconds })
        })
    }

    fn to_text(&self, sample: Option<Sample>) -> String {
        let Some(sample) = sample else { return "not supported".into() };
        let (value, unit) = self.figure(sample);
        let decimals_for_three_digits = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
        let figure = format!("{value:8.decimals_for_three_digits$} {unit}");
        match self.work {
            Work::Bytes => format!("{figure}  over {}", bytes(sample.work)),
            _ => figure,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn text_has_three_digits_and_the_unit() {
        let sample = Some(Sample { work: 1 << 20, time: Duration::from_millis(2) });
        let text = |index: usize, sample| MEASUREMENTS[index].to_text(sample);
        assert_eq!(text(0, sample), "   0.524 GB/s  over 1 MiB");
        assert_eq!(
            text(7, Some(Sample { work: 4, time: Duration::from_micros(50) })),
            "    12.5 µs"
        );
        assert_eq!(text(6, None), "not supported");
    }
}
