#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]

// Each module imports only those above it: see `docs/architecture.md`.
mod error;

pub mod types;

mod settings;
mod work_size;
mod workarounds;

mod threads;

#[macro_use]
mod order;

mod pool;
pub mod trace;
mod watcher;

mod staging;

mod context;
mod event;
mod queue;

mod memory;
mod transfer;

mod image;
pub mod program;

mod kernel;

mod commands;

pub mod sharing;

mod scope;

mod integrations;

pub use ferrocl_info as info;
pub use ferrocl_info::{Device, Partition, Platform, Version, constants, sys};

pub use self::commands::{CommandBuffer, NativeArg, NativeArgs, Preview, Recorder};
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
    Buffer, BufferSlice, Grid, Hold, MemOptions, Pinned, Pipe, Refused, SliceMut, SliceRef, Svm,
};
pub use self::order::Assertions;
pub use self::pool::PoolStats;
pub use self::program::{Program, ProgramBuilder};
pub use self::queue::{DeviceQueue, Queue};
pub use self::scope::{
    Scope, release_context, set_context, set_default, set_platform, set_queue, try_with_context,
    try_with_default, try_with_platform, try_with_queue, with_context, with_default, with_platform,
    with_queue,
};
pub use self::settings::TransferMode;
pub use self::transfer::Pending;
pub use self::types::ClType;
pub use self::work_size::{Extent, Length, WorkSize};
#[doc(hidden)]
pub use self::workarounds::Workarounds;
