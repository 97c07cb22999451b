//! Describing a program piece by piece.

use std::rc::Rc;

use ferrocl_core::types::{ClType, TypeInfo};
use ferrocl_core::{Assertions, Result};

use super::key::{Algorithm, ProgramKey};
use super::launcher::{CommonArgs, Launcher};
use super::{Call, Source, Workload, report};
use crate::expr::Function;
use crate::operator::Operator;

/// An algorithm applied to a source, with the functions, types and macros that its files need.
pub(crate) struct Builder<'a> {
    call: &'a Call,
    key: ProgramKey,
    common: CommonArgs<'a>,
    assertions: Option<Assertions>,
}

impl Call {
    pub fn program<'a, A: ClType>(
        &'a self,
        algorithm: &'static Algorithm,
        workload: Workload,
        source: &'a Source<A>,
    ) -> Builder<'a> {
        let key = ProgramKey {
            algorithm,
            workload,
            inputs: source.inputs.iter().map(|input| input.element).collect(),
            functions: Vec::new(),
            captured: Vec::new(),
            aliases: Vec::new(),
            numbers: Vec::with_capacity(8),
            has_reports: false,
        };
        let common = CommonArgs {
            len: source.len() as u64,
            inputs: &source.inputs,
            constants: Vec::new(),
            captured: Vec::new(),
        };
        Builder { call: self, key, common, assertions: None }
            .function("make_value", &source.element)
    }
}

impl<'a> Builder<'a> {
    pub fn function(mut self, name: &'static str, function: &Function) -> Self {
        self.key.functions.push((name, function.code.clone(), function.captured.len()));
        self.key.captured.extend(function.captured.iter().map(|value| value.element()));
        self.common.constants.extend(&function.constants);
        self.common.captured.extend_from_slice(&function.captured);
        self
    }

    /// Provides what `collective.cl` needs.
    pub fn operator<A: ClType>(self, operator: &Operator<A>) -> Self {
        let builder = operator.lanes.iter().fold(self, |it, lanes| it.alias_of("lane_t", lanes));
        builder
            .alias::<A>("acc_t")
            .function("identity", &operator.identity)
            .function("combine", &operator.combine)
            .define("COMMUTES", operator.commutes)
            .define("ADDS_WORDS", operator.lanes.is_some_and(|lanes| lanes.size >= 4))
    }

    /// Has FOR_EACH_VALUE load four elements at a time, where they are narrow and aligned for it.
    pub fn quad_loads(self) -> Self {
        let inputs = self.common.inputs;
        let pays = self.call.profile().needs_quads()
            && inputs.iter().any(|input| input.element.size < 4)
            && inputs.iter().all(|input| input.holds_quads);
        self.define("QUAD_LOADS", pays)
    }

    /// Makes `index_t` the narrower of `uint` and `ulong` that holds `greatest`.
    pub fn index_type(self, greatest: usize) -> Self {
        match u32::try_from(greatest) {
            Ok(_) => self.alias::<u32>("index_t"),
            Err(_) => self.alias::<u64>("index_t"),
        }
    }

    pub fn alias<T: ClType>(self, name: &'static str) -> Self {
        self.alias_of(name, T::INFO)
    }

    pub fn alias_of(mut self, name: &'static str, info: &'static TypeInfo) -> Self {
        self.key.aliases.push((name, info));
        self
    }

    pub fn define(mut self, name: &'static str, number: impl Into<usize>) -> Self {
        self.key.numbers.push((name, number.into()));
        self
    }

    /// Lets the kernels call `report_bad_input`, whose three numbers `explain` puts into words.
    pub fn reporting(self, explain: impl Fn([u64; 3]) -> String + Send + Sync + 'static) -> Self {
        Self { assertions: Some(report::assertions(self.call.name, explain)), ..self }
    }

    /// Compiles the program, unless the context has it already.
    pub fn build(self) -> Result<Launcher<'a>> {
        let Self { call, mut key, common, assertions } = self;
        let for_loops = || report::assertions(call.name, |_| String::new());
        let assertions = assertions.or_else(|| call.profile().limits_loops.then(for_loops));
        key.has_reports = assertions.is_some();
        common.captured.iter().try_for_each(|value| call.check_context(value.context()))?;
        let is_needed = key.has_constant_buffer(&call.programs.profile);
        let constant_buffer =
            is_needed.then(|| call.queue.upload(&common.constants)).transpose()?.map(Rc::new);
        let compiled = call.programs.get(&call.queue, key, call.name)?;
        Ok(Launcher { shape: compiled.shape, call, compiled, common, constant_buffer, assertions })
    }
}
