//! Memory and semaphores that another API, such as Vulkan, has exported.

use super::*;

functions! {
    /// The functions of `cl_khr_external_memory`. Importing is a property of a new buffer or image.
    ExternalMemoryApi;

    /// Takes imported memory over from the other API.
    V1_0 fn clEnqueueAcquireExternalMemObjectsKHR(queue: cl_command_queue, num_mem_objects: cl_uint,
        mem_objects: *const cl_mem, num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Hands imported memory back.
    V1_0 fn clEnqueueReleaseExternalMemObjectsKHR(queue: cl_command_queue, num_mem_objects: cl_uint,
        mem_objects: *const cl_mem, num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
}

functions! {
    /// The functions of `cl_khr_semaphore`. Importing is a property of a new semaphore.
    SemaphoreApi;

    /// Makes or imports a semaphore.
    V1_0 fn clCreateSemaphoreWithPropertiesKHR(context: cl_context, properties: *const cl_semaphore_properties_khr,
        errcode_ret: *mut cl_int) -> cl_semaphore_khr;
    /// Waits until the semaphores are signalled.
    V1_0 fn clEnqueueWaitSemaphoresKHR(queue: cl_command_queue, num_semaphores: cl_uint,
        semaphores: *const cl_semaphore_khr, payloads: *const cl_semaphore_payload_khr, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Signals the semaphores.
    V1_0 fn clEnqueueSignalSemaphoresKHR(queue: cl_command_queue, num_semaphores: cl_uint,
        semaphores: *const cl_semaphore_khr, payloads: *const cl_semaphore_payload_khr, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Queries a semaphore.
    V1_0 fn clGetSemaphoreInfoKHR(semaphore: cl_semaphore_khr, name: cl_semaphore_info_khr, size: usize,
        value: *mut c_void, size_ret: *mut usize) -> cl_int;
    /// Adds a reference to a semaphore.
    V1_0 fn clRetainSemaphoreKHR(semaphore: cl_semaphore_khr) -> cl_int;
    /// Drops a reference to a semaphore.
    V1_0 fn clReleaseSemaphoreKHR(semaphore: cl_semaphore_khr) -> cl_int;
}
