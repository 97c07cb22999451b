#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]

#[macro_use]
mod enqueue;

mod background;
mod callback;
mod command_buffer;
mod commands;
mod context;
mod error;
mod event;
mod image;
mod integrations;
mod kernel;
mod memory;
mod order;
pub mod program;
mod queue;
mod quirks;
mod scope;
mod settings;
mod sync;
pub mod trace;
mod transfer;
pub mod types;
mod work_size;

pub use ferrocl_info as info;
pub use ferrocl_info::{Device, Partition, Platform, Version, constants, sys};

pub use self::command_buffer::{CommandBuffer, Recorder};
pub use self::commands::{NativeArg, NativeArgs};
pub use self::context::{Context, ContextBuilder, PartitionDevice};
pub use self::error::{Error, Result};
pub use self::event::{Event, EventFuture, UserEvent};
pub use self::image::{
    Channel, Color, Format, Image, Pixel, PixelRows, PixelRowsMut, Region, Sampler, Shape,
};
#[cfg(feature = "image")]
pub use self::integrations::PicturePixel;
#[doc(hidden)]
pub use self::kernel::Value as ArgValue;
pub use self::kernel::{
    Arg, Args, BoundKernel, FromStart, InPlace, Indirect, Kernel, Local, Null, Overwrite, ParamKey,
    Untyped,
};
pub use self::memory::{
    Buffer, BufferSlice, Grid, MemOptions, Pinned, Pipe, PoolStats, SliceMut, SliceRef, Svm,
};
pub use self::program::{Program, ProgramBuilder};
pub use self::queue::{DeviceQueue, Queue};
pub use self::scope::{
    Scope, release_context, set_context, set_default, set_platform, set_queue, try_with_context,
    try_with_default, try_with_platform, try_with_queue, with_context, with_default, with_platform,
    with_queue,
};
pub use self::settings::TransferMode;
pub use self::transfer::{Pending, Refused};
pub use self::types::ClType;
pub use self::work_size::{Extent, Length, WorkSize};
