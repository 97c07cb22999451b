//! A kernel's start: which work-item this is, and what each parameter gives it.

use ferrocl_ir::{self as ir, Builder, Op, Position, Space, Statement, Type, Value};

use super::control::rejoin;
use super::overwrite::{overwrites, reads};
use super::value::{Location, Permission, Place, Slice, Val};
use super::{Flow, Lowerer, Stop};
use crate::link::Definition;

/// One of the kernel's parameters in Rust.
#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub role: Role,
    /// Of a value, of a buffer's elements, or of an image's channels.
    pub ty: Type,
}

/// What a work-item gets of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Value,
    Element(Access),
    /// So many elements of its own.
    Chunk(Access, usize),
    /// An equal share of the elements.
    Row(Access),
    Slice,
    Atomics,
    /// With so many dimensions.
    View(usize),
    Image(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// Where the host finds a parameter of the IR. The first number is the Rust argument's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Input {
    Value(usize),
    /// A buffer or an image.
    Memory(usize),
    /// A buffer whose old contents do not matter.
    Overwritten(usize),
    Offset(usize),
    Len(usize),
    /// The length of a work-item's row.
    RowLen(usize),
    /// Along one axis of a view or image.
    Extent(usize, usize),
    /// Along one axis of the launch.
    Side(usize),
}

/// How work-items are laid out, which is part of the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Geometry {
    pub dimensions: usize,
    /// With the slowest axis first.
    pub group: [usize; 3],
    /// A launch of one dimension that is too long for some drivers is cut into rows of so many groups.
    pub groups_per_row: Option<usize>,
    /// Whether any buffer starts inside its allocation. Each argument costs time in a launch.
    pub has_offsets: bool,
}

pub(crate) struct Lowered {
    pub function: ir::Function,
    /// One for each of the function's parameters.
    pub inputs: Vec<(ir::Param, Input)>,
    /// How many dimensions the code takes the launch to have, if it asks.
    pub dimensions: Option<usize>,
}

/// Each list has the slowest axis first.
#[derive(Clone)]
pub(super) struct WorkItem {
    pub index: Value,
    /// Whose elements it has: its own or, past the launch's end, those of the nearest one inside.
    pub owner: Value,
    pub position: Vec<Value>,
    pub shape: Vec<Value>,
    pub local_position: Vec<Value>,
    pub group_position: Vec<Value>,
    pub group: Vec<usize>,
    /// Whether it is inside the launch, where others run too.
    pub guard: Option<Value>,
    pub dimensions: Option<usize>,
}

impl WorkItem {
    /// It has no axes, and `index` only stands in for its numbers.
    pub fn of_no_launch(index: Value) -> Self {
        let (position, shape, local_position, group_position, group) = Default::default();
        let (guard, dimensions) = (None, None);
        Self {
            index,
            owner: index,
            position,
            shape,
            local_position,
            group_position,
            group,
            guard,
            dimensions,
        }
    }
}

/// Gives valid IR, or a message that says what is wrong and where.
pub(crate) fn lower(
    define: fn() -> Definition,
    params: &[Param],
    geometry: Geometry,
) -> Result<Lowered, String> {
    let mut lowered = attempt(define(), params, geometry, None)?;
    if lowered.function.has_barriers() {
        let is_read = |k| {
            lowered.inputs.iter().any(|it| matches!(*it, (ir::Param::Memory(buffer), Input::Memory(at)) if at == k && reads(&lowered.function, buffer)))
        };
        lowered = attempt(
            define(),
            params,
            geometry,
            Some(&Vec::from_iter((0..params.len()).map(is_read))),
        )?;
    }
    lowered.function.validate().map_err(|invalid| invalid.to_string())?;
    Ok(lowered)
}

/// Given which parameters the kernel reads, the work-items past the launch's end run too, as
/// barriers need them.
fn attempt(
    definition: Definition,
    params: &[Param],
    geometry: Geometry,
    with_surplus: Option<&[bool]>,
) -> Result<Lowered, String> {
    let (mut code, routine) = (Builder::new(), definition.routine);
    let position = Position { file: routine.file, line: routine.line };
    let shape: Vec<_> = (0..geometry.dimensions).map(|_| code.param(Type::INDEX)).collect();
    let mut inputs: Vec<_> = (0..geometry.dimensions).map(Input::Side).collect();
    let (group, unplaced) =
        (geometry.group[..geometry.dimensions].to_vec(), WorkItem::of_no_launch(shape[0]));
    let item = WorkItem { shape, group, ..unplaced };
    let mut this = Lowerer::new(code, item, position);
    this.find_work_item(geometry, with_surplus.is_some());
    let arguments =
        params.iter().enumerate().map(|(k, param)| this.argument(k, *param, geometry, &mut inputs));
    let ran = arguments.collect::<Flow<_>>().and_then(|arguments| match with_surplus {
        Some(is_read) => this.run_with_surplus(definition, params, is_read, arguments),
        None => this.inline(definition, arguments),
    });
    if let Err(Stop::Refused(message)) = rejoin(ran) {
        return Err(message);
    }
    let function = this.code.finish(&[]);
    let is_return = |statement: &Statement| statement.any(&mut |inner| *inner == Statement::Return);
    let guards =
        usize::from(geometry.groups_per_row.is_some()) + usize::from(with_surplus.is_none());
    let body = function.body().splitn(guards + 1, is_return).last().unwrap_or_default();
    let inputs = function.params().iter().zip(inputs).map(|(&param, input)| match (param, input) {
        (ir::Param::Memory(buffer), Input::Memory(k))
            if params[k].role == Role::Element(Access::Write)
                && overwrites(&function, body, buffer, this.item.guard) =>
        {
            (param, Input::Overwritten(k))
        }
        _ => (param, input),
    });
    let inputs = inputs.collect();
    Ok(Lowered { function, inputs, dimensions: this.item.dimensions })
}

