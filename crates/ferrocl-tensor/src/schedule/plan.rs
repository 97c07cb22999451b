//! The launches that give a graph's root, in order.

use std::sync::Arc;

use ferrocl_core::{Error, Result};

use super::census::Entry;
use super::tracer::{Blocked, Tracer};
use crate::codegen::Trace;
use crate::graph::{Kind, Node};
use crate::kernels::{Chain, Launch, Matrices, Planner, Reduction};
use crate::layout::Layout;

pub(super) enum Task {
    Launch(Launch),
    /// The first node takes the memory of the second, which has the same elements.
    Share(Arc<Node>, Arc<Node>),
}

/// A part of a buffer of `len` elements that the caller supplies.
pub(crate) struct Destination<'a> {
    pub layout: &'a Layout,
    pub len: usize,
}

pub(super) struct Plan<'a> {
    planner: &'a Planner<'a>,
    entries: Vec<Entry>,
    is_fusing: bool,
    is_planned: Vec<bool>,
    tasks: Vec<Task>,
    /// What follows `tasks`.
    chain: Chain,
    /// The nodes that are computed and not stored, and that are held elsewhere.
    fused: Vec<Arc<Node>>,
}

/// What gives one entry.
enum Work {
    Tasks(Vec<Task>),
    Reduction(Reduction),
    /// Element-wise work for a node of its own.
    Map(Trace, Arc<Node>),
}

impl From<Vec<Launch>> for Work {
    fn from(launches: Vec<Launch>) -> Self {
        Self::Tasks(launches.into_iter().map(Task::Launch).collect())
    }
}

/// Some work, and the entries that it reads and computes.
struct Piece {
    work: Work,
    inputs: Vec<usize>,
    computed: Vec<usize>,
}

enum Refusal {
    Blocked(usize),
    Failed(Error),
}

impl From<Blocked> for Refusal {
    fn from(Blocked(id): Blocked) -> Self {
        Self::Blocked(id)
    }
}

impl<'a> Plan<'a> {
    pub fn new(planner: &'a Planner<'a>, entries: Vec<Entry>, is_fusing: bool) -> Self {
        let is_planned = entries.iter().map(|entry| entry.operation.is_none()).collect();
        Self {
            planner,
            entries,
            is_fusing,
            is_planned,
            tasks: Vec::new(),
            chain: Chain::default(),
            fused: Vec::new(),
        }
    }

    /// The tasks, and the nodes that they fuse though they are held elsewhere.
    pub fn finish(mut self) -> (Vec<Task>, Vec<Arc<Node>>) {
        self.end_chain();
        (self.tasks, self.fused)
    }

    /// Adds the tasks that store an entry, or that write it to `destination`.
    pub fn add(&mut self, id: usize, destination: Option<&Destination>) -> Result<()> {
        if destination.is_none() && std::mem::replace(&mut self.is_planned[id], true) {
            return Ok(());
        }
        let piece = loop {
            match self.piece(id, destination) {
                Ok(piece) => break piece,
                Err(Refusal::Blocked(needed)) => self.entries[needed].is_read = true,
                Err(Refusal::Failed(error)) => return Err(error),
            }
        };
        for input in piece.inputs {
            self.add(input, None)?;
        }
        let computed = piece.computed.into_iter().map(|id| &self.entries[id]);
        self.fused.extend(computed.filter(|it| it.outside_holders > 0).map(|it| it.node.clone()));
        self.push(piece.work);
        if !self.is_fusing {
            self.end_chain();
        }
        Ok(())
    }

    fn end_chain(&mut self) {
        self.push(Work::Tasks(Vec::new()));
    }

    fn push(&mut self, work: Work) {
        let (launches, tasks) = match work {
            Work::Tasks(tasks) => (self.chain.end(self.planner), tasks),
            Work::Reduction(reduction) => (self.chain.push(self.planner, reduction), Vec::new()),
            Work::Map(trace, node) => {
                (self.chain.end_with(self.planner, trace, Some(node)), Vec::new())
            }
        };
        self.tasks.extend(launches.into_iter().map(Task::Launch).chain(tasks));
    }

