//! Results that the host decides later, and the results that depend on them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::{Condvar, Mutex};

use crate::error::{Error, Result};

/// Why a command failed.
pub(crate) struct Failure {
    /// Completes "… because ".
    cause: String,
    pub status: i32,
    was_reported: AtomicBool,
}

impl Failure {
    pub fn new(cause: impl Into<String>, status: i32) -> Arc<Self> {
        Arc::new(Self { cause: cause.into(), status, was_reported: false.into() })
    }

    pub fn was_reported(&self) -> bool {
        self.was_reported.load(Ordering::Relaxed)
    }

    /// The error "`what` because …".
    #[cold]
    pub fn report(&self, what: &str) -> Error {
        self.was_reported.store(true, Ordering::Relaxed);
        Error::Failed { message: format!("{what} because {}", self.cause), status: self.status }
    }
}

/// Success or failure, decided once: of a user event, a native kernel or a kernel's assertions.
///
/// An outcome that depends on others fails with the first of them that does, and succeeds once they
/// and its own part have. Each pushes its result to its dependants, so a query takes constant time
/// however many user events a command is behind.
pub(crate) struct Outcome {
    result: OnceLock<Option<Arc<Failure>>>,
    dependencies: Mutex<Dependencies>,
    decided: Condvar,
}

struct Dependencies {
    /// Its own part, and the outcomes that it depends on.
    undecided: usize,
    dependants: Vec<Arc<Outcome>>,
    kept: Vec<Box<dyn Send>>,
}

impl Outcome {
    pub fn undecided() -> Arc<Self> {
        let dependencies = Dependencies { undecided: 1, dependants: Vec::new(), kept: Vec::new() };
        Arc::new(Self {
            result: OnceLock::new(),
            dependencies: dependencies.into(),
            decided: Condvar::new(),
        })
    }

    pub fn failed(failure: Arc<Failure>) -> Arc<Self> {
        let outcome = Self::undecided();
        outcome.decide(Some(failure));
        outcome
    }

    /// Makes it undecided again, for use with no allocation.
    pub fn reset(&mut self) {
        self.result.take();
        self.dependencies.get_mut().undecided = 1;
    }

    /// Decides its own part. Call it once.
    pub fn decide(&self, failure: Option<Arc<Failure>>) {
        let mut affected = Vec::new();
        self.count(&failure, &mut affected);
        // A loop, since a chain of dependants can be too long to recurse along.
        while let Some(dependant) = affected.pop() {
            dependant.count(&failure, &mut affected);
        }
    }

    fn count(&self, failure: &Option<Arc<Failure>>, affected: &mut Vec<Arc<Self>>) {
        let mut dependencies = self.dependencies.lock();
        dependencies.undecided -= 1;
        if self.is_undecided() && (failure.is_some() || dependencies.undecided == 0) {
            dependencies.kept.clear();
            self.result.get_or_init(|| failure.clone());
            affected.append(&mut dependencies.dependants);
            self.decided.notify_all();
        }
    }

    /// Makes this depend on `other`. Its own part must still be undecided.
    fn depend_on(self: &Arc<Self>, other: &Self) {
        self.dependencies.lock().undecided += 1;
        let mut theirs = other.dependencies.lock();
        match other.result.get() {
            None => theirs.dependants.push(self.clone()),
            Some(result) => {
                drop(theirs);
                self.decide(result.clone());
            }
        }
    }

    /// Drops `value` no earlier than the decision.
    pub fn keep(&self, value: impl Send + 'static) {
        let mut dependencies = self.dependencies.lock();
        if self.is_undecided() {
            dependencies.kept.push(Box::new(value));
        }
    }

    pub fn wait(&self) {
        if self.is_undecided() {
            self.decided.wait_while(&mut self.dependencies.lock(), |_| self.is_undecided());
        }
    }

    pub fn is_undecided(&self) -> bool {
        self.result.get().is_none()
    }

    pub fn has_succeeded(&self) -> bool {
        matches!(self.result.get(), Some(None))
    }

