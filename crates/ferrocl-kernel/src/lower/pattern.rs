//! Patterns: the variables that they bind, and the conditions under which they match.

use ferrocl_ir::{Op, Value};

use super::value::{Location, Val};
use super::{Flow, Lowerer};
use crate::syntax::{Node, Pattern};

impl Lowerer {
    /// `let`
    pub(super) fn declare(
        &mut self,
        pattern: &'static Pattern,
        value: Option<&'static Node>,
    ) -> Flow<()> {
        match (pattern, value) {
            (_, Some(value)) => {
                self.locate(value).and_then(|value| self.bind(pattern, value)).map(drop)
            }
            (Pattern::Bind { slot, .. }, None) => {
                let variable = self.later(false);
                self.frames[self.frame].locals.insert(*slot, variable);
                Ok(())
            }
            (Pattern::Fields(fields), None) => {
                fields.iter().try_for_each(|field| self.declare(&field.1, None))
            }
            _ => self.unsupported("this `let` with no value"),
        }
    }

    /// Binds the pattern's variables, and gives when it matches, if not always.
    pub(super) fn bind(
        &mut self,
        pattern: &'static Pattern,
        value: Location,
    ) -> Flow<Option<Value>> {
        self.bind_as(pattern, value, false)
    }

    /// Inside a reference that the pattern has looked through, variables are references too.
    fn bind_as(
        &mut self,
        pattern: &'static Pattern,
        value: Location,
        is_borrowed: bool,
    ) -> Flow<Option<Value>> {
        let value = self.resolved(value)?;
        let is_borrowed_inside = is_borrowed
            || matches!(
                value,
                Location::Fixed(Val::Reference(_)) | Location::Reference(Val::Reference(_), _)
            );
        let mut conditions = Vec::new();
        match *pattern {
            Pattern::Wild => {}
            Pattern::Bind { slot, is_mutable, by_reference, inner } => {
                let variable = match (by_reference || is_borrowed, is_mutable) {
                    (true, _) => Location::Fixed(self.borrow(value.clone(), is_mutable)),
                    (false, true) => self.read(value.clone()).map(|val| self.allocate(val))?,
                    (false, false) => self.read(value.clone()).map(|val| self.settle(val))?,
                };
                self.frames[self.frame].locals.insert(slot, variable);
                return inner.map_or(Ok(None), |inner| self.bind_as(inner, value, is_borrowed));
            }
            Pattern::Reference(inner) => match self.read(value)? {
                Val::Reference(target) => return self.bind(inner, *target),
                _ => return self.unsupported("this `&` pattern"),
            },
            Pattern::Fields(fields) => {
                for (name, inner) in fields {
                    let field = self.field(value.clone(), name)?;
                    conditions.extend(self.bind_as(inner, field, is_borrowed_inside)?);
                }
            }
            Pattern::Elements(patterns) => {
                let slice = self.as_slice(value)?;
                if self.integer(slice.len) != Some(patterns.len() as i128) {
                    return self.unsupported("patterns on slices; index the slice");
                }
                for (k, inner) in patterns.iter().enumerate() {
                    let index = self.size(k);
                    let element = Location::Place(self.element(&slice, index));
                    conditions.extend(self.bind_as(inner, element, is_borrowed_inside)?);
                }
            }
            Pattern::Equal(link) => {
                let value = self.data(value.borrowed())?;
                let constant = self.compared(link, value)?;
                conditions.push(self.equal(value.into(), constant.into())?);
            }
            Pattern::Range(start, end, is_inclusive) => {
                let value = self.data(value.borrowed())?;
                if let Some(start) = start {
                    conditions.push(
                        self.compared(start, value).map(|start| self.op(Op::Le, [start, value]))?,
                    );
                }
                if let Some(end) = end {
                    let op = if is_inclusive { Op::Le } else { Op::Lt };
                    conditions
                        .push(self.compared(end, value).map(|end| self.op(op, [value, end]))?);
                }
            }
            Pattern::Or(cases) => {
                let cases = cases.iter().map(|case| self.bind_as(case, value.clone(), is_borrowed));
                let cases = cases.collect::<Flow<Option<Vec<_>>>>()?;
                return Ok(cases.and_then(|cases| self.combined(Op::Or, cases)));
            }
        }
        Ok(self.combined(Op::And, conditions))
    }

    /// A pattern's constant. An integer literal gets its type only here.
    fn compared(&mut self, link: usize, value: Value) -> Flow<Value> {
        let constant = self.constant_value(link)?;
        Ok(match (self.integer(constant), self.ty(value).scalar()) {
            (Some(number), _) => self.like(value, number),
            (None, Some(float)) => self.op(Op::Cast(float), [constant]),
            _ => constant,
        })
    }

    pub(super) fn combined(&mut self, op: Op, values: Vec<Value>) -> Option<Value> {
        values.into_iter().reduce(|a, b| self.op(op, [a, b]))
    }
}
