//! Device queries: its memory, number types, images and pipes.

use super::*;

queries! {
    MEMORY: DeviceInfo for Device::subject();

    /// The width of a global pointer, in bits.
    address_bits: u32 = AddressBits "CL_DEVICE_ADDRESS_BITS", since V1_0;
    /// Whether it is little-endian.
    endian_little: bool = EndianLittle "CL_DEVICE_ENDIAN_LITTLE", since V1_0;
    /// The bytes of global memory.
    global_mem_size: u64 = GlobalMemSize "CL_DEVICE_GLOBAL_MEM_SIZE", since V1_0;
    /// The most bytes in one allocation.
    max_mem_alloc_size: u64 = MaxMemAllocSize "CL_DEVICE_MAX_MEM_ALLOC_SIZE", since V1_0;
    /// Whether it shares its memory with the host.
    host_unified_memory: bool = HostUnifiedMemory "CL_DEVICE_HOST_UNIFIED_MEMORY", since V1_1;
    /// Whether its memory corrects errors.
    error_correction_support: bool = ErrorCorrectionSupport "CL_DEVICE_ERROR_CORRECTION_SUPPORT", since V1_0;
    /// The alignment of buffers and sub-buffers, in bits.
    mem_base_addr_align: u32 = MemBaseAddrAlign "CL_DEVICE_MEM_BASE_ADDR_ALIGN", since V1_0;
    /// An alignment that suits every type, in bytes.
    min_data_type_align_size: u32 = MinDataTypeAlignSize "CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE", since V1_0;
    /// The kind of cache in front of global memory.
    global_mem_cache_type: MemCacheType = GlobalMemCacheType "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", since V1_0;
    /// The bytes of that cache.
    global_mem_cache_size: u64 = GlobalMemCacheSize "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", since V1_0;
    /// The bytes in one line of that cache.
    global_mem_cacheline_size: u32 = GlobalMemCachelineSize "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", since V1_0;
    /// Where local memory lives.
    local_mem_type: LocalMemType = LocalMemType "CL_DEVICE_LOCAL_MEM_TYPE", since V1_0;
    /// The bytes of local memory for one work-group.
    local_mem_size: u64 = LocalMemSize "CL_DEVICE_LOCAL_MEM_SIZE", since V1_0;
    /// The most bytes behind a `constant` pointer.
    max_constant_buffer_size: u64 = MaxConstantBufferSize "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", since V1_0;
    /// The most `constant` pointers of one kernel.
    max_constant_args: u32 = MaxConstantArgs "CL_DEVICE_MAX_CONSTANT_ARGS", since V1_0;
    /// The most bytes in one program-scope variable.
    max_global_variable_size: usize = MaxGlobalVariableSize "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", since V2_0;
    /// The bytes of program-scope variables that stay fast.
    global_variable_preferred_total_size: usize =
        GlobalVariablePreferredTotalSize "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", since V2_0;
    /// Whether pointers may leave their address space unnamed.
    generic_address_space_support: bool =
        GenericAddressSpaceSupport "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", since V3_0;
    /// The kinds of shared virtual memory that it has.
    svm_capabilities: SvmCapabilities = SvmCapabilities "CL_DEVICE_SVM_CAPABILITIES", since V2_0;
    /// The orderings and scopes of its atomics.
    atomic_memory_capabilities: AtomicCapabilities =
        AtomicMemoryCapabilities "CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", since V3_0;
    /// The orderings and scopes of its fences.
    atomic_fence_capabilities: AtomicCapabilities =
        AtomicFenceCapabilities "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", since V3_0;
    /// The best alignment of atomics shared with the host, in bytes; 0 for natural.
    preferred_platform_atomic_alignment: u32 =
        PreferredPlatformAtomicAlignment "CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", since V2_0;
    /// The best alignment of global atomics, in bytes; 0 for natural.
    preferred_global_atomic_alignment: u32 =
        PreferredGlobalAtomicAlignment "CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", since V2_0;
    /// The best alignment of local atomics, in bytes; 0 for natural.
    preferred_local_atomic_alignment: u32 =
        PreferredLocalAtomicAlignment "CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", since V2_0;
}

