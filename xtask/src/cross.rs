//! Checks for systems that the tests do not run on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{Run, cargo, fresh_folder, heading, published_packages, root, target_dir};
use crate::{Result, install};

const WINDOWS: &str = "x86_64-pc-windows-msvc";

pub fn check() -> Result {
    let sysroot = windows_sysroot()?;

    heading("type-check for Windows");
    // No C is compiled here, so Cargo.lock holds `pest` at 2.8: later ones need an assembler.
    let packages = published_packages()?.into_iter().map(|(name, _)| format!("--package={name}"));
    cargo_with(&sysroot, "check").args(packages).arg("--all-features").run()?;

    heading("ferrocl-constants without std");
    cargo_with(&without_std(&sysroot)?, "build").arg("--package=ferrocl-constants").run()
}

/// With `--target`, the flags do not reach build scripts and macros, which keep the host's std.
fn cargo_with(sysroot: &Path, subcommand: &str) -> Command {
    let mut cargo = cargo();
    cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}\x1f-Dwarnings", sysroot.display()));
    cargo.args([subcommand, "--target", WINDOWS]);
    cargo
}

/// The toolchain's own, if it has the target; else conda-forge's build of the same release.
fn windows_sysroot() -> Result<PathBuf> {
    let rustc =
        |arguments: &[&str]| Command::new("rustc").current_dir(root()).args(arguments).text();
    let own = PathBuf::from(rustc(&["--print", "sysroot"])?);
    if own.join(libraries()).exists() {
        return Ok(own);
    }
    let version = rustc(&["--version"])?;
    let release = version.split(' ').nth(1).ok_or("rustc gave no version")?;
    let package = format!("rust-std-{WINDOWS}={release}");
    let name = format!("rust-std-windows-{release}");
    install::conda(&name, &[&package, "--no-deps"], &libraries(), "the Windows type-check")
}

/// A sysroot of `core` alone, against which any use of `std` or `alloc` fails to build.
fn without_std(sysroot: &Path) -> Result<PathBuf> {
    let bare = target_dir()?.join("xtask/sysroot-without-std");
    let destination = fresh_folder(bare.join(libraries()))?;
    for entry in fs::read_dir(sysroot.join(libraries()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("libcore-") || name.starts_with("libcompiler_builtins-") {
            fs::copy(entry.path(), destination.join(name))?;
        }
    }
    Ok(bare)
}

fn libraries() -> String {
    format!("lib/rustlib/{WINDOWS}/lib")
}
