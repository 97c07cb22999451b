//! Program order and sticky failure.
//!
//! Every command goes through [`Queue::submit`](crate::Queue::submit), which names the memory that
//! it touches. While one in-order queue does all of a context's work and no user event exists, the
//! queue alone gives program order, and no event is made. After that the context is *tracked*: each
//! command gets a [`Mark`], and each allocation a [`History`] of the marks that later commands must
//! wait for.
//!
//! Drivers disagree on what a failed user event does, and several hang or lie. So they never see
//! one: the driver's event always completes, and the failure travels on the host as a [`Gate`].

mod gate;
mod history;
mod lane;
mod mark;
mod pace;
mod submit;
mod tracker;

pub(crate) use gate::{Failure, Gate, Gates};
pub(crate) use history::{Access, History, Mode};
pub(crate) use mark::{Health, Mark, wait_until_over};
pub(crate) use submit::{Label, Slot};
pub(crate) use tracker::{Patience, Tracker};
