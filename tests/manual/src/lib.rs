//! The manual, as tests: `cargo test` runs its snippets, and `cargo doc` fails if the look-up page
//! names something that does not exist.
#![deny(rustdoc::broken_intra_doc_links)]

// What the look-up page's names are relative to.
#[allow(unused_imports)]
use ferrocl::{constants::*, info::*, *};

include!(concat!(env!("OUT_DIR"), "/pages.rs"));

#[cfg(test)]
mod tests;
