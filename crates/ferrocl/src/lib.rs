#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub use ferrocl_core::*;
pub use ferrocl_derive::ClType;
#[doc(hidden)]
pub use ferrocl_kernel::__macros;
pub use ferrocl_kernel::{
    Atomic, AtomicNumber, Launch, Numeric, RandomStream, Real, Texel, Texture2, Texture3, View2,
    View3, device, group, in_launch, index, kernel, launch_shape, launch_size, position,
};
pub use ferrocl_tensor as tensor;
pub use ferrocl_toolbox as toolbox;

/// What most programs use: `use ferrocl::prelude::*;`.
///
/// `Result` is left out, so that the standard one keeps its meaning: write `ferrocl::Result`.
pub mod prelude {
    pub use ferrocl_core::constants::{
        AddressingMode, DeviceType, FilterMode, MemFlags, QueueProperties,
    };
    pub use ferrocl_core::types::aliases::*;
    pub use ferrocl_core::{
        Buffer, BufferSlice, Context, Device, Event, Format, Grid, Image, InPlace, Kernel, Local,
        Null, Partition, PartitionDevice, Pending, Pinned, Platform, Program, Queue, Region,
        Sampler, Scope, Shape, Svm, Untyped, UserEvent, WorkSize, release_context, set_context,
        set_default, set_platform, set_queue, try_with_context, try_with_default,
        try_with_platform, try_with_queue, with_context, with_default, with_platform, with_queue,
    };
    pub use ferrocl_kernel::prelude::*;
    pub use ferrocl_tensor::Tensor;
    pub use ferrocl_toolbox::prelude::*;

    pub use crate::ClType;
}
