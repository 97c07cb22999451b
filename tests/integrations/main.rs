//! Each optional feature, through the `ferrocl` crate.

mod arrays;
mod halves;
mod pictures;
mod serialisation;
