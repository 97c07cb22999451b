//! One binary, so that the library is linked and each driver is started only once.

mod compile_fail;
mod errors;
mod harness;
mod interop;
mod porting;
mod programs;
mod runtime;
mod rust_kernels;
mod settings;
mod soundness;
mod toolbox;
mod types;