    fn piece(&self, id: usize, destination: Option<&Destination>) -> Result<Piece, Refusal> {
        let (entries, node) = (&self.entries[..], &self.entries[id].node);
        if destination.is_none()
            && let Some(source) = self.same_elements(id)
        {
            let work = Work::Tasks(vec![Task::Share(node.clone(), entries[source].node.clone())]);
            return Ok(Piece { work, inputs: vec![source], computed: Vec::new() });
        }
        let anchor = if destination.is_none() { self.anchor_of(id) } else { None };
        let shape = &entries[anchor.unwrap_or(id)].node.shape;
        let (mut own, in_order) = (Tracer::new(entries, shape), Layout::row_major(shape));
        let result = match destination {
            Some(_) => own.value(id, &in_order)?,
            None => own.compute(id, &in_order)?,
        };
        let (mut computed, mut arguments) = (own.computed, own.trace.arguments());
        let (mut trace, output) = (own.trace, destination.is_none().then(|| node.clone()));
        let mut read: Vec<_> = trace.buffers.iter().map(Arc::as_ptr).collect();
        if anchor.is_some() {
            trace.store(result, &in_order, node.len);
        }

        let work = match anchor.map(|anchor| (&entries[anchor], entries[anchor].kind())) {
            None => {
                self.admit(arguments + shape.len() * 2, &computed)?;
                match destination {
                    Some(to) => vec![self.planner.map(trace, to.layout, to.len, None)].into(),
                    None => Work::Map(trace, node.clone()),
                }
            }
            Some((anchor, Some(&Kind::Reduce(reducer)))) => {
                let (source, kept) = (anchor.operands[0], shape.len());
                let shape = &entries[source].node.shape;
                let mut input = Tracer::new(entries, shape);
                input.value(source, &Layout::row_major(shape))?;
                computed.extend(input.computed);
                arguments += input.trace.arguments();
                self.admit(arguments + kept, &computed)?;
                read.extend(input.trace.buffers.iter().map(Arc::as_ptr));
                Work::Reduction(Reduction {
                    reducer,
                    kept,
                    input: input.trace,
                    finish: trace,
                    output,
                })
            }
            Some((anchor, _)) => {
                self.admit(arguments + shape.len(), &computed)?;
                let [a, b] = [anchor.operands[0], anchor.operands[1]];
                let operands = [self.matrices(a, [1, 2])?, self.matrices(b, [2, 1])?];
                read.extend(operands.iter().map(|it| Arc::as_ptr(&it.node)));
                self.planner.product(operands, trace, output).map_err(Refusal::Failed)?.into()
            }
        };
        let is_input = |&id: &usize| read.contains(&Arc::as_ptr(&entries[id].node));
        Ok(Piece {
            work,
            inputs: (0..=id).filter(|&id| !self.is_planned[id]).filter(is_input).collect(),
            computed: computed.into_iter().map(|it| it.0).collect(),
        })
    }

    /// The entry in memory that this one is only a reshape of.
    fn same_elements(&self, mut id: usize) -> Option<usize> {
        while self.entries[id].is_reshape() {
            id = self.entries[id].operands[0];
            if self.entries[id].is_read {
                return Some(id);
            }
        }
        None
    }

    /// The reduction or product in an entry's kernel.
    fn anchor_of(&self, root: usize) -> Option<usize> {
        let mut is_reached = vec![false; root + 1];
        is_reached[root] = true;
        (0..=root).rev().find(|&id| {
            let entry = &self.entries[id];
            let is_computed = is_reached[id] && (id == root || !entry.is_read);
            if is_computed && entry.keeps_positions() {
                entry.operands.iter().for_each(|&operand| is_reached[operand] = true);
            }
            is_computed && entry.is_anchor()
        })
    }

    /// A product's operand, by the axes of its lines and of its terms.
    fn matrices(&self, mut id: usize, [outer, depth]: [usize; 2]) -> Result<Matrices, Blocked> {
        let shape = &self.entries[id].node.shape;
        let mut layout = Layout::row_major(shape);
        while !self.entries[id].is_read {
            let entry = &self.entries[id];
            let Some(Kind::View(view)) = entry.kind() else { return Err(Blocked(id)) };
            layout = layout.through(shape, view, &entry.node.shape).ok_or(Blocked(id))?;
            id = entry.operands[0];
        }
        // A reshape will share its source's memory, whose alignment decides the loads.
        while let Some(source) = self.same_elements(id) {
            id = source;
        }
        Ok(Matrices {
            node: self.entries[id].node.clone(),
            offset: layout.offset,
            sides: [0, outer, depth].map(|axis| shape[axis]),
            strides: [0, outer, depth].map(|axis| layout.strides[axis]),
        })
    }

    /// Cuts a kernel that has more arguments than the device takes, as near its middle as can be.
    fn admit(&self, arguments: usize, computed: &[(usize, usize)]) -> Result<(), Blocked> {
        if self.planner.takes(arguments) {
            return Ok(());
        }
        let half = computed.iter().map(|it| it.1).max().unwrap_or(0) / 2;
        let parts = computed.iter().filter(|it| it.1 > 1);
        parts.min_by_key(|it| it.1.abs_diff(half)).map_or(Ok(()), |it| Err(Blocked(it.0)))
    }
}
