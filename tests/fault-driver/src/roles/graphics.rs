//! A graphics API beside the driver, with `cl_khr_gl_sharing`, external memory and semaphores.
//!
//! Its objects are bytes on the host. An acquire copies them into the memory object and a release
//! copies them back, so data arrives only if those commands are in the right order.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex, MutexGuard};

use ferrocl_sys::constants::{ContextProperty, DeviceInfo, ErrorCode};
use ferrocl_sys::*;

use crate::call::to_word;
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
const SEMAPHORE_FD: u64 = 0x2055;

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
        "clGetExtensionFunctionAddressForPlatform" => address_of(&call.text("func_name")),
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

fn address_of(name: &str) -> Option<u64> {
    Some(to_word(match name {
        "clGetGLContextInfoKHR" => current_device as *const (),
        "clCreateFromGLBuffer" => from_buffer as _,
        "clCreateFromGLTexture" => from_texture as _,
        "clCreateFromGLRenderbuffer" => from_renderbuffer as _,
        "clEnqueueAcquireGLObjects" | "clEnqueueAcquireExternalMemObjectsKHR" => {
            hand_over::<true> as _
        }
        "clEnqueueReleaseGLObjects" | "clEnqueueReleaseExternalMemObjectsKHR" => {
            hand_over::<false> as _
        }
        "clCreateSemaphoreWithPropertiesKHR" => import_semaphore as _,
        "clEnqueueWaitSemaphoresKHR" => on_semaphore::<false> as _,
        "clEnqueueSignalSemaphoresKHR" => on_semaphore::<true> as _,
        "clReleaseSemaphoreKHR" => release_semaphore as _,
        _ => return None,
    }))
}

// The functions below have the signatures of the C functions that `address_of` gives them for, and
// trust their pointers as far as OpenCL demands that they be valid.

/// # Safety
///
/// `list` holds pairs, among which is `key`.
unsafe fn property(list: *const u64, key: u64) -> u64 {
    // SAFETY: the caller vouches for the list.
    (0..)
        .find_map(|pair| unsafe { (*list.add(2 * pair) == key).then(|| *list.add(2 * pair + 1)) })
        .unwrap()
}

unsafe extern "system" fn current_device(
    list: *const u64,
    _: u32,
    _: usize,
    out: *mut cl_device_id,
    _: *mut usize,
) -> i32 {
    let (mut devices, mut count) = ([null_mut(); 8], 0);
    // SAFETY: the extension requires both properties, and `out` has room for a device.
    unsafe {
        if property(list, ContextProperty::GlContextKhr.code() as u64) != GL_CONTEXT as u64 {
            return ErrorCode::InvalidGlSharegroupReferenceKhr.code();
        }
        let platform = property(list, ContextProperty::Platform.code() as u64) as cl_platform_id;
        api().clGetDeviceIDs.get().unwrap()(
            platform,
            u32::MAX.into(),
            8,
            devices.as_mut_ptr(),
            &mut count,
        );
        *out = devices[count as usize - 1];
    }
    0
}

/// Registers what `create` makes from the size of the object `name`.
unsafe fn share(name: u32, status: *mut i32, create: impl FnOnce(usize) -> cl_mem) -> cl_mem {
    let Some(size) = graphics().objects.get(&name).map(Vec::len) else {
        // SAFETY: the library always asks for the status.
        unsafe { *status = ErrorCode::InvalidGlObject.code() };
        return null_mut();
    };
    let memory = create(size);
    graphics().shared.insert(memory as u64, (name, false));
    memory
}

unsafe extern "system" fn from_buffer(
    context: cl_context,
    flags: u64,
    name: u32,
    status: *mut i32,
) -> cl_mem {
    // SAFETY: the arguments are the caller's, and there is no host pointer.
    unsafe {
        share(name, status, |size| {
            api().clCreateBuffer.get().unwrap()(context, flags, size, null_mut(), status)
        })
    }
}

unsafe extern "system" fn from_texture(
    context: cl_context,
    flags: u64,
    target: u32,
    level: i32,
    name: u32,
    status: *mut i32,
) -> cl_mem {
    assert_eq!((target, level), (0x0de1, 0), "only level 0 of a GL_TEXTURE_2D is played");
    // SAFETY: the arguments are the caller's.
    unsafe { from_renderbuffer(context, flags, name, status) }
}

unsafe extern "system" fn from_renderbuffer(
    context: cl_context,
    flags: u64,
    name: u32,
    status: *mut i32,
) -> cl_mem {
    let format = cl_image_format {
        image_channel_order: constants::ChannelOrder::Rgba.code(),
        image_channel_data_type: constants::ChannelType::UnormInt8.code(),
    };
    let create = api().clCreateImage2D;
    // SAFETY: the arguments are the caller's, and there is no host pointer.
    unsafe {
        share(name, status, |size| {
            create.get().unwrap()(
                context,
                flags,
                &format,
                WIDTH,
                size / 4 / WIDTH,
                0,
                null_mut(),
                status,
            )
        })
    }
}

