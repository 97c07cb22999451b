//! Scans and reductions within segments, which flags, keys or offsets mark.
#![allow(unsafe_code)]

mod offsets;

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Error, Null, Result};

pub(crate) use self::offsets::longest_segment;
use self::offsets::{bad_segment, segment_count};
use crate::engine::{
    Algorithm, BISECT, Builder, COLLECTIVE, Call, LOOK_BACK, Launcher, Pass, REPORT, Source, View,
    Workload, same_length,
};
use crate::expr::{Expr, Function, param, trace};
use crate::operator::Operator;
use crate::scalar::Integer;
use crate::select::{SMALL, SPARSE, cut};

static SEGMENTS: Algorithm = Algorithm {
    name: "segments",
    files: &[
        include_str!("total.cl"),
        BISECT,
        COLLECTIVE,
        LOOK_BACK,
        REPORT,
        include_str!("tile.cl"),
        include_str!("scan.cl"),
    ],
};

/// OUTPUT of `tile.cl`.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    Prefixes,
    Runs,
    Offsets,
    Bins,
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
        let (program, exclusive) = (program.build()?, u32::from(exclusive));
        // SAFETY: there is a key and a place in `out` for each value.
        unsafe { launch::<A>(&program, &keys, &[&exclusive, &&mut out])? };
    }
    Ok(out)
}

/// The first key and the total of each segment. It waits to learn their number. It first makes room
/// for about `bytes` of them, and runs again if that is too little.
pub(crate) fn reduce_runs<K: ClType, A: ClType>(
    call: &Call,
    heads: &Heads<K>,
    source: &Source<A>,
    join: &Function,
    bytes: usize,
) -> Result<(Buffer<K>, Buffer<A>)> {
    let (queue, len) = (&call.queue, source.len());
    same_length("keys and their values", heads.keys.len(), len)?;
    if len == 0 {
        return Ok((queue.zeros(0)?, queue.zeros(0)?));
    }
    let keys = call.read(heads.keys)?;
    let program = program(call, source, &keys, join, Output::Runs);
    let program = program.function("starts", &heads.starts).build()?;
    let mut room = (bytes.max(SMALL) / (size_of::<K>() + size_of::<A>())).min(len);
    // Most often the runs are far fewer than the keys, and a smaller pair spares moving them to one.
    let mut small_room = if bytes > SMALL { room / SPARSE } else { 0 };
    loop {
        // SAFETY: there is a key for each value. The kernel writes the count of the runs, and to each
        // pair as many keys and totals as fit. A pair is cut to that count, or dropped.
        let (count, large, small) = unsafe {
            let pair = |len| Ok::<_, Error>((queue.uninit::<K>(len)?, queue.uninit::<A>(len)?));
            let (mut count, mut large, mut small) =
                (queue.uninit::<u64>(1)?, pair(room)?, pair(small_room)?);
            let rooms = [room, small_room].map(|room| room as u64);
            let outputs: [&dyn Pass; 7] = [
                &&mut count,
                &rooms[0],
                &&mut large.0,
                &&mut large.1,
                &rooms[1],
                &&mut small.0,
                &&mut small.1,
            ];
            launch::<A>(&program, &keys, &outputs)?;
            (queue.get(&count, 0)? as usize, large, small)
        };
        if count <= room {
            let (firsts, totals) = if count <= small_room { small } else { large };
            return Ok((cut(call, firsts, count)?, cut(call, totals, count)?));
        }
        (room, small_room) = (count, 0);
    }
}

/// Joins the total of each run to the bin that its key names, if there is one. The keys are unsigned
/// and sorted, and as many as the values, which are not none.
pub(crate) fn reduce_into_bins<K: Integer, A: ClType>(
    call: &Call,
    heads: &Heads<K>,
    source: &Source<A>,
    join: &Function,
    bins: &mut BufferSlice<A>,
) -> Result<()> {
    let keys = call.read(heads.keys)?;
    let program = program(call, source, &keys, join, Output::Bins);
    let program = program.function("starts", &heads.starts).build()?;
    // SAFETY: there is a key for each value, and the kernel checks each against the number of bins.
    unsafe { launch::<A>(&program, &keys, &[&(bins.len() as u64), &bins]) }
}

/// `finish` of the total of each segment, and of where that starts. An empty one gives `empty`, which
/// is `finish` of the identity. Bad offsets fail the launch.
pub(crate) fn reduce<I: Integer, A: ClType, R: ClType>(
    call: &Call,
    offsets: &BufferSlice<I>,
    source: &Source<A>,
    operator: &Operator<A>,
    finish: impl FnOnce(Expr<A>, Expr<u64>) -> Expr<R>,
    empty: R,
) -> Result<Buffer<R>> {
    let (keys, len, segments) = (call.read(offsets)?, source.len(), segment_count(offsets)?);
    if len == 0 || segments == 0 {
        longest_segment(call, offsets, len)?;
        return call.queue.filled(segments, empty);
    }
    let program = program(call, source, &keys, &operator.combine, Output::Offsets)
        .quad_loads()
        .function("neutral", &operator.identity)
        .function("finish", &trace(|| finish(param(), param()))?)
        .alias::<R>("result_t");
    let explain = move |[at, start, end]: [u64; 3]| {
        bad_segment(at as usize, I::from_low_bits(start), I::from_low_bits(end), len)
    };
    let program = program.reporting(explain).build()?;
    // SAFETY: whatever the offsets, each falls to some tile, which writes the total of the segment that
    // ends there, and reads only its own elements.
    unsafe {
        let mut totals = call.queue.uninit(segments)?;
        launch::<A>(&program, &keys, &[&&mut totals])?;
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
/// The keys and outputs are what `scan_segments` needs for the program's OUTPUT.
unsafe fn launch<A: ClType>(program: &Launcher, keys: &View, outputs: &[&dyn Pass]) -> Result<()> {
    let (queue, len, shape) = (&program.call.queue, program.len(), program.shape);
    let run = if shape.nvidia { shape.tile() } else { program.spread_run() };
    let groups = len.div_ceil(run);
    let first: [&dyn Pass; 3] = [keys, &(keys.len as u64), &(run as u32)];
    // SAFETY: the caller vouches for the rest, and below the carries are those of this path.
    let scan = |carries: &[&dyn Pass]| unsafe {
        program.launch("scan_segments", groups, &[&first, carries, outputs].concat())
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
