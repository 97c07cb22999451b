//! A snapshot of all that a node needs and that has not run.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::graph::{Kind, Node, Operation};
use crate::layout::Layout;

pub(super) struct Entry {
    pub node: Arc<Node>,
    /// None if the node is stored already.
    pub operation: Option<Arc<Operation>>,
    pub operands: SmallVec<[usize; 3]>,
    /// The tensors and nodes outside this graph that hold it. Other threads may change the count,
    /// so it only ever decides speed.
    pub outside_holders: usize,
    /// Whether kernels read it from memory: it is stored, or will be.
    pub is_read: bool,
}

/// The entries, each after its operands. The last is the root.
pub(super) fn census(root: &Arc<Node>) -> Vec<Entry> {
    let likely = root.weight.load(Relaxed).min(128);
    let mut entries = Vec::with_capacity(likely);
    visit(root, &mut entries, &mut FxHashMap::with_capacity_and_hasher(likely, FxBuildHasher));
    entries
}

fn visit(
    node: &Arc<Node>,
    entries: &mut Vec<Entry>,
    seen: &mut FxHashMap<*const Node, usize>,
) -> usize {
    if let Some(&id) = seen.get(&Arc::as_ptr(node)) {
        entries[id].outside_holders = entries[id].outside_holders.saturating_sub(1);
        return id;
    }
    let (operation, outside_holders) = (node.operation(), Arc::strong_count(node) - 1);
    let mut operands = SmallVec::new();
    for operand in operation.iter().flat_map(|operation| &operation.operands) {
        operands.push(visit(operand, entries, seen));
    }
    let is_read = operation.is_none();
    entries.push(Entry { node: node.clone(), operation, operands, outside_holders, is_read });
    seen.insert(Arc::as_ptr(node), entries.len() - 1);
    entries.len() - 1
}

impl Entry {
    pub fn kind(&self) -> Option<&Kind> {
        self.operation.as_ref().map(|operation| &operation.kind)
    }

    /// Whether it is a view with all of its operand's elements, in their order.
    pub fn is_reshape(&self) -> bool {
        matches!(self.operation.as_deref(), Some(Operation { kind: Kind::View(layout), operands })
            if operands[0].len == self.node.len && *layout == Layout::row_major(&self.node.shape))
    }

    /// Whether each of its elements comes from those at the same position of its operands.
    pub fn keeps_positions(&self) -> bool {
        matches!(self.kind(), Some(Kind::Apply(_) | Kind::Closure(..) | Kind::Call(_)))
            || self.is_reshape()
    }

    /// Whether it is a reduction or a product, of which a kernel has at most one.
    pub fn is_anchor(&self) -> bool {
        matches!(self.kind(), Some(Kind::Reduce(_) | Kind::Product))
    }
}
