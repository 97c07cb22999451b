//! Element-wise work.

use super::{Launch, Output, Planner};
use crate::codegen::{Bindings, Blueprint, Skeleton, Stage, Trace};
use crate::element::computed_as;
use crate::layout::{Layout, merged_axes};

/// The elements of a group of one.
const RUN: usize = 1 << 14;
/// The side of a tile that is read across its rows, and so must stay in the cache.
const TRANSPOSED_SIDE: usize = 32;
/// The width and height of one for a group of one. Lines that are a power of two apart share a set of a
/// core's cache, which has about 8 ways.
const LONE_TRANSPOSED_TILE: [usize; 2] = [8, 128];

impl Planner<'_> {
    /// Stores each element of `trace` through `layout`, in an output of `len` elements.
    pub fn map(&self, trace: Trace, layout: &Layout, len: usize, output: Output) -> Launch {
        let shape = trace.shape.clone();
        let finish = Trace::storing(&shape, trace.result_type(), layout, len);

        // The columns are the last axes, as far as they need no division.
        let layouts = [&trace.layouts[..], &finish.layouts].concat();
        let runs = merged_axes(&shape, 0..shape.len(), &layouts);
        let split = match runs[..] {
            [.., (_, columns)] if self.has_groups() && columns < TRANSPOSED_SIDE => 0,
            [.., (axis, _), _] => axis + 1,
            _ => 0,
        };
        let (mut row_axes, column_axes) =
            (Vec::from_iter(0..split), Vec::from_iter(split..shape.len()));
        let (rows, columns): (usize, usize) =
            (shape[..split].iter().product(), shape[split..].iter().product());
        let crosses_rows =
            |layout: &&Layout| runs.last().is_some_and(|last| layout.strides[last.0].abs() > 1);
        let transposed_axis = layouts
            .iter()
            .filter(crosses_rows)
            .find_map(|layout| layout.fastest_axis().filter(|&axis| axis < split));
        if let Some(axis) = transposed_axis {
            row_axes[axis..].rotate_left(1);
        }

        let (group, items) = (self.group, self.items());
        let (width, height) = if self.has_groups() {
            let wanted = if transposed_axis.is_some() { TRANSPOSED_SIDE } else { columns };
            let lanes = wanted.div_ceil(items).min(group).next_power_of_two();
            (lanes * items, group / lanes)
        } else if transposed_axis.is_some() {
            let height = rows.min(LONE_TRANSPOSED_TILE[1]);
            (columns.min(LONE_TRANSPOSED_TILE.iter().product::<usize>() / height), height)
        } else {
            let width = columns.min(RUN);
            (width, RUN / width)
        };
        let across = columns.div_ceil(width);

        let index = self.index_type(trace.longest.max(finish.longest));
        let mut bindings = Bindings::default();
        let stage = map_stage([trace, finish], [&row_axes, &column_axes], output, &mut bindings);
        let blueprint = Blueprint {
            skeleton: Skeleton::Map,
            group,
            items,
            defines: Vec::new(),
            index,
            stages: vec![stage],
        };
        bindings.add_numbers([rows, columns, width, height, across]);
        Launch::new(blueprint, bindings, across * rows.div_ceil(height))
    }
}

/// The stage that computes `trace` and stores it by `finish`, with these axes for its rows and columns.
pub(super) fn map_stage(
    [trace, finish]: [Trace; 2],
    axes: [&[usize]; 2],
    output: Output,
    bindings: &mut Bindings,
) -> Stage {
    let stage = Stage {
        total: computed_as(trace.result_type()),
        element: Some(trace.bind(axes, bindings)),
        reducer: None,
        finish: finish.bind(axes, bindings),
    };
    bindings.outputs.push(output);
    stage
}
