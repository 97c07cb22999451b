//! Tensors against `ndarray`, the standard library and NumPy's answers, on seeded data.
//!
//! Compiling kernels is what takes the time, so checks share kernels where they can.
//! `FERROCL_TEST_LONG=1` runs many more programs, shapes and types.

mod support;

mod device_functions;
mod element_wise;
mod exchange;
mod fusion;
mod mistakes;
mod ordering;
mod products;
mod programs;
mod reductions;
