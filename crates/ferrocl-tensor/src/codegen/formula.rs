//! Fused element-wise work: first as traced over a shape, then as a function of a row and a column.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ferrocl_ir::{Op, Scalar};
use ferrocl_kernel::expr::{Code, DeviceFunction};
use smallvec::SmallVec;

use crate::graph::Node;
use crate::layout::{Layout, merged_axes};
use crate::shape::Shape;

/// One value. Operands are earlier steps, and `layout`, `buffer` and `constant` count in the trace.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Constant {
        constant: usize,
    },
    Index {
        layout: usize,
    },
    Load {
        buffer: usize,
        layout: usize,
    },
    /// `last` is the constant that holds the buffer's last position.
    Gather {
        buffer: usize,
        position: usize,
        last: usize,
    },
    /// What the reduction or the product found.
    Total,
    Apply {
        op: Op,
        operands: Steps,
    },
    Closure {
        code: Closure,
        operands: Steps,
        first_constant: usize,
    },
    Call {
        function: DeviceFunction,
        operands: Steps,
    },
    /// Writes to the kernel's output.
    Store {
        value: usize,
        layout: usize,
    },
}

pub(crate) type Steps = SmallVec<[usize; 3]>;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Closure(pub Arc<Code>);

impl Hash for Closure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.size().hash(state);
    }
}

/// The work for each element of `shape`. Its last step is its result.
#[derive(Default)]
pub(crate) struct Trace {
    pub shape: Shape,
    pub steps: Vec<(Scalar, Step)>,
    pub layouts: Vec<Layout>,
    pub buffers: Vec<Arc<Node>>,
    pub constants: Vec<u64>,
    /// The length of the longest array that a layout points into.
    pub longest: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stride {
    Zero,
    One,
    Argument,
}

/// A trace without its sizes, strides and constants: all that decides the code.
///
/// Its parameters are the buffers, and then numbers: the constants, the length of each axis but the
/// first of the rows and of the columns, each pattern's strides, and each layout's offset.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Formula {
    pub(super) steps: Vec<(Scalar, Step)>,
    /// Each one's type, and the earlier stage of the kernel whose output it is.
    pub(super) buffers: Vec<(Scalar, Option<usize>)>,
    pub(super) constants: usize,
    /// How many axes a row stands for, and how many a column.
    pub(super) ranks: [usize; 2],
    pub(super) patterns: Vec<Vec<Stride>>,
    /// The pattern of each layout.
    pub(super) layouts: Vec<usize>,
    pub(super) numbers: usize,
}

pub(crate) enum Argument {
    Memory(Arc<Node>),
    Number(u64),
}

/// What a launch passes to its kernel.
#[derive(Default)]
pub(crate) struct Bindings {
    /// One for each stage so far. `None` is a buffer that the caller supplies.
    pub outputs: Vec<Option<Arc<Node>>>,
    pub arguments: Vec<Argument>,
}

impl Bindings {
    pub fn add_numbers<const N: usize>(&mut self, numbers: [usize; N]) {
        self.arguments.extend(numbers.map(|it| Argument::Number(it as u64)));
    }
}

impl Formula {
    pub(super) fn has_calls(&self) -> bool {
        has_calls(&self.steps)
    }

    pub fn has_loops(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.1, Step::Call { function, .. } if function.has_loops()))
    }
}

fn has_calls(steps: &[(Scalar, Step)]) -> bool {
    steps.iter().any(|step| matches!(step.1, Step::Call { .. }))
}

impl Trace {
    pub fn new(shape: &[usize]) -> Self {
        Self { shape: shape.into(), longest: shape.iter().product(), ..Self::default() }
    }

    /// Reads `node` through `layout`.
    pub fn loading(shape: &[usize], node: &Arc<Node>, layout: &Layout) -> Self {
        let mut trace = Self::new(shape);
        trace.load(node, layout);
        trace
    }

    /// Writes a kernel's total as it is.
    pub fn storing(shape: &[usize], ty: Scalar, layout: &Layout, len: usize) -> Self {
        let mut trace = Self::new(shape);
        let total = trace.push(ty, Step::Total);
        trace.store(total, layout, len);
        trace
    }

    pub fn push(&mut self, ty: Scalar, step: Step) -> usize {
        self.steps.push((ty, step));
        self.steps.len() - 1
    }

    pub fn result_type(&self) -> Scalar {
        self.steps[self.steps.len() - 1].0
    }

    pub fn constant(&mut self, bits: u64) -> usize {
        self.constants.push(bits);
        self.constants.len() - 1
    }

