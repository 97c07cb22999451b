//! Fused element-wise work: first as traced over a shape, then as a function of a row and a column.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ferrocl_ir::{Op, Scalar};
use ferrocl_kernel::expr::Code;

use crate::graph::Node;
use crate::layout::{Layout, merged_axes};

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
        operands: Vec<usize>,
    },
    Closure {
        code: Closure,
        operands: Vec<usize>,
        first_constant: usize,
    },
    /// Writes to the kernel's output.
    Store {
        value: usize,
        layout: usize,
    },
}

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
    pub shape: Vec<usize>,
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
    pub(super) buffers: Vec<Scalar>,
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

impl Trace {
    pub fn new(shape: &[usize]) -> Self {
        Self { shape: shape.to_vec(), longest: shape.iter().product(), ..Self::default() }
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

    pub fn buffer(&mut self, node: &Arc<Node>) -> usize {
        self.longest = self.longest.max(node.len);
        place_in(&mut self.buffers, node, Arc::ptr_eq)
    }

    pub fn load(&mut self, node: &Arc<Node>, layout: &Layout) -> usize {
        let step = Step::Load { buffer: self.buffer(node), layout: self.layout(layout, node.len) };
        self.push(node.ty, step)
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

    /// The formula whose row counts through the first list of axes, and whose column through the
    /// second. Its arguments are added to `arguments`.
    pub fn bind(self, groups: [&[usize]; 2], arguments: &mut Vec<Argument>) -> Formula {
        let axes = groups.map(|axes| merged_axes(&self.shape, axes.iter().copied(), &self.layouts));
        let constants = self.constants.len();
        let mut numbers = self.constants;
        numbers.extend(axes.iter().flat_map(|runs| runs.iter().skip(1)).map(|run| run.1 as u64));

        let mut distinct: Vec<&Vec<i64>> = Vec::new();
        let place = |layout| place_in(&mut distinct, &layout, |a, b| a == b);
        let layouts = self.layouts.iter().map(|layout| &layout.strides).map(place).collect();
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

        let formula = Formula {
            steps: self.steps,
            buffers: self.buffers.iter().map(|node| node.ty).collect(),
            constants,
            ranks: axes.map(|runs| runs.len()),
            patterns,
            layouts,
            numbers: numbers.len(),
        };
        arguments.extend(self.buffers.into_iter().map(Argument::Memory));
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
