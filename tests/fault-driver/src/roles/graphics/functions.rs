//! The extensions' functions. Each has the signature of the C function that it is given out for, and
//! trusts its pointers as far as OpenCL demands that they be valid.

use std::ptr::null_mut;

use ferrocl_sys::constants::{ContextProperty, ErrorCode};
use ferrocl_sys::*;

use super::{GL_CONTEXT, WIDTH, api, graphics, take_over};
use crate::call::to_word;
use crate::ledger;

const SEMAPHORE_FD: u64 = 0x2055;

pub(super) fn address_of(name: &str) -> Option<u64> {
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
