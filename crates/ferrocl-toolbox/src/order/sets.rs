//! Sorted buffers as sets that may hold a value several times.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::engine::{Algorithm, BISECT, COLLECTIVE, Call, Source, Workload};
use crate::expr::Function;
use crate::operator::Operator;
use crate::select::{MARK_KERNEL, Selection, Side};
use crate::sort::merge;

static MATCHES: Algorithm = Algorithm {
    name: "matches",
    files: &[BISECT, COLLECTIVE, include_str!("matches.cl"), MARK_KERNEL],
};

#[derive(Clone, Copy)]
pub(super) enum SetOperation {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

pub(super) fn apply<T: ClType>(
    call: &Call,
    operation: SetOperation,
    (a, b): (&BufferSlice<T>, &BufferSlice<T>),
    less: &Function,
) -> Result<Buffer<T>> {
    let unmatched = |of, among| by_partner(call, of, among, less, Side::Rest);
    match operation {
        SetOperation::Union => merge(call, (a, &unmatched(b, a)?), less),
        SetOperation::Intersection => by_partner(call, a, b, less, Side::Selected),
        SetOperation::Difference => unmatched(a, b),
        SetOperation::SymmetricDifference => {
            merge(call, (&unmatched(a, b)?, &unmatched(b, a)?), less)
        }
    }
}

/// The elements of `of` that have a partner `among` the others, or the rest.
fn by_partner<T: ClType>(
    call: &Call,
    of: &BufferSlice<T>,
    among: &BufferSlice<T>,
    less: &Function,
    side: Side,
) -> Result<Buffer<T>> {
    let (source, among) = (Source::<T>::plain(call.read(of)?)?, call.read(among)?);
    let program = call.program(&MATCHES, Workload::Matches, &source);
    // Steps double past the lengths.
    let program = program.index_type((of.len() + among.len).saturating_mul(4));
    let program = program.operator(&Operator::<u64>::sum()?).function("less", less).build()?;
    // SAFETY: `matches.cl` takes these, and reads `among` only below its length.
    let matched = unsafe { Selection::marked_by(&program, &[&among, &(among.len as u64)])? };
    matched.collect(call, &source, side)
}
