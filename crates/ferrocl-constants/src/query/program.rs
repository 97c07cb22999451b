//! The names of program and kernel queries.

codes! {
    /// The queries of a program.
    #[doc(alias = "cl_program_info")]
    ProgramInfo: u32, prefix "CL_PROGRAM_";

    ReferenceCount = 0x1160, "CL_PROGRAM_REFERENCE_COUNT", "The references to it, for finding leaks.";
    Context = 0x1161, "CL_PROGRAM_CONTEXT", "The context that it belongs to.";
    NumDevices = 0x1162, "CL_PROGRAM_NUM_DEVICES", "The number of its devices.";
    Devices = 0x1163, "CL_PROGRAM_DEVICES", "Its devices.";
    Source = 0x1164, "CL_PROGRAM_SOURCE", "Its source; empty if it was made from something else.";
    Il = 0x1169, "CL_PROGRAM_IL", "Its intermediate language; empty if it was made from something else.";
    BinarySizes = 0x1165, "CL_PROGRAM_BINARY_SIZES", "The bytes in each device's binary.";
    Binaries = 0x1166, "CL_PROGRAM_BINARIES", "Each device's binary.";
    NumKernels = 0x1167, "CL_PROGRAM_NUM_KERNELS", "The number of its kernels.";
    KernelNames = 0x1168, "CL_PROGRAM_KERNEL_NAMES", "The names of its kernels.";
    ScopeGlobalCtorsPresent = 0x116A, "CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT", "Whether its variables have constructors.";
    ScopeGlobalDtorsPresent = 0x116B, "CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT", "Whether its variables have destructors.";
}

codes! {
    /// The queries of a program's build for one device.
    #[doc(alias = "cl_program_build_info")]
    ProgramBuildInfo: u32, prefix "CL_PROGRAM_";

    BuildStatus = 0x1181, "CL_PROGRAM_BUILD_STATUS", "How the last build went.";
    BuildOptions = 0x1182, "CL_PROGRAM_BUILD_OPTIONS", "The options of the last build.";
    BuildLog = 0x1183, "CL_PROGRAM_BUILD_LOG", "What the compiler said in the last build.";
    BinaryType = 0x1184, "CL_PROGRAM_BINARY_TYPE", "What the build produced.";
    BuildGlobalVariableTotalSize = 0x1185, "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", "The bytes of program-scope variables.";
}

codes! {
    /// The queries of a kernel.
    #[doc(alias = "cl_kernel_info")]
    KernelInfo: u32, prefix "CL_KERNEL_";

    FunctionName = 0x1190, "CL_KERNEL_FUNCTION_NAME", "Its name in the source.";
    NumArgs = 0x1191, "CL_KERNEL_NUM_ARGS", "The number of its parameters.";
    ReferenceCount = 0x1192, "CL_KERNEL_REFERENCE_COUNT", "The references to it, for finding leaks.";
    Context = 0x1193, "CL_KERNEL_CONTEXT", "The context that it belongs to.";
    Program = 0x1194, "CL_KERNEL_PROGRAM", "The program that it comes from.";
    Attributes = 0x1195, "CL_KERNEL_ATTRIBUTES", "The attributes that it was declared with.";
}

codes! {
    /// The queries of a kernel's parameter.
    #[doc(alias = "cl_kernel_arg_info")]
    KernelArgInfo: u32, prefix "CL_KERNEL_";

    ArgName = 0x119A, "CL_KERNEL_ARG_NAME", "The parameter's name.";
    ArgTypeName = 0x1198, "CL_KERNEL_ARG_TYPE_NAME", "The parameter's type, without qualifiers.";
    ArgAddressQualifier = 0x1196, "CL_KERNEL_ARG_ADDRESS_QUALIFIER", "The parameter's address space.";
    ArgAccessQualifier = 0x1197, "CL_KERNEL_ARG_ACCESS_QUALIFIER", "How the kernel uses an image or pipe parameter.";
    ArgTypeQualifier = 0x1199, "CL_KERNEL_ARG_TYPE_QUALIFIER", "The qualifiers of the parameter's type.";
}

codes! {
    /// The queries of a kernel on one device.
    #[doc(alias = "cl_kernel_work_group_info")]
    KernelWorkGroupInfo: u32, prefix "CL_KERNEL_";

    WorkGroupSize = 0x11B0, "CL_KERNEL_WORK_GROUP_SIZE", "The most work-items in a work-group of this kernel.";
    CompileWorkGroupSize = 0x11B1, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE", "The local size that the source requires; zeros if none.";
    PreferredWorkGroupSizeMultiple = 0x11B3, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "Its work-groups run best at a multiple of this size.";
    LocalMemSize = 0x11B2, "CL_KERNEL_LOCAL_MEM_SIZE", "The bytes of local memory that it uses, with the arguments set so far.";
    PrivateMemSize = 0x11B4, "CL_KERNEL_PRIVATE_MEM_SIZE", "The bytes of private memory that each work-item uses.";
    GlobalWorkSize = 0x11B5, "CL_KERNEL_GLOBAL_WORK_SIZE", "The largest global size of a built-in kernel, or on a custom device.";
}

codes! {
    /// The queries of a kernel's sub-groups on one device.
    #[doc(alias = "cl_kernel_sub_group_info")]
    KernelSubGroupInfo: u32, prefix "CL_KERNEL_";

    MaxNumSubGroups = 0x11B9, "CL_KERNEL_MAX_NUM_SUB_GROUPS", "The most sub-groups in a work-group of this kernel.";
    CompileNumSubGroups = 0x11BA, "CL_KERNEL_COMPILE_NUM_SUB_GROUPS", "The number of sub-groups that the source requires; 0 if none.";
    MaxSubGroupSizeForNdrange = 0x2033, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE", "The largest sub-group at a given local size.";
    SubGroupCountForNdrange = 0x2034, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", "The number of sub-groups at a given local size.";
    LocalSizeForSubGroupCount = 0x11B8, "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT", "A local size that gives a wanted number of sub-groups.";
}
