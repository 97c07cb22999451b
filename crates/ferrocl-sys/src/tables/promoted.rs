//! Extensions that bring a later version's core function to an earlier platform.

use super::*;

functions! {
    /// The function of `cl_khr_il_program`, which is core from OpenCL 2.1.
    IlProgramApi;

    /// Makes a program of SPIR-V.
    V1_0 fn clCreateProgramWithILKHR(context: cl_context, il: *const c_void, length: usize,
        errcode_ret: *mut cl_int) -> cl_program;
}

functions! {
    /// The function of `cl_khr_subgroups`, which is core from OpenCL 2.1.
    SubGroupsApi;

    /// Queries a kernel's sub-groups on one device.
    V1_0 fn clGetKernelSubGroupInfoKHR(in_kernel: cl_kernel, in_device: cl_device_id,
        name: cl_kernel_sub_group_info, input_value_size: usize, input_value: *const c_void, size: usize,
        value: *mut c_void, size_ret: *mut usize) -> cl_int;
}

functions! {
    /// The function of `cl_khr_suggested_local_work_size`, which is core from OpenCL 3.1.
    SuggestedLocalWorkSizeApi;

    /// Asks which local size the driver would choose.
    V1_0 fn clGetKernelSuggestedLocalWorkSizeKHR(queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint,
        global_work_offset: *const usize, global_work_size: *const usize,
        suggested_local_work_size: *mut usize) -> cl_int;
}
