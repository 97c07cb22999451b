//! Cuts the lazy graph into kernels, and runs them.

mod census;
mod fusion;
mod plan;
mod tracer;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ferrocl_core::{Buffer, Context, Error, Queue, Result};
use ferrocl_kernel::fit::Unfit;
use ferrocl_toolbox::DeviceProfile;

use self::census::{Entry, census};
pub(crate) use self::plan::Destination;
use self::plan::{Plan, Task};
use crate::graph::{Kind, Node};
use crate::kernels::{PlannedKernel, Planner};

/// A graph of this weight is run, at its first node that is no larger than its inputs.
const HEAVY_GRAPH: usize = 160;
/// One of this weight is run at once, which bounds the depth of every walk through a graph.
const HEAVIEST_GRAPH: usize = 256;

#[derive(Default)]
struct FusionIsOff(AtomicBool);

/// Turns fusion on or off for the tensors of `context`. It starts on.
///
/// Without it each operation is a kernel of its own, which shows what each costs in a trace. Only
/// the rounding of float sums can differ.
pub fn set_fusion(context: &Context, on: bool) {
    context.local::<FusionIsOff>().0.store(!on, Relaxed);
}

/// Enqueues what `node` needs, and gives its memory.
pub(crate) fn store(node: &Arc<Node>) -> Result<&Arc<Buffer<u8>>> {
    if node.memory().is_none() {
        match node.len {
            0 => node.store(Arc::new(node.queue().zeros(0)?)),
            _ => run(node, None, None)?,
        }
    }
    Ok(node.memory().expect("it was just stored"))
}

/// Writes the elements of `node` to the positions of `buffer` that `destination` gives them, which
/// must be distinct.
pub(crate) fn write(node: &Arc<Node>, buffer: &mut Buffer<u8>, to: &Destination) -> Result<()> {
    assert_eq!(buffer.len(), to.len * crate::element::stored_as(node.ty).size());
    if node.len == 0 { Ok(()) } else { run(node, Some(to), Some(buffer)) }
}

/// The kernels that [`store`] would launch.
pub(crate) fn kernels(node: &Arc<Node>) -> Result<Vec<PlannedKernel>> {
    if node.len == 0 {
        return Ok(Vec::new());
    }
    let queue = node.queue();
    let profile = DeviceProfile::of(&queue)?;
    let (tasks, _) =
        plan(node, &Planner { queue: &queue, profile: &profile, group: profile.group() }, None)?;
    let launches = tasks.iter().filter_map(|task| match task {
        Task::Launch(launch) => Some(launch.describe(&queue)),
        Task::Share(..) => None,
    });
    launches.collect()
}

/// Runs a new node whose graph has grown large, as it does in a loop.
pub(crate) fn limit_growth(node: &Arc<Node>) -> Result<()> {
    if node.weight.load(Relaxed) < HEAVY_GRAPH {
        return Ok(());
    }
    // The running weight counts a node once for each of its users.
    let entries = census(node);
    let weight = entries.iter().map(|it| it.node.own_weight(it.operation.as_deref())).sum();
    let inputs = entries.iter().filter(|it| it.operands.is_empty() || it.is_anchor());
    let is_compact = inputs
        .filter(|it| !matches!(it.kind(), Some(Kind::Constant(_))))
        .any(|it| it.node.len >= node.len)
        && !matches!(entries[entries.len() - 1].kind(), Some(Kind::View(_)));
    let source = heavy_source(&entries).filter(|source| !is_compact && source.len < node.len);
    drop(entries);
    node.weight.store(weight, Relaxed);
    if weight < if is_compact { HEAVY_GRAPH } else { HEAVIEST_GRAPH } {
        return Ok(());
    }
    match source {
        // The node may be far too large to store, as all pairs of two vectors are.
        Some(source) => store(&source).and_then(|_| limit_growth(node)),
        None => store(node).map(drop),
    }
}

/// The smallest node that is broadcast, and that has a good part of a heavy graph's weight.
fn heavy_source(entries: &[Entry]) -> Option<Arc<Node>> {
    let views = entries.iter().filter(|it| matches!(it.kind(), Some(Kind::View(_))));
    let sources = views.filter_map(|view| {
        Some(&entries[view.operands[0]]).filter(|source| source.node.len < view.node.len)
    });
    sources
        .filter(|it| it.operation.is_some() && it.node.weight.load(Relaxed) >= HEAVIEST_GRAPH / 4)
        .min_by_key(|it| it.node.len)
        .map(|it| it.node.clone())
}

fn run(
    node: &Arc<Node>,
    to: Option<&Destination>,
    mut buffer: Option<&mut Buffer<u8>>,
) -> Result<()> {
    let queue = node.queue();
    let (tasks, fused) = compiled_plan(node, &queue, to)?;
    fused.into_iter().for_each(|node| node.was_fused.store(true, Relaxed));
    // Each task lets go of its inputs, so a temporary's memory serves again within the plan.
    for task in tasks {
        match task {
            Task::Launch(launch) => launch.run(&queue, buffer.as_deref_mut())?,
            Task::Share(node, source) => node.store(store(&source)?.clone()),
        }
    }
    Ok(())
}

/// Only a compiled kernel tells how large its groups can be, so this tries smaller ones until all fit.
fn compiled_plan(
    root: &Arc<Node>,
    queue: &Queue,
    destination: Option<&Destination>,
) -> Result<(Vec<Task>, Vec<Arc<Node>>)> {
    let profile = DeviceProfile::of(queue)?;
    let mut planner = Planner { queue, profile: &profile, group: profile.group() };
    loop {
        let is_last_try = planner.group <= smallest_group(&profile);
        let (mut tasks, fused) = plan(root, &planner, destination)?;
        let compiled = tasks.iter_mut().try_for_each(|task| match task {
            Task::Launch(launch) => launch.compile(&planner, is_last_try),
            Task::Share(..) => Ok(()),
        });
        match compiled {
            Ok(()) => return Ok((tasks, fused)),
            Err(Unfit::Anywhere(error)) => return Err(error),
            Err(Unfit::InThisGroup(error)) if is_last_try => return Err(error),
            Err(Unfit::InThisGroup(_)) => planner.group /= 2,
        }
    }
}

/// Groups of one have long loops.
fn smallest_group(profile: &DeviceProfile) -> usize {
    if profile.limits_loops() { 2 } else { 1 }
}

/// The tasks, and the nodes that they fuse though they are held elsewhere.
fn plan(
    root: &Arc<Node>,
    planner: &Planner,
    destination: Option<&Destination>,
) -> Result<(Vec<Task>, Vec<Arc<Node>>)> {
    if planner.group < smallest_group(planner.profile) {
        let feature = "tensors in groups of one, whose loops are longer than its driver runs";
        return Err(Error::unsupported(feature, planner.queue.device()));
    }
    let mut entries = census(root);
    let is_fusing = !planner.queue.context().local::<FusionIsOff>().0.load(Relaxed);
    if !is_fusing {
        for entry in &mut entries {
            entry.is_read |= !matches!(entry.kind(), Some(Kind::Constant(_) | Kind::View(_)));
        }
    }
    let root = entries.len() - 1;
    // Only an element-wise kernel writes to a destination.
    entries[root].is_read |= fusion::choose_stored(&mut entries);
    let mut plan = Plan::new(planner, entries, is_fusing);
    plan.add(root, destination)?;
    Ok(plan.finish())
}
