//! Iterators. Each has a length, and can give any of its items, so a chain of them is one counted loop.

use ferrocl_ir::{Op, Scalar, Type, Value};

use super::value::{Location, Range, Slice, Val};
use super::{Flow, Lowerer};

#[derive(Clone, PartialEq)]
pub(super) struct Iter {
    /// At most as many items as the source has.
    pub len: Value,
    pub source: Source,
}

#[derive(Clone, PartialEq)]
pub(super) enum Source {
    /// From this integer on, within the range.
    Integers(Value, Range),
    Elements(Slice),
    /// Of this size.
    Chunks(Slice, Value),
    Reversed(Box<Iter>),
    /// The items at `first + k * step`.
    Spaced {
        inner: Box<Iter>,
        first: Value,
        step: Value,
    },
    Zipped(Box<Iter>, Box<Iter>),
    Enumerated(Box<Iter>),
    Copied(Box<Iter>),
    Mapped(Box<Iter>, Val),
}

impl Iter {
    fn is_mapped(&self) -> bool {
        use Source::*;
        match &self.source {
            Integers(..) | Elements(_) | Chunks(..) => false,
            Reversed(inner) | Spaced { inner, .. } | Enumerated(inner) | Copied(inner) => {
                inner.is_mapped()
            }
            Zipped(a, b) => a.is_mapped() || b.is_mapped(),
            Mapped(..) => true,
        }
    }
}

impl From<Iter> for Val {
    fn from(iter: Iter) -> Self {
        Self::Iter(Box::new(iter))
    }
}

impl Lowerer {
    /// `into_iter`
    pub(super) fn iterator(&mut self, items: Val) -> Flow<Iter> {
        match items {
            Val::Iter(iter) => Ok(*iter),
            Val::Range(range @ Range { start: Some(start), .. }) => {
                Ok(Iter { len: self.length(start, range), source: Source::Integers(start, range) })
            }
            Val::Reference(target) => self
                .as_slice(*target)
                .map(|slice| Iter { len: slice.len, source: Source::Elements(slice) }),
            Val::Data(_) => {
                let elements = self.iterator(Location::Fixed(items).borrowed())?;
                Ok(Iter { len: elements.len, source: Source::Copied(elements.into()) })
            }
            _ => self.unsupported("iterating over this"),
        }
    }

    fn length(&mut self, start: Value, range: Range) -> Value {
        let Some(end) = range.end else { return self.code.constant(Scalar::U64, u64::MAX) };
        let unsigned = self.ty(start).lane().map_or(Scalar::U64, Scalar::unsigned);
        let last = self.op(Op::Max, [start, end]);
        let span = self.op(Op::Sub, [last, start]);
        let span = self.op(Op::Cast(unsigned), [span]);
        let span = self.op(Op::Cast(Scalar::U64), [span]);
        if !range.is_inclusive {
            return span;
        }
        let has_end = self.op(Op::Le, [start, end]);
        let more = self.op(Op::Cast(Scalar::U64), [has_end]);
        self.op(Op::SaturatingAdd, [span, more])
    }

    /// The item at `index`, which is below the length.
    pub(super) fn item(&mut self, iter: &Iter, index: Value) -> Flow {
        match &iter.source {
            Source::Integers(start, range) => {
                let offset =
                    self.op(Op::Cast(self.ty(*start).lane().unwrap_or(Scalar::U64)), [index]);
                let number = self.op(Op::Add, [*start, offset]);
                if let Some(end) = range.end {
                    self.assume(Op::Le, *start, number);
                    self.assume(if range.is_inclusive { Op::Le } else { Op::Lt }, number, end);
                }
                Ok(number.into())
            }
            Source::Elements(slice) => Ok(Location::Place(self.element(slice, index)).borrowed()),
            Source::Chunks(slice, size) => {
                let start = self.op(Op::Mul, [index, *size]);
                Ok(Location::Slice(self.part_of(slice, start, *size)).borrowed())
            }
            Source::Reversed(inner) => {
                let last = self.op_with(Op::Sub, inner.len, 1);
                let index = self.op(Op::Sub, [last, index]);
                self.item(inner, index)
            }
            Source::Spaced { inner, first, step } => {
                let offset = self.op(Op::Mul, [index, *step]);
                let index = self.op(Op::Add, [*first, offset]);
                self.item(inner, index)
            }
            Source::Zipped(a, b) => Ok(Val::pair(self.item(a, index)?, self.item(b, index)?)),
            Source::Enumerated(inner) => Ok(Val::pair(index, self.item(inner, index)?)),
            Source::Copied(inner) => match self.item(inner, index)? {
                Val::Reference(element) => self.read(*element),
                _ => self.unsupported("`copied` of values"),
            },
            Source::Mapped(inner, function) => {
                self.item(inner, index).and_then(|item| self.call_closure(function, vec![item]))
            }
        }
    }

