//! Program order, and failure that lasts until memory is overwritten.
//!
//! Every command goes through a context's [`Tracker`], and names the memory that it uses. While one
//! in-order queue does all of the context's work and no user event exists, that queue alone gives
//! program order, and no event is made. After that the context is *tracked*: each [`Command`] has an
//! event, and each allocation a [`History`] of the commands that later ones must wait for.
//!
//! Drivers disagree on what a failed user event does, and several hang or lie. So they never see
//! one: the driver's event always completes, and the failure travels on the host as an [`Outcome`].

#[macro_use]
mod enqueue;

mod assertions;
mod command;
mod faults;
mod history;
mod label;
mod mapping;
mod outcome;
mod pace;
mod queue;
mod queue_state;
mod reports;
mod short_reads;
mod submit;
mod tracker;
mod wait;

pub use assertions::Assertions;
pub(crate) use assertions::Fallible;
pub(crate) use command::{Command, complete_user_event, create_user_event};
pub(crate) use enqueue::{Enqueue, is_pending, persistently, wait_for_event};
pub(crate) use faults::{Faults, is_out_of_memory};
pub(crate) use history::{Access, History, Mode};
pub(crate) use label::Label;
pub(crate) use mapping::{Map, PinnedBlock};
pub(crate) use outcome::{Failure, Outcome};
pub(crate) use queue::{InternalQueues, QueueCore, create_queue};
pub(crate) use reports::RecordedReports;
pub(crate) use submit::Submission;
pub(crate) use tracker::Tracker;
pub(crate) use wait::Wait;
