//! The memory that a command buffer uses.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use rangemap::RangeSet;

use crate::memory::{Allocation, View};
use crate::order::{Access, Mode};

/// By the allocation's address.
#[derive(Default)]
pub(super) struct Uses(BTreeMap<usize, OfAllocation>);

struct OfAllocation {
    allocation: Arc<Allocation>,
    /// By offset, size and mode.
    views: BTreeMap<(usize, usize, Mode), View>,
    overwritten: RangeSet<usize>,
}

impl Uses {
    pub fn add(&mut self, view: &View, mode: Mode) {
        let of_allocation =
            self.0.entry(Arc::as_ptr(&view.allocation).addr()).or_insert_with(|| {
                view.allocation.recordings.fetch_add(1, Ordering::Relaxed);
                let (views, overwritten) = Default::default();
                OfAllocation { allocation: view.allocation.clone(), views, overwritten }
            });
        let OfAllocation { views, overwritten, .. } = of_allocation;
        let bytes = view.offset..view.offset + view.size;
        // What an earlier recorded command wrote does not depend on the contents before the replay.
        if overwritten.gaps(&bytes).next().is_some() {
            views.entry((view.offset, view.size, mode)).or_insert_with(|| view.clone());
            if mode == Mode::Overwrite {
                overwritten.insert(bytes);
            }
        }
    }

    pub fn accesses(&self) -> Vec<Access<'_>> {
        let views = self.0.values().flat_map(|of_allocation| &of_allocation.views);
        views.map(|((_, _, mode), view)| view.access(*mode)).collect()
    }

    pub fn written(&self) -> Vec<&Allocation> {
        let is_written = |each: &&OfAllocation| each.views.keys().any(|(_, _, mode)| mode.writes());
        self.0.values().filter(is_written).map(|each| &*each.allocation).collect()
    }

    pub fn is_any_lent(&self) -> bool {
        self.0.values().any(|of_allocation| of_allocation.allocation.is_lent())
    }
}

impl Drop for OfAllocation {
    fn drop(&mut self) {
        self.allocation.recordings.fetch_sub(1, Ordering::Relaxed);
    }
}
