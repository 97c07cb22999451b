//! Branches, loops, and the ways out of them.

use ferrocl_ir::{Block, Label, Op, Statement, Value};

use super::surplus::KERNEL_END;
use super::value::{Location, Range, Val};
use super::{Flow, Lowerer, Stop};
use crate::syntax::{Node, Pattern};

/// An open loop or block that `break` can name.
#[derive(Clone)]
pub(super) struct Target {
    /// Its frame, and its number in that function.
    name: Option<(usize, usize)>,
    label: Label,
    result: Location,
}

/// Control that has left a block goes on after it.
pub(super) fn rejoin<T>(flow: Flow<T>) -> Flow<()> {
    match flow {
        Ok(_) | Err(Stop::Diverged) => Ok(()),
        Err(refusal) => Err(refusal),
    }
}

impl Lowerer {
    pub(super) fn block<T>(&mut self, body: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Block> {
        self.code.open();
        rejoin(body(self))?;
        Ok(self.code.close())
    }

    pub(super) fn when<T>(
        &mut self,
        condition: Value,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<()> {
        let then = self.block(body)?;
        self.code.push(Statement::If { condition, then, otherwise: Vec::new() });
        Ok(())
    }

    pub(super) fn branch(
        &mut self,
        condition: &'static Node,
        then: &'static Node,
        otherwise: Option<&'static Node>,
    ) -> Flow {
        let condition = self.eval_data(condition)?;
        if let Some(truth) = self.integer(condition) {
            return self.eval_or_unit(if truth != 0 { Some(then) } else { otherwise });
        }
        let result = self.later(true);
        let mut arm = |node| {
            self.block(|this| {
                this.eval_or_unit(node).and_then(|val| this.write(result.clone(), val))
            })
        };
        let (then, otherwise) = (arm(Some(then))?, arm(otherwise)?);
        self.code.push(Statement::If { condition, then, otherwise });
        self.read(result)
    }

    /// `&&` or `||`. The result is an operation on the left operand either way, from which the
    /// prover learns.
    pub(super) fn lazily(&mut self, op: Op, left: &'static Node, right: &'static Node) -> Flow {
        let left = self.eval_data(left)?;
        let result = self.later(true);
        self.code.open();
        match self.eval_data(right) {
            Ok(right) if self.code.is_harmless() => {
                self.code.merge();
                return Ok(self.op(op, [left, right]).into());
            }
            Ok(right) => self.write(result.clone(), right.into())?,
            stop => rejoin(stop)?,
        }
        let (mut then, mut otherwise) = (self.code.close(), Vec::new());
        if op == Op::Or {
            std::mem::swap(&mut then, &mut otherwise);
        }
        self.code.push(Statement::If { condition: left, then, otherwise });
        match self.read(result) {
            Ok(right) => self.data(right).map(|right| self.op(op, [left, right]).into()),
            stop => rejoin(stop).map(|()| left.into()),
        }
    }

    pub(super) fn choose_arm(
        &mut self,
        value: &'static Node,
        arms: &'static [(Pattern, Option<&'static Node>, Node)],
    ) -> Flow {
        let value = self.locate(value)?;
        self.labelled(None, |this| {
            let target = this.targets.len() - 1;
            for (k, (pattern, guard, body)) in arms.iter().enumerate() {
                let take = |this: &mut Self| {
                    this.eval(body).and_then(|val| this.jump::<()>(target, Some(val)))
                };
                let guarded = |this: &mut Self| match guard {
                    Some(guard) => this.eval_data(guard).and_then(|holds| this.when(holds, take)),
                    None => take(this),
                };
                // rustc has seen that the arms cover everything.
                match this.bind(pattern, value.clone())?.filter(|_| k + 1 < arms.len()) {
                    Some(matches) => this.when(matches, guarded)?,
                    None => guarded(this)?,
                }
            }
            this.unsupported("a `match` whose last arm has a guard; end with `_`")
        })
    }

