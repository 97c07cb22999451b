//! An OpenCL library that forwards to the real one, and misbehaves on request.
//!
//! A test process names [`path`] in `FERROCL_LIBRARY` and calls [`attach`]. From then on every
//! OpenCL call comes back into the test, where a [`Ledger`] checks it and [`Role`]s may answer it.
//! A process that does not attach gets the [`strict`] role.
#![deny(unsafe_code)]

mod call;
mod driver;
mod exports;
mod ledger;
pub mod roles;
mod strict;

pub use call::Call;
pub use driver::{Role, attach, ledger, path, play};
pub use ledger::Ledger;
pub use strict::strict;
