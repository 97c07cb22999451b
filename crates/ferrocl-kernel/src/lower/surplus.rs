//! The work-items that fill up the last groups of a kernel with barriers.
//!
//! Such a one must act as a real one would, or valid code could fault or never end. So it sees the
//! elements of the nearest real one. Those that may change are copied before anything has.

use ferrocl_ir::{Barrier, Statement};

use super::entry::{Access, Param, Role};
use super::value::{Location, Place, Slice, Val};
use super::{Flow, Lowerer};
use crate::link::Definition;

/// The target of the kernel's `return`, when copies are still to be stored.
pub(super) const KERNEL_END: usize = usize::MAX;

impl Lowerer {
    pub(super) fn run_with_surplus(
        &mut self,
        definition: Definition,
        params: &[Param],
        is_read: &[bool],
        mut arguments: Vec<Val>,
    ) -> Flow {
        let mut copies = Vec::new();
        for ((param, is_read), argument) in params.iter().zip(is_read).zip(&mut arguments) {
            if let (
                Role::Element(Access::Write) | Role::Chunk(Access::Write, _),
                true,
                Val::Reference(own),
            ) = (param.role, is_read, argument)
            {
                let unguarded = match (**own).clone() {
                    Location::Place(place) => Location::Place(Place { guard: None, ..place }),
                    Location::Slice(slice) => Location::Slice(Slice {
                        whole: Place { guard: None, ..slice.whole },
                        ..slice
                    }),
                    other => other,
                };
                let copy = self.read(unguarded).map(|first| self.allocate(first))?;
                copies.push((std::mem::replace(&mut **own, copy.clone()), copy));
            }
        }
        if copies.is_empty() {
            return self.inline(definition, arguments);
        }
        self.code.push(Statement::Barrier(Barrier::Full, self.position));
        self.labelled(Some(KERNEL_END), |this| this.inline(definition, arguments))?;
        for (own, copy) in copies {
            self.read(copy).and_then(|last| self.write(own, last))?;
        }
        Ok(Val::UNIT)
    }
}
