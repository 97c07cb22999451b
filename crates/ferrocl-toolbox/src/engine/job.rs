//! Describing a program piece by piece, and launching its kernels.
#![allow(unsafe_code)]

use std::sync::Arc;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::types::{ClType, TypeInfo};
use ferrocl_core::{Arg, Buffer, Error, Result, WorkSize};

use super::blueprint::{Algorithm, Blueprint};
use super::{Compiled, Engine, Shape, Source, View, Workload};
use crate::expr::Function;
use crate::operator::{Accumulator, Operator};
use crate::scalar::Repr;

/// An algorithm applied to a source.
pub(crate) struct Job<'a> {
    blueprint: Blueprint,
    common: CommonArgs<'a>,
}

/// What PARAMS stands for.
struct CommonArgs<'a> {
    len: u64,
    inputs: &'a [&'a View<'a>],
    constants: Vec<u64>,
}

impl<'a> Job<'a> {
    pub fn new<A: Repr>(
        algorithm: &'static Algorithm,
        workload: Workload,
        source: &'a Source<A>,
    ) -> Self {
        let blueprint = Blueprint {
            algorithm,
            workload,
            inputs: source.inputs.iter().map(|input| input.element).collect(),
            functions: Vec::new(),
            aliases: Vec::new(),
            numbers: Vec::new(),
        };
        let common =
            CommonArgs { len: source.len() as u64, inputs: &source.inputs, constants: Vec::new() };
        Self { blueprint, common }.function("make_value", &source.element)
    }

    pub fn function(mut self, name: &'static str, function: &Function) -> Self {
        self.blueprint.functions.push((name, function.code.clone()));
        self.common.constants.extend(&function.constants);
        self
    }

    /// Provides what `collective.cl` needs.
    pub fn operator<A: Accumulator>(self, operator: &Operator<A>) -> Self {
        self.alias::<A>("acc_t")
            .function("identity", &operator.identity)
            .function("combine", &operator.combine)
            .define("COMMUTES", operator.commutes)
    }

    pub fn alias<T: ClType>(self, name: &'static str) -> Self {
        self.alias_of(name, T::INFO)
    }

    pub fn alias_of(mut self, name: &'static str, info: &'static TypeInfo) -> Self {
        self.blueprint.aliases.push((name, info));
        self
    }

    pub fn define(mut self, name: &'static str, number: impl Into<usize>) -> Self {
        self.blueprint.numbers.push((name, number.into()));
        self
    }

    /// Compiles the program, unless the engine has it already.
    pub fn build(self, engine: &'a Engine) -> Result<Launcher<'a>> {
        let compiled = engine.compiled(self.blueprint)?;
        Ok(Launcher { shape: compiled.shape, engine, compiled, common: self.common })
    }
}

pub(crate) struct Launcher<'a> {
    pub shape: Shape,
    engine: &'a Engine,
    compiled: Arc<Compiled>,
    common: CommonArgs<'a>,
}

impl Launcher<'_> {
    /// The length of the source.
    pub fn len(&self) -> usize {
        self.common.len as usize
    }

    /// The tiles that cover the source.
    pub fn tiles(&self) -> usize {
        self.shape.tiles(self.len())
    }

    /// The `status` of `look_back.cl`, for totals of type `A`.
    pub fn look_back_status<A>(&self) -> Result<Buffer<u64>> {
        let nodes = self.tiles() + self.tiles().div_ceil(31);
        self.engine.queue.zeros(1 + nodes * size_of::<A>().div_ceil(4))
    }

    /// Launches `groups` groups of the kernel `name`, with `rest` after PARAMS.
    ///
    /// # Safety
    ///
    /// With these arguments the kernel must stay inside its buffers, and write only mutable ones.
    /// `load` is in bounds below the source's length.
    pub unsafe fn launch(&self, name: &str, groups: usize, rest: &[&dyn Arg]) -> Result<()> {
        if i32::try_from(groups).is_err() {
            let message =
                format!("{name} would need {groups} work-groups, and the most is {}", i32::MAX);
            return Err(Error::misuse(ErrorCode::InvalidGlobalWorkSize, message));
        }
        let CommonArgs { len, inputs, constants } = &self.common;
        let mut args: Vec<&dyn Arg> =
            Vec::with_capacity(1 + 2 * inputs.len() + constants.len() + rest.len());
        args.push(len);
        args.extend(inputs.iter().flat_map(|input| [&*input.allocation, &input.offset]));
        args.extend(constants.iter().map(|constant| constant as &dyn Arg));
        args.extend(rest);
        let size = WorkSize::new(groups * self.shape.group).local(self.shape.group);
        // SAFETY: the caller vouches for the kernel.
        unsafe { self.engine.queue.launch(self.compiled.kernel(name)?, size, &args[..]) }
            .map_err(in_the_callers_terms)
    }
}

/// A launch's refusal names a kernel and a parameter that the primitive's caller has never seen.
#[cold]
fn in_the_callers_terms(error: Error) -> Error {
    match error {
        Error::Misuse { code: code @ ErrorCode::InvalidContext, .. } => Error::misuse(
            code,
            "a primitive's buffers and events must all belong to the context of its queue",
        ),
        other => other,
    }
}
