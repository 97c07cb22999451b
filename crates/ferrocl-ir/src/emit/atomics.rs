//! Atomic operations. Floats go through the integers of their size.

use super::{INLINE, Module};
use crate::{AtomicOp, Op, Scalar};

impl Module {
    /// A call that gives the old value of the `ty` at `pointer`, which is in the address space `space`.
    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        ty: Scalar,
        space: &str,
        pointer: &str,
        operands: &[String],
    ) -> String {
        let is_wide = ty.size() == 8;
        self.needs.atomics64 |= is_wide;
        let prefix = if is_wide { "atom" } else { "atomic" };
        let (name, bits) = (ty.name(), ty.unsigned().name());
        let function = match op {
            AtomicOp::Add | AtomicOp::Min | AtomicOp::Max if ty.is_float() => {
                return format!("{}({pointer}, {})", self.float_update(op, ty, space), operands[0]);
            }
            AtomicOp::Load | AtomicOp::Add => "add",
            AtomicOp::Swap => "xchg",
            AtomicOp::CompareSwap => "cmpxchg",
            AtomicOp::Min => "min",
            AtomicOp::Max => "max",
            AtomicOp::And => "and",
            AtomicOp::Or => "or",
            AtomicOp::Xor => "xor",
        };
        self.needs.extended_atomics64 |= is_wide && !matches!(function, "add" | "xchg" | "cmpxchg");
        let zero = [format!("({name})0")];
        let operands = if op == AtomicOp::Load { &zero[..] } else { operands };
        if !ty.is_float() {
            return format!("{prefix}_{function}({pointer}, {})", operands.join(", "));
        }
        let operands = super::list(operands.iter().map(|operand| format!("as_{bits}({operand})")));
        format!("as_{name}({prefix}_{function}((volatile {space} {bits}*){pointer}, {operands}))")
    }

    /// Declares a function that adds to a float, or takes a least or greatest one.
    fn float_update(&mut self, op: AtomicOp, ty: Scalar, space: &str) -> String {
        let (name, bits) = (ty.name(), ty.unsigned().name());
        let function = format!("{space}_{op:?}_{name}").to_lowercase();
        let body = if self.target.has_ptx
            && op == AtomicOp::Add
            && ty == Scalar::F32
            && space == "global"
        {
            "    float old;\n    __asm__ volatile(\"atom.global.add.f32 %0, [%1], %2;\" : \"=f\"(old) : \"l\"(at), \"f\"(x) : \"memory\");\n    return old;\n".into()
        } else {
            let update = match op {
                AtomicOp::Add => Op::Add,
                AtomicOp::Min => Op::Min,
                _ => Op::Max,
            };
            let new = self.operation(update, ty, ty, &[format!("as_{name}(old)"), "x".into()]);
            let (word, whole) = (format!("(volatile {space} {bits}*)at"), ty.unsigned());
            let load = self.atomic(AtomicOp::Load, whole, space, &word, &[]);
            let swap = self.atomic(
                AtomicOp::CompareSwap,
                whole,
                space,
                &word,
                &["old".into(), format!("as_{bits}(({name})({new}))")],
            );
            format!(
                "    {bits} old, seen = {load};\n    do {{\n        old = seen;\n        seen = {swap};\n    \
                 }} while (seen != old);\n    return as_{name}(old);\n"
            )
        };
        self.declare(format!(
            "{INLINE} {name} {function}({space} {name}* at, {name} x) {{\n{body}}}\n"
        ));
        function
    }
}
