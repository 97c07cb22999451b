//! Programs and kernel parameters.

codes! {
    /// How a program's last build went on one device.
    #[doc(alias = "cl_build_status")]
    BuildStatus: i32, prefix "CL_BUILD_", else Unknown;

    Success = 0, "CL_BUILD_SUCCESS", "It succeeded.";
    None = -1, "CL_BUILD_NONE", "There has been none.";
    Error = -2, "CL_BUILD_ERROR", "It failed.";
    InProgress = -3, "CL_BUILD_IN_PROGRESS", "It is still running.";
}

codes! {
    /// What a program holds for one device.
    #[doc(alias = "cl_program_binary_type")]
    ProgramBinaryType: u32, prefix "CL_PROGRAM_BINARY_TYPE_", else Unknown;

    None = 0x0, "CL_PROGRAM_BINARY_TYPE_NONE", "No binary.";
    CompiledObject = 0x1, "CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT", "An object that is yet to be linked.";
    Library = 0x2, "CL_PROGRAM_BINARY_TYPE_LIBRARY", "A library to link with.";
    Executable = 0x4, "CL_PROGRAM_BINARY_TYPE_EXECUTABLE", "Kernels that can run.";
    Intermediate = 0x40E1, "CL_PROGRAM_BINARY_TYPE_INTERMEDIATE", "SPIR that is yet to be compiled.";
}

codes! {
    /// The address space of a kernel parameter.
    #[doc(alias = "cl_kernel_arg_address_qualifier")]
    AddressQualifier: u32, prefix "CL_KERNEL_ARG_ADDRESS_", else Unknown;

    Global = 0x119B, "CL_KERNEL_ARG_ADDRESS_GLOBAL", "Memory that all work-items share.";
    Local = 0x119C, "CL_KERNEL_ARG_ADDRESS_LOCAL", "Memory that one work-group shares.";
    Constant = 0x119D, "CL_KERNEL_ARG_ADDRESS_CONSTANT", "Global memory that is only read.";
    Private = 0x119E, "CL_KERNEL_ARG_ADDRESS_PRIVATE", "A value that each work-item has a copy of.";
}

codes! {
    /// How a kernel uses an image or a pipe.
    #[doc(alias = "cl_kernel_arg_access_qualifier")]
    AccessQualifier: u32, prefix "CL_KERNEL_ARG_ACCESS_", else Unknown;

    ReadOnly = 0x11A0, "CL_KERNEL_ARG_ACCESS_READ_ONLY", "It reads.";
    WriteOnly = 0x11A1, "CL_KERNEL_ARG_ACCESS_WRITE_ONLY", "It writes.";
    ReadWrite = 0x11A2, "CL_KERNEL_ARG_ACCESS_READ_WRITE", "It reads and writes.";
    None = 0x11A3, "CL_KERNEL_ARG_ACCESS_NONE", "The parameter is neither an image nor a pipe.";
}

flags! {
    /// The qualifiers of a kernel parameter.
    #[doc(alias = "cl_kernel_arg_type_qualifier")]
    TypeQualifier, prefix "CL_KERNEL_ARG_TYPE_";

    NONE = 0, "CL_KERNEL_ARG_TYPE_NONE", "No qualifier.";
    CONST = 1 << 0, "CL_KERNEL_ARG_TYPE_CONST", "It points to `const` data.";
    RESTRICT = 1 << 1, "CL_KERNEL_ARG_TYPE_RESTRICT", "It is a `restrict` pointer.";
    VOLATILE = 1 << 2, "CL_KERNEL_ARG_TYPE_VOLATILE", "It points to `volatile` data.";
    PIPE = 1 << 3, "CL_KERNEL_ARG_TYPE_PIPE", "It is a pipe.";
}

codes! {
    /// What a kernel can be told beside its arguments.
    #[doc(alias = "cl_kernel_exec_info")]
    KernelExecInfo: u32, prefix "CL_KERNEL_EXEC_INFO_";

    SvmPtrs = 0x11B6, "CL_KERNEL_EXEC_INFO_SVM_PTRS", "The shared virtual memory that it reaches through other pointers.";
    SvmFineGrainSystem = 0x11B7, "CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM", "Whether it may follow pointers to any host memory.";
}
