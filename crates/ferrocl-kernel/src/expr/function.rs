//! A traced closure, and its translation for the generator.

use ferrocl_core::types::TypeInfo;
use ferrocl_core::{Error, Result};
use ferrocl_ir::{self as ir, Builder, Op, Place, Scalar, Step, Type, Value};

use super::tape::Node;
use crate::layout;

/// A function without the values of its constants: all that decides the kernel.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Code {
    pub(super) nodes: Vec<Node>,
    pub(super) result: u32,
    pub(super) constants: usize,
}

/// What a closure computes.
#[derive(Clone, Default)]
pub struct Function {
    /// The operations.
    pub code: Code,
    /// The bits of each constant.
    pub constants: Vec<u64>,
}

impl Code {
    /// How many values it computes, which is a cheap stand-in for a hash.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The types of its parameters.
    pub fn params(&self) -> impl Iterator<Item = &'static TypeInfo> {
        self.nodes
            .iter()
            .filter_map(|node| if let Node::Param(ty) = node { Some(*ty) } else { None })
    }

    /// How many constants it takes.
    pub fn constant_count(&self) -> usize {
        self.constants
    }

    /// Every type that it names, some more than once.
    pub(super) fn named_types(&self) -> impl Iterator<Item = &'static TypeInfo> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Param(ty) | Node::Zero(ty) | Node::Part { ty, .. } => Some(*ty),
            _ => None,
        })
    }

    /// The function for the generator, and the type of its result. After its own parameters it
    /// takes each constant as a `u64`.
    pub fn lower(&self) -> Result<(ir::Function, Type)> {
        let mut code = Builder::new();
        let params: Vec<_> = self.params().map(|ty| code.param(layout::declared(ty))).collect();
        let constants: Vec<_> =
            (0..self.constant_count()).map(|_| code.param(Type::INDEX)).collect();
        let (mut params, mut values) = (params.into_iter(), Vec::<Value>::new());
        for node in &self.nodes {
            let at = |node: u32| values[node as usize];
            values.push(match *node {
                Node::Param(_) => params.next().expect("each was counted"),
                Node::Constant(ty, place) => from_bits(&mut code, ty, constants[place]),
                Node::Literal(ty, bits) => code.constant(ty, bits),
                Node::Zero(ty) => code.zero(layout::declared(ty)),
                Node::Apply(op, count, operands) => {
                    code.apply(op, &operands.map(at)[..count.into()])
                }
                Node::Equal(a, b) => equal(&mut code, at(a), at(b)),
                Node::Part { whole, offset, ty } => {
                    let zero = code.zero(layout::declared(ty));
                    overwritten(&mut code, (zero, 0), (at(whole), offset), layout::declared(ty))
                }
                Node::WithPart { whole, offset, part } => {
                    let ty = code.function().type_of(at(part));
                    overwritten(&mut code, (at(whole), offset), (at(part), 0), ty)
                }
            });
        }
        let result = values[self.result as usize];
        let function = code.finish(&[result]);
        function.validate().map_err(Error::other)?;
        let ty = function.type_of(result);
        Ok((function, ty))
    }
}

fn from_bits(code: &mut Builder, ty: Scalar, bits: Value) -> Value {
    let bits = code.apply(Op::Cast(ty.unsigned()), &[bits]);
    if ty != Scalar::Bool {
        return code.apply(Op::Bitcast(ty), &[bits]);
    }
    let zero = code.constant(Scalar::U32, 0);
    code.apply(Op::Ne, &[bits, zero])
}

fn equal(code: &mut Builder, a: Value, b: Value) -> Value {
    let ty = code.function().type_of(a);
    if ty.scalar().is_some() {
        return code.apply(Op::Eq, &[a, b]);
    }
    let (wholes, mut all) =
        ([a, b].map(|whole| code.declare(whole)), code.constant(Scalar::Bool, 1));
    ty.for_each_scalar(0, &mut |_, offset| {
        let scalars = wholes.map(|whole| code.load(scalar_at(whole.into(), ty, offset)));
        let same = code.apply(Op::Eq, &scalars);
        all = code.apply(Op::And, &[all, same]);
    });
    all
}

/// A copy of `target` with a `part` at some offset taken from `source`, at another. It goes scalar
/// by scalar, as C cannot assign a struct's arrays.
fn overwritten(
    code: &mut Builder,
    (target, to): (Value, usize),
    (source, from): (Value, usize),
    part: Type,
) -> Value {
    let [target_type, source_type] = [target, source].map(|value| code.function().type_of(value));
    if let Type::Vector(lane, lanes) = target_type
        && source_type == lane.into()
    {
        let lanes = (0..lanes.into()).map(|k| {
            if k * lane.size() == to { source } else { code.apply(Op::Extract(k), &[target]) }
        });
        let lanes: Vec<_> = lanes.collect();
        return code.apply(Op::Construct(target_type), &lanes);
    }
    let [target, source] = [target, source].map(|value| code.declare(value));
    part.for_each_scalar(0, &mut |_, offset| {
        let scalar = code.load(scalar_at(source.into(), source_type, from + offset));
        code.store(scalar_at(target.into(), target_type, to + offset), scalar);
    });
    code.load(target.into())
}

/// The scalar that is `offset` bytes into `place`, which holds a `ty`.
fn scalar_at(place: Place, ty: Type, offset: usize) -> Place {
    match ty.parts().enumerate().take_while(|(_, part)| part.1 <= offset).last() {
        Some((index, (part, start))) => {
            scalar_at(place.then(Step::Part(index)), part, offset - start)
        }
        None => place,
    }
}