queries! {
    ARITHMETIC: DeviceInfo for Device::subject();

    /// What it offers for `float`.
    single_fp_config: FpConfig = SingleFpConfig "CL_DEVICE_SINGLE_FP_CONFIG", since V1_0;
    /// What it offers for `double`; empty without that type.
    double_fp_config: FpConfig = DoubleFpConfig "CL_DEVICE_DOUBLE_FP_CONFIG", since V1_2, with "cl_khr_fp64";
    /// The best length of a `char` vector.
    preferred_vector_width_char: u32 = PreferredVectorWidthChar "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", since V1_0;
    /// The best length of a `short` vector.
    preferred_vector_width_short: u32 = PreferredVectorWidthShort "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", since V1_0;
    /// The best length of a `int` vector.
    preferred_vector_width_int: u32 = PreferredVectorWidthInt "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", since V1_0;
    /// The best length of a `long` vector.
    preferred_vector_width_long: u32 = PreferredVectorWidthLong "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", since V1_0;
    /// The best length of a `half` vector; 0 without that type.
    preferred_vector_width_half: u32 = PreferredVectorWidthHalf "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", since V1_1;
    /// The best length of a `float` vector.
    preferred_vector_width_float: u32 = PreferredVectorWidthFloat "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", since V1_0;
    /// The best length of a `double` vector; 0 without that type.
    preferred_vector_width_double: u32 =
        PreferredVectorWidthDouble "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", since V1_0;
    /// The `char` values in one hardware vector.
    native_vector_width_char: u32 = NativeVectorWidthChar "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", since V1_1;
    /// The `short` values in one hardware vector.
    native_vector_width_short: u32 = NativeVectorWidthShort "CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", since V1_1;
    /// The `int` values in one hardware vector.
    native_vector_width_int: u32 = NativeVectorWidthInt "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", since V1_1;
    /// The `long` values in one hardware vector.
    native_vector_width_long: u32 = NativeVectorWidthLong "CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", since V1_1;
    /// The `half` values in one hardware vector; 0 without that type.
    native_vector_width_half: u32 = NativeVectorWidthHalf "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", since V1_1;
    /// The `float` values in one hardware vector.
    native_vector_width_float: u32 = NativeVectorWidthFloat "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", since V1_1;
    /// The `double` values in one hardware vector; 0 without that type.
    native_vector_width_double: u32 = NativeVectorWidthDouble "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", since V1_1;
    /// The inputs that its integer dot products take.
    integer_dot_product_capabilities: IntegerDotProductCapabilities =
        IntegerDotProductCapabilities "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES", since V3_1, with "cl_khr_integer_dot_product";
    /// Which dot products of byte vectors run in hardware.
    integer_dot_product_acceleration_properties_8bit: DotProductAcceleration =
        IntegerDotProductAccelerationProperties8bit "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT", since V3_1, with "cl_khr_integer_dot_product";
    /// Which dot products of packed bytes run in hardware.
    integer_dot_product_acceleration_properties_4x8bit_packed: DotProductAcceleration =
        IntegerDotProductAccelerationProperties4x8bitPacked "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED", since V3_1, with "cl_khr_integer_dot_product";
}

queries! {
    IMAGES_AND_PIPES: DeviceInfo for Device::subject();

    /// Whether it has images.
    image_support: bool = ImageSupport "CL_DEVICE_IMAGE_SUPPORT", since V1_0;
    /// The greatest width of a 1-D or 2-D image, in pixels.
    image2d_max_width: usize = Image2dMaxWidth "CL_DEVICE_IMAGE2D_MAX_WIDTH", since V1_0;
    /// The greatest height of a 2-D image, in pixels.
    image2d_max_height: usize = Image2dMaxHeight "CL_DEVICE_IMAGE2D_MAX_HEIGHT", since V1_0;
    /// The greatest width of a 3-D image, in pixels.
    image3d_max_width: usize = Image3dMaxWidth "CL_DEVICE_IMAGE3D_MAX_WIDTH", since V1_0;
    /// The greatest height of a 3-D image, in pixels.
    image3d_max_height: usize = Image3dMaxHeight "CL_DEVICE_IMAGE3D_MAX_HEIGHT", since V1_0;
    /// The greatest depth of a 3-D image, in pixels.
    image3d_max_depth: usize = Image3dMaxDepth "CL_DEVICE_IMAGE3D_MAX_DEPTH", since V1_0;
    /// The most pixels in a 1-D image stored in a buffer.
    image_max_buffer_size: usize = ImageMaxBufferSize "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", since V1_2;
    /// The most images in an array.
    image_max_array_size: usize = ImageMaxArraySize "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", since V1_2;
    /// The row alignment of a 2-D image stored in a buffer, in pixels.
    image_pitch_alignment: u32 =
        ImagePitchAlignment "CL_DEVICE_IMAGE_PITCH_ALIGNMENT", since V2_0, with "cl_khr_image2d_from_buffer";
    /// The alignment of that buffer's host memory, in pixels.
    image_base_address_alignment: u32 =
        ImageBaseAddressAlignment "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", since V2_0, with "cl_khr_image2d_from_buffer";
    /// The most `read_only` images of one kernel.
    max_read_image_args: u32 = MaxReadImageArgs "CL_DEVICE_MAX_READ_IMAGE_ARGS", since V1_0;
    /// The most `write_only` images of one kernel.
    max_write_image_args: u32 = MaxWriteImageArgs "CL_DEVICE_MAX_WRITE_IMAGE_ARGS", since V1_0;
    /// The most `read_write` images of one kernel.
    max_read_write_image_args: u32 = MaxReadWriteImageArgs "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", since V2_0;
    /// The most samplers of one kernel.
    max_samplers: u32 = MaxSamplers "CL_DEVICE_MAX_SAMPLERS", since V1_0;
    /// Whether it has pipes.
    pipe_support: bool = PipeSupport "CL_DEVICE_PIPE_SUPPORT", since V3_0;
    /// The most pipes of one kernel.
    max_pipe_args: u32 = MaxPipeArgs "CL_DEVICE_MAX_PIPE_ARGS", since V2_0;
    /// The most reservations that a work-item may hold on one pipe.
    pipe_max_active_reservations: u32 = PipeMaxActiveReservations "CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", since V2_0;
    /// The most bytes in a pipe's packet.
    pipe_max_packet_size: u32 = PipeMaxPacketSize "CL_DEVICE_PIPE_MAX_PACKET_SIZE", since V2_0;
}
