//! Follows one kernel's part of the graph, turning its views into the layouts of its loads.

use super::census::Entry;
use crate::codegen::{Closure, Step, Steps, Trace};
use crate::graph::Kind;
use crate::layout::Layout;

/// An entry that must be stored before the kernel can be made.
pub(super) struct Blocked(pub usize);

pub(super) struct Tracer<'a> {
    entries: &'a [Entry],
    pub trace: Trace,
    /// The layout and the step of each entry's latest use.
    latest: Vec<Option<(Layout, usize)>>,
    /// The entries that the kernel computes, with the steps that each added.
    pub computed: Vec<(usize, usize)>,
}

impl<'a> Tracer<'a> {
    pub fn new(entries: &'a [Entry], shape: &[usize]) -> Self {
        let latest = vec![None; entries.len()];
        let mut trace = Trace::new(shape);
        trace.steps.reserve(entries.len());
        Self { entries, trace, latest, computed: Vec::with_capacity(entries.len()) }
    }

    /// The step that gives the elements of an entry that `layout` points to.
    pub fn value(&mut self, id: usize, layout: &Layout) -> Result<usize, Blocked> {
        if let Some((_, step)) = self.latest[id].as_ref().filter(|latest| latest.0 == *layout) {
            return Ok(*step);
        }
        let (entry, before) = (&self.entries[id], self.trace.steps.len());
        let step = if entry.is_read {
            self.trace.load(&entry.node, layout)
        } else {
            let step = self.compute(id, layout)?;
            self.computed.push((id, self.trace.steps.len() - before));
            step
        };
        self.latest[id] = Some((layout.clone(), step));
        Ok(step)
    }

    /// As `value`, but never from the entry's own memory.
    pub fn compute(&mut self, id: usize, layout: &Layout) -> Result<usize, Blocked> {
        let entry = &self.entries[id];
        let step = match entry.kind().expect("a stored entry is read") {
            Kind::View(view) => {
                let inner = layout.through(&self.trace.shape, view, &entry.node.shape);
                return self.value(entry.operands[0], &inner.ok_or(Blocked(id))?);
            }
            Kind::Constant(bits) => Step::Constant { constant: self.trace.constant(*bits) },
            Kind::Index => Step::Index { layout: self.trace.layout(layout, entry.node.len) },
            Kind::Apply(op) => Step::Apply { op: *op, operands: self.operands(entry, layout)? },
            Kind::Closure(code, constants) => {
                let operands = self.operands(entry, layout)?;
                let first_constant = self.trace.constants.len();
                self.trace.constants.extend(constants);
                Step::Closure { code: Closure(code.clone()), operands, first_constant }
            }
            Kind::Call(function) => {
                Step::Call { function: *function, operands: self.operands(entry, layout)? }
            }
            Kind::Gather => {
                let position = self.value(entry.operands[1], layout)?;
                return Ok(self.trace.gather(&self.entries[entry.operands[0]].node, position));
            }
            Kind::Reduce(_) | Kind::Product => Step::Total,
        };
        Ok(self.trace.push(entry.node.ty, step))
    }

    fn operands(&mut self, entry: &Entry, layout: &Layout) -> Result<Steps, Blocked> {
        let mut steps = Steps::new();
        for &operand in &entry.operands {
            steps.push(self.value(operand, layout)?);
        }
        Ok(steps)
    }
}
