//! A kernel with no barriers, for a driver that miscompiles them: one OpenCL work-item runs a whole group.
//!
//! Each phase is a loop over the group's items. What outlives a phase is kept in an array, with an
//! element for each item. What decides the way to a barrier is the same for all, so the first item's serves.

use std::collections::BTreeSet;

use super::Body;
use crate::analysis::{Kept, first_phase};
use crate::statement::walk;
use crate::{Statement, Value, Variable};

/// The first statement of a kernel in groups of one. PoCL puts barriers of its own in the loops that it
/// thinks a whole group enters together, and can then lose stores. It thinks so of none behind this test.
pub const NO_IMPLICIT_BARRIERS: &str = "if (get_global_id(0) >= get_global_size(0)) return;";

pub(super) struct Serial {
    group: [usize; 3],
    kept: Kept,
}

impl Serial {
    pub fn new(group: [usize; 3], kept: Kept) -> Self {
        Self { group, kept }
    }

    fn items(&self) -> usize {
        self.group.iter().product()
    }

    pub fn keeps(&self, variable: Variable) -> bool {
        self.kept.variables.contains(&variable)
    }

    pub fn local_id(&self, axis: usize) -> String {
        let stride: usize = self.group[..axis].iter().product();
        format!("(item / {stride}u % {}u)", self.group[axis])
    }

    pub fn global_id(&self, axis: usize) -> String {
        format!("(get_group_id({axis}) * {} + {})", self.group[axis], self.local_id(axis))
    }
}

impl Body<'_> {
    /// Writes a kernel's statements.
    pub(super) fn serial_statements(&mut self) {
        let Some(serial) = &self.serial else { return };
        let (items, Kept { values, variables }) = (serial.items(), serial.kept.clone());
        for value in values {
            let ty = self.kept_as(value);
            self.line(format!("{ty} all_v{}[{items}];", value.0));
        }
        for variable in variables {
            let ty = self.variable_type(variable);
            self.line(format!("{ty} all_m{}[{items}];", variable.0));
        }
        self.line("uint waiting_exit = 0;");
        self.line(NO_IMPLICIT_BARRIERS);
        self.serial_block(&self.function.body);
    }

    fn serial_block(&mut self, mut block: &[Statement]) {
        loop {
            let (phase, rest) = first_phase(block);
            if !phase.is_empty() {
                self.serial_phase(phase);
            }
            let Some((next, rest)) = rest.split_first() else { return };
            if !matches!(next, Statement::Barrier(..)) {
                self.line("{");
                self.restore(self.function.operands(next).into_iter().collect(), "0");
                self.statement(next, Self::serial_block);
                self.line("}");
            }
            block = rest;
        }
    }

    fn serial_phase(&mut self, phase: &[Statement]) {
        let mut used = BTreeSet::new();
        walk(phase, &mut |statement| used.extend(self.function.operands(statement)));
        used.retain(|&value| self.keeps(value) && !phase.contains(&Statement::Define(value)));
        let (items, end) = (self.serial.as_ref().map_or(1, Serial::items), self.new_label("phase"));
        self.line(format!("for (uint item = 0; item < {items}u; item++) {{"));
        self.open_phase(&end);
        self.indented(|this| {
            this.restore(used, "item");
            for statement in phase {
                this.block(std::slice::from_ref(statement));
                if let Statement::Define(value) = *statement
                    && this.keeps(value)
                {
                    this.line(format!("all_v{0}[item] = v{0};", value.0));
                }
            }
            this.line(format!("{end}:;"));
        });
        self.line("}");
        self.close_serial_phase();
    }

    fn keeps(&self, value: Value) -> bool {
        self.serial.as_ref().is_some_and(|serial| serial.kept.values.contains(&value))
    }

    /// Declares those of `values` that earlier phases have kept, as they are for `item`.
    fn restore(&mut self, values: BTreeSet<Value>, item: &str) {
        for value in values {
            if self.keeps(value) {
                let ty = self.kept_as(value);
                self.line(format!("const {ty} v{0} = all_v{0}[{item}];", value.0));
            }
        }
    }
}
