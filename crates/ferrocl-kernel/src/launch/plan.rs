//! A kernel's code for one layout of work-items, and its compiled variants.
//!
//! Each launch with new sizes is proven anew, which takes microseconds. A variant relies on some
//! facts, and serves each launch for which they hold, so new sizes seldom compile anything.

use std::sync::Arc;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Assertions, Error, Kernel, Program, Queue, Result, WorkSize};
use ferrocl_ir::{self as ir, Facts, Function, Prover, Type, Value};

use super::passing::{MOST_ARGS, Passed, arg_count, number};
use super::profile::Profile;
use super::size::Size;
use super::{Call, report};
use crate::fit::{self, Built, MOST_PRIVATE_BYTES, Unfit};
use crate::lower::{self, Geometry, Input, Lowered, Param};
use crate::target;

/// Past so many, a launch takes any variant that is right for it, or one that relies on nothing.
const MOST_VARIANTS: usize = 8;
const MOST_PRIVATE_BYTES_OF_A_GROUP: usize = 1 << 19;

pub(super) struct Plan {
    pub geometry: Geometry,
    lowered: Lowered,
    prover: Prover,
    /// The parameters that proofs depend on.
    proof_inputs: Vec<(Value, Input)>,
    variants: Vec<Arc<Variant>>,
}

pub(super) struct Variant {
    pub kernel: Kernel,
    /// None if it cannot fail.
    pub assertions: Option<Assertions>,
    inputs: Vec<(Input, Type)>,
    arg_count: usize,
    /// The arguments, by position, whose values decide which variant a launch takes.
    pub deciding_values: Vec<usize>,
    pub source: String,
    facts: Facts,
    geometry: Geometry,
    /// Whether one OpenCL work-item runs each group.
    is_serial: bool,
}

impl Call<'_> {
    pub(super) fn lower(&self, geometry: Geometry) -> Result<Lowered> {
        let params: Vec<_> =
            self.arguments.iter().map(|it| Param { role: it.role, ty: (it.ty)() }).collect();
        lower::lower(self.define, &params, geometry)
            .map_err(|problem| self.misuse(ErrorCode::InvalidKernelDefinition, problem))
    }
}

/// The work-items in all and in a group, with the fastest axis first, and how many axes there are.
fn grid(geometry: Geometry, size: &Size) -> ([usize; 3], [usize; 3], usize) {
    let (mut global, mut group) = ([1; 3], [1; 3]);
    for (fastest, axis) in (0..geometry.dimensions).rev().enumerate() {
        group[fastest] = geometry.group[axis];
        global[fastest] = size.shape[axis].next_multiple_of(group[fastest]);
    }
    match geometry.groups_per_row.map(|groups| groups * group[0]) {
        Some(row) => ([row, global[0].div_ceil(row), 1], group, 2),
        None => (global, group, geometry.dimensions),
    }
}

impl Plan {
    pub fn new(call: &Call<'_>, geometry: Geometry) -> Result<Self> {
        let lowered = call.lower(geometry)?;
        if lowered.dimensions.is_some_and(|dimensions| dimensions != geometry.dimensions) {
            return Err(call.misuse(
                ErrorCode::InvalidWorkDimension,
                "its code and its launch have different dimensions",
            ));
        }
        let prover = Prover::new(&lowered.function);
        let read = lowered.inputs.iter().filter_map(|&(param, input)| match param {
            ir::Param::Value(value) if prover.reads(value) => Some((value, input)),
            _ => None,
        });
        Ok(Self { geometry, proof_inputs: read.collect(), lowered, prover, variants: Vec::new() })
    }

    pub fn variant(
        &mut self,
        call: &Call<'_>,
        queue: &Queue,
        profile: &Profile,
        size: &Size,
    ) -> Result<Arc<Variant>, Unfit> {
        let (global, group, _) = grid(self.geometry, size);
        let launch = ir::Launch {
            global: global.map(|side| side as u64),
            group: group.map(|side| side as u64),
        };
        let bits = |param| {
            let input = self.proof_inputs.iter().find(|known| known.0 == param);
            input.map_or(0, |known| number(call.arguments, size, known.1))
        };
        let facts = self.prover.prove(&self.lowered.function, launch, bits);
        let is_full = self.variants.len() >= MOST_VARIANTS;
        let suits = |known: &&Arc<Variant>| {
            facts.imply(&known.facts) && (is_full || facts.prove_the_same(&known.facts))
        };
        Ok(match self.variants.iter().find(suits) {
            Some(known) => known.clone(),
            None => {
                let facts = if is_full { Facts::default() } else { facts.clone() };
                let variant = Arc::new(self.compile(call, queue, profile, facts, group)?);
                self.variants.push_mut(variant).clone()
            }
        })
    }

