//! Each optional feature, through the `ferrocl` crate.

mod arrays;
mod complex;
mod halves;
mod pictures;
mod serialisation;
