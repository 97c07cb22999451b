//! The library's functions that cannot be written in Rust.

use ferrocl_ir::{Barrier, Op, Sampling, Scalar, Space, Statement, Step, Type, Value};

use super::value::{Location, Permission, Place, Slice, Val};
use super::{Flow, Lowerer};

/// A number is how many dimensions the caller asks for.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Intrinsic {
    Index,
    Size,
    Position(usize),
    Shape(usize),
    InLaunch,
    LocalIndex,
    GroupSize,
    LocalPosition(usize),
    GroupShape(usize),
    GroupIndex,
    GroupCount,
    GroupPosition(usize),
    Share,
    /// So many zeroed atomics in local memory.
    Atomics(Type, usize),
    Barrier,
    Sample(Sampling),
}

impl Lowerer {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: Vec<Val>) -> Flow {
        if self.item.shape.is_empty() {
            return self.refuse("a function of a tensor's elements has no launch and no group; pass positions as a tensor");
        }
        let item = self.item.clone();
        let group: Vec<_> = item.group.iter().map(|&side| self.size(side)).collect();
        let value = match (intrinsic, &arguments[..]) {
            (Intrinsic::Index, []) => item.index,
            (Intrinsic::Size, []) => self.product(&item.shape),
            (Intrinsic::Position(dimensions), []) => {
                self.coordinates(dimensions, &item.position)?
            }
            (Intrinsic::Shape(dimensions), []) => self.coordinates(dimensions, &item.shape)?,
            (Intrinsic::InLaunch, []) => item.guard.unwrap_or_else(|| self.truth(true)),
            (Intrinsic::LocalIndex, []) => self.linear(&item.local_position, &group),
            (Intrinsic::GroupSize, []) => self.size(item.group.iter().product()),
            (Intrinsic::LocalPosition(dimensions), []) => {
                self.coordinates(dimensions, &item.local_position)?
            }
            (Intrinsic::GroupShape(dimensions), []) => self.coordinates(dimensions, &group)?,
            (Intrinsic::GroupPosition(dimensions), []) => {
                self.coordinates(dimensions, &item.group_position)?
            }
            (Intrinsic::GroupIndex | Intrinsic::GroupCount, []) => {
                let counts: Vec<_> = item
                    .shape
                    .iter()
                    .zip(group)
                    .map(|(&all, side)| self.div_ceil(all, side))
                    .collect();
                match intrinsic {
                    Intrinsic::GroupIndex => self.linear(&item.group_position, &counts),
                    _ => self.product(&counts),
                }
            }
            (Intrinsic::Share, [part]) => return self.share(part.clone()),
            (Intrinsic::Atomics(ty, len @ 1..), []) => return self.local_atomics(ty, len),
            (Intrinsic::Barrier, []) => {
                self.barrier(Barrier::Full);
                return Ok(Val::UNIT);
            }
            (Intrinsic::Sample(sampling), [Val::Image(image), Val::Data(coordinates)]) => {
                self.code.sample(*image, sampling, *coordinates)
            }
            _ => return self.unsupported("these arguments"),
        };
        Ok(value.into())
    }

    /// An array with a number for each dimension.
    fn coordinates(&mut self, dimensions: usize, values: &[Value]) -> Flow<Value> {
        match *self.item.dimensions.get_or_insert(dimensions) {
            _ if !(1..=3).contains(&dimensions) => self.refuse("a launch has 1 to 3 dimensions"),
            first if first != dimensions => {
                self.refuse(format_args!("this takes the launch to have {dimensions} dimensions, but earlier code took {first}"))
            }
            // They differ only in the first look at a kernel, which is there to find their number.
            _ => self.array(values.iter().cycle().take(dimensions).map(|&value| value.into()).collect()),
        }
    }

    pub(super) fn product(&mut self, sides: &[Value]) -> Value {
        let one = self.size(1);
        sides.iter().fold(one, |product, &side| self.op(Op::Mul, [product, side]))
    }

    /// The index of a position, with the last axis fastest.
    pub(super) fn linear(&mut self, position: &[Value], shape: &[Value]) -> Value {
        position.iter().zip(shape).skip(1).fold(position[0], |index, (&along, &side)| {
            let start = self.op(Op::Mul, [index, side]);
            self.op(Op::Add, [start, along])
        })
    }

    fn barrier(&mut self, barrier: Barrier) {
        self.code.push(Statement::Barrier(barrier, self.position));
    }

    /// Each call has its own memory, which only this writes, between two barriers.
    fn share(&mut self, part: Val) -> Flow {
        let (part, len) = (self.owned(part)?, self.item.group.iter().product());
        let parts = self.code.memory(Type::array(self.ty(part), len), Space::Local);
        let own =
            self.intrinsic(Intrinsic::LocalIndex, Vec::new()).and_then(|index| self.data(index))?;
        self.barrier(Barrier::BeforeWrite);
        self.code.store(ferrocl_ir::Place::from(parts).then(Step::Index(own)), part);
        self.barrier(Barrier::AfterWrite);
        let whole = Place::new(parts, Permission::Read);
        Ok(Location::Slice(Slice { whole, start: self.size(0), len: self.size(len) }).borrowed())
    }

    fn local_atomics(&mut self, ty: Type, len: usize) -> Flow {
        let (all, group) = (
            self.code.memory(Type::array(ty, len), Space::Local),
            self.item.group.iter().product(),
        );
        let own =
            self.intrinsic(Intrinsic::LocalIndex, Vec::new()).and_then(|index| self.data(index))?;
        let (first, turns, zero) =
            (self.size(0), self.size(len.div_ceil(group)), self.code.zero(ty));
        self.barrier(Barrier::BeforeWrite);
        self.count(None, first, turns, |this, turn| {
            let start = this.op_with(Op::Mul, turn, group as i128);
            let index = this.op(Op::Add, [start, own]);
            let exists = this.op_with(Op::Lt, index, len as i128);
            this.only_if(Some(exists), |this| {
                this.code.store(ferrocl_ir::Place::from(all).then(Step::Index(index)), zero)
            });
            Ok(())
        })?;
        self.barrier(Barrier::AfterWrite);
        let whole = Place { guard: self.item.guard, ..Place::new(all, Permission::Atomic) };
        Ok(Location::Slice(Slice {
            whole,
            start: first,
            len: self.code.constant(Scalar::U64, len as u64),
        })
        .borrowed())
    }
}
