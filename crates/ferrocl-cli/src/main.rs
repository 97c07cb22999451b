//! The `ferrocl` command. Each subcommand is a module with its `Args` and a `run`.
#![deny(unsafe_code)]

mod bench;
mod build;
mod cache;
mod device;
mod doctor;
mod error;
mod info;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::Output;

/// A subcommand's exit status, or the error to print before exiting with 1.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// Tools for OpenCL devices and programs.
#[derive(Parser)]
#[command(name = "ferrocl", version, propagate_version = true)]
#[command(after_help = "Exit status: 0 on success, 1 on failure, 2 on a mistake in the arguments.")]
struct Cli {
    /// Print JSON instead of text
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the platforms and devices, and mark the default
    Info(info::Args),
    /// Explain a status code, given its number or name
    Error(error::Args),
    /// Explain why no device is found, and what to install
    Doctor,
    /// Compile kernel files, and print their signatures or their errors
    Build(build::Args),
    /// Measure a device's transfer rates, bandwidth, arithmetic and launch latency
    Bench(bench::Args),
    /// Show or clear the cache of built programs
    Cache(cache::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut out = Output::new(cli.json);
    let outcome = match &cli.command {
        Command::Info(args) => info::run(args, &mut out),
        Command::Error(args) => error::run(args, &mut out),
        Command::Doctor => doctor::run(&mut out),
        Command::Build(args) => build::run(args, &mut out),
        Command::Bench(args) => bench::run(args, &mut out),
        Command::Cache(args) => cache::run(args, &mut out),
    };
    outcome.unwrap_or_else(|error| {
        output::error(&error);
        ExitCode::FAILURE
    })
}
