//! The primitives against the standard library, on seeded data.
//!
//! Compiling is what takes the time. So each primitive runs with one type on every path, and with a
//! few more types on the device's own path. `FERROCL_TEST_LONG=1` runs every type on every path.

#[macro_use]
mod cases;
mod element;

mod custom;
mod expressions;
mod histogram;
mod huge;
mod indices;
mod maps;
mod matrix;
mod queues;
mod random;
mod reductions;
mod scans;
mod selection;
mod sorting;
mod tuning;