    pub(super) fn iterator_method(
        &mut self,
        name: &str,
        items: Val,
        arguments: &[Val],
        result: Option<Type>,
    ) -> Flow {
        match (name, &items, arguments) {
            ("contains", Val::Range(range), [value]) => self.contains(*range, value.clone()),
            (
                "is_empty",
                &Val::Range(Range { start: Some(start), end: Some(end), is_inclusive }),
                [],
            ) => {
                let has_items = self.op(if is_inclusive { Op::Le } else { Op::Lt }, [start, end]);
                Ok(self.op(Op::Not, [has_items]).into())
            }
            ("for_each", _, [body]) => {
                self.iterate(None, items, |this, item| {
                    this.call_closure(body, vec![item]).map(drop)
                })?;
                Ok(Val::UNIT)
            }
            ("fold", _, [first, step]) => self.fold(items, first.clone(), |this, total, item| {
                this.call_closure(step, vec![total, item])
            }),
            ("sum" | "product", _, []) if let Some(Type::Scalar(ty)) = result => {
                let (name, first) = if name == "sum" { ("add", 0) } else { ("mul", 1) };
                let mut first = self.small_number(ty, first);
                // Rust's sums start from -0.0.
                if name == "add" && ty.is_float() {
                    first = self.op(Op::Neg, [first]);
                }
                self.fold(items, first.into(), |this, total, item| {
                    this.arithmetic(name, total, item).map(Val::Data)
                })
            }
            ("any" | "all", _, [test]) => {
                let undecided = self.truth(name == "all");
                let answer = self.code.declare(undecided);
                self.iterate(None, items, |this, item| {
                    let holds =
                        this.call_closure(test, vec![item]).and_then(|val| this.data(val))?;
                    this.code.store(answer.into(), holds);
                    let goes_on = this.op(Op::Eq, [holds, undecided]);
                    this.break_unless(goes_on)
                })?;
                Ok(self.code.load(answer.into()).into())
            }
            _ => self.iterator(items).and_then(|iter| self.adapt(name, iter, arguments)),
        }
    }

    /// Whether `iter` may have 2^64 items, which is one more than its length can say.
    fn may_be_uncountable(&self, iter: &Iter) -> bool {
        use Source::*;
        match &iter.source {
            Integers(start, range) => range.is_inclusive && self.ty(*start).size() == 8,
            Enumerated(inner) | Mapped(inner, _) => self.may_be_uncountable(inner),
            Zipped(a, b) => self.may_be_uncountable(a) && self.may_be_uncountable(b),
            Elements(_) | Chunks(..) | Reversed(_) | Spaced { .. } | Copied(_) => false,
        }
    }

    fn adapt(&mut self, name: &str, iter: Iter, arguments: &[Val]) -> Flow {
        if matches!(name, "rev" | "skip" | "step_by") && self.may_be_uncountable(&iter) {
            let is_counted = self.op_with(Op::Lt, iter.len, u64::MAX.into());
            let message = format!("on a device, `{name}` needs a range of under 2^64 - 1 integers");
            self.check(is_counted, &message, &[]);
        }
        let (mut len, inner, [zero, one]) =
            (iter.len, Box::new(iter), [0, 1].map(|number| self.size(number)));
        let source = match (name, arguments) {
            ("len", []) => return Ok(len.into()),
            ("skip" | "step_by", _) if inner.is_mapped() => {
                return self.unsupported(format_args!(
                    "`{name}` after `map`, whose closure would miss items; put it before"
                ));
            }
            ("rev", []) => Source::Reversed(inner),
            ("enumerate", []) => Source::Enumerated(inner),
            ("copied" | "cloned", []) => Source::Copied(inner),
            ("map", [function]) => Source::Mapped(inner, function.clone()),
            ("zip", [other]) => {
                let other = self.iterator(other.clone())?;
                len = self.op(Op::Min, [len, other.len]);
                Source::Zipped(inner, other.into())
            }
            ("take", [count]) => {
                len = self.usize(count.clone()).map(|count| self.op(Op::Min, [len, count]))?;
                Source::Spaced { inner, first: zero, step: one }
            }
            ("skip", [count]) => {
                let first = self.usize(count.clone())?;
                len = self.op(Op::SaturatingSub, [len, first]);
                Source::Spaced { inner, first, step: one }
            }
            ("step_by", [step]) => {
                let step = self.usize(step.clone())?;
                self.check_divisor(len, step, "`step_by` over {} items needs a step above 0");
                len = self.div_ceil(len, step);
                Source::Spaced { inner, first: zero, step }
            }
            _ => {
                return self
                    .unsupported(format_args!("`{name}` of an iterator; write a `for` loop"));
            }
        };
        Ok(Iter { len, source }.into())
    }

    fn fold(
        &mut self,
        items: Val,
        first: Val,
        step: impl FnOnce(&mut Self, Val, Val) -> Flow,
    ) -> Flow {
        let total = self.allocate(first);
        self.iterate(None, items, |this, item| {
            let next = this.read(total.clone()).and_then(|so_far| step(this, so_far, item))?;
            this.write(total.clone(), next)
        })?;
        self.read(total)
    }

    fn contains(&mut self, range: Range, value: Val) -> Flow {
        let (value, end_op) = (self.data(value)?, if range.is_inclusive { Op::Le } else { Op::Lt });
        let from = range.start.map(|start| self.op(Op::Le, [start, value]));
        let until = range.end.map(|end| self.op(end_op, [value, end]));
        let both = self.combined(Op::And, from.into_iter().chain(until).collect());
        Ok(both.unwrap_or_else(|| self.truth(true)).into())
    }
}