unsafe extern "system" fn hand_over<const ACQUIRES: bool>(
    queue: cl_command_queue,
    count: u32,
    objects: *const cl_mem,
    num_waits: u32,
    waits: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    let (api, mut copies) = (api(), vec![null_mut(); count as usize]);
    for (index, copy) in copies.iter_mut().enumerate() {
        // SAFETY: the list has `count` objects.
        let memory = unsafe { *objects.add(index) };
        let set_acquired = |now| {
            let mut graphics = graphics();
            let (name, is_acquired) = graphics.shared.get_mut(&(memory as u64)).unwrap();
            (*name, std::mem::replace(is_acquired, now))
        };
        let (name, was_acquired) = set_acquired(true);
        if was_acquired == ACQUIRES {
            ledger().violation("an object was acquired or released twice in a row".into());
        }
        let bytes: *mut [u8] = graphics().bytes(name);
        let (host, size) = (bytes.cast(), bytes.len());
        let (origin, region) = ([0; 3], [WIDTH, size / 4 / WIDTH, 1]);
        let (origin, region, mut kind) = (origin.as_ptr(), region.as_ptr(), 0u32);
        // SAFETY: an object's bytes never move, and are as many as the memory object has.
        let status = unsafe {
            let query = constants::MemInfo::Type.code();
            api.clGetMemObjectInfo.get().unwrap()(
                memory,
                query,
                4,
                (&raw mut kind).cast(),
                null_mut(),
            );
            match (kind == constants::MemObjectType::Buffer.code(), ACQUIRES) {
                (true, true) => api.clEnqueueWriteBuffer.get().unwrap()(
                    queue, memory, 0, 0, size, host, num_waits, waits, copy,
                ),
                (true, false) => api.clEnqueueReadBuffer.get().unwrap()(
                    queue, memory, 0, 0, size, host, num_waits, waits, copy,
                ),
                (false, true) => api.clEnqueueWriteImage.get().unwrap()(
                    queue, memory, 0, origin, region, 0, 0, host, num_waits, waits, copy,
                ),
                (false, false) => api.clEnqueueReadImage.get().unwrap()(
                    queue, memory, 0, origin, region, 0, 0, host, num_waits, waits, copy,
                ),
            }
        };
        assert_eq!(status, 0);
        set_acquired(ACQUIRES);
    }
    // SAFETY: those are the events of the copies, and our references to them.
    unsafe {
        let status =
            api.clEnqueueMarkerWithWaitList.get().unwrap()(queue, count, copies.as_ptr(), event);
        copies.into_iter().for_each(|copy| _ = api.clReleaseEvent.get().unwrap()(copy));
        status
    }
}

unsafe extern "system" fn import_semaphore(
    _: cl_context,
    list: *const u64,
    status: *mut i32,
) -> u64 {
    // SAFETY: only this kind of handle is listed, and the library always asks for the status.
    let name = unsafe {
        *status = 0;
        take_over(property(list, SEMAPHORE_FD))
    };
    graphics().semaphores.insert(name, None);
    name.into()
}

/// A marker that lasts until the graphics API signals, or one that it can wait for. Its wait list is
/// never empty, or it would follow all earlier commands of an out-of-order queue too.
unsafe extern "system" fn on_semaphore<const SIGNALS: bool>(
    queue: cl_command_queue,
    count: u32,
    semaphores: *const u64,
    _: *const u64,
    num_waits: u32,
    waits: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    assert_eq!(count, 1, "one semaphore at a time is played");
    let (api, mut context) = (api(), null_mut::<std::ffi::c_void>());
    // SAFETY: the lists have the given lengths, and the library asks for this command's event.
    unsafe {
        let query = constants::QueueInfo::Context.code();
        api.clGetCommandQueueInfo.get().unwrap()(
            queue,
            query,
            8,
            (&raw mut context).cast(),
            null_mut(),
        );
        let user = api.clCreateUserEvent.get().unwrap()(context, null_mut());
        let list: Vec<_> =
            (0..num_waits as usize).map(|index| *waits.add(index)).chain([user]).collect();
        let status = api.clEnqueueMarkerWithWaitList.get().unwrap()(
            queue,
            num_waits + 1,
            list.as_ptr(),
            event,
        );
        let kept = if SIGNALS { *event } else { user };
        if SIGNALS {
            api.clRetainEvent.get().unwrap()(kept);
            api.clSetUserEventStatus.get().unwrap()(user, 0);
            api.clReleaseEvent.get().unwrap()(user);
        }
        graphics().semaphores.insert(*semaphores as u32, Some(kept as u64));
        status
    }
}

extern "system" fn release_semaphore(semaphore: u64) -> i32 {
    graphics()
        .semaphores
        .remove(&(semaphore as u32))
        .map_or(ErrorCode::InvalidSemaphoreKhr.code(), |_| 0)
}
