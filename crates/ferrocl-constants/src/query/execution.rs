//! The names of context, queue and event queries.

codes! {
    /// The queries of a context.
    #[doc(alias = "cl_context_info")]
    ContextInfo: u32, prefix "CL_CONTEXT_";

    ReferenceCount = 0x1080, "CL_CONTEXT_REFERENCE_COUNT", "The references to it, for finding leaks.";
    NumDevices = 0x1083, "CL_CONTEXT_NUM_DEVICES", "The number of its devices.";
    Devices = 0x1081, "CL_CONTEXT_DEVICES", "Its devices.";
    Properties = 0x1082, "CL_CONTEXT_PROPERTIES", "The properties that it was made with.";
}

codes! {
    /// The queries of a queue, and the keys of its property list.
    #[doc(alias = "cl_command_queue_info")]
    QueueInfo: u32, prefix "CL_QUEUE_";

    Context = 0x1090, "CL_QUEUE_CONTEXT", "The context that it belongs to.";
    Device = 0x1091, "CL_QUEUE_DEVICE", "The device that runs its commands.";
    ReferenceCount = 0x1092, "CL_QUEUE_REFERENCE_COUNT", "The references to it, for finding leaks.";
    Properties = 0x1093, "CL_QUEUE_PROPERTIES", "How it behaves.";
    PropertiesArray = 0x1098, "CL_QUEUE_PROPERTIES_ARRAY", "The property list that it was made with, as keys and values.";
    Size = 0x1094, "CL_QUEUE_SIZE", "The bytes of a device queue.";
    DeviceDefault = 0x1095, "CL_QUEUE_DEVICE_DEFAULT", "The default device queue of its device.";
}

codes! {
    /// The queries of an event.
    #[doc(alias = "cl_event_info")]
    EventInfo: u32, prefix "CL_EVENT_";

    CommandQueue = 0x11D0, "CL_EVENT_COMMAND_QUEUE", "The queue of its command; none for a user event.";
    Context = 0x11D4, "CL_EVENT_CONTEXT", "The context that it belongs to.";
    CommandType = 0x11D1, "CL_EVENT_COMMAND_TYPE", "The command that it stands for.";
    CommandExecutionStatus = 0x11D3, "CL_EVENT_COMMAND_EXECUTION_STATUS", "How far the command has come, or the error that ended it.";
    ReferenceCount = 0x11D2, "CL_EVENT_REFERENCE_COUNT", "The references to it, for finding leaks.";
}

codes! {
    /// The moments in a command's life, on the device's clock.
    #[doc(alias = "cl_profiling_info")]
    ProfilingInfo: u32, prefix "CL_PROFILING_";

    CommandQueued = 0x1280, "CL_PROFILING_COMMAND_QUEUED", "When the host enqueued it.";
    CommandSubmit = 0x1281, "CL_PROFILING_COMMAND_SUBMIT", "When it was sent to the device.";
    CommandStart = 0x1282, "CL_PROFILING_COMMAND_START", "When it began to run.";
    CommandEnd = 0x1283, "CL_PROFILING_COMMAND_END", "When it ended.";
    CommandComplete = 0x1284, "CL_PROFILING_COMMAND_COMPLETE", "When the kernels that it launched had ended too.";
}
