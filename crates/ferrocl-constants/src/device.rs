//! What a device is and offers.

flags! {
    /// The kinds of device.
    #[doc(alias = "cl_device_type")]
    DeviceType, prefix "CL_DEVICE_TYPE_";

    DEFAULT = 1 << 0, "CL_DEVICE_TYPE_DEFAULT", "The platform's default device.";
    CPU = 1 << 1, "CL_DEVICE_TYPE_CPU", "The host's processor.";
    GPU = 1 << 2, "CL_DEVICE_TYPE_GPU", "A graphics processor.";
    ACCELERATOR = 1 << 3, "CL_DEVICE_TYPE_ACCELERATOR", "A dedicated accelerator.";
    CUSTOM = 1 << 4, "CL_DEVICE_TYPE_CUSTOM", "A device that runs only its built-in kernels.";
    ALL = 0xFFFFFFFF, "CL_DEVICE_TYPE_ALL", "Every device but the custom ones.";
}

flags! {
    /// What a device offers for one floating-point type.
    #[doc(alias = "cl_device_fp_config")]
    FpConfig, prefix "CL_FP_";

    DENORM = 1 << 0, "CL_FP_DENORM", "Subnormal numbers.";
    INF_NAN = 1 << 1, "CL_FP_INF_NAN", "Infinities and quiet NaNs.";
    ROUND_TO_NEAREST = 1 << 2, "CL_FP_ROUND_TO_NEAREST", "Rounding to the nearest even value.";
    ROUND_TO_ZERO = 1 << 3, "CL_FP_ROUND_TO_ZERO", "Rounding towards zero.";
    ROUND_TO_INF = 1 << 4, "CL_FP_ROUND_TO_INF", "Rounding towards either infinity.";
    FMA = 1 << 5, "CL_FP_FMA", "Fused multiply-add as in IEEE 754-2008.";
    SOFT_FLOAT = 1 << 6, "CL_FP_SOFT_FLOAT", "The basic operations run in software.";
    CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", "Division and square root can be correctly rounded.";
}

codes! {
    /// The kind of cache in front of global memory.
    #[doc(alias = "cl_device_mem_cache_type")]
    MemCacheType: u32, prefix "CL_", else Unknown;

    None = 0x0, "CL_NONE", "No cache.";
    ReadOnlyCache = 0x1, "CL_READ_ONLY_CACHE", "Only reads are cached.";
    ReadWriteCache = 0x2, "CL_READ_WRITE_CACHE", "Reads and writes are cached.";
}

codes! {
    /// Where local memory lives.
    #[doc(alias = "cl_device_local_mem_type")]
    LocalMemType: u32, prefix "CL_", else Unknown;

    None = 0x0, "CL_NONE", "Nowhere; only a custom device may lack it.";
    Local = 0x1, "CL_LOCAL", "In dedicated storage.";
    Global = 0x2, "CL_GLOBAL", "In global memory.";
}

flags! {
    /// What a device can run.
    #[doc(alias = "cl_device_exec_capabilities")]
    ExecCapabilities, prefix "CL_EXEC_";

    KERNEL = 1 << 0, "CL_EXEC_KERNEL", "OpenCL kernels.";
    NATIVE_KERNEL = 1 << 1, "CL_EXEC_NATIVE_KERNEL", "Host functions.";
}

flags! {
    /// The kinds of shared virtual memory.
    #[doc(alias = "cl_device_svm_capabilities")]
    SvmCapabilities, prefix "CL_DEVICE_SVM_";

    COARSE_GRAIN_BUFFER = 1 << 0, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", "Allocations that the host maps before use.";
    FINE_GRAIN_BUFFER = 1 << 1, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER", "Allocations that the host uses without mapping.";
    FINE_GRAIN_SYSTEM = 1 << 2, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", "Any host memory.";
    ATOMICS = 1 << 3, "CL_DEVICE_SVM_ATOMICS", "Atomics that host and device both see.";
}

