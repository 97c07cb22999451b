//! Buffers and other memory objects.

flags! {
    /// How memory, shared virtual memory too, is allocated and used.
    #[doc(alias = "cl_mem_flags")]
    MemFlags, prefix "CL_MEM_";

    READ_WRITE = 1 << 0, "CL_MEM_READ_WRITE", "Kernels read and write it.";
    WRITE_ONLY = 1 << 1, "CL_MEM_WRITE_ONLY", "Kernels only write it.";
    READ_ONLY = 1 << 2, "CL_MEM_READ_ONLY", "Kernels only read it.";
    USE_HOST_PTR = 1 << 3, "CL_MEM_USE_HOST_PTR", "The given host memory is its storage.";
    ALLOC_HOST_PTR = 1 << 4, "CL_MEM_ALLOC_HOST_PTR", "It lives where the host can reach it.";
    COPY_HOST_PTR = 1 << 5, "CL_MEM_COPY_HOST_PTR", "It starts as a copy of the given host memory.";
    HOST_WRITE_ONLY = 1 << 7, "CL_MEM_HOST_WRITE_ONLY", "The host only writes it.";
    HOST_READ_ONLY = 1 << 8, "CL_MEM_HOST_READ_ONLY", "The host only reads it.";
    HOST_NO_ACCESS = 1 << 9, "CL_MEM_HOST_NO_ACCESS", "The host never touches it.";
    SVM_FINE_GRAIN_BUFFER = 1 << 10, "CL_MEM_SVM_FINE_GRAIN_BUFFER", "Shared virtual memory that needs no mapping.";
    SVM_ATOMICS = 1 << 11, "CL_MEM_SVM_ATOMICS", "Shared virtual memory whose atomics both sides see.";
    KERNEL_READ_AND_WRITE = 1 << 12, "CL_MEM_KERNEL_READ_AND_WRITE", "Asks for the image formats that one kernel can both read and write.";
}

flags! {
    /// What the host does with a mapping.
    #[doc(alias = "cl_map_flags")]
    MapFlags, prefix "CL_MAP_";

    READ = 1 << 0, "CL_MAP_READ", "It reads.";
    WRITE = 1 << 1, "CL_MAP_WRITE", "It writes.";
    WRITE_INVALIDATE_REGION = 1 << 2, "CL_MAP_WRITE_INVALIDATE_REGION", "It overwrites everything, so the old contents are not fetched.";
}

flags! {
    /// How memory is moved.
    #[doc(alias = "cl_mem_migration_flags")]
    MigrationFlags, prefix "CL_MIGRATE_MEM_OBJECT_";

    HOST = 1 << 0, "CL_MIGRATE_MEM_OBJECT_HOST", "To the host, not to the queue's device.";
    CONTENT_UNDEFINED = 1 << 1, "CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED", "Without its contents.";
}

codes! {
    /// The kinds of memory object.
    #[doc(alias = "cl_mem_object_type")]
    MemObjectType: u32, prefix "CL_MEM_OBJECT_", else Unknown;

    Buffer = 0x10F0, "CL_MEM_OBJECT_BUFFER", "A buffer.";
    Image2d = 0x10F1, "CL_MEM_OBJECT_IMAGE2D", "A 2-D image.";
    Image3d = 0x10F2, "CL_MEM_OBJECT_IMAGE3D", "A 3-D image.";
    Image2dArray = 0x10F3, "CL_MEM_OBJECT_IMAGE2D_ARRAY", "An array of 2-D images.";
    Image1d = 0x10F4, "CL_MEM_OBJECT_IMAGE1D", "A 1-D image.";
    Image1dArray = 0x10F5, "CL_MEM_OBJECT_IMAGE1D_ARRAY", "An array of 1-D images.";
    Image1dBuffer = 0x10F6, "CL_MEM_OBJECT_IMAGE1D_BUFFER", "A 1-D image stored in a buffer.";
    Pipe = 0x10F7, "CL_MEM_OBJECT_PIPE", "A pipe.";
}

codes! {
    /// How a sub-buffer is described.
    #[doc(alias = "cl_buffer_create_type")]
    BufferCreateType: u32, prefix "CL_BUFFER_CREATE_TYPE_";

    Region = 0x1220, "CL_BUFFER_CREATE_TYPE_REGION", "By its offset and size.";
}

impl MemObjectType {
    /// Whether this is one of the six image types.
    pub const fn is_image(self) -> bool {
        !matches!(self, Self::Buffer | Self::Pipe | Self::Unknown(_))
    }
}
