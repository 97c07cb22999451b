//! The size of a launch, and its arguments' agreement with it. The kernel relies on both.

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Extent, Result};

use super::argument::Measures;
use super::{Argument, Call};
use crate::lower::Role;

/// Leaves room to round up to whole groups.
const MOST_ITEMS: usize = usize::MAX / 4;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub dimensions: usize,
    /// With the slowest axis first, and then ones.
    pub shape: [usize; 3],
    pub items: usize,
}

pub(super) fn padded(sides: &[usize]) -> [usize; 3] {
    std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1))
}

fn product(shape: [usize; 3]) -> Option<usize> {
    shape.into_iter().try_fold(1usize, usize::checked_mul)
}

impl Call<'_> {
    /// `dimensions` is how many the kernel's code takes the launch to have, if it asks.
    pub(super) fn size(&self, given: Option<Extent>, dimensions: Option<usize>) -> Result<Size> {
        let refuse = |problem: String| Err(self.misuse(ErrorCode::InvalidGlobalWorkSize, problem));
        let owner = self.arguments.iter().find_map(|argument| match argument.role {
            Role::Element(_) => Some((argument, argument.measures.len)),
            Role::Chunk(_, len) => Some((argument, argument.measures.len / len.max(1))),
            _ => None,
        });
        let is_shaped = |it: &&Argument<'_>| matches!(it.role, Role::View(d) | Role::Image(d) if Some(d) == dimensions);
        let (dimensions, shape, origin) = match (given, dimensions, owner) {
            (Some(given), Some(wanted), _) if given.as_slice().len() != wanted => {
                return refuse(format!(
                    "it works in {wanted} dimensions, but its launch has the size {given:?}"
                ));
            }
            (Some(given), ..) => (given.as_slice().len(), padded(given.as_slice()), None),
            (None, Some(wanted), _) if let Some(view) = self.arguments.iter().find(is_shaped) => {
                (wanted, view.measures.shape, Some(view.name))
            }
            (None, None | Some(1), Some((owner, items))) => (1, [items, 1, 1], Some(owner.name)),
            (None, wanted, _) => {
                let size =
                    ["size", "[rows, columns]", "[planes, rows, columns]"][wanted.unwrap_or(1) - 1];
                return refuse(format!(
                    "no argument tells the launch's size; write `{}::launch({size}, ..)`",
                    self.name
                ));
            }
        };
        let Some(items) = product(shape).filter(|&items| items <= MOST_ITEMS) else {
            return refuse(format!(
                "a launch of {:?} work-items is too large",
                &shape[..dimensions]
            ));
        };
        self.arguments.iter().try_for_each(|argument| self.check(argument, items, origin))?;
        Ok(Size { dimensions, shape, items })
    }

    /// `origin` is the argument that gave the launch its size.
    fn check(&self, argument: &Argument<'_>, items: usize, origin: Option<&str>) -> Result<()> {
        let Argument { name, role, measures: Measures { len, shape, problem, .. }, .. } = *argument;
        let need = match role {
            _ if let Some(problem) = problem => {
                return Err(self.misuse(
                    ErrorCode::InvalidArgValue,
                    format_args!("`{name}` cannot take this image: {problem}"),
                ));
            }
            Role::View(dimensions) if product(shape) != Some(len) => {
                let problem = format_args!(
                    "`{name}` has {len} elements, but the shape {:?}",
                    &shape[..dimensions]
                );
                return Err(self.misuse(ErrorCode::InvalidArgValue, problem));
            }
            Role::Element(_) if len != items => "one element".into(),
            Role::Chunk(_, each) if each.checked_mul(items) != Some(len) => {
                format!("{each} elements")
            }
            Role::Row(_) if !len.is_multiple_of(items) => "an equal share".into(),
            _ => return Ok(()),
        };
        let origin = origin
            .filter(|origin| *origin != name)
            .map_or(String::new(), |origin| format!(", from the size of `{origin}`"));
        let problem = format_args!(
            "`{name}` has {len} elements, but needs {need} for each work-item; there are {items}{origin}"
        );
        Err(self.misuse(ErrorCode::InvalidArgValue, problem))
    }
}
