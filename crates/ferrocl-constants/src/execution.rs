//! Contexts, queues and commands.

codes! {
    /// OpenCL's truth values.
    #[doc(alias = "cl_bool")]
    Bool: u32, prefix "CL_";

    False = 0, "CL_FALSE" | "CL_NON_BLOCKING", "No; a transfer returns at once.";
    True = 1, "CL_TRUE" | "CL_BLOCKING", "Yes; a transfer returns when it is done.";
}

codes! {
    /// The keys of a context's property list.
    #[doc(alias = "cl_context_properties")]
    ContextProperty: isize, prefix "CL_CONTEXT_", else Unknown;

    Platform = 0x1084, "CL_CONTEXT_PLATFORM", "The platform to use.";
    InteropUserSync = 0x1085, "CL_CONTEXT_INTEROP_USER_SYNC", "Whether the user synchronises with graphics APIs.";
    GlContextKhr = 0x2008, "CL_GL_CONTEXT_KHR", "The OpenGL context to share with.";
    EglDisplayKhr = 0x2009, "CL_EGL_DISPLAY_KHR", "That context's EGL display.";
    GlxDisplayKhr = 0x200A, "CL_GLX_DISPLAY_KHR", "That context's X display.";
    WglHdcKhr = 0x200B, "CL_WGL_HDC_KHR", "That context's Windows device context.";
    CglSharegroupKhr = 0x200C, "CL_CGL_SHAREGROUP_KHR", "The macOS share group to share with.";
}

flags! {
    /// How a queue behaves.
    #[doc(alias = "cl_command_queue_properties")]
    QueueProperties, prefix "CL_QUEUE_";

    OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0, "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "Commands are ordered only by their events.";
    PROFILING_ENABLE = 1 << 1, "CL_QUEUE_PROFILING_ENABLE", "Commands are timed.";
    ON_DEVICE = 1 << 2, "CL_QUEUE_ON_DEVICE", "Kernels fill the queue, not the host.";
    ON_DEVICE_DEFAULT = 1 << 3, "CL_QUEUE_ON_DEVICE_DEFAULT", "It is the device's default queue.";
}

codes! {
    /// How far a command has come. Any other code is the error that ended it.
    ExecutionStatus: i32, prefix "CL_", else Failed;

    Complete = 0x0, "CL_COMPLETE", "It has finished.";
    Running = 0x1, "CL_RUNNING", "The device is running it.";
    Submitted = 0x2, "CL_SUBMITTED", "The device has received it.";
    Queued = 0x3, "CL_QUEUED", "It waits in its queue.";
}

codes! {
    /// The command that an event stands for.
    #[doc(alias = "cl_command_type")]
    CommandType: u32, prefix "CL_COMMAND_", else Unknown;

    NdrangeKernel = 0x11F0, "CL_COMMAND_NDRANGE_KERNEL", "A kernel launch.";
    Task = 0x11F1, "CL_COMMAND_TASK", "A launch of one work-item.";
    NativeKernel = 0x11F2, "CL_COMMAND_NATIVE_KERNEL", "A call of a host function.";
    ReadBuffer = 0x11F3, "CL_COMMAND_READ_BUFFER", "A transfer from a buffer to the host.";
    WriteBuffer = 0x11F4, "CL_COMMAND_WRITE_BUFFER", "A transfer from the host to a buffer.";
    CopyBuffer = 0x11F5, "CL_COMMAND_COPY_BUFFER", "A copy between buffers.";
    ReadImage = 0x11F6, "CL_COMMAND_READ_IMAGE", "A transfer from an image to the host.";
    WriteImage = 0x11F7, "CL_COMMAND_WRITE_IMAGE", "A transfer from the host to an image.";
    CopyImage = 0x11F8, "CL_COMMAND_COPY_IMAGE", "A copy between images.";
    CopyImageToBuffer = 0x11F9, "CL_COMMAND_COPY_IMAGE_TO_BUFFER", "A copy from an image to a buffer.";
    CopyBufferToImage = 0x11FA, "CL_COMMAND_COPY_BUFFER_TO_IMAGE", "A copy from a buffer to an image.";
    MapBuffer = 0x11FB, "CL_COMMAND_MAP_BUFFER", "The mapping of a buffer.";
    MapImage = 0x11FC, "CL_COMMAND_MAP_IMAGE", "The mapping of an image.";
    UnmapMemObject = 0x11FD, "CL_COMMAND_UNMAP_MEM_OBJECT", "The end of a mapping.";
    Marker = 0x11FE, "CL_COMMAND_MARKER", "A marker.";
    AcquireGlObjects = 0x11FF, "CL_COMMAND_ACQUIRE_GL_OBJECTS", "Taking objects over from OpenGL.";
    ReleaseGlObjects = 0x1200, "CL_COMMAND_RELEASE_GL_OBJECTS", "Handing objects back to OpenGL.";
    ReadBufferRect = 0x1201, "CL_COMMAND_READ_BUFFER_RECT", "A transfer of a rectangle to the host.";
    WriteBufferRect = 0x1202, "CL_COMMAND_WRITE_BUFFER_RECT", "A transfer of a rectangle from the host.";
    CopyBufferRect = 0x1203, "CL_COMMAND_COPY_BUFFER_RECT", "A copy of a rectangle between buffers.";
    User = 0x1204, "CL_COMMAND_USER", "No command: the host sets the event.";
    Barrier = 0x1205, "CL_COMMAND_BARRIER", "A barrier.";
    MigrateMemObjects = 0x1206, "CL_COMMAND_MIGRATE_MEM_OBJECTS", "A move of memory objects to a device or the host.";
    FillBuffer = 0x1207, "CL_COMMAND_FILL_BUFFER", "The filling of a buffer.";
    FillImage = 0x1208, "CL_COMMAND_FILL_IMAGE", "The filling of an image.";
    SvmFree = 0x1209, "CL_COMMAND_SVM_FREE", "The freeing of shared virtual memory.";
    SvmMemcpy = 0x120A, "CL_COMMAND_SVM_MEMCPY", "A copy of shared virtual memory.";
    SvmMemfill = 0x120B, "CL_COMMAND_SVM_MEMFILL", "The filling of shared virtual memory.";
    SvmMap = 0x120C, "CL_COMMAND_SVM_MAP", "The mapping of shared virtual memory.";
    SvmUnmap = 0x120D, "CL_COMMAND_SVM_UNMAP", "The end of such a mapping.";
    SvmMigrateMem = 0x120E, "CL_COMMAND_SVM_MIGRATE_MEM", "A move of shared virtual memory.";
    CommandBufferKhr = 0x12A8, "CL_COMMAND_COMMAND_BUFFER_KHR", "The replay of a command buffer.";
    GlFenceSyncObjectKhr = 0x200D, "CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR", "An OpenGL fence.";
}
