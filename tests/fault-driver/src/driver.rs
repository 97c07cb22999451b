//! Passes each call by the ledger and the roles.
#![allow(unsafe_code)]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, RwLock};

use libloading::Library;

use crate::exports::Hook;
use crate::roles::saving_sources;
use crate::{Call, Ledger, strict};

/// A way to misbehave. It answers a call, or gives `None` to pass it on.
pub type Role = Arc<dyn Fn(&mut Call) -> Option<u64> + Send + Sync>;

static ROLES: RwLock<Vec<Role>> = RwLock::new(Vec::new());

/// The shared library, which Cargo puts beside the test binaries.
pub fn path() -> String {
    let file = format!("{DLL_PREFIX}ferrocl_fault_driver{DLL_SUFFIX}");
    std::env::current_exe().unwrap().with_file_name(file).to_str().unwrap().to_owned()
}

/// Routes the shared library's calls to this process's roles. It must precede the first call.
pub fn attach() {
    // SAFETY: the library is this crate from the same compilation, and it is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(Library::new(path()).unwrap()));
        library.get::<fn(Hook)>("ferrocl_fault_driver_attach").unwrap()(handle);
    }
}

/// Replaces the roles. Each call is offered to them in order.
pub fn play(roles: &[Role]) {
    *ROLES.write().unwrap() = roles.to_vec();
}

/// The process's ledger. Make no OpenCL call while holding it.
pub fn ledger() -> MutexGuard<'static, Ledger> {
    static LEDGER: LazyLock<Mutex<Ledger>> = LazyLock::new(Mutex::default);
    // A failed assertion on the ledger must not turn the releases that follow into an abort.
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// With no test attached, the library is the strict driver, and reports on standard error.
pub(crate) fn start_alone() -> Hook {
    ledger().print_violations();
    play(&[saving_sources("any"), strict()]);
    handle
}

fn handle(call: &mut Call) -> u64 {
    if let Err(code) = ledger().admit(call) {
        return call.fail(code.code());
    }
    call.roles = ROLES.read().unwrap().clone().into_iter();
    let result = call.forward();
    ledger().record(call, result);
    result
}
