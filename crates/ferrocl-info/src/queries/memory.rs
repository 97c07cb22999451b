//! Memory and sampler queries.

use super::*;

queries! {
    MEMORY: MemInfo for MemHandle::subject();

    /// The kind of object.
    mem_type: MemObjectType = Type "CL_MEM_TYPE", since V1_0;
    /// The flags that it was made with.
    flags: MemFlags = Flags "CL_MEM_FLAGS", since V1_0;
    /// Its size in bytes.
    size: usize = Size "CL_MEM_SIZE", since V1_0;
    /// The host memory that it uses as storage.
    host_ptr: Option<NonNull<c_void>> = HostPtr "CL_MEM_HOST_PTR", since V1_0;
    /// The number of its open mappings.
    map_count: u32 = MapCount "CL_MEM_MAP_COUNT", since V1_0;
    /// The references to it, for finding leaks.
    reference_count: u32 = ReferenceCount "CL_MEM_REFERENCE_COUNT", since V1_0;
    /// The context that it belongs to.
    context: ContextHandle = Context "CL_MEM_CONTEXT", since V1_0;
    /// The object whose storage it shares.
    associated_memobject: Option<MemHandle> = AssociatedMemobject "CL_MEM_ASSOCIATED_MEMOBJECT", since V1_1;
    /// Where a sub-buffer starts in its parent, in bytes.
    offset: usize = Offset "CL_MEM_OFFSET", since V1_1;
    /// Whether its storage is shared virtual memory.
    uses_svm_pointer: bool = UsesSvmPointer "CL_MEM_USES_SVM_POINTER", since V2_0;
    /// The property list that it was made with, as keys and values.
    properties: Vec<(u64, u64)> = Properties "CL_MEM_PROPERTIES", since V3_0;
}

queries! {
    IMAGE: ImageInfo for MemHandle::image();

    /// The order and type of the image's channels.
    format: ImageFormat = Format "CL_IMAGE_FORMAT", since V1_0;
    /// The bytes in one pixel.
    element_size: usize = ElementSize "CL_IMAGE_ELEMENT_SIZE", since V1_0;
    /// The bytes from one row to the next.
    row_pitch: usize = RowPitch "CL_IMAGE_ROW_PITCH", since V1_0;
    /// The bytes from one slice or layer to the next.
    slice_pitch: usize = SlicePitch "CL_IMAGE_SLICE_PITCH", since V1_0;
    /// The image's width in pixels.
    width: usize = Width "CL_IMAGE_WIDTH", since V1_0;
    /// The image's height in pixels; 0 in 1-D.
    height: usize = Height "CL_IMAGE_HEIGHT", since V1_0;
    /// The image's depth in pixels; 0 unless it is 3-D.
    depth: usize = Depth "CL_IMAGE_DEPTH", since V1_0;
    /// The number of layers; 0 unless it is an array.
    array_size: usize = ArraySize "CL_IMAGE_ARRAY_SIZE", since V1_2;
    /// The buffer that stores the image.
    buffer: Option<MemHandle> = Buffer "CL_IMAGE_BUFFER", since V1_2;
    /// The number of mipmap levels.
    num_mip_levels: u32 = NumMipLevels "CL_IMAGE_NUM_MIP_LEVELS", since V1_2;
    /// The number of samples in a pixel.
    num_samples: u32 = NumSamples "CL_IMAGE_NUM_SAMPLES", since V1_2;
}

queries! {
    PIPE: PipeInfo for MemHandle::pipe();

    /// The bytes in one packet of the pipe.
    packet_size: u32 = PacketSize "CL_PIPE_PACKET_SIZE", since V2_0;
    /// The most packets that the pipe holds.
    max_packets: u32 = MaxPackets "CL_PIPE_MAX_PACKETS", since V2_0;
    /// The property list that the pipe was made with.
    pipe_properties: Vec<isize> = Properties "CL_PIPE_PROPERTIES", since V3_0;
}

queries! {
    SAMPLER: SamplerInfo for SamplerHandle::subject();

    /// The references to it, for finding leaks.
    reference_count: u32 = ReferenceCount "CL_SAMPLER_REFERENCE_COUNT", since V1_0;
    /// The context that it belongs to.
    _: Address = Context "CL_SAMPLER_CONTEXT", since V1_0;
    /// Whether coordinates run from 0 to 1.
    normalized_coords: bool = NormalizedCoords "CL_SAMPLER_NORMALIZED_COORDS", since V1_0;
    /// What it reads outside the image.
    addressing_mode: AddressingMode = AddressingMode "CL_SAMPLER_ADDRESSING_MODE", since V1_0;
    /// What it reads between pixels.
    filter_mode: FilterMode = FilterMode "CL_SAMPLER_FILTER_MODE", since V1_0;
    /// The property list that it was made with, as keys and values.
    properties: Vec<(u64, u64)> = Properties "CL_SAMPLER_PROPERTIES", since V3_0;
}