    /// `len` is the length of what it points into.
    pub fn layout(&mut self, layout: &Layout, len: usize) -> usize {
        self.longest = self.longest.max(len);
        place_in(&mut self.layouts, layout, |a, b| a == b)
    }

    fn buffer(&mut self, node: &Arc<Node>) -> usize {
        self.longest = self.longest.max(node.len);
        place_in(&mut self.buffers, node, Arc::ptr_eq)
    }

    pub fn load(&mut self, node: &Arc<Node>, layout: &Layout) -> usize {
        let step = Step::Load { buffer: self.buffer(node), layout: self.layout(layout, node.len) };
        self.push(node.ty, step)
    }

    /// Reads `node` at the position that a step gives, or at its last if that is outside it.
    pub fn gather(&mut self, node: &Arc<Node>, position: usize) -> usize {
        let (buffer, last) = (self.buffer(node), self.constant(node.len as u64 - 1));
        self.push(node.ty, Step::Gather { buffer, position, last })
    }

    pub fn store(&mut self, value: usize, layout: &Layout, len: usize) {
        let layout = self.layout(layout, len);
        self.push(self.steps[value].0, Step::Store { value, layout });
    }

    /// The most arguments that it can need.
    pub fn arguments(&self) -> usize {
        let axes = self.shape.iter().filter(|&&side| side > 1).count();
        let strides = self.layouts.iter().enumerate().map(|(k, layout)| {
            let is_shared = self.layouts[..k].iter().any(|it| it.strides == layout.strides);
            if is_shared { 1 } else { 1 + axes }
        });
        self.buffers.len() + self.constants.len() + axes + strides.sum::<usize>()
    }

    /// The layout that reads the most, whose order is the best to work in.
    pub fn widest_layout(&self) -> Option<&Layout> {
        self.layouts.iter().rev().max_by_key(|layout| layout.reach(&self.shape))
    }

    /// Whether it calls a device function.
    pub fn has_calls(&self) -> bool {
        has_calls(&self.steps)
    }

    /// Whether it reads `node` only through `layout`, if at all.
    pub fn reads_only_through(&self, node: &Arc<Node>, layout: &Layout) -> bool {
        let is_it = |buffer: usize| Arc::ptr_eq(&self.buffers[buffer], node);
        self.steps.iter().all(|step| match step.1 {
            Step::Load { buffer, layout: own } => !is_it(buffer) || self.layouts[own] == *layout,
            Step::Gather { buffer, .. } => !is_it(buffer),
            _ => true,
        })
    }

    /// The formula whose row counts through the first list of axes, and whose column through the
    /// second. Its arguments are added to `bindings`.
    pub fn bind(self, groups: [&[usize]; 2], bindings: &mut Bindings) -> Formula {
        let axes = groups.map(|axes| merged_axes(&self.shape, axes.iter().copied(), &self.layouts));
        let constants = self.constants.len();
        let mut numbers = self.constants;
        numbers.extend(axes.iter().flat_map(|runs| runs.iter().skip(1)).map(|run| run.1 as u64));

        let mut distinct: Vec<&[i64]> = Vec::new();
        let place = |layout| place_in(&mut distinct, &layout, |a, b| a == b);
        let layouts = self.layouts.iter().map(|layout| &layout.strides[..]).map(place).collect();
        let mut classify = |stride: i64| match stride {
            0 => Stride::Zero,
            1 => Stride::One,
            _ => {
                numbers.push(stride as u64);
                Stride::Argument
            }
        };
        let patterns = distinct
            .iter()
            .map(|strides| axes.iter().flatten().map(|run| classify(strides[run.0])).collect())
            .collect();
        numbers.extend(self.layouts.iter().map(|layout| layout.offset as u64));

        let Bindings { outputs, arguments } = bindings;
        let buffers = self.buffers.into_iter().map(|node| {
            let is_it =
                |output: &Option<_>| output.as_ref().is_some_and(|it| Arc::ptr_eq(it, &node));
            let (ty, stage) = (node.ty, outputs.iter().position(is_it));
            arguments.extend(stage.is_none().then_some(Argument::Memory(node)));
            (ty, stage)
        });
        let formula = Formula {
            steps: self.steps,
            buffers: buffers.collect(),
            constants,
            ranks: axes.map(|runs| runs.len()),
            patterns,
            layouts,
            numbers: numbers.len(),
        };
        arguments.extend(numbers.into_iter().map(Argument::Number));
        formula
    }
}

/// Where `item` is in `list`, which gets it if it is new.
fn place_in<T: Clone>(list: &mut Vec<T>, item: &T, same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|it| same(it, item)).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}
