//! One planned launch, and running it.
#![allow(unsafe_code)]

use std::fmt;
use std::sync::Arc;

use ferrocl_core::{Arg, Buffer, Queue, Result, WorkSize};
use ferrocl_kernel::fit::Unfit;
use smallvec::SmallVec;

use super::Planner;
use crate::codegen::{Argument, Bindings, Blueprint, Compiled, Programs, Skeleton};
use crate::shape::{invalid, unstored};

pub(crate) struct Launch {
    blueprint: Arc<Blueprint>,
    bindings: Bindings,
    groups: usize,
    compiled: Option<Arc<Compiled>>,
}

impl Launch {
    pub(super) fn new(blueprint: Blueprint, bindings: Bindings, groups: usize) -> Self {
        Self { blueprint: Arc::new(blueprint), bindings, groups, compiled: None }
    }

    pub fn compile(&mut self, planner: &Planner, is_last_try: bool) -> Result<(), Unfit> {
        let (groups, most) = (self.groups, i32::MAX as usize);
        if groups > most {
            let error = invalid(format!("it needs {groups} work-groups; the most is {most}"));
            return Err(match self.bindings.outputs.iter().flatten().last() {
                Some(node) => unstored(&node.shape, error),
                None => error,
            }
            .into());
        }
        let programs = planner.queue.context().local::<Programs>();
        self.compiled =
            Some(programs.kernel(planner.queue, planner.profile, &self.blueprint, is_last_try)?);
        Ok(())
    }

    /// Enqueues it, once it is compiled and its inputs are stored. It writes to `supplied` if it has no
    /// output node.
    pub fn run(self, queue: &Queue, supplied: Option<&mut Buffer<u8>>) -> Result<()> {
        self.wait_before_loops()?;
        if let [None] = self.bindings.outputs[..] {
            return self
                .write(queue, std::slice::from_mut(supplied.expect("the plan is for a buffer")));
        }
        let nodes = || self.bindings.outputs.iter().flatten();
        let memories = nodes().map(|node| {
            // SAFETY: a launch writes each element of its output nodes, or fails, after which they cannot be read.
            unsafe { queue.uninit(node.bytes()) }.map_err(|error| unstored(&node.shape, error))
        });
        let mut memories = memories.collect::<Result<SmallVec<[_; 1]>>>()?;
        self.write(queue, &mut memories)?;
        nodes().zip(memories).for_each(|(node, memory)| node.store(Arc::new(memory)));
        Ok(())
    }

    /// A user's loop might never end on what a failed launch has left.
    fn wait_before_loops(&self) -> Result<()> {
        let mut formulas =
            self.blueprint.stages.iter().flat_map(|it| it.element.iter().chain([&it.finish]));
        if !formulas.any(|formula| formula.has_loops()) {
            return Ok(());
        }
        self.bindings.arguments.iter().try_for_each(|argument| match argument {
            Argument::Memory(node) => node.wait(),
            Argument::Number(_) => Ok(()),
        })
    }

    fn write(&self, queue: &Queue, outputs: &mut [Buffer<u8>]) -> Result<()> {
        let Compiled { kernel, assertions } =
            self.compiled.as_deref().expect("it is compiled first");
        let outputs: SmallVec<[_; 4]> = outputs.iter_mut().collect();
        let inputs = self.bindings.arguments.iter().map(|argument| match argument {
            Argument::Memory(node) => node.memory().expect("inputs are stored first") as &dyn Arg,
            Argument::Number(number) => number,
        });
        let args = Vec::from_iter(outputs.iter().map(|it| it as &dyn Arg).chain(inputs));
        let size = WorkSize::new(self.groups * self.blueprint.group).local(self.blueprint.group);
        // SAFETY: the skeletons call their formulas only for rows and columns of the traced shape,
        // each layout stays inside its array for that shape, a gather clamps its position, and a device
        // function checks its indices. Only the outputs are written, by one work-item for each element,
        // and only its group reads one, after a barrier.
        unsafe {
            match assertions {
                None => queue.launch(kernel, size, &args[..]),
                Some(assertions) => queue.launch_checked(kernel, size, &args[..], assertions),
            }
        }
    }

    pub fn describe(&self, queue: &Queue) -> Result<PlannedKernel> {
        let kind = match self.blueprint.skeleton {
            Skeleton::Map => KernelKind::ElementWise,
            Skeleton::Reduce => KernelKind::Reduction,
            _ => KernelKind::Product,
        };
        let inputs = self.bindings.arguments.iter().filter_map(|argument| match argument {
            Argument::Memory(node) => Some(node.shape.to_vec()),
            Argument::Number(_) => None,
        });
        Ok(PlannedKernel {
            kind,
            inputs: inputs.collect(),
            output: self
                .bindings
                .outputs
                .iter()
                .flatten()
                .last()
                .map_or_else(Vec::new, |node| node.shape.to_vec()),
            source: self.blueprint.source(queue.device())?.text,
        })
    }
}

/// A kernel that a tensor needs: see [`Tensor::kernels`](crate::Tensor::kernels).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannedKernel {
    /// What it does, beside any element-wise work.
    pub kind: KernelKind,
    /// The shapes of the stored tensors that it reads.
    pub inputs: Vec<Vec<usize>>,
    /// The shape of its result.
    pub output: Vec<usize>,
    /// Its OpenCL C.
    pub source: String,
}

/// The three kinds of kernel that tensors run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KernelKind {
    /// Each element on its own.
    ElementWise,
    /// Sums, products or extremes along some axes.
    Reduction,
    /// A matrix product.
    Product,
}

impl fmt::Display for PlannedKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?} into {:?}", self.kind, self.inputs, self.output)
    }
}
