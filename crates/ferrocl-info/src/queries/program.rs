//! Program and kernel queries.

use super::*;

queries! {
    PROGRAM: ProgramInfo for ProgramHandle::subject();

    /// The references to it, for finding leaks.
    reference_count: u32 = ReferenceCount "CL_PROGRAM_REFERENCE_COUNT", since V1_0;
    /// The context that it belongs to.
    context: ContextHandle = Context "CL_PROGRAM_CONTEXT", since V1_0;
    /// The number of its devices.
    num_devices: u32 = NumDevices "CL_PROGRAM_NUM_DEVICES", since V1_0;
    /// Its devices.
    devices: Vec<Device> = Devices "CL_PROGRAM_DEVICES", since V1_0;
    /// Its source; empty if it was made from something else.
    source: String = Source "CL_PROGRAM_SOURCE", since V1_0;
    /// Its intermediate language; empty if it was made from something else.
    il: Vec<u8> = Il "CL_PROGRAM_IL", since V2_1, with "cl_khr_il_program";
    /// The bytes in each device's binary.
    binary_sizes: Vec<usize> = BinarySizes "CL_PROGRAM_BINARY_SIZES", since V1_0;
    /// The number of its kernels.
    num_kernels: usize = NumKernels "CL_PROGRAM_NUM_KERNELS", since V1_2;
    /// The names of its kernels.
    kernel_names: Vec<String> = KernelNames "CL_PROGRAM_KERNEL_NAMES", since V1_2;
    /// Whether its variables have constructors.
    scope_global_ctors_present: bool = ScopeGlobalCtorsPresent "CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT", since V2_2;
    /// Whether its variables have destructors.
    scope_global_dtors_present: bool = ScopeGlobalDtorsPresent "CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT", since V2_2;
}

queries! {
    BUILD: ProgramBuildInfo for ProgramHandle::build_for(device: &Device);

    /// How the last build went.
    build_status: BuildStatus = BuildStatus "CL_PROGRAM_BUILD_STATUS", since V1_0;
    /// The options of the last build.
    build_options: String = BuildOptions "CL_PROGRAM_BUILD_OPTIONS", since V1_0;
    /// What the compiler said in the last build.
    build_log: String = BuildLog "CL_PROGRAM_BUILD_LOG", since V1_0;
    /// What the build produced.
    binary_type: ProgramBinaryType = BinaryType "CL_PROGRAM_BINARY_TYPE", since V1_2;
    /// The bytes of program-scope variables.
    build_global_variable_total_size: usize =
        BuildGlobalVariableTotalSize "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", since V2_0;
}

queries! {
    KERNEL: KernelInfo for KernelHandle::subject();

    /// Its name in the source.
    function_name: String = FunctionName "CL_KERNEL_FUNCTION_NAME", since V1_0;
    /// The number of its parameters.
    num_args: u32 = NumArgs "CL_KERNEL_NUM_ARGS", since V1_0;
    /// The references to it, for finding leaks.
    reference_count: u32 = ReferenceCount "CL_KERNEL_REFERENCE_COUNT", since V1_0;
    /// The context that it belongs to.
    context: ContextHandle = Context "CL_KERNEL_CONTEXT", since V1_0;
    /// The program that it comes from.
    program: ProgramHandle = Program "CL_KERNEL_PROGRAM", since V1_0;
    /// The attributes that it was declared with.
    attributes: String = Attributes "CL_KERNEL_ATTRIBUTES", since V1_2;
}

queries! {
    ARGUMENT: KernelArgInfo for KernelHandle::argument(index: u32);

    /// The parameter's name.
    arg_name: String = ArgName "CL_KERNEL_ARG_NAME", since V1_2;
    /// The parameter's type, without qualifiers.
    arg_type_name: String = ArgTypeName "CL_KERNEL_ARG_TYPE_NAME", since V1_2;
    /// The parameter's address space.
    arg_address_qualifier: AddressQualifier = ArgAddressQualifier "CL_KERNEL_ARG_ADDRESS_QUALIFIER", since V1_2;
    /// How the kernel uses an image or pipe parameter.
    arg_access_qualifier: AccessQualifier = ArgAccessQualifier "CL_KERNEL_ARG_ACCESS_QUALIFIER", since V1_2;
    /// The qualifiers of the parameter's type.
    arg_type_qualifier: TypeQualifier = ArgTypeQualifier "CL_KERNEL_ARG_TYPE_QUALIFIER", since V1_2;
}

queries! {
    WORK_GROUP: KernelWorkGroupInfo for KernelHandle::work_group(device: &Device);

    /// The most work-items in a work-group of this kernel.
    work_group_size: usize = WorkGroupSize "CL_KERNEL_WORK_GROUP_SIZE", since V1_0;
    /// The local size that the source requires; zeros if none.
    compile_work_group_size: [usize; 3] = CompileWorkGroupSize "CL_KERNEL_COMPILE_WORK_GROUP_SIZE", since V1_0;
    /// Its work-groups run best at a multiple of this size.
    preferred_work_group_size_multiple: usize =
        PreferredWorkGroupSizeMultiple "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", since V1_0;
    /// The bytes of local memory that it uses, with the arguments set so far.
    local_mem_size: u64 = LocalMemSize "CL_KERNEL_LOCAL_MEM_SIZE", since V1_0;
    /// The bytes of private memory that each work-item uses.
    private_mem_size: u64 = PrivateMemSize "CL_KERNEL_PRIVATE_MEM_SIZE", since V1_0;
    /// The largest global size of a built-in kernel, or on a custom device.
    global_work_size: [usize; 3] = GlobalWorkSize "CL_KERNEL_GLOBAL_WORK_SIZE", since V1_2;
}

queries! {
    SUB_GROUP: KernelSubGroupInfo for KernelHandle::sub_groups(device: &Device);

    /// The most sub-groups in a work-group of this kernel.
    max_num_sub_groups: usize = MaxNumSubGroups "CL_KERNEL_MAX_NUM_SUB_GROUPS", since V2_1;
    /// The number of sub-groups that the source requires; 0 if none.
    compile_num_sub_groups: usize = CompileNumSubGroups "CL_KERNEL_COMPILE_NUM_SUB_GROUPS", since V2_1;
}
