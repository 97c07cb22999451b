//! The core functions: first version, name and signature.

use super::*;

functions! {
    /// The functions of OpenCL 1.0 to 3.1, as the library exports them. See [`api`](crate::api).
    Api;

    // Platforms and devices
    /// Lists the platforms.
    V1_0 fn clGetPlatformIDs(num_entries: cl_uint, platforms: *mut cl_platform_id,
        num_platforms: *mut cl_uint) -> cl_int;
    /// Queries a platform.
    V1_0 fn clGetPlatformInfo(platform: cl_platform_id, name: cl_platform_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Lists a platform's devices.
    V1_0 fn clGetDeviceIDs(platform: cl_platform_id, device_type: cl_device_type, num_entries: cl_uint,
        devices: *mut cl_device_id, num_devices: *mut cl_uint) -> cl_int;
    /// Queries a device.
    V1_0 fn clGetDeviceInfo(device: cl_device_id, name: cl_device_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Splits a device.
    V1_2 fn clCreateSubDevices(in_device: cl_device_id, properties: *const cl_device_partition_property,
        num_devices: cl_uint, out_devices: *mut cl_device_id, num_devices_ret: *mut cl_uint) -> cl_int;
    /// Adds a reference to a sub-device.
    V1_2 fn clRetainDevice(device: cl_device_id) -> cl_int;
    /// Drops a reference to a sub-device.
    V1_2 fn clReleaseDevice(device: cl_device_id) -> cl_int;
    /// Reads the device's and the host's clock together.
    V2_1 fn clGetDeviceAndHostTimer(device: cl_device_id, device_timestamp: *mut cl_ulong,
        host_timestamp: *mut cl_ulong) -> cl_int;
    /// Reads the host's clock as the device sees it.
    V2_1 fn clGetHostTimer(device: cl_device_id, host_timestamp: *mut cl_ulong) -> cl_int;
    /// Finds an extension function without naming a platform.
    V1_0 fn clGetExtensionFunctionAddress(func_name: *const c_char) -> *mut c_void;
    /// Finds one platform's extension function.
    V1_2 fn clGetExtensionFunctionAddressForPlatform(platform: cl_platform_id,
        func_name: *const c_char) -> *mut c_void;

    // Contexts and queues
    /// Makes a context of the given devices.
    V1_0 fn clCreateContext(properties: *const cl_context_properties, num_devices: cl_uint,
        devices: *const cl_device_id, pfn_notify: Option<ContextErrorCallback>, user_data: *mut c_void,
        errcode_ret: *mut cl_int) -> cl_context;
    /// Makes a context of the devices of a type.
    V1_0 fn clCreateContextFromType(properties: *const cl_context_properties, device_type: cl_device_type,
        pfn_notify: Option<ContextErrorCallback>, user_data: *mut c_void, errcode_ret: *mut cl_int) -> cl_context;
    /// Adds a reference to a context.
    V1_0 fn clRetainContext(context: cl_context) -> cl_int;
    /// Drops a reference to a context.
    V1_0 fn clReleaseContext(context: cl_context) -> cl_int;
    /// Queries a context.
    V1_0 fn clGetContextInfo(context: cl_context, name: cl_context_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Asks for a call when a context is freed.
    V3_0 fn clSetContextDestructorCallback(context: cl_context, pfn_notify: Option<ContextCallback>,
        user_data: *mut c_void) -> cl_int;
    /// Makes a queue from flags.
    V1_0 fn clCreateCommandQueue(context: cl_context, device: cl_device_id, properties: cl_command_queue_properties,
        errcode_ret: *mut cl_int) -> cl_command_queue;
    /// Makes a queue from a property list.
    V2_0 fn clCreateCommandQueueWithProperties(context: cl_context, device: cl_device_id,
        properties: *const cl_queue_properties, errcode_ret: *mut cl_int) -> cl_command_queue;
    /// Replaces a device's default device queue.
    V2_1 fn clSetDefaultDeviceCommandQueue(context: cl_context, device: cl_device_id,
        queue: cl_command_queue) -> cl_int;
    /// Changes a queue's flags; only OpenCL 1.0 drivers need have it.
    V1_0 fn clSetCommandQueueProperty(queue: cl_command_queue, properties: cl_command_queue_properties,
        enable: cl_bool, old_properties: *mut cl_command_queue_properties) -> cl_int;
    /// Adds a reference to a queue.
    V1_0 fn clRetainCommandQueue(queue: cl_command_queue) -> cl_int;
    /// Drops a reference to a queue.
    V1_0 fn clReleaseCommandQueue(queue: cl_command_queue) -> cl_int;
    /// Queries a queue.
    V1_0 fn clGetCommandQueueInfo(queue: cl_command_queue, name: cl_command_queue_info, size: usize,
        value: *mut c_void, size_ret: *mut usize) -> cl_int;
    /// Sends a queue's commands to the device.
    V1_0 fn clFlush(queue: cl_command_queue) -> cl_int;
    /// Waits for a queue's commands.
    V1_0 fn clFinish(queue: cl_command_queue) -> cl_int;

    // Memory objects and samplers
    /// Makes a buffer.
    V1_0 fn clCreateBuffer(context: cl_context, flags: cl_mem_flags, size: usize, host_ptr: *mut c_void,
        errcode_ret: *mut cl_int) -> cl_mem;
    /// Makes a buffer with a property list.
    V3_0 fn clCreateBufferWithProperties(context: cl_context, properties: *const cl_mem_properties,
        flags: cl_mem_flags, size: usize, host_ptr: *mut c_void, errcode_ret: *mut cl_int) -> cl_mem;
    /// Makes a buffer of a part of another.
    V1_1 fn clCreateSubBuffer(buffer: cl_mem, flags: cl_mem_flags, buffer_create_type: cl_buffer_create_type,
        buffer_create_info: *const c_void, errcode_ret: *mut cl_int) -> cl_mem;
    /// Makes an image of any type.
    V1_2 fn clCreateImage(context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format,
        image_desc: *const cl_image_desc, host_ptr: *mut c_void, errcode_ret: *mut cl_int) -> cl_mem;
    /// Makes an image with a property list.
    V3_0 fn clCreateImageWithProperties(context: cl_context, properties: *const cl_mem_properties,
        flags: cl_mem_flags, image_format: *const cl_image_format, image_desc: *const cl_image_desc,
        host_ptr: *mut c_void, errcode_ret: *mut cl_int) -> cl_mem;
    /// Makes a 2-D image, before OpenCL 1.2.
    V1_0 fn clCreateImage2D(context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format,
        image_width: usize, image_height: usize, image_row_pitch: usize, host_ptr: *mut c_void,
        errcode_ret: *mut cl_int) -> cl_mem;
    /// Makes a 3-D image, before OpenCL 1.2.
    V1_0 fn clCreateImage3D(context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format,
        image_width: usize, image_height: usize, image_depth: usize, image_row_pitch: usize,
        image_slice_pitch: usize, host_ptr: *mut c_void, errcode_ret: *mut cl_int) -> cl_mem;
    /// Makes a pipe.
    V2_0 fn clCreatePipe(context: cl_context, flags: cl_mem_flags, pipe_packet_size: cl_uint,
        pipe_max_packets: cl_uint, properties: *const cl_pipe_properties, errcode_ret: *mut cl_int) -> cl_mem;
    /// Adds a reference to a memory object.
    V1_0 fn clRetainMemObject(memobj: cl_mem) -> cl_int;
    /// Drops a reference to a memory object.
    V1_0 fn clReleaseMemObject(memobj: cl_mem) -> cl_int;
    /// Lists a context's image formats.
    V1_0 fn clGetSupportedImageFormats(context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
        num_entries: cl_uint, image_formats: *mut cl_image_format, num_image_formats: *mut cl_uint) -> cl_int;
    /// Queries a memory object.
    V1_0 fn clGetMemObjectInfo(memobj: cl_mem, name: cl_mem_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Queries an image.
    V1_0 fn clGetImageInfo(image: cl_mem, name: cl_image_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Queries a pipe.
    V2_0 fn clGetPipeInfo(pipe: cl_mem, name: cl_pipe_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Asks for a call when a memory object is freed.
    V1_1 fn clSetMemObjectDestructorCallback(memobj: cl_mem, pfn_notify: Option<MemCallback>,
        user_data: *mut c_void) -> cl_int;
    /// Allocates shared virtual memory.
    V2_0 fn clSVMAlloc(context: cl_context, flags: cl_svm_mem_flags, size: usize,
        alignment: cl_uint) -> *mut c_void;
    /// Frees shared virtual memory at once.
    V2_0 fn clSVMFree(context: cl_context, svm_pointer: *mut c_void) -> ();
    /// Makes a sampler from its three settings.
    V1_0 fn clCreateSampler(context: cl_context, normalized_coords: cl_bool, addressing_mode: cl_addressing_mode,
        filter_mode: cl_filter_mode, errcode_ret: *mut cl_int) -> cl_sampler;
    /// Makes a sampler from a property list.
    V2_0 fn clCreateSamplerWithProperties(context: cl_context, sampler_properties: *const cl_sampler_properties,
        errcode_ret: *mut cl_int) -> cl_sampler;
    /// Adds a reference to a sampler.
    V1_0 fn clRetainSampler(sampler: cl_sampler) -> cl_int;
    /// Drops a reference to a sampler.
    V1_0 fn clReleaseSampler(sampler: cl_sampler) -> cl_int;
    /// Queries a sampler.
    V1_0 fn clGetSamplerInfo(sampler: cl_sampler, name: cl_sampler_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;

    // Programs and kernels
    /// Makes a program of OpenCL C.
    V1_0 fn clCreateProgramWithSource(context: cl_context, count: cl_uint, strings: *mut *const c_char,
        lengths: *const usize, errcode_ret: *mut cl_int) -> cl_program;
    /// Makes a program of one binary for each device.
    V1_0 fn clCreateProgramWithBinary(context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id,
        lengths: *const usize, binaries: *mut *const u8, binary_status: *mut cl_int,
        errcode_ret: *mut cl_int) -> cl_program;
    /// Makes a program of kernels that the devices bring.
    V1_2 fn clCreateProgramWithBuiltInKernels(context: cl_context, num_devices: cl_uint,
        device_list: *const cl_device_id, kernel_names: *const c_char, errcode_ret: *mut cl_int) -> cl_program;
    /// Makes a program of an intermediate language.
    V2_1 fn clCreateProgramWithIL(context: cl_context, il: *const c_void, length: usize,
        errcode_ret: *mut cl_int) -> cl_program;
    /// Adds a reference to a program.
    V1_0 fn clRetainProgram(program: cl_program) -> cl_int;
    /// Drops a reference to a program.
    V1_0 fn clReleaseProgram(program: cl_program) -> cl_int;
    /// Compiles and links a program.
    V1_0 fn clBuildProgram(program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id,
        options: *const c_char, pfn_notify: Option<ProgramCallback>, user_data: *mut c_void) -> cl_int;
    /// Compiles a program without linking it.
    V1_2 fn clCompileProgram(program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id,
        options: *const c_char, num_input_headers: cl_uint, input_headers: *const cl_program,
        header_include_names: *mut *const c_char, pfn_notify: Option<ProgramCallback>,
        user_data: *mut c_void) -> cl_int;
    /// Links compiled programs into a new one.
    V1_2 fn clLinkProgram(context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id,
        options: *const c_char, num_input_programs: cl_uint, input_programs: *const cl_program,
        pfn_notify: Option<ProgramCallback>, user_data: *mut c_void, errcode_ret: *mut cl_int) -> cl_program;
    /// Asks for a call when a program is freed.
    V2_2 fn clSetProgramReleaseCallback(program: cl_program, pfn_notify: Option<ProgramCallback>,
        user_data: *mut c_void) -> cl_int;
    /// Sets a SPIR-V constant for the next build.
    V2_2 fn clSetProgramSpecializationConstant(program: cl_program, spec_id: cl_uint, spec_size: usize,
        spec_value: *const c_void) -> cl_int;
    /// Lets the compiler be unloaded, before OpenCL 1.2.
    V1_0 fn clUnloadCompiler() -> cl_int;
    /// Lets a platform unload its compiler.
    V1_2 fn clUnloadPlatformCompiler(platform: cl_platform_id) -> cl_int;
    /// Queries a program.
    V1_0 fn clGetProgramInfo(program: cl_program, name: cl_program_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Queries a program's build for one device.
    V1_0 fn clGetProgramBuildInfo(program: cl_program, device: cl_device_id, name: cl_program_build_info,
        size: usize, value: *mut c_void, size_ret: *mut usize) -> cl_int;
    /// Makes the kernel of a given name.
    V1_0 fn clCreateKernel(program: cl_program, kernel_name: *const c_char, errcode_ret: *mut cl_int) -> cl_kernel;
    /// Makes all the kernels of a program.
    V1_0 fn clCreateKernelsInProgram(program: cl_program, num_kernels: cl_uint, kernels: *mut cl_kernel,
        num_kernels_ret: *mut cl_uint) -> cl_int;
    /// Copies a kernel with its arguments.
    V2_1 fn clCloneKernel(source_kernel: cl_kernel, errcode_ret: *mut cl_int) -> cl_kernel;
    /// Adds a reference to a kernel.
    V1_0 fn clRetainKernel(kernel: cl_kernel) -> cl_int;
    /// Drops a reference to a kernel.
    V1_0 fn clReleaseKernel(kernel: cl_kernel) -> cl_int;
    /// Sets an argument.
    V1_0 fn clSetKernelArg(kernel: cl_kernel, arg_index: cl_uint, arg_size: usize,
        arg_value: *const c_void) -> cl_int;
    /// Sets an argument to shared virtual memory.
    V2_0 fn clSetKernelArgSVMPointer(kernel: cl_kernel, arg_index: cl_uint, arg_value: *const c_void) -> cl_int;
    /// Tells a kernel what it reaches beside its arguments.
    V2_0 fn clSetKernelExecInfo(kernel: cl_kernel, name: cl_kernel_exec_info, size: usize,
        value: *const c_void) -> cl_int;
    /// Queries a kernel.
    V1_0 fn clGetKernelInfo(kernel: cl_kernel, name: cl_kernel_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Queries a kernel's parameter.
    V1_2 fn clGetKernelArgInfo(kernel: cl_kernel, arg_index: cl_uint, name: cl_kernel_arg_info, size: usize,
        value: *mut c_void, size_ret: *mut usize) -> cl_int;
    /// Queries a kernel on one device.
    V1_0 fn clGetKernelWorkGroupInfo(kernel: cl_kernel, device: cl_device_id, name: cl_kernel_work_group_info,
        size: usize, value: *mut c_void, size_ret: *mut usize) -> cl_int;
    /// Queries a kernel's sub-groups on one device.
    V2_1 fn clGetKernelSubGroupInfo(kernel: cl_kernel, device: cl_device_id, name: cl_kernel_sub_group_info,
        input_value_size: usize, input_value: *const c_void, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Asks which local size the driver would choose.
    V3_1 fn clGetKernelSuggestedLocalWorkSize(queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint,
        global_work_offset: *const usize, global_work_size: *const usize,
        suggested_local_work_size: *mut usize) -> cl_int;

    // Events
    /// Waits for events.
    V1_0 fn clWaitForEvents(num_events: cl_uint, event_list: *const cl_event) -> cl_int;
    /// Queries an event.
    V1_0 fn clGetEventInfo(event: cl_event, name: cl_event_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Reads a command's times.
    V1_0 fn clGetEventProfilingInfo(event: cl_event, name: cl_profiling_info, size: usize, value: *mut c_void,
        size_ret: *mut usize) -> cl_int;
    /// Makes an event that the host sets.
    V1_1 fn clCreateUserEvent(context: cl_context, errcode_ret: *mut cl_int) -> cl_event;
    /// Completes or fails a user event.
    V1_1 fn clSetUserEventStatus(event: cl_event, execution_status: cl_int) -> cl_int;
    /// Asks for a call when a command reaches a stage.
    V1_1 fn clSetEventCallback(event: cl_event, command_exec_callback_type: cl_int,
        pfn_notify: Option<EventCallback>, user_data: *mut c_void) -> cl_int;
    /// Adds a reference to an event.
    V1_0 fn clRetainEvent(event: cl_event) -> cl_int;
    /// Drops a reference to an event.
    V1_0 fn clReleaseEvent(event: cl_event) -> cl_int;

    // Commands
    /// Transfers from a buffer to the host.
    V1_0 fn clEnqueueReadBuffer(queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool, offset: usize,
        size: usize, ptr: *mut c_void, num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Transfers a rectangle from a buffer to the host.
    V1_1 fn clEnqueueReadBufferRect(queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool,
        buffer_origin: *const usize, host_origin: *const usize, region: *const usize, buffer_row_pitch: usize,
        buffer_slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, ptr: *mut c_void,
        num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Transfers from the host to a buffer.
    V1_0 fn clEnqueueWriteBuffer(queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool, offset: usize,
        size: usize, ptr: *const c_void, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Transfers a rectangle from the host to a buffer.
    V1_1 fn clEnqueueWriteBufferRect(queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool,
        buffer_origin: *const usize, host_origin: *const usize, region: *const usize, buffer_row_pitch: usize,
        buffer_slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, ptr: *const c_void,
        num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Fills a buffer with a pattern.
    V1_2 fn clEnqueueFillBuffer(queue: cl_command_queue, buffer: cl_mem, pattern: *const c_void,
        pattern_size: usize, offset: usize, size: usize, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Copies between buffers.
    V1_0 fn clEnqueueCopyBuffer(queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem, src_offset: usize,
        dst_offset: usize, size: usize, num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Copies a rectangle between buffers.
    V1_1 fn clEnqueueCopyBufferRect(queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem,
        src_origin: *const usize, dst_origin: *const usize, region: *const usize, src_row_pitch: usize,
        src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Transfers from an image to the host.
    V1_0 fn clEnqueueReadImage(queue: cl_command_queue, image: cl_mem, blocking_read: cl_bool, origin: *const usize,
        region: *const usize, row_pitch: usize, slice_pitch: usize, ptr: *mut c_void, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Transfers from the host to an image.
    V1_0 fn clEnqueueWriteImage(queue: cl_command_queue, image: cl_mem, blocking_write: cl_bool,
        origin: *const usize, region: *const usize, input_row_pitch: usize, input_slice_pitch: usize,
        ptr: *const c_void, num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Fills an image with a colour.
    V1_2 fn clEnqueueFillImage(queue: cl_command_queue, image: cl_mem, fill_color: *const c_void,
        origin: *const usize, region: *const usize, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Copies between images.
    V1_0 fn clEnqueueCopyImage(queue: cl_command_queue, src_image: cl_mem, dst_image: cl_mem,
        src_origin: *const usize, dst_origin: *const usize, region: *const usize, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Copies from an image to a buffer.
    V1_0 fn clEnqueueCopyImageToBuffer(queue: cl_command_queue, src_image: cl_mem, dst_buffer: cl_mem,
        src_origin: *const usize, region: *const usize, dst_offset: usize, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Copies from a buffer to an image.
    V1_0 fn clEnqueueCopyBufferToImage(queue: cl_command_queue, src_buffer: cl_mem, dst_image: cl_mem,
        src_offset: usize, dst_origin: *const usize, region: *const usize, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Maps a buffer into host memory.
    V1_0 fn clEnqueueMapBuffer(queue: cl_command_queue, buffer: cl_mem, blocking_map: cl_bool,
        map_flags: cl_map_flags, offset: usize, size: usize, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event, errcode_ret: *mut cl_int) -> *mut c_void;
    /// Maps an image into host memory.
    V1_0 fn clEnqueueMapImage(queue: cl_command_queue, image: cl_mem, blocking_map: cl_bool,
        map_flags: cl_map_flags, origin: *const usize, region: *const usize, image_row_pitch: *mut usize,
        image_slice_pitch: *mut usize, num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event,
        errcode_ret: *mut cl_int) -> *mut c_void;
    /// Ends a mapping.
    V1_0 fn clEnqueueUnmapMemObject(queue: cl_command_queue, memobj: cl_mem, mapped_ptr: *mut c_void,
        num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Moves memory objects to a device or the host.
    V1_2 fn clEnqueueMigrateMemObjects(queue: cl_command_queue, num_mem_objects: cl_uint,
        mem_objects: *const cl_mem, flags: cl_mem_migration_flags, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Launches a kernel.
    V1_0 fn clEnqueueNDRangeKernel(queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint,
        global_work_offset: *const usize, global_work_size: *const usize, local_work_size: *const usize,
        num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Launches one work-item.
    V1_0 fn clEnqueueTask(queue: cl_command_queue, kernel: cl_kernel, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Runs a host function as a command.
    V1_0 fn clEnqueueNativeKernel(queue: cl_command_queue, user_func: Option<NativeKernel>, args: *mut c_void,
        cb_args: usize, num_mem_objects: cl_uint, mem_list: *const cl_mem, args_mem_loc: *mut *const c_void,
        num_waits: cl_uint, waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Marks the end of the commands so far, before OpenCL 1.2.
    V1_0 fn clEnqueueMarker(queue: cl_command_queue, event: *mut cl_event) -> cl_int;
    /// Marks the end of some commands, or of all so far.
    V1_2 fn clEnqueueMarkerWithWaitList(queue: cl_command_queue, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Holds later commands until events end, before OpenCL 1.2.
    V1_0 fn clEnqueueWaitForEvents(queue: cl_command_queue, num_events: cl_uint,
        event_list: *const cl_event) -> cl_int;
    /// Holds later commands until earlier ones end, before OpenCL 1.2.
    V1_0 fn clEnqueueBarrier(queue: cl_command_queue) -> cl_int;
    /// Holds later commands until some events, or all earlier commands, end.
    V1_2 fn clEnqueueBarrierWithWaitList(queue: cl_command_queue, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Frees shared virtual memory in its turn.
    V2_0 fn clEnqueueSVMFree(queue: cl_command_queue, num_svm_pointers: cl_uint, svm_pointers: *mut *mut c_void,
        pfn_free_func: Option<SvmFreeCallback>, user_data: *mut c_void, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Copies shared virtual memory.
    V2_0 fn clEnqueueSVMMemcpy(queue: cl_command_queue, blocking_copy: cl_bool, dst_ptr: *mut c_void,
        src_ptr: *const c_void, size: usize, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Fills shared virtual memory with a pattern.
    V2_0 fn clEnqueueSVMMemFill(queue: cl_command_queue, svm_ptr: *mut c_void, pattern: *const c_void,
        pattern_size: usize, size: usize, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Gives the host access to shared virtual memory.
    V2_0 fn clEnqueueSVMMap(queue: cl_command_queue, blocking_map: cl_bool, flags: cl_map_flags,
        svm_ptr: *mut c_void, size: usize, num_waits: cl_uint, waits: *const cl_event,
        event: *mut cl_event) -> cl_int;
    /// Ends that access.
    V2_0 fn clEnqueueSVMUnmap(queue: cl_command_queue, svm_ptr: *mut c_void, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
    /// Moves shared virtual memory to a device or the host.
    V2_1 fn clEnqueueSVMMigrateMem(queue: cl_command_queue, num_svm_pointers: cl_uint,
        svm_pointers: *mut *const c_void, sizes: *const usize, flags: cl_mem_migration_flags, num_waits: cl_uint,
        waits: *const cl_event, event: *mut cl_event) -> cl_int;
}
