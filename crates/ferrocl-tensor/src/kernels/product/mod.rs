//! Batches of matrix products of floats.

mod tiling;

use std::sync::Arc;

use ferrocl_core::Result;

use super::{Launch, Output, Planner};
use crate::codegen::{Argument, Blueprint, Trace};
use crate::element::{computed_as, stored_as};
use crate::graph::{Node, Reducer};
use crate::layout::Layout;

/// The shortest part of a sum that is worth a group of its own.
const SHORTEST_RUN: usize = 256;
/// The longest for a driver that ends a kernel's loops after 65,535 turns.
const LONGEST_LIMITED_RUN: usize = 1024;

/// One operand: a batch of matrices in a stored node.
pub(crate) struct Matrices {
    pub node: Arc<Node>,
    pub offset: i64,
    pub batch_stride: i64,
    /// Along `m` or `n`.
    pub outer_stride: i64,
    /// Along `k`.
    pub depth_stride: i64,
}

impl Matrices {
    fn runs_along_k(&self) -> bool {
        self.depth_stride != 0 && self.depth_stride.abs() < self.outer_stride.abs()
    }

    /// Whether every line in memory is whole, aligned vectors of `lanes` elements.
    fn holds_vectors(&self, lanes: usize, outer: usize, k: usize) -> bool {
        let (unit, other, len) = match self.runs_along_k() {
            true => (self.depth_stride, self.outer_stride, k),
            false => (self.outer_stride, self.depth_stride, outer),
        };
        // What is yet to be stored will come from the pool, which aligns for any vector.
        let bytes = lanes * stored_as(self.node.ty).size();
        unit == 1
            && [other, self.offset, self.batch_stride, len as i64]
                .iter()
                .all(|it| it % lanes as i64 == 0)
            && self.node.memory().is_none_or(|memory| memory.alignment() >= bytes)
    }
}

impl Planner<'_> {
    /// Multiplies, and hands each sum to `finish`, whose last axis is `n`.
    pub fn product(
        &self,
        [a, b]: [Matrices; 2],
        [mut batch, mut m, n, k]: [usize; 4],
        finish: Trace,
        output: Output,
    ) -> Result<Vec<Launch>> {
        if b.batch_stride == 0 && a.batch_stride == a.outer_stride * m as i64 {
            (batch, m) = (1, batch * m);
        }
        let (ty, total) = (a.node.ty, computed_as(a.node.ty));
        let mut tiling = self.tiling(ty, [batch, m, n, k])?;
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
            ("ELEMENT_BYTES", stored_as(ty).size()),
            ("TILE_ROWS", tiling.rows),
            ("TILE_COLUMNS", tiling.columns),
            ("DEPTH", tiling.depth),
            ("A_ALONG_K", a.runs_along_k().into()),
            ("B_ALONG_K", b.runs_along_k().into()),
            ("A_VECTORS", tiling.lanes.is_some_and(|lanes| a.holds_vectors(lanes, m, k)).into()),
            ("B_VECTORS", tiling.lanes.is_some_and(|lanes| b.holds_vectors(lanes, n, k)).into()),
        ]);
        let launch = |finish: Trace, output| {
            let (mut arguments, axes) = (Vec::new(), Vec::from_iter(0..finish.shape.len()));
            let blueprint = Blueprint {
                skeleton: tiling.skeleton,
                group: tiling.group,
                defines: tiling.defines,
                index: self.index_type(finish.longest.max(a.node.len).max(b.node.len).max(k)),
                total,
                element: None,
                reducer: None,
                finish: finish.bind(axes.split_at(axes.len() - 1).into(), &mut arguments),
            };
            for it in [a, b] {
                let numbers = [it.offset, it.batch_stride, it.outer_stride, it.depth_stride];
                arguments.push(Argument::Memory(it.node));
                arguments.extend(numbers.map(|it| Argument::Number(it as u64)));
            }
            arguments.extend([batch, m, n, k, run].map(|it| Argument::Number(it as u64)));
            Launch { blueprint: Arc::new(blueprint), arguments, groups: tiles * parts, output }
        };
        if parts == 1 {
            return Ok(vec![launch(finish, output)]);
        }
        let shape = vec![parts, batch * m, n];
        let len = crate::shape::checked_len(&shape)?;
        let store = Trace::storing(&shape, total, &Layout::row_major(&shape), len);
        let partial = Arc::new(Node::new(total, shape, self.queue));
        let mut launches = vec![launch(store, Some(partial.clone()))];
        launches.extend(self.combine_parts(Reducer::Sum, &partial, finish, output));
        Ok(launches)
    }
}
