//! Every driver bug that the library cannot hide, and so every expected failure.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use crate::{Driver, notice, start_child};

/// A driver's bug that fails a right test.
#[derive(Clone, Copy, Debug)]
pub enum Bug {
    /// A 1-D image made from a buffer.
    ImageFromBuffer,
    /// Profiling times that grow as commands run.
    ProfilingTimes,
    /// A loop of more than 65,535 iterations in a kernel.
    LongLoops,
    /// Math options given to the linker.
    LinkOptions,
    /// Linking two definitions of one function.
    DuplicateSymbols,
    /// Building a kernel that the device lists as built in.
    BuiltInKernels,
    /// `CL_CONTEXT_INTEROP_USER_SYNC` on a context that shares with no graphics API.
    InteropUserSync,
}

enum Symptom {
    WrongResult,
    /// It crashes or hangs, so the test runs in a child process.
    Fatal,
}

impl Bug {
    fn on(self, driver: Driver) -> Option<(Symptom, &'static str)> {
        use {Bug::*, Driver::*, Symptom::*};
        Some(match (self, driver) {
            (ImageFromBuffer, Pocl3) => (Fatal, "crashes on a 1-D image made from a buffer"),
            (ImageFromBuffer, Rusticl) => (WrongResult, "misreads a 1-D image made from a buffer"),
            (ProfilingTimes, Rusticl) => (WrongResult, "reports constants as profiling times"),
            (LongLoops, Rusticl) => (WrongResult, "silently ends a loop after 65,535 iterations"),
            (LinkOptions, Pocl3 | Pocl7) => (WrongResult, "refuses math options when linking"),
            (DuplicateSymbols, Rusticl) => (WrongResult, "links two definitions of a function"),
            (DuplicateSymbols, Oclgrind) => (Fatal, "exits on two definitions of a function"),
            (BuiltInKernels, Pocl3 | Pocl7) => (WrongResult, "lacks its built-in kernels' source"),
            (InteropUserSync, Nvidia) => (WrongResult, "refuses the interop property on its own"),
            _ => return None,
        })
    }
}

/// Runs `test`, which must pass, except on a driver that has `bug`: there it must fail.
#[track_caller]
pub fn known_bug(bug: Bug, test: impl FnOnce()) {
    let driver = Driver::current();
    let Some((symptom, description)) = bug.on(driver) else { return test() };
    let failed = match symptom {
        Symptom::WrongResult => panic::catch_unwind(AssertUnwindSafe(test)).is_err(),
        Symptom::Fatal => {
            let Some(child) = start_child(&[], test) else { return };
            let outcome = child.wait_at_most(Duration::from_secs(20));
            assert!(outcome.reached_its_closure(), "the child failed too early: {outcome:?}");
            outcome.code() != Some(0)
        }
    };
    assert!(failed, "{bug:?} no longer shows on {driver:?}: take it out of {}", file!());
    notice("known bug", &format!("{driver:?} {description}"));
}
