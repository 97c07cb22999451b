//! The names of memory and sampler queries.

codes! {
    /// The queries of any memory object.
    #[doc(alias = "cl_mem_info")]
    MemInfo: u32, prefix "CL_MEM_";

    Type = 0x1100, "CL_MEM_TYPE", "The kind of object.";
    Flags = 0x1101, "CL_MEM_FLAGS", "The flags that it was made with.";
    Size = 0x1102, "CL_MEM_SIZE", "Its size in bytes.";
    HostPtr = 0x1103, "CL_MEM_HOST_PTR", "The host memory that it uses as storage.";
    MapCount = 0x1104, "CL_MEM_MAP_COUNT", "The number of its open mappings.";
    ReferenceCount = 0x1105, "CL_MEM_REFERENCE_COUNT", "The references to it, for finding leaks.";
    Context = 0x1106, "CL_MEM_CONTEXT", "The context that it belongs to.";
    AssociatedMemobject = 0x1107, "CL_MEM_ASSOCIATED_MEMOBJECT", "The object whose storage it shares.";
    Offset = 0x1108, "CL_MEM_OFFSET", "Where a sub-buffer starts in its parent, in bytes.";
    UsesSvmPointer = 0x1109, "CL_MEM_USES_SVM_POINTER", "Whether its storage is shared virtual memory.";
    Properties = 0x110A, "CL_MEM_PROPERTIES", "The property list that it was made with, as keys and values.";
}

codes! {
    /// The queries of an image.
    #[doc(alias = "cl_image_info")]
    ImageInfo: u32, prefix "CL_IMAGE_";

    Format = 0x1110, "CL_IMAGE_FORMAT", "The order and type of the image's channels.";
    ElementSize = 0x1111, "CL_IMAGE_ELEMENT_SIZE", "The bytes in one pixel.";
    RowPitch = 0x1112, "CL_IMAGE_ROW_PITCH", "The bytes from one row to the next.";
    SlicePitch = 0x1113, "CL_IMAGE_SLICE_PITCH", "The bytes from one slice or layer to the next.";
    Width = 0x1114, "CL_IMAGE_WIDTH", "The image's width in pixels.";
    Height = 0x1115, "CL_IMAGE_HEIGHT", "The image's height in pixels; 0 in 1-D.";
    Depth = 0x1116, "CL_IMAGE_DEPTH", "The image's depth in pixels; 0 unless it is 3-D.";
    ArraySize = 0x1117, "CL_IMAGE_ARRAY_SIZE", "The number of layers; 0 unless it is an array.";
    Buffer = 0x1118, "CL_IMAGE_BUFFER", "The buffer that stores the image.";
    NumMipLevels = 0x1119, "CL_IMAGE_NUM_MIP_LEVELS", "The number of mipmap levels.";
    NumSamples = 0x111A, "CL_IMAGE_NUM_SAMPLES", "The number of samples in a pixel.";
}

codes! {
    /// The queries of a pipe.
    #[doc(alias = "cl_pipe_info")]
    PipeInfo: u32, prefix "CL_PIPE_";

    PacketSize = 0x1120, "CL_PIPE_PACKET_SIZE", "The bytes in one packet of the pipe.";
    MaxPackets = 0x1121, "CL_PIPE_MAX_PACKETS", "The most packets that the pipe holds.";
    Properties = 0x1122, "CL_PIPE_PROPERTIES", "The property list that the pipe was made with.";
}

codes! {
    /// The queries of a sampler, and the keys of its property list.
    #[doc(alias = "cl_sampler_info")]
    SamplerInfo: u32, prefix "CL_SAMPLER_";

    ReferenceCount = 0x1150, "CL_SAMPLER_REFERENCE_COUNT", "The references to it, for finding leaks.";
    Context = 0x1151, "CL_SAMPLER_CONTEXT", "The context that it belongs to.";
    NormalizedCoords = 0x1152, "CL_SAMPLER_NORMALIZED_COORDS", "Whether coordinates run from 0 to 1.";
    AddressingMode = 0x1153, "CL_SAMPLER_ADDRESSING_MODE", "What it reads outside the image.";
    FilterMode = 0x1154, "CL_SAMPLER_FILTER_MODE", "What it reads between pixels.";
    MipFilterMode = 0x1155, "CL_SAMPLER_MIP_FILTER_MODE", "What it reads between mipmap levels.";
    LodMin = 0x1156, "CL_SAMPLER_LOD_MIN", "The lowest level of detail that it reads.";
    LodMax = 0x1157, "CL_SAMPLER_LOD_MAX", "The highest level of detail that it reads.";
    Properties = 0x1158, "CL_SAMPLER_PROPERTIES", "The property list that it was made with, as keys and values.";
}
