//! Packages the workspace, then uses it as someone without the checkout would.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::shell::{Run, cargo, heading, published_packages, root, target_dir};
use crate::{Result, drivers};

const CONSUMER: &str = include_str!("../consumer/main.rs");
const REQUIRED_FILES: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

pub fn check() -> Result {
    drivers::ensure_a_device()?;
    heading("cargo package");
    // In a folder that it has used before, Cargo verifies against the earlier run's packages.
    let built = tempfile::tempdir()?;
    cargo()
        .args(["package", "--workspace", "--allow-dirty", "--target-dir"])
        .arg(built.path())
        .run()?;

    heading("a new crate and the command, from the packages");
    let outside = tempfile::tempdir()?;
    let version = env!("CARGO_PKG_VERSION");
    unpack_as_registry_patches(&built.path().join("package"), outside.path())?;
    run_consumer(outside.path(), &format!("version = {}", json!(version)))?;
    run_installed_command(outside.path(), &["--path", &format!("ferrocl-cli-{version}")])?;

    heading("a new crate and the command, from the last commit by its git URL");
    let outside = tempfile::tempdir()?;
    let url = format!("file://{}", root().display());
    run_consumer(outside.path(), &format!("git = {}", json!(url)))?;
    run_installed_command(outside.path(), &["--git", &url, "ferrocl-cli"])
}

/// Makes Cargo, run under `outside`, take the packages where it would take published crates.
fn unpack_as_registry_patches(archives: &Path, outside: &Path) -> Result {
    let mut config = String::from("[patch.crates-io]\n");
    for (name, version) in published_packages()? {
        let folder = format!("{name}-{version}");
        let archive = archives.join(format!("{folder}.crate"));
        // With the archive's fixed file times, Cargo would keep an earlier build.
        Command::new("tar").arg("-xmzf").arg(archive).current_dir(outside).run()?;
        let lacks = |file: &&str| !outside.join(&folder).join(file).is_file();
        if let Some(file) = REQUIRED_FILES.into_iter().find(lacks) {
            return Err(format!("the package {name} has no {file}").into());
        }
        config += &format!("{name} = {{ path = \"{folder}\" }}\n");
    }
    fs::create_dir(outside.join(".cargo"))?;
    Ok(fs::write(outside.join(".cargo/config.toml"), config)?)
}

fn run_consumer(outside: &Path, source: &str) -> Result {
    let consumer = outside.join("consumer");
    fs::create_dir_all(consumer.join("src"))?;
    fs::write(consumer.join("src/main.rs"), CONSUMER)?;
    let package = "[package]\nname = \"consumer\"\nedition = \"2024\"";
    let manifest = format!("{package}\n[dependencies]\nferrocl = {{ {source} }}\n");
    fs::write(consumer.join("Cargo.toml"), manifest)?;
    cargo_in(&consumer)?.arg("run").run()
}

fn run_installed_command(outside: &Path, source: &[&str]) -> Result {
    cargo_in(outside)?.args(["install", "--debug", "--root", "."]).args(source).run()?;
    let ferrocl = || Command::new(outside.join("bin/ferrocl"));
    ferrocl().arg("--version").run()?;
    let report: serde_json::Value = ferrocl().args(["info", "--json"]).text()?.parse()?;
    let mut platforms = report.as_array().into_iter().flatten();
    if !platforms.any(|platform| platform["devices"][0].is_object()) {
        return Err("the installed `ferrocl info` lists no device".into());
    }
    Ok(())
}

fn cargo_in(folder: &Path) -> Result<Command> {
    let mut cargo = cargo();
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target_dir()?.join("xtask/consumer"));
    Ok(cargo)
}
