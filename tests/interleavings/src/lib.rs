//! ferrocl-core's own source files, compiled against shuttle, and the scenarios that run on them.
// Those files' unit tests, examples and links work only in core.
#![cfg(not(any(test, doctest, doc)))]

extern crate std as parking_lot;

#[allow(dead_code, unused_imports)]
#[path = "../../../crates/ferrocl-core/src/error/mod.rs"]
mod error;
#[allow(dead_code)]
#[path = "../../../crates/ferrocl-core/src/workarounds.rs"]
mod workarounds;
#[allow(dead_code, unused_imports)]
#[macro_use]
#[path = "../../../crates/ferrocl-core/src/order/mod.rs"]
mod order;
#[path = "../../../crates/ferrocl-core/src/staging/pipeline.rs"]
mod pipeline;
#[allow(dead_code)]
mod threads;
#[allow(dead_code)]
#[path = "../../../crates/ferrocl-core/src/work_size.rs"]
mod work_size;

pub mod copying;
pub mod ordering;

use error::Result;

#[derive(Debug)]
struct Incomplete;
