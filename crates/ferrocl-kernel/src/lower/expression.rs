//! Evaluating each kind of expression.

use ferrocl_ir::{Op, Position, Type, Value};

use super::value::{Location, Range, Val};
use super::{Flow, Lowerer, MOST_VALUES};
use crate::syntax::Node;

impl Lowerer {
    pub(super) fn eval(&mut self, node: &'static Node) -> Flow {
        if self.code.size() > MOST_VALUES {
            return self.refuse("the kernel is too large to compile, with every call inlined; use loops in place of repeated calls");
        }
        match *node {
            Node::At(line, inner) => self.at(line, |this| this.eval(inner)),
            Node::Local(_)
            | Node::Constant(_)
            | Node::Deref(_)
            | Node::Field(..)
            | Node::Index(..) => self.locate(node).and_then(|location| self.read(location)),
            Node::Block(statements, tail) => {
                statements.iter().try_for_each(|statement| self.eval(statement).map(drop))?;
                self.eval_or_unit(tail)
            }
            Node::Let(ref pattern, value) => self.declare(pattern, value).map(|()| Val::UNIT),
            Node::Assign(target, value) => {
                self.eval(value).and_then(|val| self.assign(target, val))
            }
            Node::Update(name, link, target, value) => self.update(name, link, target, value),
            Node::Binary(name, link, left, right) => self.binary(name, link, left, right),
            Node::Unary(name, link, operand) => self.unary(name, link, operand),
            Node::And(left, right) => self.lazily(Op::And, left, right),
            Node::Or(left, right) => self.lazily(Op::Or, left, right),
            Node::Cast(value, link) => self.cast(value, link),
            Node::Borrow(is_mutable, target) => {
                self.locate(target).map(|it| self.borrow(it, is_mutable))
            }
            Node::Record(fields, rest) => self.record(fields, rest),
            Node::Array(elements) => {
                self.eval_all(elements).and_then(|all| self.array(all)).map(Val::Data)
            }
            Node::Repeat(element, link) => self.repeat(element, link),
            Node::Range(start, end, is_inclusive) => self.range(start, end, is_inclusive),
            Node::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Node::Match(value, arms) => self.choose_arm(value, arms),
            Node::Loop(target, condition, body) => self.repeat_while(target, condition, body),
            Node::For(target, ref pattern, items, body) => {
                self.for_each(target, pattern, items, body)
            }
            Node::Labelled(target, body) => self.labelled(Some(target), |this| this.eval(body)),
            Node::Break(target, value) => {
                self.eval_or_unit(value).and_then(|val| self.leave(target, Some(val)))
            }
            Node::Continue(target) => self.leave(target, None),
            Node::Return => self.end_work_item(),
            Node::Call(name, link, arguments) => self.call(name, link, arguments),
            Node::CallClosure(slot, arguments) => self.call_local(slot, arguments),
            Node::Method(name, link, result, receiver, arguments) => {
                self.method(name, link, result, receiver, arguments)
            }
            Node::Closure(params, body) => self.capture(params, body),
            Node::Assert(condition, ref message) => self.assert(condition, message),
            Node::Print(ref message) => self.print(message),
        }
    }

    /// Where a place expression is. Any other gives a temporary.
    pub(super) fn locate(&mut self, node: &'static Node) -> Flow<Location> {
        match *node {
            Node::At(line, inner) => self.at(line, |this| this.locate(inner)),
            Node::Local(slot) => self.local(slot),
            Node::Constant(link) => self.constant(link),
            Node::Deref(reference) => {
                match self.locate(reference).and_then(|it| self.resolved(it))? {
                    // A vector derefs to its lanes.
                    Location::Place(place) if matches!(self.type_at(&place)?, Type::Vector(..)) => {
                        self.as_slice(Location::Place(place)).map(Location::Slice)
                    }
                    location => match self.read(location)? {
                        Val::Reference(target) => Ok(*target),
                        Val::Data(value) if matches!(self.ty(value), Type::Vector(..)) => {
                            self.as_slice(Location::Fixed(value.into())).map(Location::Slice)
                        }
                        _ => self.unsupported("`Deref`; name the field"),
                    },
                }
            }
            Node::Field(whole, name) => {
                self.locate(whole).and_then(|whole| self.field(whole, name))
            }
            Node::Index(link, whole, index) => self.subscript(link, whole, index),
            _ => self.eval(node).map(Location::Fixed),
        }
    }

