//! Benchmarks of ferrocl beside its peers, printed as Markdown tables: `cargo xtask bench`.
#![deny(unsafe_code)]

mod bench;
mod data;
mod libraries;
mod measure;
mod peers;
mod process;
mod serve;
mod suites;
mod table;

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, thread};

use clap::{Parser, ValueEnum};

use bench::Bench;
use suites::Suite;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Benchmarks of ferrocl beside its peers, on the default device (see FERROCL_DEVICE).
///
/// Each figure is the median wall time to completion of interleaved repeats, on random data, and
/// each result is checked. FERROCL_BENCH_PYTHON names a Python that has PyOpenCL.
#[derive(Parser)]
struct Options {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// Fewer sizes and repeats
    #[arg(long)]
    quick: bool,
    /// Keep every core busy with another thread
    #[arg(long)]
    busy: bool,
    /// Only the cases whose name holds this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Leave out PyOpenCL, Boost.Compute and CUB
    #[arg(long)]
    rust_only: bool,
    /// Stop a suite after this many seconds, and go on to the next
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    time_limit: u64,
    /// Only compile the C++ peers, into a folder beside this program that can be copied with it
    #[arg(long)]
    build_peers: bool,
    #[arg(long, hide = true)]
    run_here: Option<Suite>,
    #[arg(long, hide = true)]
    serve: Option<String>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let outcome = match (&options.serve, options.run_here) {
        (Some(library), _) => serve::serve(library),
        (_, Some(suite)) => Bench::enter(options, |bench| suite.run(bench)),
        _ if options.build_peers => peers::build_all(),
        _ => run_each_in_its_own_process(&options),
    };
    outcome
        .map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// A suite that crashes or hangs loses only its remaining rows.
fn run_each_in_its_own_process(options: &Options) -> Result {
    let device = bench::expected_device()?;
    println!("{}", bench::describe_machine(&device)?);
    let suites = if options.suites.is_empty() { Suite::value_variants() } else { &options.suites };
    let mut failed = Vec::new();
    for suite in suites {
        let name = suite.to_possible_value().expect("no suite is hidden").get_name().to_owned();
        let start = Instant::now();
        let mut command = Command::new(env::current_exe()?);
        command.env(bench::EXPECTED_DEVICE, device.name()?);
        let mut child = command.args(env::args_os().skip(1)).args(["--run-here", &name]).spawn()?;
        while child.try_wait()?.is_none() {
            if start.elapsed().as_secs() >= options.time_limit {
                child.kill()?;
            }
            thread::sleep(Duration::from_millis(50));
        }
        let status = child.wait()?;
        eprintln!("({name} took {:.1?})", start.elapsed());
        if !status.success() {
            failed.push(format!("{name} ({status})"));
        }
    }
    if failed.is_empty() {
        return Ok(());
    }
    Err(format!("these suites did not give all their figures: {}", failed.join(", ")).into())
}
