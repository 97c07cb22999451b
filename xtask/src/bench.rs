//! Runs ferrocl-bench, after installing the peers that a package manager has.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::shell::{Run, cargo};
use crate::{Result, drivers, install};

const PYTHON: &str = "FERROCL_BENCH_PYTHON";

pub fn run(arguments: &[&str]) -> Result {
    let mut bench = cargo();
    bench.args(["run", "--release", "--package", "ferrocl-bench", "--"]).args(arguments);
    drivers::ensure_a_device()?;
    // The benchmark reports a peer as absent and goes on without it.
    let warn = |error| eprintln!("warning: {error}");
    install::debian(&["ocl-icd-opencl-dev", "libboost-dev"], "the peers").unwrap_or_else(warn);
    if env::var_os(PYTHON).is_none() {
        pyopencl().map(|python| _ = bench.env(PYTHON, python)).unwrap_or_else(warn);
    }
    bench.run()
}

/// A Python that has PyOpenCL.
fn pyopencl() -> Result<PathBuf> {
    let environment = install::folder("pyopencl")?;
    let python = environment.join("bin/python");
    if !Command::new(&python).args(["-c", "import pyopencl"]).succeeds() {
        install::consent(&format!("PyPI's pyopencl into {}", environment.display()), "a peer")?;
        Command::new("python3").args(["-m", "venv"]).arg(&environment).run()?;
        Command::new(&python).args(["-m", "pip", "install", "-q", "pyopencl", "mako"]).text()?;
    }
    Ok(python)
}
