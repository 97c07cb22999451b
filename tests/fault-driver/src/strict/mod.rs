//! A driver that refuses what the specification leaves undefined, where real ones carry on.
#![allow(unsafe_code)]

mod checker;
mod memory;
mod objects;
mod order;

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use ferrocl_sys::constants::ErrorCode;
use ferrocl_sys::{EventCallback, cl_event};

use crate::call::{from_word, to_word};
use crate::ledger::counted_arguments;
use crate::roles::vendors::events_need_their_queue;
use crate::{Call, Role, ledger};
use checker::{Checker, is_blocking};
use order::Command;

thread_local! {
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Refuses each call that breaks a rule, and notes it as a violation. `docs/testing.md` lists the
/// rules. It must see a process's calls from the first.
pub fn strict() -> Role {
    let queues_of_events = events_need_their_queue();
    Arc::new(move |call| {
        queues_of_events(call).or_else(|| {
            Some(check_and_forward(call).unwrap_or_else(|rule| {
                ledger().violation(rule);
                // Its waiting commands are at fault, and would hang the program if it stayed unset.
                match call.name {
                    "clSetUserEventStatus" => call.forward(),
                    _ => call.fail(ErrorCode::InvalidOperation.code()),
                }
            }))
        })
    })
}

fn checker() -> MutexGuard<'static, Checker> {
    static CHECKER: LazyLock<Mutex<Checker>> = LazyLock::new(Mutex::default);
    CHECKER.lock().unwrap()
}

fn check_and_forward(call: &mut Call) -> Result<u64, String> {
    let blocks = is_blocking(call) || matches!(call.name, "clFinish" | "clWaitForEvents");
    let creates = matches!(call.result_type, "cl_context" | "cl_command_queue");
    if IS_IN_CALLBACK.get() && (blocks || creates) {
        return Err(format!("{} is called in an event's callback", call.name));
    }
    let _turn = KernelTurn::take(call)?;
    let ticket = checker().before(call)?;
    if let Some(handle) = last_reference(call) {
        checker().release(call, handle)?;
    }
    if call.name == "clSetEventCallback" {
        wrap_callback(call);
    }
    let result = call.forward();
    checker().after(call, result, ticket);
    Ok(result)
}

/// The object of a release that leaves the program no reference. The ledger has counted it.
fn last_reference(call: &Call) -> Option<u64> {
    let handle = match call.name {
        "clSVMFree" => call.word("svm_pointer"),
        name if name.starts_with("clRelease") => counted_arguments(call).next()?.1,
        _ => return None,
    };
    (!ledger().objects().contains_key(&handle)).then_some(handle)
}

/// A kernel that a call is using, and whether that call changes it. See "Multiple Host Threads".
#[derive(Clone, Copy, PartialEq)]
struct KernelUse(u64, bool);

struct KernelTurn(KernelUse);

static KERNELS_IN_USE: Mutex<Vec<KernelUse>> = Mutex::new(Vec::new());

impl KernelTurn {
    fn take(call: &Call) -> Result<Option<Self>, String> {
        let own = match call.name {
            "clCloneKernel" => KernelUse(call.word("source_kernel"), true),
            "clEnqueueNDRangeKernel" | "clEnqueueTask" => KernelUse(call.word("kernel"), false),
            name if name.starts_with("clSetKernel") => KernelUse(call.word("kernel"), true),
            _ => return Ok(None),
        };
        let mut in_use = KERNELS_IN_USE.lock().unwrap();
        if in_use.iter().any(|other| other.0 == own.0 && (other.1 || own.1)) {
            return Err(format!("{} uses a kernel while another thread does", call.name));
        }
        in_use.push(own);
        Ok(Some(Self(own)))
    }
}

impl Drop for KernelTurn {
    fn drop(&mut self) {
        let mut in_use = KERNELS_IN_USE.lock().unwrap();
        in_use.iter().position(|each| *each == self.0).map(|index| in_use.remove(index));
    }
}

struct Callback {
    notify: EventCallback,
    data: *mut c_void,
    command: Option<Arc<Command>>,
}

/// A callback is one of the ways in which the host sees a command end.
fn wrap_callback(call: &mut Call) {
    unsafe extern "system" fn notify(event: cl_event, status: i32, data: *mut c_void) {
        // SAFETY: this is the box from below, and a driver calls back at most once.
        let callback = unsafe { Box::from_raw(data.cast::<Callback>()) };
        callback.command.filter(|_| status <= 0).inspect(|command| checker().end(command));
        let was_in_callback = IS_IN_CALLBACK.replace(true);
        // SAFETY: the program registered this function with this data.
        unsafe { (callback.notify)(event, status, callback.data) };
        IS_IN_CALLBACK.set(was_in_callback);
    }
    // SAFETY: the words came from arguments of these types.
    let (own, data) =
        unsafe { (from_word(call.word("pfn_notify")), from_word(call.word("user_data"))) };
    let Some(own) = own else { return };
    let callback = Callback { notify: own, data, command: checker().event(call.word("event")) };
    call.set("pfn_notify", to_word(notify as EventCallback));
    call.set("user_data", to_word(Box::into_raw(Box::new(callback))));
}
