//! All that decides a program, and its text.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::info::Device;
use ferrocl_core::types::TypeInfo;
use ferrocl_core::{Error, Result};

use super::table::{Profile, Shape, Workload};
use crate::custom::GROUP_HEADER;
use crate::expr::Code;

/// Room for the arguments that a kernel has besides its inputs and constants.
const FIXED_ARGUMENTS: usize = 16;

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
pub(super) struct Blueprint {
    pub algorithm: &'static Algorithm,
    pub workload: Workload,
    pub inputs: Vec<&'static TypeInfo>,
    /// The first is the source's `element`.
    pub functions: Vec<(&'static str, Code)>,
    pub aliases: Vec<(&'static str, &'static TypeInfo)>,
    pub numbers: Vec<(&'static str, usize)>,
}

/// Every call looks its program up, and hashing all of it would take as long as a launch.
impl Hash for Blueprint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let nodes: usize = self.functions.iter().map(|(_, code)| code.types().count()).sum();
        (self.algorithm.name, nodes, self.functions[0].1.result_type().size).hash(state);
    }
}

impl Blueprint {
    /// Refuses what the device cannot run, in words that a compiler's log would not give.
    pub fn check(&self, device: &Device) -> Result<()> {
        for (extension, feature) in self.extensions() {
            if !device.extensions()?.contains(extension) {
                return Err(Error::unsupported(format!("{feature} ({extension})"), device));
            }
        }
        let limit = device.max_parameter_size()? / size_of::<u64>();
        let limit = limit.saturating_sub(FIXED_ARGUMENTS + 2 * self.inputs.len());
        let constants = self.constant_count();
        if constants > limit {
            let message = format!(
                "the expression has {constants} constants, and a kernel on this device takes at most \
                 {limit}; split it over several calls"
            );
            return Err(Error::misuse(ErrorCode::InvalidKernelArgs, message));
        }
        Ok(())
    }

    fn extensions(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let optional =
            [("double", "cl_khr_fp64", "f64"), ("half", "cl_khr_fp16", "arithmetic on halves")];
        optional
            .into_iter()
            .filter(|(name, ..)| self.uses(name))
            .map(|(_, extension, what)| (extension, what))
    }

    fn uses(&self, scalar: &str) -> bool {
        let computed = self.functions.iter().flat_map(|(_, code)| code.types()).map(|ty| ty.name);
        let named =
            self.aliases.iter().map(|(_, info)| info.name.trim_end_matches(char::is_numeric));
        computed.chain(named).any(|name| name == scalar)
    }

    fn constant_count(&self) -> usize {
        self.functions.iter().map(|(_, code)| code.constant_count()).sum()
    }

    pub fn text(&self, profile: &Profile, shape: Shape) -> Result<String> {
        let mut text = String::new();
        self.write_settings(&mut text, profile, shape).map_err(Error::other)?;
        self.write_functions(&mut text).map_err(Error::other)?;
        text.extend([GROUP_HEADER, include_str!("group.cl"), include_str!("tile.cl")]);
        text.extend(self.algorithm.files.iter().copied());
        Ok(text)
    }

    fn write_settings(&self, out: &mut String, profile: &Profile, shape: Shape) -> fmt::Result {
        writeln!(out, "#pragma OPENCL FP_CONTRACT OFF")?;
        for (extension, _) in self.extensions() {
            writeln!(out, "#pragma OPENCL EXTENSION {extension} : enable")?;
        }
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
        // Macros, as a typedef in a kernel's parameters would take a second compilation to check.
        for (alias, info) in &self.aliases {
            writeln!(out, "{}#define {alias} {}", info.declaration(), info.name)?;
        }
        writeln!(out, "#define value_t {}", self.functions[0].1.result_type().name)
    }

    fn write_functions(&self, out: &mut String) -> fmt::Result {
        let mut constants = 0;
        for (name, code) in &self.functions {
            code.write(out, name, constants)?;
            constants += code.constant_count();
        }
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
        for k in 0..constants {
            write!(params, ", ulong k{k}")?;
            write!(args, ", k{k}")?;
        }
        writeln!(out, "#define PARAMS ulong len{params}\n#define ARGS len{args}")?;
        writeln!(out, "#define prefetch_inputs(index) {{{prefetches} }}")?;
        writeln!(out, "#define load_lane(index, lane) make_value(4 * (index) + lane{lanes})")?;
        writeln!(out, "#define load(index) make_value(index{elements})")
    }
}
