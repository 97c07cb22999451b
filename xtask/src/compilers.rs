//! Gives the programs that the tests generated to two real GPU compilers, which need no GPU.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, thread};

use crate::shell::{Run, heading, target_dir};
use crate::{Result, install};

/// `intel-opencl-icd` also adds a driver, which has no platform on a machine without its GPU.
const PACKAGES: [&str; 3] = ["intel-opencl-icd", "clang-15", "rocm-device-libs"];

/// All of ferrocl's generated programs have this line. The tests' own may be for one driver only.
const GENERATED: &str = "#pragma OPENCL FP_CONTRACT OFF";
/// The toolbox's path for CPUs, which a sample for GPUs can do without.
const FOR_CPUS: &str = "#define GROUP 1\n";
/// How many of the programs for any device are compiled, unless `FERROCL_TEST_LONG=1`.
const SAMPLE: usize = 16;
/// The name of the seeded random kernels, and how many of them the sample has besides.
const RANDOM: (&str, usize) = ("void random_rs(", 4);

#[derive(Clone, Copy)]
enum Compiler {
    Amd,
    Intel,
}

/// A file that the fault-injecting driver saved. Its first line is a comment with the options.
#[derive(Clone)]
struct Source {
    path: PathBuf,
    text: String,
}

/// Where the tests leave their programs: in `any`, or in a [`Compiler::folder`].
pub fn sources_folder() -> Result<PathBuf> {
    Ok(target_dir()?.join("xtask").join("sources"))
}

pub fn check() -> Result {
    install::debian(&PACKAGES, "Intel's and AMD's GPU compilers")?;
    let (root, output) = (sources_folder()?, tempfile::tempdir()?);
    let mut portable = generated_in(&root.join("any"))?;
    if portable.is_empty() {
        return Err("no program is saved; run `cargo xtask test --driver strict` first".into());
    }
    if env::var_os("FERROCL_TEST_LONG").is_none_or(|value| value != "1") {
        portable = sample(portable);
    }
    let mut jobs = Vec::new();
    for compiler in [Compiler::Amd, Compiler::Intel] {
        let sources = [generated_in(&root.join(compiler.folder()))?, portable.clone()].concat();
        heading(&format!("{}: {} programs", compiler.name(), sources.len()));
        jobs.extend(sources.into_iter().map(|source| (compiler, source)));
    }
    let (libraries, jobs, failures) = (amd_libraries()?, Mutex::new(jobs), Mutex::new(Vec::new()));
    let work = || {
        while let Some((compiler, source)) = { jobs.lock().unwrap().pop() } {
            let mut command = compiler.command(&source, &libraries);
            let failure = match command.current_dir(output.path()).output() {
                Ok(outcome) if outcome.status.success() => continue,
                Ok(outcome) => {
                    String::from_utf8_lossy(&[outcome.stdout, outcome.stderr].concat()).into_owned()
                }
                Err(error) => error.to_string(),
            };
            eprintln!("{command:?} failed:\n{failure}");
            failures.lock().unwrap().push(format!(
                "{}: {}",
                compiler.name(),
                source.path.display()
            ));
        }
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    match failures.into_inner()?.join("\n  ") {
        none if none.is_empty() => Ok(()),
        list => Err(format!("these did not compile:\n  {list}").into()),
    }
}

impl Compiler {
    fn name(self) -> &'static str {
        match self {
            Self::Amd => "clang for gfx90a",
            Self::Intel => "ocloc for Skylake",
        }
    }

    /// Holds what was built while the fault-injecting driver played this compiler's GPU.
    fn folder(self) -> &'static str {
        match self {
            Self::Amd => "amd",
            Self::Intel => "intel",
        }
    }

    fn command(self, source: &Source, amd_libraries: &Path) -> Command {
        let options = source.text.lines().next().unwrap_or_default().trim_start_matches("// ");
        match self {
            Self::Amd => {
                let mut clang = Command::new("clang-15");
                clang.args("-x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu=gfx90a".split(' '));
                clang.arg(format!("--rocm-device-lib-path={}", amd_libraries.display()));
                clang.args(["-O3", "-S"]).args(options.split_whitespace()).arg(&source.path);
                clang
            }
            Self::Intel => {
                let mut ocloc = Command::new("ocloc");
                ocloc
                    .args(["compile", "-device", "skl", "-options", options, "-file"])
                    .arg(&source.path);
                ocloc
            }
        }
    }
}

fn amd_libraries() -> Result<PathBuf> {
    let files = Command::new("dpkg-query").args(["--listfiles", "rocm-device-libs"]).text()?;
    let folder = files.lines().find_map(|file| file.strip_suffix("/ockl.bc"));
    Ok(folder.ok_or("rocm-device-libs has no ockl.bc")?.into())
}

/// In the order of their names, which are hashes of their texts.
fn generated_in(folder: &Path) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        sources.push(Source { text: fs::read_to_string(&path)?, path });
    }
    sources.retain(|source| source.text.contains(GENERATED));
    sources.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(sources)
}

/// Takes in turn from each family: the programs that end alike, as those of one skeleton do.
/// Larger families come first.
fn sample(sources: Vec<Source>) -> Vec<Source> {
    let random = sources.iter().filter(|source| source.text.contains(RANDOM.0)).take(RANDOM.1);
    let mut sample: Vec<_> = random.cloned().collect();
    let mut families: BTreeMap<String, Vec<Source>> = BTreeMap::new();
    for source in sources.into_iter().filter(|source| !source.text.contains(FOR_CPUS)) {
        families.entry(source.text.lines().rev().take(8).collect()).or_default().push(source);
    }
    let mut families: Vec<_> = families.into_values().collect();
    families.sort_by_key(|family| std::cmp::Reverse(family.len()));
    let turn = |index| families.iter().filter_map(move |family| family.get(index));
    sample.extend((0..SAMPLE).flat_map(turn).take(SAMPLE).cloned());
    sample
}
