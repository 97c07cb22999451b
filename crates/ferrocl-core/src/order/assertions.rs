//! How a command can fail without the driver's knowledge.

use std::fmt;
use std::sync::Arc;

use super::{Outcome, RecordedReports};
use crate::threads::callback::catching;

/// What a launch says of its failure. The first word is 0 if it has not failed.
pub(super) type Report = [u32; 8];

/// What a kernel's reports of failure mean: see [`Queue::launch_checked`](crate::Queue::launch_checked).
#[derive(Clone)]
pub struct Assertions(Arc<dyn Fn(&Report) -> String + Send + Sync>);

impl Assertions {
    /// `explain` words a report whose first word is not 0. Its text follows "the command failed because".
    /// It must not call this library.
    pub fn new(explain: impl Fn(&[u32; 8]) -> String + Send + Sync + 'static) -> Self {
        Self(Arc::new(explain))
    }

    pub(super) fn explain(&self, report: &Report) -> String {
        catching(|| self.0(report)).unwrap_or_else(|panic| {
            format!("of report {report:?}, whose explanation panicked: {panic}")
        })
    }
}

impl fmt::Debug for Assertions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assertions").finish_non_exhaustive()
    }
}

/// How a command can fail without the driver's knowledge.
#[derive(Clone, Copy)]
pub(crate) enum Fallible<'a> {
    No,
    /// As the caller decides.
    With(&'a Arc<Outcome>),
    /// As its report says.
    Asserts(&'a Assertions),
    /// As the reports of its recorded launches say.
    Replays(&'a RecordedReports),
}
