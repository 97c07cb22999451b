//! Work that goes over the same rows several times, as softmax does, in one kernel.

use super::map::map_stage;
use super::{Launch, Output, Planner, Reduction};
use crate::codegen::{Bindings, Trace};
use crate::layout::Layout;

/// More would save little, and take long to compile.
const MOST_REDUCTIONS: usize = 4;

/// Reductions that wait to be launched, since what comes next may join them. In their kernel a group
/// has whole rows, so each may read the results of the earlier ones for its own row.
#[derive(Default)]
pub(crate) struct Chain(Vec<Reduction>);

impl Chain {
    /// Adds a reduction, and gives the launches of the earlier ones if it cannot join them.
    pub fn push(&mut self, planner: &Planner, next: Reduction) -> Vec<Launch> {
        let joins = self.0.first().is_some_and(|first| {
            self.0.len() < MOST_REDUCTIONS
                && (first.kept, &first.input.shape) == (next.kept, &next.input.shape)
                && planner.divide(first) == planner.divide(&next)
                && self.admits(planner, &[&next.input, &next.finish])
        });
        let earlier = if joins { Vec::new() } else { self.end(planner) };
        self.0.push(next);
        earlier
    }

    /// The launches of the reductions.
    pub fn end(&mut self, planner: &Planner) -> Vec<Launch> {
        match self.0.len() {
            0 => Vec::new(),
            1 => planner.reduce(self.0.remove(0)),
            _ => vec![self.launch(planner, None)],
        }
    }

    /// The launches of the reductions, and of element-wise work that is stored in row-major order.
    pub fn end_with(&mut self, planner: &Planner, trace: Trace, output: Output) -> Vec<Launch> {
        let joins = self.0.first().is_some_and(|first| {
            let is_transposed = |layout: &Layout| {
                layout.fastest_axis().is_some_and(|axis| axis < first.kept)
                    && layout.strides[first.kept..].iter().any(|&stride| stride != 0)
            };
            first.input.shape == trace.shape
                && first.runs_along_rows()
                && !trace.layouts.iter().any(is_transposed)
                && self.admits(planner, &[&trace])
        });
        if joins {
            return vec![self.launch(planner, Some((trace, output)))];
        }
        let (layout, len) = (Layout::row_major(&trace.shape), trace.shape.iter().product());
        let mut launches = self.end(planner);
        launches.push(planner.map(trace, &layout, len, output));
        launches
    }

    /// Whether traces whose first axes are the rows can follow the reductions in their kernel.
    fn admits(&self, planner: &Planner, traces: &[&Trace]) -> bool {
        let first = &self.0[0];
        let reads_own_row = |trace: &&Trace| {
            let mut own_row = Layout::row_major(&trace.shape[..first.kept]);
            own_row.strides.resize(trace.shape.len(), 0);
            let mut outputs = self.0.iter().flat_map(|it| &it.output);
            outputs.all(|output| trace.reads_only_through(output, &own_row))
        };
        let all =
            || self.0.iter().flat_map(|it| [&it.input, &it.finish]).chain(traces.iter().copied());
        // Each may have an output, or a store, of its own.
        let arguments = all().map(|trace| trace.arguments() + 2 * trace.shape.len() + 2).sum();
        // A panic would spoil all of the kernel's outputs.
        let may_panic = all().any(Trace::has_calls);
        !may_panic
            && planner.divide(first).parts() == 1
            && planner.takes(arguments)
            && traces.iter().all(reads_own_row)
    }

    fn launch(&mut self, planner: &Planner, last: Option<(Trace, Output)>) -> Launch {
        let (division, kept) = (planner.divide(&self.0[0]), self.0[0].kept);
        let mut longest = self.0.iter().map(Reduction::longest).fold(0, usize::max);
        let mut bindings = Bindings::default();
        let mut stages = Vec::from_iter(self.0.drain(..).map(|it| it.bind(false, &mut bindings)));
        if let Some((trace, output)) = last {
            let (shape, axes) = (&trace.shape, Vec::from_iter(0..trace.shape.len()));
            let layout = Layout::row_major(shape);
            let store = Trace::storing(shape, trace.result_type(), &layout, shape.iter().product());
            longest = longest.max(trace.longest);
            stages.push(map_stage(
                [trace, store],
                axes.split_at(kept).into(),
                output,
                &mut bindings,
            ));
        }
        planner.in_stages(division, stages, bindings, longest)
    }
}
