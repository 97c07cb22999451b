//! How an operand of a product lies in memory.

use std::sync::Arc;

use ferrocl_ir::Scalar;

use crate::codegen::{Step, Trace};
use crate::graph::Node;
use crate::kernels::{Launch, Planner};
use crate::layout::Layout;

/// A batch of matrices in a stored node.
pub(crate) struct Matrices {
    pub node: Arc<Node>,
    pub offset: i64,
    /// How many there are, and their sides along `m` or `n`, and along `k`.
    pub sides: [usize; 3],
    /// Along those three.
    pub strides: [i64; 3],
}

impl Matrices {
    pub(super) fn runs_along_k(&self) -> bool {
        let [_, outer, depth] = self.strides;
        depth != 0 && depth.abs() < outer.abs()
    }

    /// Whether every line in memory is whole, aligned vectors of `lanes` elements.
    pub(super) fn holds_vectors(&self, lanes: usize) -> bool {
        let (along, across) = if self.runs_along_k() { (2, 1) } else { (1, 2) };
        let numbers =
            [self.strides[0], self.strides[across], self.offset, self.sides[along] as i64];
        // What is yet to be stored will come from the pool, which aligns for any vector.
        let bytes = lanes * self.node.ty.size();
        self.strides[along] == 1
            && numbers.iter().all(|it| it % lanes as i64 == 0)
            && self.node.memory().is_none_or(|memory| memory.alignment() >= bytes)
    }

    /// Whether a copy would be no larger than the node, as that of a broadcast may be.
    pub(super) fn can_be_packed(&self) -> bool {
        self.distinct() * self.sides[1] * self.sides[2] <= self.node.len
    }

    /// Makes this a copy that holds vectors of `lanes` elements, which the launch writes. Its lines are
    /// padded along `m` or `n`, where what they hold reaches no result.
    pub(super) fn pack(&mut self, planner: &Planner, lanes: usize) -> Launch {
        let ([_, outer, k], [batch_stride, outer_stride, depth_stride]) =
            (self.sides, self.strides);
        let shape = [self.distinct(), k, outer.next_multiple_of(lanes)];
        let source = Layout::new(self.offset, &[batch_stride, depth_stride, outer_stride], &shape);
        // A gather, since the padding would be read from past the node's ends.
        let mut trace = Trace::new(&shape);
        let layout = trace.layout(&source, self.node.len);
        let position = trace.push(Scalar::I64, Step::Index { layout });
        trace.gather(&self.node, position);

        let (node, layout) =
            (Arc::new(Node::new(self.node.ty, &shape, planner.queue)), Layout::row_major(&shape));
        let launch = planner.map(trace, &layout, node.len, Some(node.clone()));
        let strides = [layout.strides[0], 1, layout.strides[1]];
        *self = Self { node, offset: 0, sides: [self.sides[0], shape[2], k], strides };
        launch
    }

    fn distinct(&self) -> usize {
        if self.strides[0] == 0 { 1 } else { self.sides[0] }
    }
}
