//! `cl_khr_command_buffer`, whose recording functions changed their signatures in revision 0.9.5.

use super::*;

functions! {
    /// The functions of `cl_khr_command_buffer` that are the same in every revision.
    CommandBufferApi;

    /// Starts a recording.
    V1_0 fn clCreateCommandBufferKHR(num_queues: cl_uint, queues: *const cl_command_queue,
        properties: *const cl_command_buffer_properties_khr, errcode_ret: *mut cl_int) -> cl_command_buffer_khr;
    /// Ends the recording.
    V1_0 fn clFinalizeCommandBufferKHR(commands: cl_command_buffer_khr) -> cl_int;
    /// Adds a reference to a command buffer.
    V1_0 fn clRetainCommandBufferKHR(commands: cl_command_buffer_khr) -> cl_int;
    /// Drops a reference to a command buffer.
    V1_0 fn clReleaseCommandBufferKHR(commands: cl_command_buffer_khr) -> cl_int;
    /// Replays the recording.
    V1_0 fn clEnqueueCommandBufferKHR(num_queues: cl_uint, queues: *mut cl_command_queue,
        commands: cl_command_buffer_khr, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Queries a command buffer.
    V1_0 fn clGetCommandBufferInfoKHR(commands: cl_command_buffer_khr, name: cl_command_buffer_info_khr,
        size: usize, value: *mut c_void, size_ret: *mut usize) -> cl_int;
    /// Records a launch.
    V1_0 fn clCommandNDRangeKernelKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, kernel: cl_kernel, work_dim: cl_uint,
        global_work_offset: *const usize, global_work_size: *const usize, local_work_size: *const usize,
        num_waits: cl_uint, waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
}

functions! {
    /// The other recording functions, from revision [`RecordApi::FIRST_REVISION`] on.
    RecordApi;

    /// Records a barrier.
    V1_0 fn clCommandBarrierWithWaitListKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, num_waits: cl_uint, waits: *const cl_sync_point_khr,
        sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy between buffers.
    V1_0 fn clCommandCopyBufferKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, src_buffer: cl_mem, dst_buffer: cl_mem, src_offset: usize,
        dst_offset: usize, size: usize, num_waits: cl_uint, waits: *const cl_sync_point_khr,
        sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy of a rectangle between buffers.
    V1_0 fn clCommandCopyBufferRectKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, src_buffer: cl_mem, dst_buffer: cl_mem,
        src_origin: *const usize, dst_origin: *const usize, region: *const usize, src_row_pitch: usize,
        src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize, num_waits: cl_uint,
        waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy from a buffer to an image.
    V1_0 fn clCommandCopyBufferToImageKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, src_buffer: cl_mem, dst_image: cl_mem, src_offset: usize,
        dst_origin: *const usize, region: *const usize, num_waits: cl_uint, waits: *const cl_sync_point_khr,
        sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy between images.
    V1_0 fn clCommandCopyImageKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, src_image: cl_mem, dst_image: cl_mem,
        src_origin: *const usize, dst_origin: *const usize, region: *const usize, num_waits: cl_uint,
        waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy from an image to a buffer.
    V1_0 fn clCommandCopyImageToBufferKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, src_image: cl_mem, dst_buffer: cl_mem,
        src_origin: *const usize, region: *const usize, dst_offset: usize, num_waits: cl_uint,
        waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records the filling of a buffer.
    V1_0 fn clCommandFillBufferKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, buffer: cl_mem, pattern: *const c_void, pattern_size: usize,
        offset: usize, size: usize, num_waits: cl_uint, waits: *const cl_sync_point_khr,
        sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records the filling of an image.
    V1_0 fn clCommandFillImageKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, image: cl_mem, fill_color: *const c_void,
        origin: *const usize, region: *const usize, num_waits: cl_uint, waits: *const cl_sync_point_khr,
        sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy of shared virtual memory, from revision 0.9.4.
    V1_0 fn clCommandSVMMemcpyKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, dst_ptr: *mut c_void, src_ptr: *const c_void, size: usize,
        num_waits: cl_uint, waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records the filling of shared virtual memory, from revision 0.9.4.
    V1_0 fn clCommandSVMMemFillKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        properties: *const cl_command_properties_khr, svm_ptr: *mut c_void, pattern: *const c_void,
        pattern_size: usize, size: usize, num_waits: cl_uint, waits: *const cl_sync_point_khr,
        sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
}

functions! {
    /// The other recording functions before [`RecordApi::FIRST_REVISION`]: they take no `properties`.
    LegacyRecordApi;

    /// Records a barrier.
    V1_0 fn clCommandBarrierWithWaitListKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        num_waits: cl_uint, waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy between buffers.
    V1_0 fn clCommandCopyBufferKHR(commands: cl_command_buffer_khr, queue: cl_command_queue, src_buffer: cl_mem,
        dst_buffer: cl_mem, src_offset: usize, dst_offset: usize, size: usize, num_waits: cl_uint,
        waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy of a rectangle between buffers.
    V1_0 fn clCommandCopyBufferRectKHR(commands: cl_command_buffer_khr, queue: cl_command_queue, src_buffer: cl_mem,
        dst_buffer: cl_mem, src_origin: *const usize, dst_origin: *const usize, region: *const usize,
        src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize,
        num_waits: cl_uint, waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy from a buffer to an image.
    V1_0 fn clCommandCopyBufferToImageKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        src_buffer: cl_mem, dst_image: cl_mem, src_offset: usize, dst_origin: *const usize, region: *const usize,
        num_waits: cl_uint, waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy between images.
    V1_0 fn clCommandCopyImageKHR(commands: cl_command_buffer_khr, queue: cl_command_queue, src_image: cl_mem,
        dst_image: cl_mem, src_origin: *const usize, dst_origin: *const usize, region: *const usize,
        num_waits: cl_uint, waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy from an image to a buffer.
    V1_0 fn clCommandCopyImageToBufferKHR(commands: cl_command_buffer_khr, queue: cl_command_queue,
        src_image: cl_mem, dst_buffer: cl_mem, src_origin: *const usize, region: *const usize, dst_offset: usize,
        num_waits: cl_uint, waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records the filling of a buffer.
    V1_0 fn clCommandFillBufferKHR(commands: cl_command_buffer_khr, queue: cl_command_queue, buffer: cl_mem,
        pattern: *const c_void, pattern_size: usize, offset: usize, size: usize, num_waits: cl_uint,
        waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records the filling of an image.
    V1_0 fn clCommandFillImageKHR(commands: cl_command_buffer_khr, queue: cl_command_queue, image: cl_mem,
        fill_color: *const c_void, origin: *const usize, region: *const usize, num_waits: cl_uint,
        waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records a copy of shared virtual memory, from revision 0.9.4.
    V1_0 fn clCommandSVMMemcpyKHR(commands: cl_command_buffer_khr, queue: cl_command_queue, dst_ptr: *mut c_void,
        src_ptr: *const c_void, size: usize, num_waits: cl_uint, waits: *const cl_sync_point_khr,
        sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
    /// Records the filling of shared virtual memory, from revision 0.9.4.
    V1_0 fn clCommandSVMMemFillKHR(commands: cl_command_buffer_khr, queue: cl_command_queue, svm_ptr: *mut c_void,
        pattern: *const c_void, pattern_size: usize, size: usize, num_waits: cl_uint,
        waits: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
        mutable_handle: *mut cl_mutable_command_khr) -> cl_int;
}
