//! Reductions along any axes. A row is one result, and the columns are what it combines.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Launch, Output, Planner, floor_power_of_two};
use crate::codegen::{Argument, Blueprint, Skeleton, Trace};
use crate::element::computed_as;
use crate::graph::{Node, Reducer};
use crate::layout::Layout;

/// The most elements that one accumulator takes in turn, which bounds the error of a float sum.
const LONGEST_CHAIN: usize = 256;
/// The accumulators of a work-item in a group, and of one that is alone.
const BATCH: usize = 4;
const VECTOR: usize = 32;
/// The rows that a lone work-item has side by side.
const STRIP: usize = 1024;
/// The neighbours whose loads a GPU serves together.
const WARP: usize = 32;

/// How the groups share a reduction.
struct Division {
    /// Whether neighbouring work-items, or a vector's lanes, take neighbouring columns.
    along: bool,
    /// The rows of a group.
    height: usize,
    /// The columns of a group.
    run: usize,
}

impl Planner<'_> {
    /// Reduces the axes of `trace` after the first `kept`, and hands each total to `finish`.
    pub fn reduce(
        &self,
        (reducer, kept): (Reducer, usize),
        trace: Trace,
        finish: Trace,
        output: Output,
    ) -> Vec<Launch> {
        let (rows, columns): (usize, usize) =
            (trace.shape[..kept].iter().product(), trace.shape[kept..].iter().product());
        let (row_axes, mut column_axes) =
            (Vec::from_iter(0..kept), Vec::from_iter(kept..trace.shape.len()));
        let widest = trace.widest_layout();
        if let Some(layout) = widest {
            column_axes.sort_by_key(|&axis| Reverse(layout.strides[axis].abs()));
        }
        let along = widest.and_then(Layout::fastest_axis).is_none_or(|axis| axis >= kept);
        let Division { along, height, run } = match self.has_groups() {
            true => self.among_groups(along, rows, columns),
            false => self.among_cores(along, rows, columns),
        };
        let (blocks, parts) = (rows.div_ceil(height), columns.div_ceil(run));
        let total = computed_as(trace.result_type());

        let launch = |finish: Trace, finish_axes: [&[usize]; 2], output| {
            let mut arguments = Vec::new();
            let blueprint = Blueprint {
                skeleton: Skeleton::Reduce,
                group: self.profile.group(),
                defines: vec![
                    ("ALONG", along.into()),
                    ("BATCH", if self.has_groups() { BATCH } else { VECTOR }),
                    ("STRIP", STRIP),
                ],
                index: self.index_type(trace.longest.max(finish.longest)),
                total,
                element: Some(trace.bind([&row_axes, &column_axes], &mut arguments)),
                reducer: Some(reducer),
                finish: finish.bind(finish_axes, &mut arguments),
            };
            let numbers = [rows, columns, height, run, blocks];
            arguments.extend(numbers.map(|it| Argument::Number(it as u64)));
            Launch { blueprint: Arc::new(blueprint), arguments, groups: blocks * parts, output }
        };
        if parts == 1 {
            let axes = Vec::from_iter(0..finish.shape.len());
            return vec![launch(finish, [&axes, &[]], output)];
        }
        let partial = Arc::new(Node::new(total, vec![parts, rows], self.queue));
        let layout = Layout::row_major(&partial.shape);
        let store = Trace::storing(&partial.shape, total, &layout, partial.len);
        let mut launches = vec![launch(store, [&[1], &[0]], Some(partial.clone()))];
        launches.extend(self.combine_parts(reducer, &partial, finish, output));
        launches
    }

    /// Reduces the first axis of `partial`.
    pub(super) fn combine_parts(
        &self,
        reducer: Reducer,
        partial: &Arc<Node>,
        finish: Trace,
        output: Output,
    ) -> Vec<Launch> {
        let shape = [partial.len / partial.shape[0], partial.shape[0]];
        let layout = Layout::new(0, vec![1, shape[0] as i64], &shape);
        self.reduce((reducer, 1), Trace::loading(&shape, partial, &layout), finish, output)
    }

    fn among_groups(&self, along: bool, rows: usize, columns: usize) -> Division {
        let (group, busy) = (self.profile.group(), 16 * self.profile.compute_units());
        // A row gets more lanes while each has plenty to do, or while the device is not full.
        let wanted = (columns / 16).max((busy * group / 2 / rows).min(columns / BATCH));
        let least_height = if along { 1 } else { rows.min(WARP).next_power_of_two() };
        let lanes = floor_power_of_two(wanted.min(group / least_height));
        let (height, each) = (group / lanes, columns.div_ceil(lanes));
        let parts = match busy / rows.div_ceil(height) {
            spare @ 4.. if each > 32 => spare.min(each / 8),
            _ => 1,
        };
        let longest = LONGEST_CHAIN * if self.profile.limits_loops() { 1 } else { BATCH };
        Division { along, height, run: lanes * each.div_ceil(parts).min(longest) }
    }

    fn among_cores(&self, along: bool, rows: usize, columns: usize) -> Division {
        if along && columns >= VECTOR {
            let run = columns.min(VECTOR * LONGEST_CHAIN);
            return Division { along, height: 2 * VECTOR * LONGEST_CHAIN / run, run };
        }
        Division { along: false, height: rows.min(STRIP), run: columns.min(LONGEST_CHAIN) }
    }
}
