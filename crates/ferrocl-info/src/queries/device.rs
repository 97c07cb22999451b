//! Device queries: what it is, what it compiles and how it runs kernels.

use super::*;

queries! {
    IDENTITY: DeviceInfo for Device::subject();

    /// The device's name.
    name: String = Name "CL_DEVICE_NAME", since V1_0;
    /// The kind of device.
    device_type: DeviceType = Type "CL_DEVICE_TYPE", since V1_0;
    /// Who made the device.
    vendor: String = Vendor "CL_DEVICE_VENDOR", since V1_0;
    /// The vendor's PCI or Khronos id.
    vendor_id: u32 = VendorId "CL_DEVICE_VENDOR_ID", since V1_0;
    /// The platform that it belongs to.
    _: Address = Platform "CL_DEVICE_PLATFORM", since V1_0;
    /// The OpenCL version, followed by the vendor's own text.
    version: VersionText = Version "CL_DEVICE_VERSION", since V1_0;
    /// The OpenCL version as a number.
    numeric_version: Version = NumericVersion "CL_DEVICE_NUMERIC_VERSION", since V3_0;
    /// The driver's version, in the vendor's own form.
    driver_version: String = DriverVersion "CL_DRIVER_VERSION", since V1_0;
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    profile: String = Profile "CL_DEVICE_PROFILE", since V1_0;
    /// The newest conformance suite that it has passed.
    latest_conformance_version_passed: String =
        LatestConformanceVersionPassed "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", since V3_0;
    /// Whether it can take commands.
    available: bool = Available "CL_DEVICE_AVAILABLE", since V1_0;
    /// The extensions that it has.
    extensions: Extensions = Extensions "CL_DEVICE_EXTENSIONS", since V1_0;
    /// Its extensions, each with its revision.
    extensions_with_version: Vec<NameVersion> = ExtensionsWithVersion "CL_DEVICE_EXTENSIONS_WITH_VERSION", since V3_0;
    /// An id of the device that other processes and APIs share.
    uuid: Uuid = Uuid "CL_DEVICE_UUID", since V3_1, with "cl_khr_device_uuid";
    /// An id of the driver that other processes and APIs share.
    driver_uuid: Uuid = DriverUuid "CL_DRIVER_UUID", since V3_1, with "cl_khr_device_uuid";
    /// Whether it has a Windows adapter id.
    luid_valid: bool = LuidValid "CL_DEVICE_LUID_VALID", since V3_1, with "cl_khr_device_uuid";
    /// Its Windows adapter id.
    luid: [u8; 8] = Luid "CL_DEVICE_LUID", since V3_1, with "cl_khr_device_uuid";
    /// Its Direct3D 12 node within that adapter.
    node_mask: u32 = NodeMask "CL_DEVICE_NODE_MASK", since V3_1, with "cl_khr_device_uuid";
    /// The references to a sub-device; 1 for a root device.
    reference_count: u32 = ReferenceCount "CL_DEVICE_REFERENCE_COUNT", since V1_2;
}

queries! {
    COMPILER: DeviceInfo for Device::subject();

    /// Whether it can build source.
    compiler_available: bool = CompilerAvailable "CL_DEVICE_COMPILER_AVAILABLE", since V1_0;
    /// Whether it can link programs.
    linker_available: bool = LinkerAvailable "CL_DEVICE_LINKER_AVAILABLE", since V1_2;
    /// The newest OpenCL C before 3.0 that it supports in full.
    opencl_c_version: VersionText = OpenclCVersion "CL_DEVICE_OPENCL_C_VERSION", since V1_1;
    /// Every OpenCL C version that it compiles.
    opencl_c_all_versions: Vec<NameVersion> = OpenclCAllVersions "CL_DEVICE_OPENCL_C_ALL_VERSIONS", since V3_0;
    /// The optional features of OpenCL C that it has.
    opencl_c_features: Vec<NameVersion> = OpenclCFeatures "CL_DEVICE_OPENCL_C_FEATURES", since V3_0;
    /// The intermediate languages that it takes, such as `SPIR-V_1.2`.
    il_version: Vec<String> = IlVersion "CL_DEVICE_IL_VERSION", since V2_1, with "cl_khr_il_program";
    /// Those languages, with their versions as numbers.
    ils_with_version: Vec<NameVersion> = IlsWithVersion "CL_DEVICE_ILS_WITH_VERSION", since V3_0;
    /// The extended instruction sets that a SPIR-V module may import.
    spirv_extended_instruction_sets: Vec<String> as StaticNames =
        SpirvExtendedInstructionSets "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS", since V3_1, with "cl_khr_spirv_queries";
    /// The extensions that a SPIR-V module may use.
    spirv_extensions: Vec<String> as StaticNames =
        SpirvExtensions "CL_DEVICE_SPIRV_EXTENSIONS", since V3_1, with "cl_khr_spirv_queries";
    /// The capabilities that a SPIR-V module may declare.
    spirv_capabilities: Vec<u32> =
        SpirvCapabilities "CL_DEVICE_SPIRV_CAPABILITIES", since V3_1, with "cl_khr_spirv_queries";
    /// The names of its built-in kernels.
    built_in_kernels: Vec<String> = BuiltInKernels "CL_DEVICE_BUILT_IN_KERNELS", since V1_2;
    /// Its built-in kernels, each with its version.
    built_in_kernels_with_version: Vec<NameVersion> =
        BuiltInKernelsWithVersion "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", since V3_0;
}

