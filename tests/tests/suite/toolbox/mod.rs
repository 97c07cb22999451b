//! The primitives against the standard library, on seeded data.
//!
//! Compiling is what takes the time, so the CPU drivers share the paths and the types between them.
//! `FERROCL_TEST_LONG=1` runs every type on every path, on each driver.

#[macro_use]
mod cases;
mod element;

mod any_element;
mod by_key;
mod custom;
mod expressions;
mod guarantees;
mod histogram;
mod huge;
mod indices;
mod maps;
mod matrix;
mod queues;
mod random;
mod ranks;
mod reductions;
mod scans;
mod scratch;
mod segments;
mod selection;
mod sorted;
mod sorting;
mod tuning;
