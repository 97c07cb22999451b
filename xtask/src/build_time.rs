//! Times release builds of ferrocl-core beside ocl's, as a user's Cargo makes them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use crate::Result;
use crate::shell::{Run, cargo, root};

/// One build differs from the next by a tenth on a busy machine.
const ROUNDS: usize = 11;

/// A crate outside the checkout that depends on one library, and has saxpy as its program.
struct User(PathBuf);

impl User {
    fn new(folder: PathBuf, dependency: &str, saxpy: &str) -> Result<Self> {
        fs::create_dir_all(folder.join("src"))?;
        let package = "[package]\nname = \"user\"\nedition = \"2024\"";
        fs::write(folder.join("Cargo.toml"), format!("{package}\n[dependencies]\n{dependency}\n"))?;
        fs::write(folder.join("src/lib.rs"), "")?;
        fs::write(folder.join("src/main.rs"), saxpy)?;
        cargo().current_dir(&folder).args(["fetch", "--quiet"]).run()?;
        Ok(Self(folder))
    }

    /// Seconds for the library from nothing, and then for the program, which is run.
    fn time(&self) -> Result<[f64; 2]> {
        let target = tempfile::tempdir()?;
        let times = [self.build("--lib", target.path())?, self.build("--bins", target.path())?];
        std::process::Command::new(target.path().join("release/user")).run()?;
        Ok(times)
    }

    fn build(&self, what: &str, target: &Path) -> Result<f64> {
        let start = Instant::now();
        let mut cargo = cargo();
        cargo.current_dir(&self.0).args(["build", "--quiet", "--release", what, "--target-dir"]);
        cargo.arg(target).run()?;
        Ok(start.elapsed().as_secs_f64())
    }
}

pub fn compare() -> Result {
    crate::drivers::ensure_a_device()?;
    crate::install::debian(&["ocl-icd-opencl-dev"], "linking ocl")?;
    let outside = tempfile::tempdir()?;
    let core = format!("ferrocl-core.path = {}", json!(root().join("crates/ferrocl-core")));
    let users = [
        User::new(outside.path().join("ours"), &core, include_str!("../consumer/saxpy_core.rs"))?,
        User::new(
            outside.path().join("ocl"),
            "ocl = \"=0.19.7\"",
            include_str!("../consumer/saxpy_ocl.rs"),
        )?,
    ];
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        eprintln!("round {} of {ROUNDS}", round + 1);
        for user in [round % 2, 1 - round % 2] {
            times[user].push(users[user].time()?);
        }
    }
    println!("| release build | ferrocl-core | ocl |\n|---|---|---|");
    for (column, case) in ["the library, from nothing", "then saxpy"].into_iter().enumerate() {
        let [ours, ocl] = times.each_ref().map(|rounds| {
            let mut seconds: Vec<f64> = rounds.iter().map(|round| round[column]).collect();
            seconds.sort_by(f64::total_cmp);
            seconds[ROUNDS / 2]
        });
        println!("| {case} | {ours:.1} s | {ocl:.1} s |");
    }
    Ok(())
}
