//! How a work-item stops at a failed check, and reports it.
//!
//! It notes the failure and jumps to the end of the kernel. But it must not leave its group waiting
//! at a barrier. So a block with barriers is cut into phases.
//! A failure jumps to the end of its phase, where the group votes. If any
//! work-item has failed, all skip the later phases. They still pass the barriers between those, as
//! compilers for CPUs have most trouble with barriers that can be jumped over.

use super::{Body, INLINE};
use crate::analysis::first_phase;
use crate::statement::walk;
use crate::{AtomicOp, Barrier, Check, Definition, Statement};

/// The first word of a report, if the device ended a loop early.
pub const LOOPS_CUT_OFF: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Failure {
    /// Whether the kernel has a report at its end.
    is_possible: bool,
    watches_loops: bool,
    phase: Option<Phase>,
    /// How many checks of the kernel come before the function's own.
    first_check: usize,
}

/// A phase that ends in a vote.
struct Phase {
    end: String,
    /// How many loops and scopes were open at its start.
    depth: usize,
    /// The exits from it, which wait until after the vote.
    exits: Vec<Statement>,
}

impl Failure {
    pub fn return_statement(&self) -> &'static str {
        if self.is_possible { "goto done;" } else { "return;" }
    }
}

impl Body<'_> {
    /// Writes a kernel's statements, and gives whether it can fail.
    pub(super) fn kernel_statements(&mut self) -> bool {
        let body = &self.function.body;
        let mut has_loops = false;
        walk(body, &mut |statement| has_loops |= self.loops(statement));
        self.failure.watches_loops = has_loops && self.module.target.cuts_loops_off;
        self.failure.is_possible = self.failure.watches_loops || self.can_fail(body);
        if !self.failure.is_possible {
            self.unreported_statements();
            return false;
        }
        self.reporting_statements();
        true
    }

    /// Writes the statements of a function for hand-written code, whose own loops may be cut off too.
    pub(super) fn checked_statements(&mut self, first_check: usize) {
        let watches_loops = self.module.target.cuts_loops_off;
        self.failure =
            Failure { is_possible: true, watches_loops, first_check, ..Failure::default() };
        self.reporting_statements();
    }

    /// Writes all but the report at the end.
    fn unreported_statements(&mut self) {
        if self.serial.is_some() {
            return self.serial_statements();
        }
        let body = &self.function.body;
        let last_phase = body.iter().rposition(|it| it.barrier().is_some()).map_or(0, |at| at + 1);
        let (together, alone) = body.split_at(last_phase);
        if self.can_fail(together) {
            self.line("local uint group_failed;");
            self.line("uint leaving = 0, waiting_exit = 0;");
            self.line(
                "if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) group_failed = 0;",
            );
            self.line("barrier(CLK_LOCAL_MEM_FENCE);");
            self.phases(together);
            self.line("if (leaving) goto done;");
        } else {
            self.block(together);
        }
        self.block(alone);
    }

    fn reporting_statements(&mut self) {
        if self.failure.watches_loops {
            self.module.declare(format!("{INLINE} {}", include_str!("cut_off.cl")));
        }
        self.line("uint failed = 0;");
        self.line("ulong seen0 = 0, seen1 = 0, seen2 = 0;");
        self.unreported_statements();
        self.line("done:");
        if self.failure.watches_loops {
            self.line(format!("if (loops_are_cut_off(report)) failed = {LOOPS_CUT_OFF}u;"));
        }
        self.line("if (failed && atomic_cmpxchg(reports + report, 0u, failed) == 0) {");
        for k in 0..Check::REPORTED {
            let (low, high) = (2 * k + 1, 2 * k + 2);
            self.line(format!(
                "    reports[report + {low}] = seen{k}, reports[report + {high}] = seen{k} >> 32;"
            ));
        }
        self.line("}");
    }

    fn loops(&self, statement: &Statement) -> bool {
        statement.is_loop()
            || matches!(statement, Statement::Define(value)
                if matches!(self.function.definition(*value), Definition::Atomic(AtomicOp::Add | AtomicOp::Min | AtomicOp::Max, ..))
                    && self.function.whole_number(*value).is_none())
    }

    fn can_fail(&self, block: &[Statement]) -> bool {
        let mut test = |it: &Statement| it.is_check() || self.failure.watches_loops && it.is_loop();
        block.iter().any(|statement| statement.any(&mut test))
    }

    /// Writes a block that all the work-items of a group enter together.
    fn phases(&mut self, mut block: &[Statement]) {
        let mut follows_loop = false;
        while !block.is_empty() || follows_loop {
            let (phase, rest) = first_phase(block);
            let (votes, end) = (follows_loop || self.can_fail(phase), self.new_label("phase"));
            self.line(format!("if (leaving) goto {end};"));
            if votes {
                self.open_phase(&end);
            }
            if follows_loop {
                self.watch_loop();
            }
            self.block(phase);
            self.line(format!("{end}:;"));
            self.vote();
            let Some((next, rest)) = rest.split_first() else { return };
            match next {
                // A vote has barriers of its own.
                Statement::Barrier(Barrier::BeforeWrite | Barrier::AfterWrite, _) if votes => {}
                Statement::Barrier(..) | Statement::Scope { .. } => {
                    self.statement(next, Self::phases)
                }
                // Its condition or bounds may not have been computed.
                _ => {
                    self.line("if (!leaving) {");
                    self.statement(next, if next.is_loop() { Self::turn } else { Self::phases });
                    self.line("}");
                }
            }
            (block, follows_loop) = (rest, next.is_loop() && self.failure.watches_loops);
        }
    }

    fn turn(&mut self, body: &[Statement]) {
        self.line("if (leaving) break;");
        self.phases(body);
    }

    /// From here on, a failure or an exit jumps to the label `end`.
    pub(super) fn open_phase(&mut self, end: &str) {
        self.failure.phase =
            Some(Phase { end: end.into(), depth: self.open.len(), exits: Vec::new() });
    }

    fn vote(&mut self) {
        let Some(Phase { exits, .. }) = self.failure.phase.take() else { return };
        self.line("if (failed) atomic_xchg(&group_failed, 1u);");
        self.line("barrier(CLK_LOCAL_MEM_FENCE);");
        self.line("leaving = group_failed;");
        self.line("barrier(CLK_LOCAL_MEM_FENCE);");
        self.take_waiting_exit(&exits, " && !leaving");
    }

    /// A work-item that runs the whole group needs no vote.
    pub(super) fn close_serial_phase(&mut self) {
        let Some(Phase { exits, .. }) = self.failure.phase.take() else { return };
        if self.failure.is_possible {
            self.line("if (failed) goto done;");
        }
        self.take_waiting_exit(&exits, "");
    }

    fn take_waiting_exit(&mut self, exits: &[Statement], and: &str) {
        for (exit, number) in exits.iter().zip(1..) {
            let jump = self.jump(exit);
            self.line(format!("if (waiting_exit == {number}{and}) {{ waiting_exit = 0; {jump} }}"));
        }
    }

    /// The C statement for a `Break`, `Continue` or `Return`.
    pub(super) fn exit(&mut self, exit: &Statement) -> String {
        let stays_inside = |phase: &Phase| match exit {
            Statement::Break(label) | Statement::Continue(label) => {
                self.open[phase.depth..].iter().any(|open| open.label == *label)
            }
            _ => false,
        };
        match self.failure.phase.as_mut().filter(|phase| !stays_inside(phase)) {
            Some(phase) => {
                phase.exits.push(exit.clone());
                format!("{{ waiting_exit = {}; goto {}; }}", phase.exits.len(), phase.end)
            }
            None => self.jump(exit),
        }
    }

    fn after_failure(&self) -> &str {
        self.failure.phase.as_ref().map_or("done", |phase| &phase.end)
    }

    pub(super) fn check(&mut self, number: usize) -> String {
        let Check { condition, message, .. } = &self.function.checks[number];
        let mut notes = format!("failed = {};", self.failure.first_check + number + 1);
        for (k, value) in message.values().take(Check::REPORTED).enumerate() {
            let bits = self.function.type_of(value).scalar().map_or("", |ty| ty.unsigned().name());
            notes += &format!(" seen{k} = as_{bits}({});", self.value(value));
        }
        format!("if (!{}) {{ {notes} goto {}; }}", self.value(*condition), self.after_failure())
    }

    /// What follows a loop relies on how it ended, so it must not run if the loop was cut off.
    pub(super) fn watch_loop(&mut self) {
        if self.failure.watches_loops {
            let stop = format!("failed = {LOOPS_CUT_OFF}u; goto {};", self.after_failure());
            self.line(format!("if (loops_are_cut_off(report)) {{ {stop} }}"));
        }
    }
}
