//! A traced closure, and its translation for the generator.

use ferrocl_core::types::TypeInfo;
use ferrocl_core::{Error, Result};
use ferrocl_ir::{self as ir, Builder, Op, Scalar, Type, Value};

use super::pieces::Pieces;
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
        let result = self.inline(&mut code, &params, &constants);
        let function = code.finish(&[result]);
        function.validate().map_err(Error::other)?;
        let ty = function.type_of(result);
        Ok((function, ty))
    }

    /// Adds its operations to another function, and gives its result. Each constant is a `u64`.
    pub fn inline(&self, code: &mut Builder, params: &[Value], constants: &[Value]) -> Value {
        let (mut params, mut values) = (params.iter().copied(), Vec::<Pieces>::new());
        for node in &self.nodes {
            let value = match *node {
                Node::Param(_) => params.next().expect("each was counted").into(),
                Node::Constant(ty, place) => from_bits(code, ty, constants[place]).into(),
                Node::Literal(ty, bits) => code.constant(ty, bits).into(),
                Node::Zero(ty) => Pieces::zero(code, layout::declared(ty)),
                _ => combine(code, *node, &mut values),
            };
            values.push(value);
        }
        values[self.result as usize].whole(code)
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

/// The value of a node that has operands.
fn combine(code: &mut Builder, node: Node, values: &mut [Pieces]) -> Pieces {
    let mut scalars = |code: &mut Builder, node: u32| values[node as usize].scalars(code);
    match node {
        Node::Equal(a, b) => {
            let pairs = scalars(code, a).list.into_iter().zip(scalars(code, b).list);
            let each: Vec<_> = pairs.map(|(a, b)| code.apply(Op::Eq, &[a.1, b.1])).collect();
            each.into_iter()
                .reduce(|a, b| code.apply(Op::And, &[a, b]))
                .expect("a type has a scalar")
                .into()
        }
        Node::Part { whole, offset, ty } => {
            let mut part = Pieces::zero(code, layout::declared(ty)).scalars(code);
            part.overwrite(0, &scalars(code, whole), offset);
            part.into()
        }
        Node::WithPart { whole, offset, part } => {
            let mut whole = scalars(code, whole);
            whole.overwrite(offset, &scalars(code, part), 0);
            whole.into()
        }
        Node::Apply(Op::Select, _, [condition, a, b]) if values[a as usize].is_struct(code) => {
            let [condition, mut a, b] =
                [condition, a, b].map(|node| values[node as usize].scalars(code));
            for (a, b) in a.list.iter_mut().zip(b.list) {
                a.1 = code.apply(Op::Select, &[condition.list[0].1, a.1, b.1]);
            }
            a.into()
        }
        Node::Apply(op, count, operands) => {
            let operands =
                operands[..count.into()].iter().map(|&node| values[node as usize].whole(code));
            let operands: Vec<_> = operands.collect();
            code.apply(op, &operands).into()
        }
        _ => unreachable!("the other nodes have no operands"),
    }
}
