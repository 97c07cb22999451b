//! Decides which nodes are stored. All the others are computed inside the kernels that use them.

use std::sync::atomic::Ordering::Relaxed;

use ferrocl_ir::Op;

use super::census::Entry;
use crate::graph::Kind;

/// The work of a function such as `exp`, where an addition is 1.
const HEAVY: usize = 8;
/// The most work that is done twice to save a pass over memory.
const MOST_REPEATED_WORK: usize = 3 * HEAVY;

/// What computing one element of a node takes, in a kernel that uses it.
#[derive(Clone, Copy, Default)]
struct Cost {
    work: usize,
    /// Which entries it reads at full size.
    loads: Few<usize>,
    /// The reduction or product that it needs.
    anchor: Option<usize>,
}

/// A set, as far as it has at most one member.
#[derive(Clone, Copy, Default, PartialEq)]
enum Few<T> {
    #[default]
    None,
    One(T),
    Many,
}

impl<T: PartialEq> Few<T> {
    fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            (a, b) if a == b => a,
            _ => Self::Many,
        }
    }
}

impl Cost {
    fn of_reading(id: usize) -> Self {
        Self { loads: Few::One(id), ..Self::default() }
    }

    fn is_worth_storing(self) -> bool {
        self.anchor.is_some() || self.loads == Few::Many || self.work > MOST_REPEATED_WORK
    }
}

/// Sets `is_read`, so that a kernel has at most one anchor, which it reaches position for position.
/// Gives whether the root's kernel has one.
pub(super) fn choose_stored(entries: &mut [Entry]) -> bool {
    let mut costs = Vec::with_capacity(entries.len());
    for id in 0..entries.len() {
        let cost = store_operands(entries, id, &costs);
        costs.push(cost);
        // What is held elsewhere may be wanted again. Element-wise work has one free turn, as a
        // temporary holds it too.
        let entry = &mut entries[id];
        let is_wanted_again = cost.anchor.is_some() || entry.node.was_fused.load(Relaxed);
        entry.is_read |= entry.outside_holders > 0 && is_wanted_again && cost.is_worth_storing();
    }
    store_shared(entries, &costs);
    costs[entries.len() - 1].anchor.is_some()
}

/// Stores the operands that cannot join an entry's kernel, or only at a loss, and gives its cost.
fn store_operands(entries: &mut [Entry], id: usize, costs: &[Cost]) -> Cost {
    let (below, [entry, ..]) = entries.split_at_mut(id) else { unreachable!("`id` is an entry") };
    let Some(kind) = entry.kind() else { return Cost::of_reading(id) };
    let expands =
        matches!(kind, Kind::View(_)) && entry.node.len > below[entry.operands[0]].node.len;
    // A loop might never end on a total whose elements have panicked.
    let has_loops = matches!(kind, Kind::Call(function) if function.has_loops());
    let mut cost = Cost { work: work_of(kind), ..Cost::default() };
    for (place, mut operand) in entry.operands.iter().copied().enumerate() {
        if matches!(kind, Kind::Product) {
            while !below[operand].is_read && matches!(below[operand].kind(), Some(Kind::View(_))) {
                operand = below[operand].operands[0];
            }
        }
        let Cost { anchor, work, .. } = costs[operand];
        let fits = |anchor| {
            !has_loops && entry.keeps_positions() && cost.anchor.is_none_or(|it| it == anchor)
        };
        below[operand].is_read |= matches!((kind, place), (Kind::Product, _) | (Kind::Gather, 0))
            || anchor.is_some_and(|anchor| !fits(anchor))
            || expands && work >= HEAVY;
        let own = if below[operand].is_read { Cost::of_reading(operand) } else { costs[operand] };
        cost.work = cost.work.saturating_add(own.work);
        cost.loads = cost.loads.union(own.loads);
        cost.anchor = cost.anchor.or(own.anchor);
    }
    match kind {
        _ if entry.is_anchor() => Cost { anchor: Some(id), ..Cost::default() },
        _ if expands => Cost { loads: Few::None, ..cost },
        // Two views of one array are two loads.
        Kind::View(_) if matches!(cost.loads, Few::One(_)) => Cost { loads: Few::One(id), ..cost },
        _ => cost,
    }
}

/// Stores costly entries that two kernels need, or one kernel at two positions.
fn store_shared(entries: &mut [Entry], costs: &[Cost]) {
    // The stored entry or the view through which each is reached.
    let mut ways = vec![Few::None; entries.len()];
    ways[entries.len() - 1] = Few::One(entries.len());
    for (id, entry) in entries.iter_mut().enumerate().rev() {
        entry.is_read |= ways[id] == Few::Many && costs[id].is_worth_storing();
        let is_passed = !entry.is_read && (entry.keeps_positions() || ways[id] == Few::Many);
        let way = if is_passed { ways[id] } else { Few::One(id) };
        entry.operands.iter().for_each(|&operand| ways[operand] = ways[operand].union(way));
    }
}

fn work_of(kind: &Kind) -> usize {
    match kind {
        Kind::Apply(Op::Math(_) | Op::Powi | Op::TotalRem) => HEAVY,
        Kind::Apply(Op::TotalDiv | Op::Recip) | Kind::Gather => HEAVY / 2,
        Kind::Apply(_) => 1,
        Kind::Closure(code, _) => code.size(),
        Kind::Call(function) if function.has_loops() => MOST_REPEATED_WORK + 1,
        Kind::Call(function) => function.size(),
        _ => 0,
    }
}
