//! Device queries that belong to an extension.

use super::*;

queries! {
    KHRONOS: DeviceInfo for Device::subject();

    /// What it offers for `half`.
    half_fp_config: FpConfig = HalfFpConfig "CL_DEVICE_HALF_FP_CONFIG", with "cl_khr_fp16";
    /// The versions of SPIR that it takes.
    spir_versions: Vec<String> = SpirVersions "CL_DEVICE_SPIR_VERSIONS", with "cl_khr_spir";
    /// Its address on the PCI bus.
    pci_bus_info_khr: PciBusInfo = PciBusInfoKhr "CL_DEVICE_PCI_BUS_INFO_KHR", with "cl_khr_pci_bus_info";
    /// What recorded kernels may do.
    command_buffer_capabilities_khr: CommandBufferCapabilities =
        CommandBufferCapabilitiesKhr "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", with "cl_khr_command_buffer";
    /// The properties that a command buffer's queue may have.
    command_buffer_supported_queue_properties_khr: QueueProperties =
        CommandBufferSupportedQueuePropertiesKhr "CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR", with "cl_khr_command_buffer";
    /// The properties that a command buffer's queue must have.
    command_buffer_required_queue_properties_khr: QueueProperties =
        CommandBufferRequiredQueuePropertiesKhr "CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", with "cl_khr_command_buffer";
}

