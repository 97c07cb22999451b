//! Compacting the elements that a predicate keeps.
#![allow(unsafe_code)]

use ferrocl_core::{Buffer, BufferSlice, Null, Queue, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, LOOK_BACK, Pass, Source, Workload};
use crate::expr::Function;
use crate::operator::Operator;
use crate::scalar::Scalar;
use crate::scan::{Prefix, scan_in_place};

static SELECT: Algorithm =
    Algorithm { name: "select", files: &[COLLECTIVE, LOOK_BACK, include_str!("select.cl")] };

/// A result that fills less than this part of its allocation moves to a smaller one.
const SPARSE: usize = 8;

/// The elements that are kept, and with `partition` the rest; without it, that buffer is empty.
pub(super) fn select<T: Scalar>(
    (call, slice): (Call, &BufferSlice<T>),
    keep: &Function,
    partition: bool,
) -> Result<(Buffer<T>, Buffer<T>)> {
    let (queue, len) = (&call.queue, slice.len());
    if len == 0 {
        return Ok((queue.zeros(0)?, queue.zeros(0)?));
    }
    let (source, sum) = (Source::<T>::plain(call.read(slice)?)?, Operator::<u64>::sum()?);
    let select = call
        .program(&SELECT, Workload::Select { bytes: size_of::<T>() }, &source)
        .operator(&sum)
        .function("keep", keep)
        .define("PARTITION", partition)
        .build()?;
    let (shape, tiles) = (select.shape, select.tiles());

    // SAFETY: `mark` writes each tile's count and every mask that `compact` reads. That places the
    // elements by the same bits that were counted, so it fills exactly the first `count` elements
    // of `kept` and the first `len - count` of `rest`, to which they are then cut.
    unsafe {
        let mut kept = queue.uninit::<T>(len)?;
        let mut rest = queue.uninit::<T>(if partition { len } else { 0 })?;
        let mut count = queue.uninit::<u64>(1)?;
        let mut compact = |masks: &dyn Pass, ends: &dyn Pass| {
            select.launch("compact", tiles, &[masks, ends, &&mut kept, &&mut rest, &&mut count])
        };
        if !shape.nvidia {
            let mut masks = queue.uninit::<u32>(tiles * shape.group * shape.items.div_ceil(32))?;
            let mut ends = queue.uninit::<u64>(tiles)?;
            select.launch("mark", tiles, &[&&mut masks, &&mut ends])?;
            if tiles > 1 {
                scan_in_place(&call, &call.modify(&mut ends)?, &sum, Prefix::Inclusive)?;
            }
            compact(&&masks, &&ends)?;
        } else if tiles == 1 {
            compact(&Null, &Null)?;
        } else {
            compact(&Null, &&mut select.look_back_status::<u64>()?)?;
        }
        let count = queue.get(&count, 0)? as usize;
        Ok((cut(queue, kept, count)?, cut(queue, rest, len - count)?))
    }
}

fn cut<T: Scalar>(queue: &Queue, mut buffer: Buffer<T>, len: usize) -> Result<Buffer<T>> {
    let capacity = buffer.len();
    buffer.truncate(len);
    if len >= capacity / SPARSE {
        return Ok(buffer);
    }
    // SAFETY: the copy writes every element.
    let mut tight = unsafe { queue.uninit(len)? };
    queue.copy(&buffer, &mut tight)?;
    Ok(tight)
}
