//! Builds the tests once and runs them on one driver or several.

mod executables;
mod mpi;
mod oclgrind;
mod session;
mod watch;

use std::process::Command;
use std::thread;

use crate::drivers::{self, Driver, Selection};
use crate::shell::{Run, cargo, fresh_folder, root};
use crate::{Result, compilers, install};
use executables::Executable;
use session::Session;

/// The headers and the link library, and the programs that the tests compare ours with.
const TEST_PACKAGES: [&str; 3] = ["ocl-icd-opencl-dev", "clinfo", "libclblast-dev"];

/// `--all-features` would include `linked`, which replaces the loading that most users get.
const PACKAGES: [&str; 3] = ["--workspace", "--exclude", "ferrocl-bench"];

/// The folders of the packages whose tests run on the strict driver.
const STRICT_PACKAGES: [&str; 2] = ["tests", "integrations"];

pub fn on_default_device(filter: Option<&str>) -> Result {
    drivers::ensure_a_device()?;
    if let Err(error) = install::debian(&TEST_PACKAGES, "the tests") {
        eprintln!("warning: {error}");
    }
    run(vec![Session::new("default", Selection::new(), filter)?], &PACKAGES)
}

pub fn on_drivers(drivers: &[Driver], filter: Option<&str>) -> Result {
    install_for(drivers)?;
    let mut targets = PACKAGES.to_vec();
    targets.extend(has_mpi(drivers).then_some(mpi::FEATURE));
    let session = |driver: &Driver| Session::new(driver.name(), driver.select()?, filter);
    run(drivers.iter().map(session).collect::<Result<_>>()?, &targets)
}

/// Installs the drivers, and the packages that the tests need beside them.
pub fn install_for(drivers: &[Driver]) -> Result {
    let mut packages = TEST_PACKAGES.to_vec();
    if has_mpi(drivers) {
        packages.extend(mpi::PACKAGES);
    }
    packages.extend(drivers.iter().flat_map(|driver| driver.debian_packages()));
    packages.sort_unstable();
    packages.dedup();
    install::debian(&packages, "the tests")?;
    drivers.iter().try_for_each(|driver| driver.select().map(drop))
}

/// MPI is a large install, so only the full run has it.
fn has_mpi(drivers: &[Driver]) -> bool {
    drivers == Driver::ALL
}

/// The first session also runs whatever needs only one driver.
fn run(mut sessions: Vec<Session>, targets: &[&str]) -> Result {
    let executables = executables::build(cargo().args(["build", "--all-targets"]).args(targets))?;
    let linked = ["build", "--package", "ferrocl-sys", "--features", "linked", "--tests"];
    let linked = executables::build(cargo().args(linked))?;
    fresh_folder(compilers::sources_folder()?)?;
    let (first, others) = sessions.split_first_mut().ok_or("there is no driver to run on")?;
    if first.is_strict() {
        run_on_driver(first, &executables)?;
    } else {
        first.run_all(executables.iter().chain(&linked))?;
        first.run_doc_tests(targets)?;
    }
    run_together(others, &executables)?;
    session::summarise(&sessions)
}

/// PoCL compiles on one core, and comes first, so a serial driver runs beside the others.
fn run_together(sessions: &mut [Session], executables: &[Executable]) -> Result {
    let (mut beside, in_turn): (Vec<_>, Vec<_>) =
        sessions.iter_mut().partition(|session| session.is_serial());
    beside.iter_mut().try_for_each(|session| session.hold_output())?;
    thread::scope(|scope| -> Result {
        let second = scope.spawn(|| {
            let ran = beside.iter_mut().try_for_each(|it| run_on_driver(it, executables));
            ran.map_err(|error| error.to_string())
        });
        in_turn.into_iter().try_for_each(|session| run_on_driver(session, executables))?;
        Ok(second.join().map_err(|_| "a driver's run panicked")??)
    })?;
    beside.into_iter().try_for_each(Session::show_output)
}

fn run_on_driver(session: &mut Session, executables: &[Executable]) -> Result {
    // The lower crates' own tests name the library that they load.
    let is_strict = session.is_strict();
    let applies = |it: &&Executable| !is_strict || STRICT_PACKAGES.contains(&&*it.package());
    session.run_driver_tests(executables.iter().filter(applies))
}

pub fn sanitize(filter: Option<&str>) -> Result {
    let nightly = |program: &str| {
        let mut command = Command::new("rustup");
        command.current_dir(root()).args(["run", "nightly", program]);
        command
    };
    let host = nightly("rustc").args(["--print", "host-tuple"]).text();
    let host = host.map_err(|_| "AddressSanitizer needs `rustup toolchain install nightly`")?;
    install::debian(&TEST_PACKAGES, "the tests")?;
    let mut selection = Driver::Pocl3.select()?;
    // PoCL's compiler leaks and sets a signal stack of its own, and some tests ask for more
    // memory than there is.
    let options = "detect_leaks=0:use_sigaltstack=0:allocator_may_return_null=1";
    selection.push(("ASAN_OPTIONS", options.into()));

    // The fault driver is a shared library, and finds the sanitizer in the test binary. With
    // `--target`, build scripts and macros are not instrumented.
    let flags = "-Zsanitizer=address -Clink-arg=-Wl,--export-dynamic-symbol=__asan_*";
    let mut build = nightly("cargo");
    build.env("RUSTFLAGS", flags).args(["build", "--tests", "--target", &host]);
    let mut executables = executables::build(build.args(PACKAGES))?;
    executables.retain(Executable::is_test);
    let mut session = Session::new("sanitize", selection, filter)?;
    session.run_without(&executables, &["compile_fail", "derive"])?;
    session::summarise(&[session])
}
