//! The project's own commands: `cargo xtask help`.
#![deny(unsafe_code)]

mod bench;
mod compilers;
mod cross;
mod drivers;
mod install;
mod layers;
mod package;
mod shell;
mod test;

use std::process::ExitCode;

use drivers::Driver;
use shell::{Run, cargo};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  demo                         Run three workloads on the default device and check them
  test [FILTER]                Run the tests on the default device
  test --driver NAME [FILTER]  ... on pocl3, pocl7, intel, rusticl, oclgrind or strict
  test --all-drivers [FILTER]  ... on all six
  install                      Install what the tests on all six need
  compilers                    Compile the programs of the last test run for AMD's and Intel's GPUs
  layers                       Check that ferrocl-core's modules import in one direction
  sanitize [FILTER]            Run the tests under AddressSanitizer (nightly Rust, PoCL)
  bench [ARGUMENTS]            Run the benchmarks; `bench --help` lists the suites
  package                      Package the crates, then use them from outside the checkout
  cross                        Type-check for Windows; build ferrocl-constants without std

Each command installs what it lacks, and asks first when there is a terminal.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match dispatch(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: &[&str]) -> Result {
    match arguments {
        ["demo"] => demo(),
        ["test", "--all-drivers", rest @ ..] => test::on_drivers(&Driver::ALL, filter(rest)?),
        ["test", "--driver", name, rest @ ..] => test::on_drivers(&[name.parse()?], filter(rest)?),
        ["test", rest @ ..] => test::on_default_device(filter(rest)?),
        ["sanitize", rest @ ..] => test::sanitize(filter(rest)?),
        ["bench", rest @ ..] => bench::run(rest),
        ["install"] => test::install_for(&Driver::ALL),
        ["compilers"] => compilers::check(),
        ["layers"] => layers::check(),
        ["package"] => package::check(),
        ["cross"] => cross::check(),
        [drivers::PROBE] => drivers::probe(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(not_understood(arguments)),
    }
}

fn demo() -> Result {
    drivers::ensure_a_device()?;
    cargo().args(["run", "--release", "--package", "ferrocl-examples", "--bin", "demo"]).run()
}

fn filter<'a>(arguments: &[&'a str]) -> Result<Option<&'a str>> {
    match arguments {
        [] => Ok(None),
        [filter] if !filter.starts_with('-') => Ok(Some(filter)),
        _ => Err(not_understood(arguments)),
    }
}

fn not_understood(arguments: &[&str]) -> Box<dyn std::error::Error> {
    format!("`{}` is not understood\n\n{USAGE}", arguments.join(" ")).into()
}
