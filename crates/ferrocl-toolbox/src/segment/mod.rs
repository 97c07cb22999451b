//! Scans and reductions within segments, which flags, keys or offsets mark.
#![allow(unsafe_code)]

mod offsets;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Null, Result};

pub(crate) use self::offsets::Offsets;
use crate::engine::{
    Algorithm, Builder, COLLECTIVE, Call, LOOK_BACK, Launcher, Pass, Source, View, Workload,
    same_length,
};
use crate::expr::Function;
use crate::operator::Operator;
use crate::order::bounds_of_multiples;
use crate::scalar::Integer;
use crate::select::cut;

static SEGMENTS: Algorithm = Algorithm {
    name: "segments",
    files: &[include_str!("total.cl"), COLLECTIVE, LOOK_BACK, include_str!("scan.cl")],
};

/// OUTPUT of `scan.cl`.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    Prefixes,
    Runs,
    Offsets,
}

/// Keys, and the function of an index, its key and the previous one that tells where a segment
/// starts. It holds for index 0.
pub(crate) struct Heads<'a, K> {
    pub keys: &'a BufferSlice<K>,
    pub starts: Function,
}

/// The prefixes within each segment. Only `exclusive` ones use the operator's identity.
pub(crate) fn scan<K: ClType, A: ClType>(
    call: &Call,
    heads: &Heads<K>,
    source: &Source<A>,
    operator: &Operator<A>,
    exclusive: bool,
) -> Result<Buffer<A>> {
    same_length("values and what marks their segments", source.len(), heads.keys.len())?;
    // SAFETY: the kernel writes every prefix.
    let mut out = unsafe { call.queue.uninit(source.len())? };
    if source.len() > 0 {
        let keys = call.read(heads.keys)?;
        let program = program(call, source, &keys, &operator.combine, Output::Prefixes);
        let program =
            program.function("starts", &heads.starts).function("neutral", &operator.identity);
        let outputs: [&dyn Pass; 4] = [&u32::from(exclusive), &&mut out, &Null, &Null];
        // SAFETY: there is a key and a place in `out` for each value.
        unsafe { launch::<A>(&program.build()?, &keys, &Null, outputs)? };
    }
    Ok(out)
}

/// The first key and the total of each segment. It waits to learn their number.
pub(crate) fn reduce_runs<K: ClType, A: ClType>(
    call: &Call,
    heads: &Heads<K>,
    source: &Source<A>,
    join: &Function,
) -> Result<(Buffer<K>, Buffer<A>)> {
    let (queue, len) = (&call.queue, source.len());
    same_length("keys and their values", heads.keys.len(), len)?;
    if len == 0 {
        return Ok((queue.zeros(0)?, queue.zeros(0)?));
    }
    let keys = call.read(heads.keys)?;
    let program = program(call, source, &keys, join, Output::Runs);
    let program = program.function("starts", &heads.starts).build()?;
    // SAFETY: there is a key for each value, and at most as many runs. The kernel writes the key
    // and total of each and their count, to which the buffers are then cut.
    unsafe {
        let (mut firsts, mut totals) = (queue.uninit::<K>(len)?, queue.uninit::<A>(len)?);
        let mut count = queue.uninit::<u64>(1)?;
        launch::<A>(&program, &keys, &Null, [&0u32, &&mut totals, &&mut firsts, &&mut count])?;
        let count = call.queue.get(&count, 0)? as usize;
        Ok((cut(call, firsts, count)?, cut(call, totals, count)?))
    }
}

/// The total of each segment of a source that is not empty.
pub(crate) fn reduce<I: Integer, A: ClType>(
    call: &Call,
    offsets: &Offsets<I>,
    source: &Source<A>,
    operator: &Operator<A>,
) -> Result<Buffer<A>> {
    let keys = call.read(offsets.slice)?;
    let program = program(call, source, &keys, &operator.combine, Output::Offsets);
    let program = program.quad_loads().function("neutral", &operator.identity).build()?;
    let (tiles, step) = (program.tiles(), program.shape.tile());
    let bounds =
        (tiles > 1).then(|| bounds_of_multiples(call, offsets.slice, tiles, step)).transpose()?;
    // SAFETY: the offsets rise and stay within the source, as `Offsets` has checked. So the bounds
    // give each offset to one tile, which writes the total of the segment that ends there.
    unsafe {
        let mut totals = call.queue.uninit(offsets.segments())?;
        launch::<A>(&program, &keys, &bounds.as_ref(), [&0u32, &&mut totals, &Null, &Null])?;
        Ok(totals)
    }
}

fn program<'a, A: ClType>(
    call: &'a Call,
    source: &'a Source<A>,
    keys: &View,
    join: &Function,
    output: Output,
) -> Builder<'a> {
    let bytes = size_of::<A>() + if output == Output::Runs { 3 } else { 1 };
    // Marks count twice the heads.
    call.program(&SEGMENTS, Workload::Segmented { bytes }, source)
        .index_type(source.len().saturating_mul(2).saturating_add(1))
        .alias_of("keys_t", keys.element)
        .function("join", join)
        .define("OUTPUT", output as usize)
}

/// # Safety
///
/// The keys, bounds and outputs are what `scan_segments` needs for the program's OUTPUT.
unsafe fn launch<A: ClType>(
    program: &Launcher,
    keys: &View,
    bounds: &dyn Pass,
    outputs: [&dyn Pass; 4],
) -> Result<()> {
    let (queue, len, shape) = (&program.call.queue, program.len(), program.shape);
    let run = if shape.nvidia { shape.tile() } else { program.spread_run() };
    let groups = len.div_ceil(run);
    let first: [&dyn Pass; 4] = [keys, &(keys.len as u64), bounds, &(run as u32)];
    // SAFETY: the caller vouches for the rest, and below the carries are those of this path.
    let scan = |carries: &[&dyn Pass]| unsafe {
        program.launch("scan_segments", groups, &[&first, carries, &outputs].concat())
    };
    if shape.nvidia {
        let total_size = size_of::<(u64, A)>();
        return program.with_status(total_size, |status| scan(&[status]));
    } else if groups == 1 {
        return scan(&[&Null, &Null]);
    }
    // SAFETY: each group but the last has a whole run, and writes its total. No other is read.
    unsafe {
        let (mut marks, mut values) =
            (queue.uninit::<u64>(groups - 1)?, queue.uninit::<A>(groups - 1)?);
        let totals: [&dyn Pass; 2] = [&&mut marks, &&mut values];
        program.launch("total_runs", groups - 1, &[&first[..], &totals].concat())?;
        scan(&totals)
    }
}
