//! Batches of matrix products of floats.

mod matrices;
#[cfg(test)]
mod tests;
mod tiling;

use std::sync::Arc;

use ferrocl_core::Result;

pub(crate) use self::matrices::Matrices;
use super::{Launch, Output, Planner};
use crate::codegen::{Argument, Bindings, Blueprint, Stage, Trace};
use crate::element::computed_as;
use crate::graph::{Node, Reducer};
use crate::layout::Layout;

/// The shortest part of a sum that is worth a group of its own.
const SHORTEST_RUN: usize = 224;
/// The longest for a driver that ends a kernel's loops after 65,535 turns.
const LONGEST_LIMITED_RUN: usize = 1024;

impl Planner<'_> {
    /// Multiplies, and hands each sum to `finish`, whose last axis is `n`.
    pub fn product(
        &self,
        [mut a, mut b]: [Matrices; 2],
        finish: Trace,
        output: Output,
    ) -> Result<Vec<Launch>> {
        if b.strides[0] == 0 && a.strides[0] == a.strides[1] * a.sides[1] as i64 {
            (a.sides, a.strides[0], b.sides[0]) = ([1, a.sides[0] * a.sides[1], a.sides[2]], 0, 1);
        }
        let ([batch, m, k], n) = (a.sides, b.sides[1]);
        let (ty, total) = (a.node.ty, computed_as(a.node.ty));
        let mut launches = Vec::new();
        let mut tiling = self.tiling([&mut a, &mut b], &mut launches)?;
        let [down, across] = [m.div_ceil(tiling.rows), n.div_ceil(tiling.columns)];
        let tiles = batch * down * across;

        // A product with too few tiles for the device splits its sum.
        let spare = if tiles < self.profile.compute_units() { tiling.busy / tiles } else { 1 };
        let mut run = k.div_ceil(spare.min(k / SHORTEST_RUN).max(1)).next_multiple_of(tiling.depth);
        if self.profile.limits_loops() {
            run = run.min(LONGEST_LIMITED_RUN);
        }
        let parts = k.div_ceil(run);

        tiling.defines.extend([
            ("ELEMENT_BYTES", ty.size()),
            ("TILE_ROWS", tiling.rows),
            ("TILE_COLUMNS", tiling.columns),
            ("DEPTH", tiling.depth),
            ("A_ALONG_K", a.runs_along_k().into()),
            ("B_ALONG_K", b.runs_along_k().into()),
            ("A_VECTORS", tiling.lanes.is_some_and(|lanes| a.holds_vectors(lanes)).into()),
            ("B_VECTORS", tiling.lanes.is_some_and(|lanes| b.holds_vectors(lanes)).into()),
        ]);
        let launch = |finish: Trace, output| {
            let (mut bindings, axes) = (Bindings::default(), Vec::from_iter(0..finish.shape.len()));
            let index = self.index_type(finish.longest.max(a.node.len).max(b.node.len).max(k));
            let finish = finish.bind(axes.split_at(axes.len() - 1).into(), &mut bindings);
            bindings.outputs.push(output);
            for it in [a, b] {
                bindings.arguments.push(Argument::Memory(it.node));
                let numbers = [it.offset].into_iter().chain(it.strides);
                bindings.arguments.extend(numbers.map(|it| Argument::Number(it as u64)));
            }
            bindings.add_numbers([batch, m, n, k, run]);
            let blueprint = Blueprint {
                skeleton: tiling.skeleton,
                group: tiling.group,
                items: 1,
                defines: tiling.defines,
                index,
                stages: vec![Stage { total, element: None, reducer: None, finish }],
            };
            Launch::new(blueprint, bindings, tiles * parts)
        };
        if parts == 1 {
            launches.push(launch(finish, output));
            return Ok(launches);
        }
        let shape = [parts, batch * m, n];
        let len = crate::shape::checked_len(&shape)?;
        let store = Trace::storing(&shape, total, &Layout::row_major(&shape), len);
        let partial = Arc::new(Node::new(total, &shape, self.queue));
        launches.push(launch(store, Some(partial.clone())));
        launches.extend(self.combine_parts(Reducer::Sum, &partial, finish, output));
        Ok(launches)
    }
}
