//! Running other programs, and the folders that they work in.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;

/// Runs a command so that a failure names it.
pub trait Run {
    fn run(&mut self) -> Result;

    /// The command's standard output, trimmed.
    fn text(&mut self) -> Result<String>;

    /// Whether the command exists and succeeds. Prints nothing.
    fn succeeds(&mut self) -> bool;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        self.stdout(Stdio::inherit()).text().map(drop)
    }

    fn text(&mut self) -> Result<String> {
        let output = self.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| format!("cannot start {}: {error}", show(self)))?;
        if !output.status.success() {
            return Err(format!("{} failed ({})", show(self), output.status).into());
        }
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    fn succeeds(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}

fn show(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    format!("`{}`", words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "))
}

/// Cargo, at the root of the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root());
    // Build scripts watch these; xtask's own values would make Cargo rebuild its dependencies.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout")
}

/// What `cargo metadata` says of the workspace's own packages.
pub fn metadata() -> Result<Value> {
    Ok(cargo().args(["metadata", "--no-deps", "--format-version=1"]).text()?.parse()?)
}

/// The name and version of each package that is published.
pub fn published_packages() -> Result<Vec<(String, String)>> {
    let metadata = metadata()?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    packages
        .filter(|package| package["publish"].is_null())
        .map(|package| Ok((string(&package["name"])?, string(&package["version"])?)))
        .collect()
}

pub fn target_dir() -> Result<PathBuf> {
    Ok(string(&metadata()?["target_directory"])?.into())
}

/// A string in Cargo's JSON output.
pub fn string(value: &Value) -> Result<String> {
    Ok(value.as_str().ok_or_else(|| format!("Cargo gave {value} for a string"))?.to_owned())
}

/// Creates `folder`, emptying it if it exists.
pub fn fresh_folder(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn heading(text: &str) {
    eprintln!("\n== {text}");
}
