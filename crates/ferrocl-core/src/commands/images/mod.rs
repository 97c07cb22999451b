//! The operations on images.

mod copy;
mod create;
mod map;
mod read_write;
