//! A traced closure, and its text in OpenCL C.

use std::fmt::{self, Write};

use crate::scalar::{Kind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Op {
    Param,
    Constant,
    /// OpenCL C in which `$0` to `$2` are the operands, and `$T` is the result's type, with the range
    /// `$L` to `$H`. The first operand has the type `$S` and `$B` bits; `$U` is the unsigned type of
    /// its size, and `$W` the one that it wraps in without being promoted to `int`.
    Apply(&'static str, [usize; 3]),
}

/// A function without the values of its constants: all that decides the kernel.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Code {
    nodes: Vec<(Type, Op)>,
    result: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Function {
    pub code: Code,
    pub constants: Vec<u64>,
}

impl Function {
    pub(super) fn push(&mut self, ty: Type, op: Op) -> usize {
        self.code.nodes.push((ty, op));
        self.code.nodes.len() - 1
    }

    pub(super) fn push_constant(&mut self, ty: Type, bits: u64) -> usize {
        self.constants.push(bits);
        self.push(ty, Op::Constant)
    }

    pub(super) fn returning(mut self, node: usize) -> Self {
        self.code.result = node;
        self
    }
}

impl Code {
    pub fn result_type(&self) -> Type {
        self.nodes[self.result].0
    }

    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.nodes.iter().map(|&(ty, _)| ty)
    }

    pub fn constant_count(&self) -> usize {
        self.nodes_that_are(Op::Constant).count()
    }

    fn nodes_that_are(&self, wanted: Op) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(move |&node| self.nodes[node].1 == wanted)
    }

    /// Writes the function, and a macro `name` that calls it with its constants, which are the
    /// variables `k{first_constant}` and on.
    pub fn write(&self, out: &mut String, name: &str, first_constant: usize) -> fmt::Result {
        let params: Vec<_> = self.nodes_that_are(Op::Param).collect();
        let constants: Vec<_> = self.nodes_that_are(Op::Constant).collect();
        let declared = params.iter().map(|&node| format!("{} v{node}", self.nodes[node].0.name));
        let declared = declared.chain(constants.iter().map(|node| format!("ulong c{node}")));
        writeln!(out, "INLINE {} {name}_with({}) {{", self.result_type().name, list(declared))?;
        for (node, &(ty, op)) in self.nodes.iter().enumerate() {
            let value = match op {
                Op::Param => continue,
                Op::Constant => format!("as_{}(({})c{node})", ty.name, ty.unsigned_name()),
                Op::Apply(template, operands) => self.expand(template, ty, operands),
            };
            writeln!(out, "    const {} v{node} = {value};", ty.name)?;
        }
        writeln!(out, "    return v{};\n}}", self.result)?;

        let params = || params.iter().map(|node| format!("p{node}"));
        let constants = (0..constants.len()).map(|k| format!("k{}", first_constant + k));
        let (taken, passed) = (list(params()), list(params().chain(constants)));
        writeln!(out, "#define {name}({taken}) {name}_with({passed})")
    }

    fn expand(&self, template: &str, result: Type, operands: [usize; 3]) -> String {
        let first = self.nodes[operands[0]].0;
        let unsigned_greatest = format!("({})-1", result.unsigned_name());
        let (least, greatest) = match result.kind {
            Kind::Signed => ("~$H", format!("($T)({unsigned_greatest} / 2)")),
            _ => ("0", unsigned_greatest),
        };
        let substitutions = [
            ("$0", format!("v{}", operands[0])),
            ("$1", format!("v{}", operands[1])),
            ("$2", format!("v{}", operands[2])),
            ("$L", least.into()),
            ("$H", greatest),
            ("$T", result.name.into()),
            ("$S", first.name.into()),
            ("$B", first.bits().to_string()),
            ("$U", first.unsigned_name().into()),
            ("$W", if first.size == 8 { "ulong" } else { "uint" }.into()),
        ];
        substitutions.iter().fold(template.into(), |text, (mark, value)| text.replace(mark, value))
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