    /// Runs `body` in the block that was just opened, as a target, and closes the block.
    fn targeted(
        &mut self,
        name: Option<usize>,
        result: Location,
        body: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<(Label, Block)> {
        let label = self.code.label();
        self.targets.push(Target { name: name.map(|number| (self.frame, number)), label, result });
        rejoin(body(self))?;
        self.targets.pop();
        Ok((label, self.code.close()))
    }

    pub(super) fn labelled(
        &mut self,
        name: Option<usize>,
        body: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let result = self.later(true);
        self.code.open();
        let (label, body) = self.targeted(name, result.clone(), |this| {
            body(this).and_then(|val| this.write(result.clone(), val))
        })?;
        self.code.push(Statement::Scope { label, body });
        self.read(result)
    }

    pub(super) fn repeat_while(
        &mut self,
        name: usize,
        condition: Option<&'static Node>,
        body: &'static Node,
    ) -> Flow {
        self.looping(Some(name), |this| {
            if let Some(condition) = condition {
                let holds = this.eval_data(condition)?;
                this.break_unless(holds)?;
            }
            this.eval(body).map(drop)
        })
    }

    pub(super) fn looping(
        &mut self,
        name: Option<usize>,
        body: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow {
        let result = self.later(true);
        self.code.open_loop();
        let (label, body) = self.targeted(name, result.clone(), body)?;
        self.code.push(Statement::Loop { label, body });
        self.read(result)
    }

    /// Leaves the innermost loop.
    pub(super) fn break_unless(&mut self, condition: Value) -> Flow<()> {
        let otherwise =
            self.block(|this| this.jump::<()>(this.targets.len() - 1, Some(Val::UNIT)))?;
        self.code.push(Statement::If { condition, then: Vec::new(), otherwise });
        Ok(())
    }

    pub(super) fn for_each(
        &mut self,
        name: usize,
        pattern: &'static Pattern,
        items: &'static Node,
        body: &'static Node,
    ) -> Flow {
        let items = self.eval(items)?;
        self.iterate(Some(name), items, |this, item| {
            this.bind(pattern, Location::Fixed(item))?;
            this.eval(body).map(drop)
        })?;
        Ok(Val::UNIT)
    }

    pub(super) fn iterate(
        &mut self,
        name: Option<usize>,
        items: Val,
        body: impl FnOnce(&mut Self, Val) -> Flow<()>,
    ) -> Flow<()> {
        if let Val::Range(Range { start: Some(start), end: Some(end), is_inclusive: false }) = items
        {
            return self.count(name, start, end, |this, counter| body(this, counter.into()));
        }
        let (items, zero) = (self.iterator(items)?, self.size(0));
        self.count(name, zero, items.len, |this, turn| {
            this.item(&items, turn).and_then(|item| body(this, item))
        })
    }

    pub(super) fn count(
        &mut self,
        name: Option<usize>,
        start: Value,
        end: Value,
        body: impl FnOnce(&mut Self, Value) -> Flow<()>,
    ) -> Flow<()> {
        let (counter, result) = (self.code.counter(self.ty(start)), self.later(true));
        self.code.open_loop();
        self.assume(Op::Lt, counter, end);
        let (label, body) = self.targeted(name, result, |this| body(this, counter))?;
        self.code.push(Statement::For { label, counter, start, end, body });
        Ok(())
    }

    /// Tells the prover of a comparison that holds.
    pub(super) fn assume(&mut self, op: Op, left: Value, right: Value) {
        let condition = self.op(op, [left, right]);
        self.code.push(Statement::Assume(condition));
    }

    /// `break` with a value, or `continue` with none.
    pub(super) fn leave(&mut self, name: usize, value: Option<Val>) -> Flow {
        match self.targets.iter().rposition(|target| target.name == Some((self.frame, name))) {
            Some(target) => self.jump(target, value),
            None => self.unsupported("this exit"),
        }
    }

    /// The kernel's `return`.
    pub(super) fn end_work_item(&mut self) -> Flow {
        if self.targets.first().is_some_and(|target| target.name == Some((0, KERNEL_END))) {
            return self.jump(0, Some(Val::UNIT));
        }
        self.code.push(Statement::Return);
        Err(Stop::Diverged)
    }

    fn jump<T>(&mut self, target: usize, value: Option<Val>) -> Flow<T> {
        let Target { label, result, .. } = self.targets[target].clone();
        let exit =
            if value.is_some() { Statement::Break(label) } else { Statement::Continue(label) };
        value.map(|val| self.write(result, val)).transpose()?;
        self.code.push(exit);
        Err(Stop::Diverged)
    }
}
