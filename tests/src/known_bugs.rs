//! Every driver bug that the library cannot hide, and every other expected failure.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use crate::{Driver, notice, start_child};

/// A driver's bug that fails a right test.
#[derive(Clone, Copy, Debug)]
pub enum Bug {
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
    /// The test panics with a message that has this text. Any other failure is a real one.
    Panic(&'static str),
    /// It crashes or hangs, so the test runs in a child process.
    Fatal,
}

impl Bug {
    fn on(self, driver: Driver) -> Option<(Symptom, &'static str)> {
        use {Bug::*, Driver::*, Symptom::*};
        Some(match (self, driver) {
            (LongLoops, Rusticl) => {
                (Panic("left: 0"), "silently ends a loop after 65,535 iterations")
            }
            (LinkOptions, Pocl3 | Pocl7) => {
                (Panic("CL_INVALID_LINKER_OPTIONS"), "refuses math options when linking")
            }
            (DuplicateSymbols, Rusticl) => {
                (Panic("Ok(Program"), "links two definitions of a function")
            }
            (DuplicateSymbols, Oclgrind) => (Fatal, "exits on two definitions of a function"),
            (BuiltInKernels, Pocl3 | Pocl7) => {
                (Panic("could not build the built-in"), "lacks its built-in kernels' source")
            }
            (InteropUserSync, Nvidia) => {
                (Panic("clCreateContext"), "refuses the interop property on its own")
            }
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
        Symptom::Panic(text) => panic::catch_unwind(AssertUnwindSafe(test))
            .map_err(|payload| {
                let message = payload.downcast_ref::<String>().map(String::as_str);
                if !message
                    .or(payload.downcast_ref().copied())
                    .is_some_and(|all| all.contains(text))
                {
                    panic::resume_unwind(payload);
                }
            })
            .is_err(),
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
