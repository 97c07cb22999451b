//! Context, queue and event queries.

use super::*;

queries! {
    CONTEXT: ContextInfo for ContextHandle::subject();

    /// The references to it, for finding leaks.
    reference_count: u32 = ReferenceCount "CL_CONTEXT_REFERENCE_COUNT", since V1_0;
    /// The number of its devices.
    num_devices: u32 = NumDevices "CL_CONTEXT_NUM_DEVICES", since V1_1;
    /// Its devices. PoCL gives the root device in place of a sub-device.
    devices: Vec<Device> = Devices "CL_CONTEXT_DEVICES", since V1_0;
    /// The properties that it was made with.
    properties: Vec<(ContextProperty, isize)> = Properties "CL_CONTEXT_PROPERTIES", since V1_0;
}

queries! {
    QUEUE: QueueInfo for QueueHandle::subject();

    /// The context that it belongs to.
    context: ContextHandle = Context "CL_QUEUE_CONTEXT", since V1_0;
    /// The device that runs its commands.
    device: Device = Device "CL_QUEUE_DEVICE", since V1_0;
    /// The references to it, for finding leaks.
    reference_count: u32 = ReferenceCount "CL_QUEUE_REFERENCE_COUNT", since V1_0;
    /// How it behaves.
    properties: QueueProperties = Properties "CL_QUEUE_PROPERTIES", since V1_0;
    /// The property list that it was made with, as keys and values.
    properties_array: Vec<(u64, u64)> = PropertiesArray "CL_QUEUE_PROPERTIES_ARRAY", since V3_0;
    /// The bytes of a device queue.
    size: u32 = Size "CL_QUEUE_SIZE", since V2_0;
    /// The default device queue of its device.
    device_default: Option<QueueHandle> = DeviceDefault "CL_QUEUE_DEVICE_DEFAULT", since V2_1;
}

queries! {
    EVENT: EventInfo for EventHandle::subject();

    /// The queue of its command; none for a user event.
    _: Address = CommandQueue "CL_EVENT_COMMAND_QUEUE", since V1_0;
    /// The context that it belongs to.
    _: Address = Context "CL_EVENT_CONTEXT", since V1_1;
    /// The command that it stands for.
    command_type: CommandType = CommandType "CL_EVENT_COMMAND_TYPE", since V1_0;
    /// How far the command has come, or the error that ended it.
    command_execution_status: ExecutionStatus = CommandExecutionStatus "CL_EVENT_COMMAND_EXECUTION_STATUS", since V1_0;
    /// The references to it, for finding leaks.
    reference_count: u32 = ReferenceCount "CL_EVENT_REFERENCE_COUNT", since V1_0;
}

queries! {
    PROFILING: ProfilingInfo for EventHandle::profiling();

    /// When the host enqueued it.
    command_queued: Duration as ProfilingTime = CommandQueued "CL_PROFILING_COMMAND_QUEUED", since V1_0;
    /// When it was sent to the device.
    command_submit: Duration as ProfilingTime = CommandSubmit "CL_PROFILING_COMMAND_SUBMIT", since V1_0;
    /// When it began to run.
    command_start: Duration as ProfilingTime = CommandStart "CL_PROFILING_COMMAND_START", since V1_0;
    /// When it ended.
    command_end: Duration as ProfilingTime = CommandEnd "CL_PROFILING_COMMAND_END", since V1_0;
    /// When the kernels that it launched had ended too.
    command_complete: Duration as ProfilingTime = CommandComplete "CL_PROFILING_COMMAND_COMPLETE", since V2_0;
}
