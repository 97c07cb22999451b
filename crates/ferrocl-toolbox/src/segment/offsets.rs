//! The offsets of segments. Segment `k` runs from offset `k` to the next.

use ferrocl_core::{BufferSlice, Result};

use crate::engine::{Call, Source, invalid};
use crate::expr::{Expr, param};
use crate::operator::{Extreme, Operator};
use crate::reduce::{find, total_if_any};
use crate::scalar::Integer;

pub(super) fn segment_count<I: Integer>(offsets: &BufferSlice<I>) -> Result<usize> {
    let none = || invalid("there are no offsets, and n segments take n + 1".into());
    offsets.len().checked_sub(1).ok_or_else(none)
}

pub(super) fn bad_segment<I: Integer>(at: usize, start: I, end: I, len: usize) -> String {
    format!(
        "segment {at} has the offsets {start:?}..{end:?}, which are no range within {len} elements"
    )
}

/// Waits for the device to check that the offsets never fall and stay within `len`. They stay so while
/// the call holds them.
pub(crate) fn longest_segment<I: Integer>(
    call: &Call,
    offsets: &BufferSlice<I>,
    len: usize,
) -> Result<usize> {
    let (segments, all) = (segment_count(offsets)?, call.read(offsets)?);
    // A lone offset is checked as an empty segment.
    let step = segments.min(1);
    let ends = || vec![all.range(0..segments + 1 - step), all.range(step..segments + 1)];
    // As `u64`, a negative offset is past the end of anything.
    let length = || -> Expr<u64> {
        let [start, end] = [param::<I>(), param()].map(Expr::cast::<u64>);
        (start.le(end) & end.le(len as u64)).select(end - start, u64::MAX)
    };
    let greatest = Operator::extreme(call, Extreme::Greatest)?;
    match total_if_any(call, &Source::new(ends(), |_| length())?, &greatest)? {
        Some(u64::MAX) => {
            let at = find(call, ends(), || length().eq(u64::MAX))?.unwrap_or(0);
            let (start, end) = (call.queue.get(offsets, at)?, call.queue.get(offsets, at + step)?);
            Err(invalid(bad_segment(at, start, end, len)))
        }
        longest => Ok(longest.unwrap_or(0) as usize),
    }
}