    pub fn failure(&self) -> Option<&Arc<Failure>> {
        self.result.get()?.as_ref()
    }

    /// The error "`what` because …", if it has failed.
    pub fn report(&self, what: impl FnOnce() -> String) -> Result<()> {
        self.failure().map_or(Ok(()), |failure| Err(failure.report(&what())))
    }
}

/// Joins outcomes into one. It makes a new one only if two different ones can still fail.
#[derive(Default)]
pub(crate) enum Join {
    #[default]
    Empty,
    One(Arc<Outcome>),
    Several(Arc<Outcome>),
    /// Into an outcome whose own part somebody else decides.
    Into(Arc<Outcome>),
}

impl Join {
    pub fn add(&mut self, other: &Arc<Outcome>) {
        match self {
            _ if other.has_succeeded() => {}
            Self::Empty => *self = Self::One(other.clone()),
            Self::One(only) if Arc::ptr_eq(only, other) => {}
            Self::One(first) => {
                let both = Outcome::undecided();
                both.depend_on(first);
                both.depend_on(other);
                *self = Self::Several(both);
            }
            Self::Several(all) | Self::Into(all) => all.depend_on(other),
        }
    }

    /// The error "`what` because …", if one of them has failed already.
    pub fn report(&self, what: impl FnOnce() -> String) -> Result<()> {
        match self {
            Self::Empty => Ok(()),
            Self::One(all) | Self::Several(all) | Self::Into(all) => all.report(what),
        }
    }

    /// None stands for success.
    pub fn finish(self) -> Option<Arc<Outcome>> {
        match self {
            Self::Empty => None,
            Self::One(all) | Self::Into(all) => Some(all),
            Self::Several(all) => {
                all.decide(None);
                Some(all)
            }
        }
    }

    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Arc<Outcome>>) -> Option<Arc<Outcome>> {
        let mut all = Self::Empty;
        outcomes.into_iter().for_each(|outcome| all.add(outcome));
        all.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_join_succeeds_with_the_last_and_fails_with_the_first() {
        let [a, b, c] = [(); 3].map(|()| Outcome::undecided());
        let (both, all) = (Join::of([&a, &b]).unwrap(), Join::of([&a, &b, &c]).unwrap());
        a.decide(None);
        assert!(both.is_undecided() && all.is_undecided());
        c.decide(Some(Failure::new("of c", -3)));
        assert_eq!(
            all.report(|| "it failed".into()).unwrap_err().to_string(),
            "it failed because of c"
        );
        b.decide(None);
        assert!(both.has_succeeded() && all.failure().unwrap().was_reported());
    }

    #[test]
    fn a_join_of_one_that_can_fail_is_that_one() {
        let [done, open] = [(); 2].map(|()| Outcome::undecided());
        done.decide(None);
        assert!(Join::of([&done]).is_none());
        assert!(Arc::ptr_eq(&Join::of([&open, &done, &open]).unwrap(), &open));
    }

    #[test]
    fn an_outcome_with_a_part_of_its_own_waits_for_that_too() {
        let [earlier, own] = [(); 2].map(|()| Outcome::undecided());
        Join::Into(own.clone()).add(&earlier);
        earlier.decide(None);
        assert!(own.is_undecided());
        own.decide(None);
        assert!(own.has_succeeded());
    }

    #[test]
    fn a_long_chain_is_decided_without_recursion() {
        let links: Vec<_> = (0..200_000).map(|_| Outcome::undecided()).collect();
        let last = links.iter().fold(None, |so_far, link| Join::of(so_far.iter().chain([link])));
        links.iter().rev().for_each(|link| link.decide(None));
        assert!(last.unwrap().has_succeeded());
    }

    #[test]
    fn what_it_keeps_goes_with_the_decision() {
        let (outcome, value) = (Outcome::undecided(), Arc::new(()));
        outcome.keep(value.clone());
        assert_eq!(Arc::strong_count(&value), 2);
        outcome.decide(None);
        outcome.keep(value.clone());
        assert_eq!(Arc::strong_count(&value), 1);
    }
}
