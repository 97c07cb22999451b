//! Describing a program piece by piece.

use ferrocl_core::Result;
use ferrocl_core::types::{ClType, TypeInfo};

use super::blueprint::{Algorithm, Blueprint};
use super::launcher::{CommonArgs, Launcher};
use super::{Call, Source, Workload};
use crate::expr::Function;
use crate::operator::{Accumulator, Operator};
use crate::scalar::Repr;

/// An algorithm applied to a source, with the functions, types and macros that its files need.
pub(crate) struct Builder<'a> {
    call: &'a Call,
    blueprint: Blueprint,
    common: CommonArgs<'a>,
}

impl Call {
    pub fn program<'a, A: Repr>(
        &'a self,
        algorithm: &'static Algorithm,
        workload: Workload,
        source: &'a Source<A>,
    ) -> Builder<'a> {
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
        Builder { call: self, blueprint, common }.function("make_value", &source.element)
    }
}

impl<'a> Builder<'a> {
    pub fn function(mut self, name: &'static str, function: &Function) -> Self {
        self.blueprint.functions.push((name, function.code.clone()));
        self.common.constants.extend(&function.constants);
        self
    }

    /// Provides what `collective.cl` needs.
    pub fn operator<A: Accumulator>(self, operator: &Operator<A>) -> Self {
        let builder = operator.lanes.iter().fold(self, |it, lanes| it.alias_of("lane_t", lanes));
        builder
            .alias::<A>("acc_t")
            .function("identity", &operator.identity)
            .function("combine", &operator.combine)
            .define("COMMUTES", operator.commutes)
            .define("ADDS_WORDS", operator.lanes.is_some_and(|lanes| lanes.size >= 4))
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

    /// Compiles the program, unless the context has it already.
    pub fn build(self) -> Result<Launcher<'a>> {
        let Self { call, blueprint, common } = self;
        let is_needed = blueprint.has_constant_buffer(&call.programs.profile);
        let constant_buffer =
            is_needed.then(|| call.queue.upload(&common.constants)).transpose()?;
        let compiled = call.programs.get(&call.queue, blueprint, call.name)?;
        Ok(Launcher { shape: compiled.shape, call, compiled, common, constant_buffer })
    }
}
