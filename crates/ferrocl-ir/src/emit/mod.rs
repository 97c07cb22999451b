//! Writing OpenCL C 1.2.

mod atomics;
mod body;
mod failure;
mod operations;
mod serial;
mod signature;
mod types;
mod unrolling;
mod values;

use self::body::Body;
pub use self::failure::LOOPS_CUT_OFF;
pub use self::serial::NO_IMPLICIT_BARRIERS;
pub use self::signature::{REPORT_PARAMS, VALUE_CHUNK};
use crate::{Function, Type};

const INLINE: &str = "static __attribute__((always_inline, unused))";

/// What the emitter must know of a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// Whether it silently ends loops after some number of turns in all, as llvmpipe does.
    pub cuts_loops_off: bool,
    /// Whether it compiles inline PTX.
    pub has_ptx: bool,
    /// Whether it cannot be trusted with barriers: see [`Module::is_serial`].
    pub miscompiles_barriers: bool,
    /// Whether it compares a `long` that was an `int` wrongly with a constant, as rusticl 22 does.
    pub miscompares_widened_integers: bool,
    /// Whether it crashes on a choice between a constant and a widened `char`, as llvmpipe does.
    pub crashes_on_widened_bytes: bool,
    /// Whether it loses updates in a loop like `a[k % 8] += x[k]`, as Intel's CPU driver does.
    pub misvectorises_loops: bool,
}

/// The optional features that a module's code uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Needs {
    pub f64: bool,
    pub f16: bool,
    pub atomics64: bool,
    pub extended_atomics64: bool,
    /// Fields of packed structs that are not aligned to their size.
    pub unaligned_fields: bool,
}

impl Needs {
    /// Each extension that is needed, and what for.
    pub fn extensions(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        [
            (self.f64, "cl_khr_fp64", "f64"),
            (self.f16, "cl_khr_fp16", "arithmetic on halves"),
            (self.atomics64, "cl_khr_int64_base_atomics", "64-bit atomics"),
            (self.extended_atomics64, "cl_khr_int64_extended_atomics", "64-bit atomics"),
        ]
        .into_iter()
        .filter_map(|(is_needed, extension, what)| is_needed.then_some((extension, what)))
    }
}

/// The text of one program. Its functions must be [valid](Function::validate).
#[derive(Default)]
pub struct Module {
    target: Target,
    needs: Needs,
    /// Declared as `Type0` and on.
    types: Vec<Type>,
    declarations: Vec<String>,
    functions: String,
}

impl Module {
    /// An empty program.
    pub fn new(target: Target) -> Self {
        Self { target, ..Self::default() }
    }

    /// Adds a function that is inlined into hand-written code. It has no checks. Its first result
    /// is returned, and the others are written through pointers after its parameters.
    pub fn function(&mut self, name: &str, function: &Function) {
        let text = Body::new(self, name, function).inline_function(None);
        self.functions += &text;
    }

    /// As [`function`](Self::function), with checks and no barriers. It ends in the two parameters of
    /// a [`kernel`](Self::kernel) that can fail, and reports as that does, but counts its checks from
    /// `first_check`. It gives zeros if it fails, and its caller goes on.
    pub fn checked_function(&mut self, name: &str, function: &Function, first_check: usize) {
        let text = Body::new(self, name, function).inline_function(Some(first_check));
        self.functions += &text;
    }

    /// Adds a kernel for groups of one size, and gives whether it can fail.
    ///
    /// A scalar parameter has the type that it is [kept as](Function::kept_as), and any other
    /// becomes as many `uint4` as hold its bytes. A kernel that can fail ends in two more, `global
    /// uint* reports, uint report`. The first work-item to fail fills the eight zeroed words at
    /// `reports + report`: the check's number plus 1, or [`LOOPS_CUT_OFF`]; the bits of the
    /// message's first three values, in two words each, low word first; and a spare word.
    pub fn kernel(&mut self, name: &str, function: &Function, group: [usize; 3]) -> bool {
        let (text, can_fail) = Body::new(self, name, function).kernel(group);
        self.functions += &text;
        can_fail
    }

    /// Whether this function's kernel is launched with one work-item for each group, in groups of one.
    /// That work-item does the work of all the group's, and has their private memory.
    pub fn is_serial(&self, function: &Function) -> bool {
        self.target.miscompiles_barriers && function.has_barriers()
    }

    /// What the code so far needs of a device.
    pub fn needs(&self) -> Needs {
        self.needs
    }

    /// The source. Multiplications and additions stay apart, in any code that follows it too.
    pub fn finish(self) -> String {
        let mut text = String::from("#pragma OPENCL FP_CONTRACT OFF\n");
        // Oclgrind prints a count of warnings whatever the options, about code that nobody wrote.
        text += "#pragma clang diagnostic ignored \"-Weverything\"\n";
        for (extension, _) in self.needs.extensions() {
            text += &format!("#pragma OPENCL EXTENSION {extension} : enable\n");
        }
        text.extend(self.declarations);
        text + &self.functions
    }

    /// Adds a declaration before all functions, unless it is there.
    pub fn declare(&mut self, text: String) {
        if !self.declarations.contains(&text) {
            self.declarations.push(text);
        }
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
