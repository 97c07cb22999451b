//! All that decides a program, and its text.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ferrocl_core::info::Device;
use ferrocl_core::types::TypeInfo;
use ferrocl_core::{Error, Result};
use ferrocl_kernel::target::{NO_IMPLICIT_BARRIERS, REPORT_PARAMS};

use super::loop_limit;
use super::profile::Profile;
use super::table::{Shape, Workload};
use crate::custom::GROUP_HEADER;
use crate::expr::{Code, Unit};

/// Room for the arguments that a kernel has besides its inputs and constants.
const FIXED_ARGUMENTS: usize = 24;

/// Kernel files that make one program.
pub(crate) struct Algorithm {
    pub name: &'static str,
    pub files: &'static [&'static str],
}

impl PartialEq for Algorithm {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Algorithm {}

/// The key of a compiled program. It holds no constant's value, and no length.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct ProgramKey {
    pub algorithm: &'static Algorithm,
    pub workload: Workload,
    pub inputs: Vec<&'static TypeInfo>,
    /// Each with the number of values that it captures. The first is the source's `element`.
    pub functions: Vec<(&'static str, Arc<Code>, usize)>,
    pub captured: Vec<&'static TypeInfo>,
    pub aliases: Vec<(&'static str, &'static TypeInfo)>,
    pub numbers: Vec<(&'static str, usize)>,
    /// Whether its kernels can fail their launch.
    pub has_reports: bool,
}

/// Every call looks its program up, and hashing all of it would take as long as a launch.
impl Hash for ProgramKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let nodes: usize = self.functions.iter().map(|(_, code, _)| code.size()).sum();
        (self.algorithm.name, nodes, self.inputs.first().map(|input| input.size)).hash(state);
    }
}

impl ProgramKey {
    fn constant_count(&self) -> usize {
        self.functions.iter().map(|(_, code, _)| code.constant_count()).sum()
    }

    /// Whether the constants are too many to be arguments, and travel in a buffer.
    pub fn has_constant_buffer(&self, profile: &Profile) -> bool {
        FIXED_ARGUMENTS + 2 * self.inputs.len() + self.captured.len() + self.constant_count()
            > profile.most_arguments
    }

    /// What the device cannot run is refused, in words that a compiler's log would not give.
    pub fn text(&self, device: &Device, profile: &Profile, shape: Shape) -> Result<String> {
        let mut unit = Unit::new(device)?;
        self.aliases.iter().for_each(|(_, info)| unit.declare(info));
        let results = self
            .functions
            .iter()
            .map(|(name, code, _)| unit.function(&format!("{name}_of_all"), code));
        let results = results.collect::<Result<Vec<_>>>()?;
        let mut text = format!("{}#define value_t {}\n", unit.finish()?, results[0]);
        self.write_settings(&mut text, profile, shape).map_err(Error::other)?;
        self.write_calls(&mut text).map_err(Error::other)?;
        self.write_params(&mut text, profile).map_err(Error::other)?;
        let warps = if shape.nvidia { profile.warps } else { "" };
        text.extend([GROUP_HEADER, warps, include_str!("group.cl"), include_str!("tile.cl")]);
        text.extend(self.algorithm.files.iter().copied());
        let params = if self.has_reports { format!(", {REPORT_PARAMS}") } else { String::new() };
        let first = if shape.group == 1 { NO_IMPLICIT_BARRIERS } else { "" };
        let text = in_every_kernel(&text, &params, first);
        Ok(if profile.limits_loops { loop_limit::with_checks(&text) } else { text })
    }

    fn write_settings(&self, out: &mut String, profile: &Profile, shape: Shape) -> fmt::Result {
        writeln!(out, "#define INLINE static __attribute__((always_inline, unused))")?;
        let Shape { group, items, batch, nvidia } = shape;
        let sizes = [("GROUP", group), ("ITEMS", items), ("BATCH", batch)];
        let switches = [
            ("NVIDIA", nvidia.into()),
            ("UNROLLED", (profile.unrolled && group > 1).into()),
            ("SUB_GROUPS", (profile.sub_groups && group > 1).into()),
        ];
        for (name, number) in sizes.iter().chain(&switches).chain(&self.numbers) {
            writeln!(out, "#define {name} {number}")?;
        }
        if let Some(shuffle) = profile.shuffle.filter(|_| group > 1) {
            writeln!(out, "#define SHUFFLE {shuffle}")?;
        }
        for (alias, info) in &self.aliases {
            writeln!(out, "#define {alias} {}", info.name)?;
        }
        Ok(())
    }

    /// Gives each function a macro that passes the values that it captures.
    fn write_calls(&self, out: &mut String) -> fmt::Result {
        let mut all_captured = (0..).map(|k| format!("*captured{k}"));
        for (name, code, captured) in &self.functions {
            let own = code.params().count() - captured;
            let mut args = Vec::from_iter((0..own).map(|k| format!("p{k}")));
            write!(out, "#define {name}({}) ", args.join(", "))?;
            args.extend(all_captured.by_ref().take(*captured));
            writeln!(out, "{name}_of_all({})", args.join(", "))?;
        }
        Ok(())
    }

    fn write_params(&self, out: &mut String, profile: &Profile) -> fmt::Result {
        let [mut params, mut args, mut elements, mut lanes, mut prefetches] =
            [const { String::new() }; 5];
        for (k, input) in self.inputs.iter().enumerate() {
            writeln!(out, "#define in{k}_t {}", input.name)?;
            write!(params, ", global const {}* in{k}, ulong offset{k}", input.name)?;
            write!(args, ", in{k}, offset{k}")?;
            write!(elements, ", (in{k} + offset{k})[index]")?;
            write!(lanes, ", ((global const {}4*)(in{k} + offset{k}))[index].s##lane", input.name)?;
            write!(prefetches, " prefetch_to_cache(in{k} + offset{k} + (index));")?;
        }
        if self.has_constant_buffer(profile) {
            params += ", global const ulong* restrict constants";
            args += ", constants";
            for k in 0..self.constant_count() {
                writeln!(out, "#define k{k} constants[{k}]")?;
            }
        } else {
            for k in 0..self.constant_count() {
                write!(params, ", ulong k{k}")?;
                write!(args, ", k{k}")?;
            }
        }
        for (k, value) in self.captured.iter().enumerate() {
            write!(params, ", global const {}* restrict captured{k}", value.name)?;
            write!(args, ", captured{k}")?;
        }
        writeln!(out, "#define PARAMS ulong len{params}\n#define ARGS len{args}")?;
        writeln!(out, "#define prefetch_inputs(index) {{{prefetches} }}")?;
        writeln!(out, "#define load_lane(index, lane) make_value(4 * (index) + lane{lanes})")?;
        writeln!(out, "#define load(index) make_value(index{elements})")
    }
}

/// Adds last parameters and first statements to the kernels, each of which starts a line with `KERNEL`.
fn in_every_kernel(text: &str, params: &str, statements: &str) -> String {
    let opening = format!("{params}) {{{statements}");
    let mut parts = text.split("\nKERNEL ");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, kernel| text + "\nKERNEL " + &kernel.replacen(") {", &opening, 1))
}