    pub(super) fn local(&self, slot: usize) -> Flow<Location> {
        self.frames[self.frame]
            .locals
            .get(&slot)
            .cloned()
            .map_or_else(|| self.unsupported("this variable"), Ok)
    }

    fn at<T>(&mut self, line: u32, body: impl FnOnce(&mut Self) -> T) -> T {
        let frame = &self.frames[self.frame];
        let position =
            frame.caller.unwrap_or(Position { file: frame.definition.routine.file, line });
        let outer = std::mem::replace(&mut self.position, position);
        let result = body(self);
        self.position = outer;
        result
    }

    pub(super) fn eval_all(&mut self, nodes: &'static [Node]) -> Flow<Vec<Val>> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    pub(super) fn eval_data(&mut self, node: &'static Node) -> Flow<Value> {
        self.eval(node).and_then(|val| self.data(val))
    }

    pub(super) fn eval_or_unit(&mut self, node: Option<&'static Node>) -> Flow {
        node.map_or(Ok(Val::UNIT), |node| self.eval(node))
    }

    /// A temporary that is borrowed mutably becomes a variable.
    pub(super) fn borrow(&mut self, location: Location, is_mutable: bool) -> Val {
        match location {
            Location::Fixed(val) if is_mutable => self.allocate(val).borrowed(),
            Location::Place(super::value::Place { known: Some(constant), .. }) if is_mutable => {
                self.allocate(constant.into()).borrowed()
            }
            _ => location.borrowed(),
        }
    }

    /// Tuples and arrays on the left are taken apart.
    fn assign(&mut self, target: &'static Node, val: Val) -> Flow {
        match *target {
            Node::At(line, inner) => return self.at(line, |this| this.assign(inner, val)),
            Node::Record(fields, _) => {
                for (name, target) in fields {
                    self.field_of(val.clone(), name)
                        .and_then(|field| self.assign(target, field))?;
                }
            }
            Node::Array(targets) => {
                let array = self.data(val)?;
                for (k, target) in targets.iter().enumerate() {
                    let element = self.op(Op::Extract(k), [array]);
                    self.assign(target, element.into())?;
                }
            }
            _ => self.locate(target).and_then(|location| self.write(location, val))?,
        }
        Ok(Val::UNIT)
    }

    fn cast(&mut self, value: &'static Node, link: usize) -> Flow {
        let value = self.eval_data(value)?;
        match self.linked_type(link)? {
            ty if ty == self.ty(value) => Ok(value.into()),
            Type::Scalar(to) => Ok(self.op(Op::Cast(to), [value]).into()),
            _ => self.unsupported("this cast"),
        }
    }

    fn record(
        &mut self,
        given: &'static [(&'static str, Node)],
        rest: Option<&'static Node>,
    ) -> Flow {
        let mut fields = given
            .iter()
            .map(|(name, node)| Ok((*name, self.eval(node)?)))
            .collect::<Flow<Vec<_>>>()?;
        let Some(rest) = rest else { return Ok(Val::Record(fields)) };
        let rest = self.eval(rest)?;
        let names: Vec<_> = match &rest {
            Val::Record(all) => all.iter().map(|field| field.0).collect(),
            Val::Data(value) if let Type::Struct(it) = self.ty(*value) => {
                it.fields.iter().map(|it| it.name).collect()
            }
            _ => return self.unsupported("`..` with this value"),
        };
        for name in names.into_iter().filter(|name| given.iter().all(|field| field.0 != *name)) {
            fields.push((name, self.field_of(rest.clone(), name)?));
        }
        Ok(Val::Record(fields))
    }

    fn repeat(&mut self, element: &'static Node, link: usize) -> Flow {
        let (element, len) = (self.eval(element)?, self.constant_value(link)?);
        let len = self.integer(len).and_then(|len| usize::try_from(len).ok()).unwrap_or(0);
        self.repeated(element, len).map(Val::Data)
    }

    fn range(
        &mut self,
        start: Option<&'static Node>,
        end: Option<&'static Node>,
        is_inclusive: bool,
    ) -> Flow {
        let [start, end] =
            [start, end].map(|limit| limit.map(|limit| self.eval_data(limit)).transpose());
        Ok(Val::Range(Range { start: start?, end: end?, is_inclusive }))
    }
}
