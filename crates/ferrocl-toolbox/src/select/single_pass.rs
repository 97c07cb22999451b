//! Filtering in one pass, where groups can look back.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, LOOK_BACK, OrNull, Source, View, Workload};
use crate::expr::Function;
use crate::operator::Operator;

static COMPACT: Algorithm =
    Algorithm { name: "compact", files: &[COLLECTIVE, LOOK_BACK, include_str!("single_pass.cl")] };

/// Wider elements leave too few to a tile.
const WIDEST: usize = 16;

/// A result that fills less than this part of its allocation moves to a smaller one.
pub(crate) const SPARSE: usize = 8;
/// Unless the allocation has at most this many bytes.
pub(crate) const SMALL: usize = 1 << 16;

/// The values that are kept, and in a partition the rest.
type Parts<T> = (Buffer<T>, Option<Buffer<T>>);

/// What decides whether a value is kept.
#[derive(Clone, Copy)]
pub(super) enum Keep<'a> {
    /// A function of its index, the value and the previous one.
    If(&'a Function),
    /// Its entry in a view of as many integers is not 0.
    Masked(&'a View<'a>),
}

/// It is `None` if the device or the type needs two passes.
pub(super) fn select<T: ClType>(
    call: &Call,
    x: &BufferSlice<T>,
    keep: Keep,
    partition: bool,
) -> Result<Option<Parts<T>>> {
    let len = x.len();
    if !call.profile().looks_back() || size_of::<T>() > WIDEST || len == 0 {
        return Ok(None);
    }
    let source = &Source::<T>::plain(call.read(x)?)?;
    let mask = if let Keep::Masked(mask) = keep { Some(mask) } else { None };
    let (bytes, masked) = (size_of::<T>(), mask.is_some());
    let packed = if matches!(bytes, 1 | 2) { 4 / bytes } else { 1 };
    let program = call.program(&COMPACT, Workload::Select { bytes, packed, masked }, source);
    let program = if let Keep::If(keep) = keep { program.function("keep", keep) } else { program };
    let program = match u32::try_from(len) {
        Ok(_) => program.operator(&Operator::<u32>::sum()?),
        Err(_) => program.operator(&Operator::<u64>::sum()?),
    };
    let compact = program
        .alias_of("entry_t", mask.map_or(u8::INFO, |mask| mask.element))
        .define("PACKED", packed)
        .define("MASKED", masked)
        .define("PARTITION", partition)
        .build()?;
    if !compact.shape.nvidia {
        return Ok(None);
    }
    // SAFETY: the kernel places the elements by the same bits that it counts, so it fills exactly
    // the first `count` elements of `kept` and the first `len - count` of `rest`, to which they are
    // then cut. Without PARTITION it does not touch `rest`.
    unsafe {
        let mut kept = call.queue.uninit::<T>(len)?;
        let mut rest = partition.then(|| call.queue.uninit::<T>(len)).transpose()?;
        let mut count = call.queue.uninit::<u64>(1)?;
        compact.with_status(size_of::<u64>(), |status| {
            let rest = rest.as_mut();
            compact.launch(
                "compact",
                compact.tiles(),
                &[status, &&mut kept, &rest, &&mut count, &OrNull(mask)],
            )
        })?;
        let count = call.queue.get(&count, 0)? as usize;
        let rest = rest.map(|rest| cut(call, rest, len - count)).transpose()?;
        Ok(Some((cut(call, kept, count)?, rest)))
    }
}

/// The first `len` elements of a buffer that had room for more.
pub(crate) fn cut<T: ClType>(call: &Call, mut buffer: Buffer<T>, len: usize) -> Result<Buffer<T>> {
    let capacity = buffer.len();
    buffer.truncate(len);
    let is_small = capacity * size_of::<T>() <= SMALL;
    if is_small || len >= capacity / SPARSE { Ok(buffer) } else { call.queue.duplicate(&buffer) }
}
