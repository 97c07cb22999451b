//! Reductions along any axes. A row is one result, and the columns are what it combines.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Launch, Output, Planner, floor_power_of_two};
use crate::codegen::{Bindings, Blueprint, Skeleton, Stage, Trace};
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
/// The elements of 4 bytes that a GPU reads at the least.
const SECTOR: usize = 8;

/// Reduces the axes of `input` after the first `kept`, and hands each total to `finish`.
pub(crate) struct Reduction {
    pub reducer: Reducer,
    pub kept: usize,
    pub input: Trace,
    pub finish: Trace,
    pub output: Output,
}

/// How the groups share a reduction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Division {
    rows: usize,
    columns: usize,
    /// Whether neighbouring work-items, or a vector's lanes, take neighbouring columns.
    along: bool,
    /// The rows of a group.
    height: usize,
    /// The columns of a group.
    run: usize,
}

impl Division {
    /// How many groups share a row.
    pub fn parts(self) -> usize {
        self.columns.div_ceil(self.run)
    }
}

impl Reduction {
    pub(super) fn longest(&self) -> usize {
        self.input.longest.max(self.finish.longest)
    }

    /// Whether the axis along which most of its loads are closest is a reduced one.
    pub(super) fn runs_along_rows(&self) -> bool {
        self.input
            .widest_layout()
            .and_then(Layout::fastest_axis)
            .is_none_or(|axis| axis >= self.kept)
    }

    /// With `has_parts`, the first axis of `finish` is for the parts of a row.
    pub(super) fn bind(self, has_parts: bool, bindings: &mut Bindings) -> Stage {
        let mut axes = Vec::from_iter(0..self.input.shape.len());
        if let Some(layout) = self.input.widest_layout() {
            axes[self.kept..].sort_by_key(|&axis| Reverse(layout.strides[axis].abs()));
        }
        let finish_axes = Vec::from_iter(0..self.finish.shape.len());
        let (part_axes, row_axes) = finish_axes.split_at(has_parts.into());
        let stage = Stage {
            total: computed_as(self.input.result_type()),
            element: Some(self.input.bind(axes.split_at(self.kept).into(), bindings)),
            reducer: Some(self.reducer),
            finish: self.finish.bind([row_axes, part_axes], bindings),
        };
        bindings.outputs.push(self.output);
        stage
    }
}

impl Planner<'_> {
    pub(super) fn reduce(&self, mut reduction: Reduction) -> Vec<Launch> {
        let division = self.divide(&reduction);
        let mut launches = Vec::new();
        if division.parts() > 1 {
            let total = computed_as(reduction.input.result_type());
            let partial =
                Arc::new(Node::new(total, &[division.parts(), division.rows], self.queue));
            let layout = Layout::row_major(&partial.shape);
            let store = Trace::storing(&partial.shape, total, &layout, partial.len);
            let finish = std::mem::replace(&mut reduction.finish, store);
            let output = reduction.output.replace(partial.clone());
            launches = self.combine_parts(reduction.reducer, &partial, finish, output);
        }
        let (mut bindings, longest) = (Bindings::default(), reduction.longest());
        let stage = reduction.bind(division.parts() > 1, &mut bindings);
        launches.insert(0, self.in_stages(division, vec![stage], bindings, longest));
        launches
    }

    /// `longest` is the length of the longest array that a stage uses.
    pub(super) fn in_stages(
        &self,
        division: Division,
        stages: Vec<Stage>,
        mut bindings: Bindings,
        longest: usize,
    ) -> Launch {
        let Division { rows, columns, along, height, run } = division;
        let blueprint = Blueprint {
            skeleton: Skeleton::Reduce,
            group: self.group,
            items: self.items(),
            defines: vec![
                ("ALONG", along.into()),
                ("BATCH", if self.has_groups() { BATCH } else { VECTOR }),
                ("STRIP", STRIP),
            ],
            index: self.index_type(longest),
            stages,
        };
        let blocks = rows.div_ceil(height);
        bindings.add_numbers([rows, columns, height, run, blocks]);
        Launch::new(blueprint, bindings, blocks * division.parts())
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
        let layout = Layout::new(0, &[1, shape[0] as i64], &shape);
        let input = Trace::loading(&shape, partial, &layout);
        self.reduce(Reduction { reducer, kept: 1, input, finish, output })
    }

    pub(super) fn divide(&self, reduction: &Reduction) -> Division {
        let (kept, reduced) = reduction.input.shape.split_at(reduction.kept);
        let (rows, columns) = (kept.iter().product(), reduced.iter().product());
        match self.has_groups() {
            true => self.among_groups(reduction.runs_along_rows(), rows, columns),
            false => self.among_cores(reduction.runs_along_rows(), rows, columns),
        }
    }

    fn among_groups(&self, along: bool, rows: usize, columns: usize) -> Division {
        let (group, busy) = (self.group, 16 * self.profile.compute_units());
        // A row gets more lanes while each has plenty to do, while the device is not full, or while
        // their loads would be less than a sector of its cache.
        let least = (busy * group / 2 / rows).max(if along { SECTOR } else { 1 });
        let wanted = (columns / 16).max(least.min(columns / BATCH));
        let least_height = if along { 1 } else { rows.min(WARP).min(group).next_power_of_two() };
        let lanes = floor_power_of_two(wanted.min(group / least_height));
        let (height, each) = (group / lanes, columns.div_ceil(lanes));
        let parts = match busy / rows.div_ceil(height) {
            spare @ 4.. if each > 32 => spare.min(each / 8),
            _ => 1,
        };
        let longest = LONGEST_CHAIN * if self.profile.limits_loops() { 1 } else { BATCH };
        Division { rows, columns, along, height, run: lanes * each.div_ceil(parts).min(longest) }
    }

    fn among_cores(&self, along: bool, rows: usize, columns: usize) -> Division {
        if along && columns >= VECTOR {
            let run = columns.min(VECTOR * LONGEST_CHAIN);
            return Division {
                rows,
                columns,
                along,
                height: 2 * VECTOR * LONGEST_CHAIN / run,
                run,
            };
        }
        Division {
            rows,
            columns,
            along: false,
            height: rows.min(STRIP),
            run: columns.min(LONGEST_CHAIN),
        }
    }
}
