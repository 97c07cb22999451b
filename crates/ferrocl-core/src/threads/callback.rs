//! Users' callbacks run on one thread of ours, never inside the driver: there they could deadlock
//! by calling it, or unwind through C.

#![allow(unsafe_code)]

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Task, Worker};

/// The shape of OpenCL's destructor and release callbacks.
pub(crate) type Notify = Option<unsafe extern "system" fn(*mut c_void, *mut c_void)>;

static CALLBACKS: Worker = Worker::new("callbacks");
/// Frees host memory that commands have used. A slow callback must not let that pile up.
pub(crate) static FREEING: Worker = Worker::new("freeing");

/// Runs `task` on the callback thread, after the tasks before it.
pub(crate) fn defer(task: impl FnOnce() + Send + 'static) {
    CALLBACKS.run(task);
}

/// Runs `body`, turning a panic into its message. The panic hook has printed it as usual.
pub(crate) fn catching<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(body)).map_err(message_of)
}

fn message_of(payload: Box<dyn Any + Send>) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    match text.or_else(|| payload.downcast_ref::<&str>().copied()) {
        Some(text) => text.to_owned(),
        None => {
            // An unknown payload may panic again when dropped.
            std::mem::forget(payload);
            "no message".to_owned()
        }
    }
}

/// Hands `register` a C callback and its data, which together run `action` on the callback thread.
///
/// # Safety
///
/// The callback is called at most once, with that data, and never if `register` fails.
pub(crate) unsafe fn register_once(
    action: impl FnOnce() + Send + 'static,
    register: impl FnOnce(Notify, *mut c_void) -> ferrocl_info::Result<()>,
) -> ferrocl_info::Result<()> {
    // SAFETY: the caller's promise is the same.
    unsafe { register_once_on(None, action, register) }
}

/// As [`register_once`], on `worker` if there is one.
///
/// # Safety
///
/// As for [`register_once`].
pub(crate) unsafe fn register_once_on(
    worker: Option<&'static Worker>,
    action: impl FnOnce() + Send + 'static,
    register: impl FnOnce(Notify, *mut c_void) -> ferrocl_info::Result<()>,
) -> ferrocl_info::Result<()> {
    unsafe extern "system" fn run(_object: *mut c_void, data: *mut c_void) {
        // SAFETY: `data` is the box made below, and this is its only use.
        unsafe { Box::from_raw(data.cast::<Task>())() };
    }
    let data =
        Box::into_raw(Box::new(Box::new(move || worker.unwrap_or(&CALLBACKS).run(action)) as Task));
    // SAFETY: after a failure the driver does not have the box, so it is still ours.
    register(Some(run), data.cast()).inspect_err(|_| drop(unsafe { Box::from_raw(data) }))
}
