//! One planned launch, and running it.
#![allow(unsafe_code)]

use std::fmt;
use std::sync::Arc;

use ferrocl_core::{Arg, Buffer, Queue, Result, WorkSize};
use ferrocl_toolbox::DeviceProfile;

use super::Output;
use crate::codegen::{Argument, Blueprint, Programs, Skeleton};
use crate::shape::invalid;

pub(crate) struct Launch {
    pub(super) blueprint: Arc<Blueprint>,
    /// All but the first, which is the output.
    pub(super) arguments: Vec<Argument>,
    pub(super) groups: usize,
    pub(super) output: Output,
}

impl Launch {
    /// Enqueues it, once its inputs are stored. It writes to `supplied` if it has no output node.
    pub fn run(
        self,
        queue: &Queue,
        profile: &DeviceProfile,
        supplied: Option<&mut Buffer<u8>>,
    ) -> Result<()> {
        let Some(node) = &self.output else {
            return self.write(queue, profile, supplied.expect("the plan is for a buffer"));
        };
        // SAFETY: a launch with an output node writes each of its elements.
        let mut memory = unsafe { queue.uninit(node.bytes())? };
        self.write(queue, profile, &mut memory)?;
        node.store(Arc::new(memory));
        Ok(())
    }

    fn write(&self, queue: &Queue, profile: &DeviceProfile, output: &mut Buffer<u8>) -> Result<()> {
        let (groups, group, most) = (self.groups, self.blueprint.group, i32::MAX as usize);
        if groups > most {
            return Err(invalid(format!(
                "a tensor needs {groups} work-groups; the most is {most}"
            )));
        }
        let kernel = queue.context().local::<Programs>().kernel(queue, profile, &self.blueprint)?;
        let mut args: Vec<&dyn Arg> = Vec::with_capacity(1 + self.arguments.len());
        args.push(&output);
        args.extend(self.arguments.iter().map(|argument| match argument {
            Argument::Memory(node) => node.memory().expect("inputs are stored first") as &dyn Arg,
            Argument::Number(number) => number,
        }));
        // SAFETY: the skeletons call their formulas only for rows and columns of the traced shape,
        // each layout stays inside its array for that shape, and a gather clamps its position.
        // Only the output is written, by one work-item for each element.
        unsafe { queue.launch(&kernel, WorkSize::new(groups * group).local(group), &args[..]) }
    }

    pub fn describe(&self, queue: &Queue) -> Result<PlannedKernel> {
        let kind = match self.blueprint.skeleton {
            Skeleton::Map => KernelKind::ElementWise,
            Skeleton::Reduce => KernelKind::Reduction,
            _ => KernelKind::Product,
        };
        let inputs = self.arguments.iter().filter_map(|argument| match argument {
            Argument::Memory(node) => Some(node.shape.clone()),
            Argument::Number(_) => None,
        });
        Ok(PlannedKernel {
            kind,
            inputs: inputs.collect(),
            output: self.output.as_ref().map_or_else(Vec::new, |node| node.shape.clone()),
            source: self.blueprint.text(queue.device())?,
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
    /// The shape of what it stores.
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
    /// A sum, a product or an extreme along some axes.
    Reduction,
    /// A matrix product.
    Product,
}

impl fmt::Display for PlannedKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?} into {:?}", self.kind, self.inputs, self.output)
    }
}
