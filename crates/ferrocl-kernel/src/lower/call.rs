//! Calls of functions, methods and closures, all of which are inlined.

use std::rc::Rc;

use ferrocl_ir::{AtomicOp, Op, Type};

use super::value::{Closure, Location, Permission, Place, Val};
use super::{Flow, Frame, Lowerer};
use crate::link::{Definition, Link};
use crate::syntax::{Node, Pattern, Receiver};

/// Only recursion goes deeper.
const DEEPEST_CALL: usize = 24;

impl Lowerer {
    pub(super) fn inline(&mut self, definition: Definition, arguments: Vec<Val>) -> Flow {
        let routine = definition.routine;
        let caller = routine.tracks_caller.then_some(self.position);
        self.frames.push(Frame {
            definition: Rc::new(definition),
            locals: Default::default(),
            caller,
        });
        let closure =
            Closure { params: routine.params, body: &routine.body, frame: self.frames.len() - 1 };
        self.enter(closure, arguments)
    }

    fn enter(&mut self, Closure { params, body, frame }: Closure, arguments: Vec<Val>) -> Flow {
        if self.calls == DEEPEST_CALL {
            return self.refuse(format_args!("calls are nested {DEEPEST_CALL} deep here; a device has no recursion, so write a loop"));
        }
        self.frames.push(self.frames[frame].clone());
        let outer = std::mem::replace(&mut self.frame, self.frames.len() - 1);
        self.calls += 1;
        let bind = |(param, val): (&'static Pattern, Val)| {
            self.bind(param, Location::Fixed(val)).map(drop)
        };
        let result = params.iter().zip(arguments).try_for_each(bind).and_then(|()| self.eval(body));
        (self.frame, self.calls) = (outer, self.calls - 1);
        result
    }

    /// A closure shares the variables around it. But Rust lets it borrow what a reference points to,
    /// and the reference change meanwhile, so it takes references as they are now.
    pub(super) fn capture(&mut self, params: &'static [Pattern], body: &'static Node) -> Flow {
        let mut frame = self.frames[self.frame].clone();
        frame.locals.values_mut().try_for_each(|local| self.freeze_references(local))?;
        self.frames.push(frame);
        Ok(Val::Closure(Closure { params, body, frame: self.frames.len() - 1 }))
    }