queries! {
    EXECUTION: DeviceInfo for Device::subject();

    /// The number of compute units; a work-group runs on one.
    max_compute_units: u32 = MaxComputeUnits "CL_DEVICE_MAX_COMPUTE_UNITS", since V1_0;
    /// The highest clock rate, in MHz.
    max_clock_frequency: u32 = MaxClockFrequency "CL_DEVICE_MAX_CLOCK_FREQUENCY", since V1_0;
    /// The most dimensions of a launch.
    max_work_item_dimensions: u32 = MaxWorkItemDimensions "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", since V1_0;
    /// The largest local size in each dimension.
    max_work_item_sizes: Vec<usize> =
        MaxWorkItemSizes "CL_DEVICE_MAX_WORK_ITEM_SIZES" | "CL_DEVICE_MAX_WORK_GROUP_SIZES", since V1_0;
    /// The most work-items in a work-group.
    max_work_group_size: usize = MaxWorkGroupSize "CL_DEVICE_MAX_WORK_GROUP_SIZE", since V1_0;
    /// Work-groups run best at a multiple of this size.
    preferred_work_group_size_multiple: usize =
        PreferredWorkGroupSizeMultiple "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", since V3_0;
    /// Whether the local size need not divide the global size.
    non_uniform_work_group_support: bool =
        NonUniformWorkGroupSupport "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", since V3_0;
    /// Whether kernels have `work_group_reduce_add` and its kin.
    work_group_collective_functions_support: bool =
        WorkGroupCollectiveFunctionsSupport "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", since V3_0;
    /// The most sub-groups in a work-group; 0 without sub-groups.
    max_num_sub_groups: u32 = MaxNumSubGroups "CL_DEVICE_MAX_NUM_SUB_GROUPS", since V2_1;
    /// Whether one sub-group may wait for another.
    sub_group_independent_forward_progress: bool =
        SubGroupIndependentForwardProgress "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", since V2_1;
    /// Whether it runs host functions as well as kernels.
    execution_capabilities: ExecCapabilities = ExecutionCapabilities "CL_DEVICE_EXECUTION_CAPABILITIES", since V1_0;
    /// The most bytes of arguments to one kernel.
    max_parameter_size: usize = MaxParameterSize "CL_DEVICE_MAX_PARAMETER_SIZE", since V1_0;
    /// The most bytes that one launch can print.
    printf_buffer_size: usize = PrintfBufferSize "CL_DEVICE_PRINTF_BUFFER_SIZE", since V1_2;
    /// The tick of the timer that profiles commands.
    profiling_timer_resolution: Duration as Tick = ProfilingTimerResolution "CL_DEVICE_PROFILING_TIMER_RESOLUTION", since V1_0;
    /// Whether it prefers that the user synchronises with graphics APIs.
    preferred_interop_user_sync: bool = PreferredInteropUserSync "CL_DEVICE_PREFERRED_INTEROP_USER_SYNC", since V1_2;
}

queries! {
    QUEUES: DeviceInfo for Device::subject();

    /// The properties that a host queue may have.
    queue_on_host_properties: QueueProperties =
        QueueOnHostProperties "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES" | "CL_DEVICE_QUEUE_PROPERTIES", since V1_0;
    /// How its kernels can launch kernels.
    device_enqueue_capabilities: DeviceEnqueueCapabilities =
        DeviceEnqueueCapabilities "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", since V3_0;
    /// The properties that a device queue may have.
    queue_on_device_properties: QueueProperties =
        QueueOnDeviceProperties "CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", since V2_0;
    /// The best size of a device queue, in bytes.
    queue_on_device_preferred_size: u32 =
        QueueOnDevicePreferredSize "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", since V2_0;
    /// The largest size of a device queue, in bytes.
    queue_on_device_max_size: u32 = QueueOnDeviceMaxSize "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", since V2_0;
    /// The most device queues in one context.
    max_on_device_queues: u32 = MaxOnDeviceQueues "CL_DEVICE_MAX_ON_DEVICE_QUEUES", since V2_0;
    /// The most events that a device queue may use at once.
    max_on_device_events: u32 = MaxOnDeviceEvents "CL_DEVICE_MAX_ON_DEVICE_EVENTS", since V2_0;
}

queries! {
    PARTITION: DeviceInfo for Device::subject();

    /// The device that a sub-device was split from.
    parent_device: Option<Device> = ParentDevice "CL_DEVICE_PARENT_DEVICE", since V1_2;
    /// The most sub-devices that it splits into.
    partition_max_sub_devices: u32 = PartitionMaxSubDevices "CL_DEVICE_PARTITION_MAX_SUB_DEVICES", since V1_2;
    /// The ways in which it can be split.
    partition_properties: Vec<PartitionProperty> = PartitionProperties "CL_DEVICE_PARTITION_PROPERTIES", since V1_2;
    /// The levels of memory along which it can be split.
    partition_affinity_domain: AffinityDomain =
        PartitionAffinityDomain "CL_DEVICE_PARTITION_AFFINITY_DOMAIN", since V1_2;
    /// How a sub-device was split from its parent.
    partition_type: Option<Partition> = PartitionType "CL_DEVICE_PARTITION_TYPE", since V1_2;
}
