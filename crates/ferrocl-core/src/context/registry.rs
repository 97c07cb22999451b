//! Every context of the process, for its exit and for when memory is short.

use std::collections::BTreeMap;
use std::sync::{Arc, Once, Weak};

use parking_lot::Mutex;

use super::Shared;
use crate::threads::exit::{self, Exit};
use crate::trace;

/// By address.
static CONTEXTS: Mutex<BTreeMap<usize, Weak<Shared>>> = Mutex::new(BTreeMap::new());

pub(super) fn add(context: &Arc<Shared>) {
    static HOOKS: Once = Once::new();
    HOOKS.call_once(|| {
        exit::add_hook(finish_all);
        exit::add_hook(|_| trace::finish_at_exit());
    });
    CONTEXTS.lock().insert(Arc::as_ptr(context).addr(), Arc::downgrade(context));
}

impl Drop for Shared {
    fn drop(&mut self) {
        CONTEXTS.lock().remove(&std::ptr::from_ref(self).addr());
    }
}

pub(super) fn all() -> Vec<Arc<Shared>> {
    CONTEXTS.lock().values().filter_map(Weak::upgrade).collect()
}

/// Waits for the work that can run and for its callbacks, which may add more.
fn finish_all(exit: Exit) {
    let had_callbacks = |context: &&Arc<Shared>| {
        let due = context.callbacks.pending_on(0..=u64::MAX);
        context.tracker.drain();
        exit == Exit::FromUserThread && context.callbacks.wait_for(due)
    };
    while all().iter().filter(had_callbacks).count() > 0 {}
}
