//! The methods of `Tensor`, by topic.

mod create;

mod read;

mod views;

mod slices;

mod operators;

mod math;

mod closures;

mod device_functions;

mod reductions;

mod products;

mod joining;

mod indexing;

mod scans;

mod sorting;

mod printing;

#[cfg(feature = "ndarray")]
mod ndarray;

#[cfg(feature = "npy")]
mod npy;

pub use self::slices::{Slice, Slices, step};
pub use self::sorting::Unique;