queries! {
    VENDORS: DeviceInfo for Device::subject();

    /// The major number of its CUDA compute capability.
    compute_capability_major_nv: u32 =
        ComputeCapabilityMajorNv "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", with "cl_nv_device_attribute_query";
    /// The minor number of its CUDA compute capability.
    compute_capability_minor_nv: u32 =
        ComputeCapabilityMinorNv "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", with "cl_nv_device_attribute_query";
    /// The 32-bit registers that one work-group may use.
    registers_per_block_nv: u32 =
        RegistersPerBlockNv "CL_DEVICE_REGISTERS_PER_BLOCK_NV", with "cl_nv_device_attribute_query";
    /// The work-items in a warp.
    warp_size_nv: u32 = WarpSizeNv "CL_DEVICE_WARP_SIZE_NV", with "cl_nv_device_attribute_query";
    /// Whether transfers can run beside kernels.
    gpu_overlap_nv: bool = GpuOverlapNv "CL_DEVICE_GPU_OVERLAP_NV", with "cl_nv_device_attribute_query";
    /// Whether a watchdog ends long kernels.
    kernel_exec_timeout_nv: bool =
        KernelExecTimeoutNv "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", with "cl_nv_device_attribute_query";
    /// Whether it uses the host's memory.
    integrated_memory_nv: bool =
        IntegratedMemoryNv "CL_DEVICE_INTEGRATED_MEMORY_NV", with "cl_nv_device_attribute_query";
    /// The name that the board is sold under.
    board_name_amd: String = BoardNameAmd "CL_DEVICE_BOARD_NAME_AMD", with "cl_amd_device_attribute_query";
    /// Its PCI device id.
    pcie_id_amd: u32 = PcieIdAmd "CL_DEVICE_PCIE_ID_AMD", with "cl_amd_device_attribute_query";
    /// The major number of its graphics architecture.
    gfxip_major_amd: u32 = GfxipMajorAmd "CL_DEVICE_GFXIP_MAJOR_AMD", with "cl_amd_device_attribute_query";
    /// The minor number of its graphics architecture.
    gfxip_minor_amd: u32 = GfxipMinorAmd "CL_DEVICE_GFXIP_MINOR_AMD", with "cl_amd_device_attribute_query";
    /// The time from the Unix epoch to the zero of its profiling timer.
    profiling_timer_offset_amd: Duration =
        ProfilingTimerOffsetAmd "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD", with "cl_amd_device_attribute_query";
    /// Its free memory in KiB: in all, then in the largest block.
    global_free_memory_amd: Vec<usize> =
        GlobalFreeMemoryAmd "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", with "cl_amd_device_attribute_query";
    /// The SIMD units in a compute unit.
    simd_per_compute_unit_amd: u32 =
        SimdPerComputeUnitAmd "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", with "cl_amd_device_attribute_query";
    /// The lanes of a SIMD unit.
    simd_width_amd: u32 = SimdWidthAmd "CL_DEVICE_SIMD_WIDTH_AMD", with "cl_amd_device_attribute_query";
    /// The operations in one instruction of a lane.
    simd_instruction_width_amd: u32 =
        SimdInstructionWidthAmd "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", with "cl_amd_device_attribute_query";
    /// The work-items in a wavefront.
    wavefront_width_amd: u32 = WavefrontWidthAmd "CL_DEVICE_WAVEFRONT_WIDTH_AMD", with "cl_amd_device_attribute_query";
    /// The channels to global memory.
    global_mem_channels_amd: u32 =
        GlobalMemChannelsAmd "CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD", with "cl_amd_device_attribute_query";
    /// The banks of each channel.
    global_mem_channel_banks_amd: u32 =
        GlobalMemChannelBanksAmd "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD", with "cl_amd_device_attribute_query";
    /// The width of each bank, in bytes.
    global_mem_channel_bank_width_amd: u32 =
        GlobalMemChannelBankWidthAmd "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD", with "cl_amd_device_attribute_query";
    /// The bytes of local memory in a compute unit.
    local_mem_size_per_compute_unit_amd: u32 =
        LocalMemSizePerComputeUnitAmd "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD", with "cl_amd_device_attribute_query";
    /// The banks of local memory.
    local_mem_banks_amd: u32 = LocalMemBanksAmd "CL_DEVICE_LOCAL_MEM_BANKS_AMD", with "cl_amd_device_attribute_query";
    /// Whether it can trace threads.
    thread_trace_supported_amd: bool =
        ThreadTraceSupportedAmd "CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD", with "cl_amd_device_attribute_query";
    /// The hardware queues that run side by side.
    available_async_queues_amd: u32 =
        AvailableAsyncQueuesAmd "CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD", with "cl_amd_device_attribute_query";
    /// The work-group size that runs best.
    preferred_work_group_size_amd: usize =
        PreferredWorkGroupSizeAmd "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD", with "cl_amd_device_attribute_query";
    /// The largest work-group that a kernel can require.
    max_work_group_size_amd: usize =
        MaxWorkGroupSizeAmd "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", with "cl_amd_device_attribute_query";
    /// The bytes of `constant` data that stay fast.
    preferred_constant_buffer_size_amd: usize =
        PreferredConstantBufferSizeAmd "CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD", with "cl_amd_device_attribute_query";
    /// The sub-group sizes that a kernel can require.
    sub_group_sizes_intel: Vec<usize> =
        SubGroupSizesIntel "CL_DEVICE_SUB_GROUP_SIZES_INTEL", with "cl_intel_required_subgroup_size";
    /// The version of its architecture, in Intel's own packing.
    ip_version_intel: u32 = IpVersionIntel "CL_DEVICE_IP_VERSION_INTEL", with "cl_intel_device_attribute_query";
    /// Its PCI device id.
    id_intel: u32 = IdIntel "CL_DEVICE_ID_INTEL", with "cl_intel_device_attribute_query";
    /// The number of slices.
    num_slices_intel: u32 = NumSlicesIntel "CL_DEVICE_NUM_SLICES_INTEL", with "cl_intel_device_attribute_query";
    /// The most sub-slices in a slice.
    num_sub_slices_per_slice_intel: u32 =
        NumSubSlicesPerSliceIntel "CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", with "cl_intel_device_attribute_query";
    /// The most execution units in a sub-slice.
    num_eus_per_sub_slice_intel: u32 =
        NumEusPerSubSliceIntel "CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", with "cl_intel_device_attribute_query";
    /// The threads of an execution unit.
    num_threads_per_eu_intel: u32 =
        NumThreadsPerEuIntel "CL_DEVICE_NUM_THREADS_PER_EU_INTEL", with "cl_intel_device_attribute_query";
    /// The optional instructions that it has.
    feature_capabilities_intel: FeatureCapabilitiesIntel =
        FeatureCapabilitiesIntel "CL_DEVICE_FEATURE_CAPABILITIES_INTEL", with "cl_intel_device_attribute_query";
}
