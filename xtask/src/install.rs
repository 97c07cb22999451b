//! Installs Debian and conda-forge packages, with the user's consent.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::shell::Run;

/// Installs those of `packages` that are missing. `purpose` completes "... needed for".
pub fn debian(packages: &[&str], purpose: &str) -> Result {
    let missing: Vec<&str> = packages.iter().copied().filter(|name| !is_installed(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    let advice = |cause: &str| {
        format!("{cause}; for {purpose}, install your system's form of Debian's {names}")
    };
    if !Command::new("apt-get").arg("--version").succeeds() {
        return Err(advice("there is no apt-get here").into());
    }
    consent(&format!("{names} with apt-get"), purpose)?;
    apt_get(&["update"])
        .and_then(|()| apt_get(&[&["install", "--no-install-recommends"], &missing[..]].concat()))
        .map_err(|error| advice(&error.to_string()).into())
}

fn is_installed(package: &str) -> bool {
    let mut query = Command::new("dpkg-query");
    query.args(["--show", "--showformat=${db:Status-Status}", package]);
    query.output().is_ok_and(|output| output.stdout.starts_with(b"installed"))
}

fn apt_get(arguments: &[&str]) -> Result {
    let is_root = Command::new("id").arg("-u").text()? == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "--yes"]);
    command.args(arguments).text().map(drop)
}

/// Makes the conda prefix `name` from `specification`, unless it has the file `proof` already.
pub fn conda(name: &str, specification: &[&str], proof: &str, purpose: &str) -> Result<PathBuf> {
    let prefix = folder(name)?;
    if prefix.join(proof).exists() {
        return Ok(prefix);
    }
    let what = format!("conda-forge's {} into {}", specification[0], prefix.display());
    if !Command::new("micromamba").arg("--version").succeeds() {
        return Err(format!("install micromamba: {purpose} needs it to put {what}").into());
    }
    consent(&what, purpose)?;
    Command::new("micromamba")
        .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .args(specification)
        .run()?;
    Ok(prefix)
}

/// Where `name` is kept in the user's cache folder, so that it outlives `cargo clean`.
pub fn folder(name: &str) -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.ok_or("set HOME or XDG_CACHE_HOME")?.join("ferrocl-drivers").join(name))
}

/// Says what is about to be installed. On a terminal, asks first.
pub fn consent(what: &str, purpose: &str) -> Result {
    if !io::stdin().is_terminal() {
        eprintln!("Installing {what}, for {purpose}.");
        return Ok(());
    }
    eprint!("Install {what}, for {purpose}? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(format!("did not install {what}, needed for {purpose}").into()),
    }
}
