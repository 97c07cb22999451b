//! A graphics API beside the driver, with `cl_khr_gl_sharing`, external memory and semaphores.
//!
//! Its objects are bytes on the host. An acquire copies them into the memory object and a release
//! copies them back, so data arrives only if those commands are in the right order.
#![allow(unsafe_code)]

mod functions;

use std::collections::BTreeMap;
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard};

use ferrocl_sys::constants::{ContextProperty, DeviceInfo};
use ferrocl_sys::*;

use crate::ledger::counted_arguments;
use crate::{Call, Role, ledger};

/// The only OpenGL context that there is. It runs on the platform's last device.
pub const GL_CONTEXT: usize = 0x61c0;
/// The width of every image. Its pixels are four bytes.
pub const WIDTH: usize = 2;

const EXTENSIONS: &[u8] =
    b"cl_khr_gl_sharing cl_khr_external_memory cl_khr_external_memory_opaque_fd \
    cl_khr_semaphore cl_khr_external_semaphore cl_khr_external_semaphore_opaque_fd\0";
const MEMORY_FD: u64 = 0x2060;

/// The graphics API's side. Objects and semaphores are known by OpenGL's name or by file descriptor.
pub struct Graphics {
    objects: BTreeMap<u32, Vec<u8>>,
    /// For each shared memory object: its graphics object, and whether it is acquired.
    shared: BTreeMap<u64, (u32, bool)>,
    /// For each imported semaphore, the event of the last command on it.
    semaphores: BTreeMap<u32, Option<u64>>,
}

/// The process's graphics API. Make no OpenCL call while holding it.
pub fn graphics() -> MutexGuard<'static, Graphics> {
    static GRAPHICS: Mutex<Graphics> = Mutex::new(Graphics {
        objects: BTreeMap::new(),
        shared: BTreeMap::new(),
        semaphores: BTreeMap::new(),
    });
    GRAPHICS.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Graphics {
    /// Makes the OpenGL object `name`.
    pub fn create(&mut self, name: u32, bytes: &[u8]) {
        self.objects.insert(name, bytes.to_vec());
    }

    /// A file descriptor for memory or for a semaphore, and its name here.
    pub fn export(&mut self, bytes: &[u8]) -> (OwnedFd, u32) {
        let fd = OwnedFd::from(File::open("/dev/null").unwrap());
        let name = fd.as_raw_fd() as u32;
        self.create(name, bytes);
        (fd, name)
    }

    /// What an object holds.
    pub fn bytes(&mut self, name: u32) -> &mut [u8] {
        self.objects.get_mut(&name).unwrap()
    }

    /// How many imported semaphores have not been released.
    pub fn live_semaphores(&self) -> usize {
        self.semaphores.len()
    }
}

/// Lets go the OpenCL command that waits for the semaphore `name`.
pub fn signal(name: u32) {
    let event = graphics().semaphores.get_mut(&name).unwrap().take().unwrap() as cl_event;
    // SAFETY: it is the user event that the wait made, and this is our reference to it.
    unsafe {
        api().clSetUserEventStatus.get().unwrap()(event, 0);
        api().clReleaseEvent.get().unwrap()(event);
    }
}

/// Waits until OpenCL has signalled the semaphore `name`.
pub fn wait(name: u32) {
    let event = graphics().semaphores.get_mut(&name).unwrap().take().unwrap() as cl_event;
    // SAFETY: it is the event of the signal, and this is our reference to it.
    unsafe {
        api().clWaitForEvents.get().unwrap()(1, &event);
        api().clReleaseEvent.get().unwrap()(event);
    }
}

/// Adds the extensions, and objects to any use of a shared object that is not acquired.
pub fn sharing_with_graphics() -> Role {
    Arc::new(|call| match call.name {
        "clGetDeviceInfo" if call.word("name") as u32 == DeviceInfo::Extensions.code() => {
            Some(call.answer(EXTENSIONS))
        }
        "clGetExtensionFunctionAddressForPlatform" => {
            functions::address_of(&call.text("func_name"))
        }
        "clCreateContext" => {
            let gl = call.property("properties", ContextProperty::GlContextKhr.code() as u64)?;
            assert_eq!(gl, GL_CONTEXT as u64);
            call.set("properties", 0);
            None
        }
        "clCreateBufferWithProperties" | "clCreateImageWithProperties" => {
            let fd = call.property("properties", MEMORY_FD)?;
            call.set("properties", 0);
            let memory = call.forward();
            if memory != 0 {
                graphics().shared.insert(memory, (take_over(fd), false));
            }
            Some(memory)
        }
        name => {
            if name.starts_with("clEnqueue") && uses_released_object(call) {
                ledger().violation(format!("{name} used a shared object that is not acquired"));
            }
            None
        }
    })
}

fn uses_released_object(call: &Call) -> bool {
    let mut used: Vec<_> = counted_arguments(call).map(|(_, handle)| handle).collect();
    // A kernel reaches its arguments, and one that is a sub-buffer its parent.
    for _ in 0..2 {
        let mut ledger = ledger();
        let objects = ledger.objects();
        let reached = used.iter().filter_map(|handle| objects.get(handle));
        let reached: Vec<_> = reached.flat_map(|object| object.reaches.values().copied()).collect();
        used.extend(reached);
    }
    used.iter().any(|handle| matches!(graphics().shared.get(handle), Some((_, false))))
}

/// The fault driver's own functions, so that the ledger sees what is made here.
fn api() -> &'static Api {
    ferrocl_sys::api().unwrap()
}

/// A driver owns an imported descriptor. This one stays open, so that its number remains its name.
fn take_over(fd: u64) -> u32 {
    // SAFETY: the import has handed the descriptor over.
    let file = unsafe { File::from_raw_fd(fd as i32) };
    assert!(file.metadata().is_ok(), "the file descriptor was closed");
    std::mem::forget(file);
    fd as u32
}