flags! {
    /// The orderings and scopes of atomics and fences.
    #[doc(alias = "cl_device_atomic_capabilities")]
    AtomicCapabilities, prefix "CL_DEVICE_ATOMIC_";

    ORDER_RELAXED = 1 << 0, "CL_DEVICE_ATOMIC_ORDER_RELAXED", "Relaxed ordering.";
    ORDER_ACQ_REL = 1 << 1, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", "Acquire and release ordering.";
    ORDER_SEQ_CST = 1 << 2, "CL_DEVICE_ATOMIC_ORDER_SEQ_CST", "Sequentially consistent ordering.";
    SCOPE_WORK_ITEM = 1 << 3, "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM", "The scope of one work-item.";
    SCOPE_WORK_GROUP = 1 << 4, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP", "The scope of one work-group.";
    SCOPE_DEVICE = 1 << 5, "CL_DEVICE_ATOMIC_SCOPE_DEVICE", "The scope of one device.";
    SCOPE_ALL_DEVICES = 1 << 6, "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES", "The scope of all devices that share the memory.";
}

flags! {
    /// How kernels can launch kernels.
    #[doc(alias = "cl_device_device_enqueue_capabilities")]
    DeviceEnqueueCapabilities, prefix "CL_DEVICE_QUEUE_";

    SUPPORTED = 1 << 0, "CL_DEVICE_QUEUE_SUPPORTED", "The device has queues of its own.";
    REPLACEABLE_DEFAULT = 1 << 1, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT", "Its default queue can be replaced.";
}

flags! {
    /// The inputs that integer dot products take.
    #[doc(alias = "cl_device_integer_dot_product_capabilities")]
    IntegerDotProductCapabilities, prefix "CL_DEVICE_INTEGER_DOT_PRODUCT_";

    INPUT_4X8BIT_PACKED = 1 << 0, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED", "Four bytes packed in a `uint`.";
    INPUT_4X8BIT = 1 << 1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT", "Vectors of four bytes.";
}

codes! {
    /// The ways to split a device.
    #[doc(alias = "cl_device_partition_property")]
    PartitionProperty: isize, prefix "CL_DEVICE_PARTITION_", else Unknown;

    ByCountsListEnd = 0x0, "CL_DEVICE_PARTITION_BY_COUNTS_LIST_END", "Ends the list of counts.";
    Equally = 0x1086, "CL_DEVICE_PARTITION_EQUALLY", "Into as many parts of one size as fit.";
    ByCounts = 0x1087, "CL_DEVICE_PARTITION_BY_COUNTS", "Into parts of the listed sizes.";
    ByAffinityDomain = 0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN", "Along a level of the memory hierarchy.";
}

flags! {
    /// What the compute units of one sub-device share.
    #[doc(alias = "cl_device_affinity_domain")]
    AffinityDomain, prefix "CL_DEVICE_AFFINITY_DOMAIN_";

    NUMA = 1 << 0, "CL_DEVICE_AFFINITY_DOMAIN_NUMA", "A NUMA node.";
    L4_CACHE = 1 << 1, "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE", "A level 4 cache.";
    L3_CACHE = 1 << 2, "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE", "A level 3 cache.";
    L2_CACHE = 1 << 3, "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE", "A level 2 cache.";
    L1_CACHE = 1 << 4, "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE", "A level 1 cache.";
    NEXT_PARTITIONABLE = 1 << 5, "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE", "The outermost of these that splits the device.";
}

codes! {
    /// The ids of vendors that have no PCI id.
    #[doc(alias = "cl_khronos_vendor_id")]
    KhronosVendorId: u32, prefix "CL_KHRONOS_VENDOR_ID_", else Unknown;

    Codeplay = 0x10004, "CL_KHRONOS_VENDOR_ID_CODEPLAY", "Codeplay.";
    Pocl = 0x10006, "CL_KHRONOS_VENDOR_ID_POCL", "The PoCL project.";
}

flags! {
    /// What recorded kernels may do.
    #[doc(alias = "cl_device_command_buffer_capabilities_khr")]
    CommandBufferCapabilities, prefix "CL_COMMAND_BUFFER_CAPABILITY_";

    KERNEL_PRINTF_KHR = 1 << 0, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR", "Call `printf`.";
    DEVICE_SIDE_ENQUEUE_KHR = 1 << 1, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR", "Launch kernels.";
}

flags! {
    /// Optional instructions of Intel's GPUs.
    #[doc(alias = "cl_device_feature_capabilities_intel")]
    FeatureCapabilitiesIntel, prefix "CL_DEVICE_FEATURE_FLAG_";

    DP4A_INTEL = 1 << 0, "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL", "Dot products of four bytes.";
    DPAS_INTEL = 1 << 1, "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL", "Systolic matrix products.";
}