impl Lowerer {
    fn find_work_item(&mut self, geometry: Geometry, keeps_surplus: bool) {
        let axes = || (0..geometry.dimensions as u8).rev();
        let [mut position, local_position, mut group_position] =
            [Op::GlobalId, Op::LocalId, Op::GroupId]
                .map(|id| axes().map(|axis| self.op(id(axis), [])).collect::<Vec<_>>());
        let shape = self.item.shape.clone();
        if let Some(groups_per_row) = geometry.groups_per_row {
            let (row, width) = (self.op(Op::GroupId(1), []), self.size(groups_per_row));
            group_position[0] = self.linear(&[row, group_position[0]], &[width; 2]);
            let first = self.op_with(Op::Mul, group_position[0], geometry.group[0] as i128);
            position[0] = self.op(Op::Add, [first, local_position[0]]);
            let is_needed = self.op(Op::Lt, [first, shape[0]]);
            self.return_unless(is_needed);
        }
        let inside = position
            .iter()
            .zip(&shape)
            .map(|(&along, &side)| self.op(Op::Lt, [along, side]))
            .collect();
        let guard = self.combined(Op::And, inside);
        match guard {
            Some(is_inside) if !keeps_surplus => self.return_unless(is_inside),
            _ => self.item.guard = guard,
        }
        let index = self.linear(&position, &shape);
        let nearest = position.iter().zip(&shape).map(|(&along, &side)| {
            let last = self.op_with(Op::Sub, side, 1);
            self.op(Op::Min, [along, last])
        });
        let nearest: Vec<_> = nearest.collect();
        let owner = if keeps_surplus { self.linear(&nearest, &shape) } else { index };
        self.item = WorkItem {
            index,
            owner,
            position,
            local_position,
            group_position,
            ..self.item.clone()
        };
    }

    fn return_unless(&mut self, condition: Value) {
        self.code.push(Statement::If {
            condition,
            then: Vec::new(),
            otherwise: vec![Statement::Return],
        });
    }

    /// The host has checked each length against the launch's size, so a work-item's own part exists.
    fn argument(
        &mut self,
        k: usize,
        Param { role, ty }: Param,
        geometry: Geometry,
        inputs: &mut Vec<Input>,
    ) -> Flow {
        let mut number = |this: &mut Self, input| {
            inputs.push(input);
            this.code.param(Type::INDEX)
        };
        let (permission, is_own) = match role {
            Role::Value => {
                inputs.push(Input::Value(k));
                return Ok(self.code.param(ty).into());
            }
            Role::Element(access) | Role::Chunk(access, _) | Role::Row(access) => {
                (if access == Access::Write { Permission::Write } else { Permission::Read }, true)
            }
            Role::Atomics => (Permission::Atomic, false),
            Role::Slice | Role::View(_) | Role::Image(_) => (Permission::Read, false),
        };
        let shape = match role {
            Role::View(dimensions) | Role::Image(dimensions) => {
                let extents = (0..dimensions)
                    .map(|axis| number(self, Input::Extent(k, axis)).into())
                    .collect();
                self.array(extents)?.into()
            }
            _ => Val::UNIT,
        };
        if let Role::Image(dimensions) = role {
            inputs.push(Input::Memory(k));
            let image = Val::Image(self.code.memory(ty, Space::Image(dimensions as u8)));
            return Ok(Val::Record(vec![("image", image), ("shape", shape)]));
        }
        let len = match role {
            Role::Element(_) => self.size(1),
            Role::Chunk(_, len) => self.size(len),
            Role::Row(_) => number(self, Input::RowLen(k)),
            _ => number(self, Input::Len(k)),
        };
        let space = Space::Global {
            writable: permission != Permission::Read,
            offset: geometry.has_offsets.then(|| number(self, Input::Offset(k))),
        };
        inputs.push(Input::Memory(k));
        let guard = self.item.guard.filter(|_| permission != Permission::Read);
        let whole = Place { guard, ..Place::new(self.code.memory(ty, space), permission) };
        let zero = self.size(0);
        let start = if is_own { self.op(Op::Mul, [self.item.owner, len]) } else { zero };
        let slice = Slice { whole, start, len };
        Ok(match role {
            Role::Element(_) => Location::Place(self.element(&slice, zero)).borrowed(),
            Role::View(_) => {
                Val::Record(vec![("elements", Location::Slice(slice).borrowed()), ("shape", shape)])
            }
            _ => Location::Slice(slice).borrowed(),
        })
    }
}