    fn compile(
        &self,
        call: &Call<'_>,
        queue: &Queue,
        profile: &Profile,
        facts: Facts,
        group: [usize; 3],
    ) -> Result<Variant, Unfit> {
        let (device, function, items) =
            (queue.device(), self.lowered.function.specialize(&facts), group.iter().product());
        let (inputs, arg_count) = self.inputs(call, &function)?;
        let mut module = target::module_for(device)?;
        let is_serial = module.is_serial(&function);
        check_memory(call, &function, profile, items, is_serial)?;
        // The suffix keeps it apart from OpenCL C's own names.
        let name = call.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_") + "_rs";
        let can_fail = module.kernel(&name, &function, group);
        let source = target::finish(module, device)?;
        let Built { mut kernels, largest_group: most, local_bytes } =
            fit::build(queue, Program::source(&source).option(&profile.options))?;
        if most < items && !is_serial || local_bytes > profile.local_memory {
            let problem = format_args!(
                "a group of {items} work-items takes more registers or local memory than the device has; it allows {most}"
            );
            return Err(Unfit::InThisGroup(call.misuse(ErrorCode::InvalidWorkGroupSize, problem)));
        }
        let assertions = can_fail.then(|| report::assertions(call.name, &function));
        let values = self.proof_inputs.iter().filter_map(|&(_, input)| match input {
            Input::Value(k) => Some(k),
            _ => None,
        });
        let deciding_values = values.collect();
        Ok(Variant {
            kernel: kernels.remove(0),
            assertions,
            inputs,
            arg_count,
            deciding_values,
            source,
            facts,
            geometry: self.geometry,
            is_serial,
        })
    }

    /// Where the host finds each parameter that `function` has kept, and how many they are in OpenCL C.
    fn inputs(&self, call: &Call<'_>, function: &Function) -> Result<(Vec<(Input, Type)>, usize)> {
        let kept =
            self.lowered.inputs.iter().filter(|(param, _)| function.params().contains(param));
        let typed = kept.map(|&(param, input)| match param {
            ir::Param::Value(value) => (input, function.kept_as(value)),
            ir::Param::Memory(variable) => (input, function.storage(variable).ty),
        });
        let inputs: Vec<_> = typed.collect();
        match inputs.iter().map(|&(input, ty)| arg_count(input, ty)).sum::<usize>() {
            count @ ..=MOST_ARGS => Ok((inputs, count)),
            count => {
                let problem = format_args!(
                    "its arguments fill {count} parameters, and the most is {MOST_ARGS}: a buffer takes up to 3, \
                     and an array or struct one for each 16 bytes; pass large values in a buffer"
                );
                Err(call.misuse(ErrorCode::InvalidKernelArgs, problem))
            }
        }
    }
}

/// Drivers crash on too much memory of either kind.
fn check_memory(
    call: &Call<'_>,
    function: &Function,
    profile: &Profile,
    items: usize,
    is_serial: bool,
) -> Result<(), Unfit> {
    let kept = if is_serial { function.kept_bytes() } else { 0 };
    let (private, local) = (function.private_bytes().saturating_add(kept), function.local_bytes());
    let most_private = MOST_PRIVATE_BYTES.min(MOST_PRIVATE_BYTES_OF_A_GROUP / items);
    let problem = if private > most_private {
        format!(
            "a work-item's arrays and their copies take {private} bytes, and in a group of {items} the most is \
             {most_private}; keep large arrays in a `&mut [T]` parameter"
        )
    } else if local > profile.local_memory {
        format!(
            "a group of {items} needs {local} bytes of local memory, and the device has {}",
            profile.local_memory
        )
    } else {
        return Ok(());
    };
    Err(Unfit::InThisGroup(call.misuse(ErrorCode::OutOfResources, problem)))
}

impl Variant {
    pub fn args<'a>(&'a self, call: &Call<'a>, size: &'a Size) -> Passed<'a> {
        Passed { arguments: call.arguments, size, inputs: &self.inputs, count: self.arg_count }
    }

    pub fn work_size(&self, size: &Size) -> WorkSize {
        let (mut global, mut group, dimensions) = grid(self.geometry, size);
        if self.is_serial {
            (global, group) = (std::array::from_fn(|axis| global[axis] / group[axis]), [1; 3]);
        }
        match (global, group, dimensions) {
            ([x, ..], [width, ..], 1) => WorkSize::new(x).local(width),
            ([x, y, _], [width, height, _], 2) => WorkSize::new([x, y]).local([width, height]),
            (global, group, _) => WorkSize::new(global).local(group),
        }
    }

    /// A refused launch names a kernel and parameters that the caller has never seen.
    #[cold]
    pub fn in_the_callers_terms(&self, mut error: Error, call: &Call<'_>) -> Error {
        if let Error::Misuse { message: text, .. }
        | Error::Failed { message: text, .. }
        | Error::Driver { action: text, .. } = &mut error
        {
            *text = text.replace(self.kernel.name(), call.name);
            let mut index = 0;
            for &(input, ty) in &self.inputs {
                if let (Input::Memory(k) | Input::Overwritten(k), Some(params)) =
                    (input, self.kernel.signature().params())
                {
                    let generated = format!("parameter {index} `{}`", params[index]);
                    *text = text
                        .replace(&generated, &format!("parameter `{}`", call.arguments[k].name));
                }
                index += arg_count(input, ty);
            }
        }
        error
    }
}
