//! The C typedefs, grouped by the type that they stand for.

use std::ffi::c_void;

aliases! {
    i8, "A scalar of fixed width.": cl_char;
    u8, "A scalar of fixed width.": cl_uchar;
    i16, "A scalar of fixed width.": cl_short;
    u16, "A scalar of fixed width.": cl_ushort, cl_half;
    i32, "A scalar of fixed width.": cl_int, cl_GLint;
    u32, "A scalar of fixed width.": cl_uint, cl_GLenum, cl_GLuint;
    i64, "A scalar of fixed width.": cl_long;
    u64, "A scalar of fixed width.": cl_ulong;
    f32, "A scalar of fixed width.": cl_float;
    f64, "A scalar of fixed width.": cl_double;
    *mut c_void, "A handle to an object of the driver.": cl_platform_id, cl_device_id, cl_context,
        cl_command_queue, cl_mem, cl_program, cl_kernel, cl_event, cl_sampler, cl_GLsync,
        cl_command_buffer_khr, cl_mutable_command_khr, cl_semaphore_khr;
    cl_uint, "A 32-bit code or number.": cl_bool, cl_platform_info, cl_device_info, cl_device_mem_cache_type,
        cl_device_local_mem_type, cl_context_info, cl_command_queue_info, cl_channel_order, cl_channel_type,
        cl_mem_object_type, cl_mem_info, cl_image_info, cl_addressing_mode, cl_filter_mode, cl_sampler_info,
        cl_program_info, cl_program_build_info, cl_kernel_info, cl_kernel_work_group_info, cl_event_info,
        cl_command_type, cl_profiling_info, cl_buffer_create_type, cl_program_binary_type, cl_kernel_arg_info,
        cl_kernel_arg_address_qualifier, cl_kernel_arg_access_qualifier, cl_pipe_info, cl_kernel_exec_info,
        cl_kernel_sub_group_info, cl_khronos_vendor_id, cl_version, cl_gl_context_info, cl_gl_object_type,
        cl_gl_texture_info, cl_sync_point_khr, cl_command_buffer_info_khr, cl_command_buffer_state_khr,
        cl_semaphore_info_khr;
    cl_ulong, "The 64 bits behind flag sets and property lists.": cl_bitfield, cl_properties;
    cl_bitfield, "A flag set.": cl_device_type, cl_device_fp_config, cl_device_exec_capabilities,
        cl_command_queue_properties, cl_mem_flags, cl_map_flags, cl_device_affinity_domain,
        cl_mem_migration_flags, cl_kernel_arg_type_qualifier, cl_device_svm_capabilities, cl_svm_mem_flags,
        cl_device_atomic_capabilities, cl_device_device_enqueue_capabilities,
        cl_device_integer_dot_product_capabilities, cl_command_buffer_flags_khr,
        cl_device_command_buffer_capabilities_khr;
    isize, "A pointer-sized key or value in a property list.": cl_context_properties,
        cl_device_partition_property, cl_pipe_properties;
    cl_int, "A signed 32-bit code.": cl_build_status;
    cl_properties, "A key or value in a property list.": cl_queue_properties, cl_sampler_properties,
        cl_mem_properties, cl_command_buffer_properties_khr, cl_command_properties_khr, cl_semaphore_properties_khr;
    cl_ulong, "The value of a semaphore that counts.": cl_semaphore_payload_khr;
}
