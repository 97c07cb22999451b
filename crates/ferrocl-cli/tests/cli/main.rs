//! The command, run as a user runs it. Each subcommand has a module.

mod bench;
mod build;
mod clinfo;
mod conventions;
mod doctor;
mod error;
mod info;

use std::process::Command;

/// What one run of the command did.
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

fn command(args: &[&str]) -> Command {
    // The loader edits the environment while another test makes the first call, so that is awaited.
    let _ = ferrocl_info::platforms();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferrocl"));
    command.args(args).env_remove("CLICOLOR_FORCE");
    command
}

fn ferrocl(args: &[&str]) -> Run {
    Run::of(&mut command(args))
}

/// Runs it where the loader sees only the drivers registered in `vendors`.
fn with_vendors(args: &[&str], vendors: &std::path::Path) -> Run {
    Run::of(
        command(args)
            .env("OCL_ICD_VENDORS", vendors)
            .env_remove("OCL_ICD_FILENAMES")
            .env_remove("FERROCL_DEVICE"),
    )
}

fn without_library(args: &[&str]) -> Run {
    Run::of(command(args).env("FERROCL_LIBRARY", "libNoSuchOpenCL.so"))
}
