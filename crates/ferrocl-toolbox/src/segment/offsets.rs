//! The offsets of segments, checked.

use ferrocl_core::{BufferSlice, Result};

use crate::engine::{Call, Source, invalid};
use crate::expr::{Expr, param};
use crate::operator::{Extreme, Operator};
use crate::reduce::{find, total_if_any};
use crate::scalar::Integer;

/// Offsets that never fall, and stay within a length. Segment `k` runs from offset `k` to the next.
/// They stay so while the call that checked them holds them.
pub(crate) struct Offsets<'a, I> {
    pub slice: &'a BufferSlice<I>,
    pub longest_segment: usize,
}

impl<'a, I: Integer> Offsets<'a, I> {
    /// Waits for the device to check them against `len` elements.
    pub fn checked(call: &Call, slice: &'a BufferSlice<I>, len: usize) -> Result<Self> {
        let Some(segments) = slice.len().checked_sub(1) else {
            return Err(invalid("there are no offsets, and n segments take n + 1".into()));
        };
        let all = call.read(slice)?;
        let ends = || vec![all.range(0..segments), all.range(1..segments + 1)];
        // As `u64`, a negative offset is past the end of anything.
        let length = || -> Expr<u64> {
            let [start, end] = [param::<I>(), param()].map(Expr::cast::<u64>);
            (start.le(end) & end.le(len as u64)).select(end - start, u64::MAX)
        };
        let greatest = Operator::extreme(call, Extreme::Greatest)?;
        match total_if_any(call, &Source::new(ends(), |_| length())?, &greatest)? {
            Some(u64::MAX) => {
                let at = find(call, ends(), || length().eq(u64::MAX))?.unwrap_or(0);
                let (start, end) = (call.queue.get(slice, at)?, call.queue.get(slice, at + 1)?);
                Err(invalid(format!(
                    "segment {at} has the offsets {start:?}..{end:?}, which are no range within \
                     {len} elements"
                )))
            }
            longest => Ok(Self { slice, longest_segment: longest.unwrap_or(0) as usize }),
        }
    }

    pub fn segments(&self) -> usize {
        self.slice.len() - 1
    }
}
