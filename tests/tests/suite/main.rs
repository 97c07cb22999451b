//! One binary, so that the library is linked and each driver is started only once.

mod harness;
mod interop;
mod programs;
mod runtime;
mod toolbox;
mod types;