    fn freeze_references(&mut self, local: &mut Location) -> Flow<()> {
        match local {
            Location::Record(fields) => {
                fields.iter_mut().try_for_each(|field| self.freeze_references(&mut field.1))?
            }
            Location::Reference(_, variables)
                if variables.iter().all(|&it| self.code.is_visible(it)) =>
            {
                *local = Location::Fixed(self.read(local.clone())?);
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn call_closure(&mut self, closure: &Val, arguments: Vec<Val>) -> Flow {
        match self.peel(Location::Fixed(closure.clone()))? {
            Location::Fixed(Val::Closure(closure)) => self.enter(closure, arguments),
            _ => self.unsupported("calling this; write a closure"),
        }
    }

    pub(super) fn call_local(&mut self, slot: usize, arguments: &'static [Node]) -> Flow {
        let (closure, arguments) = (self.local(slot)?.borrowed(), self.eval_all(arguments)?);
        self.call_closure(&closure, arguments)
    }

    pub(super) fn call(&mut self, name: &str, link: usize, arguments: &'static [Node]) -> Flow {
        let arguments = self.eval_all(arguments)?;
        self.with_link(link, |this, link| match link {
            Link::Function(define) => this.inline(define(), arguments),
            Link::Intrinsic(intrinsic) => this.intrinsic(*intrinsic, arguments),
            Link::Type(ty) => this.builtin_function(name, Some(*ty), arguments),
            _ => this.builtin_function(name, None, arguments),
        })
    }

    /// A function of the type `owner`, or of the standard library.
    fn builtin_function(
        &mut self,
        name: &str,
        owner: Option<Type>,
        mut arguments: Vec<Val>,
    ) -> Flow {
        match (name, owner, &arguments[..]) {
            ("new", Some(ty @ Type::Vector(..)), _) => {
                self.array(arguments).and_then(|lanes| self.coerce(lanes.into(), ty)).map(Val::Data)
            }
            ("splat", Some(ty), [lane]) => self
                .repeated(lane.clone(), ty.part_count())
                .and_then(|lanes| self.coerce(lanes.into(), ty))
                .map(Val::Data),
            ("from" | "from_array" | "from_f64", Some(ty), [value]) => {
                self.convert(value.clone(), ty)
            }
            ("from_fn", Some(ty), [make]) => {
                let elements = (0..ty.part_count().min(super::MOST_VALUES)).map(|k| {
                    let index = self.size(k);
                    self.call_closure(make, vec![index.into()])
                });
                let elements = elements.collect::<Flow<_>>()?;
                self.array(elements).map(Val::Data)
            }
            ("swap", None, [Val::Reference(a), Val::Reference(b)]) => {
                self.swap((**a).clone(), (**b).clone())
            }
            (_, Some(Type::Scalar(ty)), [value]) if name.starts_with("from_") => self
                .data(value.clone())
                .and_then(|value| self.number_from(name, ty, value))
                .map(Val::Data),
            (.., [_, ..]) => {
                let receiver = Location::Fixed(arguments.remove(0));
                self.builtin_method(name, receiver, arguments, None)
            }
            _ => self.unsupported(format_args!("`{name}`")),
        }
    }

    /// `From`, among numbers, or between arrays and vectors.
    fn convert(&mut self, val: Val, ty: Type) -> Flow {
        let value = self.data(val)?;
        Ok(match (self.ty(value), ty) {
            (Type::Scalar(from), Type::Scalar(to)) if from != to => self.op(Op::Cast(to), [value]),
            _ => self.coerce(value.into(), ty)?,
        }
        .into())
    }

    pub(super) fn swap(&mut self, a: Location, b: Location) -> Flow {
        let (first, second) = (self.read(a.clone())?, self.read(b.clone())?);
        self.write(a, second)?;
        self.write(b, first).map(|()| Val::UNIT)
    }

    pub(super) fn method(
        &mut self,
        name: &str,
        link: usize,
        result: Option<usize>,
        receiver: &'static Node,
        arguments: &'static [Node],
    ) -> Flow {
        let implementation = self.implementation(link)?;
        if matches!(name, "any" | "all") && implementation.is_none() && receiver.is_place() {
            return self.unsupported(format_args!(
                "`{name}` on an iterator in a variable; call it at the end of the chain"
            ));
        }
        if name == "into_iter" {
            return self.eval(receiver).and_then(|items| self.iterator(items)).map(Val::from);
        }
        let borrowed = self.locate(receiver)?;
        let is_borrowed = matches!(
            borrowed,
            Location::Fixed(Val::Reference(_)) | Location::Reference(Val::Reference(_), _)
        );
        let receiver = self.peel(borrowed)?;
        let advances = !matches!(name, "contains" | "len" | "is_empty" | "clone");
        if is_borrowed
            && advances
            && matches!(receiver, Location::Fixed(Val::Range(_) | Val::Iter(_)))
        {
            return self.unsupported("advancing an iterator through a reference; pass it by value");
        }
        let Some(define) = implementation else {
            // A number is read before the arguments, which might change it.
            let receiver = match receiver {
                Location::Place(place)
                    if place.permission != Permission::Atomic
                        && self.type_at(&place)?.scalar().is_some() =>
                {
                    Location::Fixed(self.load(place)?.into())
                }
                other => other,
            };
            let (arguments, result) =
                (self.eval_all(arguments)?, result.map(|it| self.linked_type(it)).transpose()?);
            return self.builtin_method(name, receiver, arguments, result);
        };
        let definition = define();
        let receiver = match definition.routine.receiver {
            Receiver::Value => self.read(receiver)?,
            mode => self.borrow(receiver, mode == Receiver::Mutable),
        };
        let arguments = [vec![receiver], self.eval_all(arguments)?].concat();
        self.inline(definition, arguments)
    }

    fn builtin_method(
        &mut self,
        name: &str,
        receiver: Location,
        arguments: Vec<Val>,
        result: Option<Type>,
    ) -> Flow {
        match (name, self.peel(receiver)?, result) {
            ("clone", receiver, _) => self.read(receiver),
            ("into", receiver, Some(ty)) => self.convert(receiver.borrowed(), ty),
            (_, Location::Fixed(items @ (Val::Range(_) | Val::Iter(_))), _) => {
                self.iterator_method(name, items, &arguments, result)
            }
            (_, Location::Fixed(Val::Data(number)), _) if self.ty(number).scalar().is_some() => {
                let operands =
                    arguments.into_iter().map(|it| self.data(it)).collect::<Flow<Vec<_>>>()?;
                self.number_method(name, &[vec![number], operands].concat())
            }
            (_, Location::Place(place), _)
                if place.permission == Permission::Atomic
                    && self.type_at(&place)?.scalar().is_some() =>
            {
                self.atomic_method(name, place, arguments)
            }
            (_, receiver, _) => self.sequence_method(name, receiver, &arguments),
        }
    }

    fn atomic_method(&mut self, name: &str, place: Place, arguments: Vec<Val>) -> Flow {
        let mut operands =
            arguments.into_iter().map(|it| self.data(it)).collect::<Flow<Vec<_>>>()?;
        let op = match name {
            "load" => AtomicOp::Load,
            "store" | "swap" => AtomicOp::Swap,
            "compare_and_swap" => AtomicOp::CompareSwap,
            "fetch_add" => AtomicOp::Add,
            "fetch_sub" => {
                operands.iter_mut().for_each(|operand| *operand = self.op(Op::Neg, [*operand]));
                AtomicOp::Add
            }
            "fetch_min" => AtomicOp::Min,
            "fetch_max" => AtomicOp::Max,
            "fetch_and" => AtomicOp::And,
            "fetch_or" => AtomicOp::Or,
            "fetch_xor" => AtomicOp::Xor,
            _ => return self.unsupported(format_args!("`{name}` of an atomic")),
        };
        let old = self.atomic(op, place, &operands)?;
        Ok(if name == "store" { Val::UNIT } else { old.into() })
    }
}
