//! Merging, and sorting by a comparison.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use super::sides::{Side, in_passes};
use crate::engine::{
    Algorithm, BISECT, Call, Launcher, OrNull, Pass, Source, View, Workload, same_length,
};
use crate::expr::Function;

const COMMON: &str = include_str!("merge.cl");
const RUNS: &str = include_str!("merge_runs.cl");
static MERGE: Algorithm = Algorithm { name: "merge", files: &[BISECT, COMMON, RUNS] };
static MERGE_SORT: Algorithm = Algorithm {
    name: "merge sort",
    files: &[BISECT, COMMON, include_str!("merge_tiles.cl"), RUNS],
};

const SPLITS_IN_A_GROUP: usize = 8;

/// Checked offsets, and the length of their longest segment.
pub(super) struct Segments<'a> {
    pub offsets: View<'a>,
    pub longest: usize,
}

/// The runs of `merge_runs.cl`.
struct Runs<'a> {
    width: usize,
    phase: usize,
    first: &'a Side<'a>,
    second: &'a Side<'a>,
    second_shift: usize,
}

pub(crate) fn merge<K: ClType>(
    call: &Call,
    keys: (&BufferSlice<K>, &BufferSlice<K>),
    less: &Function,
) -> Result<Buffer<K>> {
    let first = Side { keys: call.read(keys.0)?, payload: None };
    let second = Side { keys: call.read(keys.1)?, payload: None };
    // SAFETY: the merge writes every element.
    let mut out = unsafe { call.queue.uninit(keys.0.len() + keys.1.len())? };
    merge_sides(call, [&first, &second, &Side::modifying::<K, K>(call, &mut out, None)?], less)?;
    Ok(out)
}

pub(crate) fn merge_pairs<K: ClType, V: ClType>(
    call: &Call,
    keys: (&BufferSlice<K>, &BufferSlice<K>),
    values: (&BufferSlice<V>, &BufferSlice<V>),
    less: &Function,
) -> Result<(Buffer<K>, Buffer<V>)> {
    same_length("keys and their values", keys.0.len(), values.0.len())?;
    same_length("keys and their values", keys.1.len(), values.1.len())?;
    let first = Side { keys: call.read(keys.0)?, payload: Some(call.read(values.0)?) };
    let second = Side { keys: call.read(keys.1)?, payload: Some(call.read(values.1)?) };
    let len = keys.0.len() + keys.1.len();
    // SAFETY: the merge writes every element.
    let (mut keys, mut values) = unsafe { (call.queue.uninit(len)?, call.queue.uninit(len)?) };
    let out = Side::modifying::<K, V>(call, &mut keys, Some(&mut values))?;
    merge_sides(call, [&first, &second, &out], less)?;
    drop(out);
    Ok((keys, values))
}

fn merge_sides(call: &Call, [first, second, out]: [&Side; 3], less: &Function) -> Result<()> {
    let (len, middle) = (out.keys.len, first.keys.len);
    if len == 0 {
        return Ok(());
    }
    let places = Source::generated(len, |place| place)?;
    let program = program(call, &MERGE, &places, out, None, less)?;
    let runs = Runs { width: len, phase: len - middle, first, second, second_shift: middle };
    // SAFETY: these are the two inputs as one pair of runs, which fills `out`.
    unsafe { merge_runs(&program, &runs, None, out) }
}

/// Sorts `keys`, and moves `payload` along with them.
pub(super) fn sort<K: ClType, V: ClType>(
    call: &Call,
    keys: &mut BufferSlice<K>,
    payload: Option<&mut BufferSlice<V>>,
    segments: Option<&Segments>,
    less: &Function,
) -> Result<()> {
    if !super::needs_sorting(keys.len(), payload.as_deref())? {
        return Ok(());
    }
    let (len, offsets) = (keys.len(), segments.map(|segments| &segments.offsets));
    let places = Source::generated(len, |place| place)?;
    in_passes(call, keys, payload, |sides| {
        let program = program(call, &MERGE_SORT, &places, &sides[0], offsets, less)?;
        let (tile, longest) = (program.shape.tile(), segments.map(|it| it.longest.max(1)));
        let (step, merges) = match longest {
            // Tiles of whole segments are then full enough to beat two passes of merges.
            Some(longest) if len > tile && longest <= tile / 3 => (tile + 1 - longest, Vec::new()),
            _ => (tile, schedule(len, tile, longest.unwrap_or(len))),
        };
        // Keys alone can be sorted where they are, which spares a copy at the end.
        let start = usize::from(sides[0].payload.is_some() || merges.len() % 2 == 1);
        let (from, to) = (&sides[0], &sides[start]);
        let args: [&dyn Pass; 7] = [
            &(step as u32),
            &from.keys,
            &to.keys,
            &from.payload(),
            &to.payload(),
            &OrNull(offsets),
            &offsets.map_or(0, |offsets| offsets.len as u64),
        ];
        // SAFETY: each group reads and writes its own tile, and reads offsets below their count. The
        // offsets are checked, so a tile's ends move back by less than `longest`: it is never empty
        // and never too long.
        unsafe { program.launch("sort_tiles", len.div_ceil(step), &args)? };

        for (k, &(width, phase)) in merges.iter().enumerate() {
            let (from, to) = (&sides[(start + k) % 2], &sides[1 - (start + k) % 2]);
            let runs = Runs { width, phase, first: from, second: from, second_shift: 0 };
            // SAFETY: the width and phase are whole tiles, and both sides have the length.
            unsafe { merge_runs(&program, &runs, offsets, to)? };
        }
        Ok(start + merges.len())
    })
}

/// The width and phase of each pass of merges.
fn schedule(len: usize, tile: usize, longest_segment: usize) -> Vec<(usize, usize)> {
    let (mut passes, mut width) = (Vec::new(), tile);
    while width < len {
        passes.push((width, 0));
        // No segment straddles two ends of runs now, so one pass over the other ends finishes.
        if width >= longest_segment && 2 * width < len {
            passes.push((width, width));
            break;
        }
        width *= 2;
    }
    passes
}

fn program<'a>(
    call: &'a Call,
    algorithm: &'static Algorithm,
    places: &'a Source<u64>,
    Side { keys, payload }: &Side,
    offsets: Option<&View>,
    less: &Function,
) -> Result<Launcher<'a>> {
    let bytes = 2 * (keys.element.size + payload.as_ref().map_or(0, |_| size_of::<u16>()));
    call.program(algorithm, Workload::Merge { bytes }, places)
        .function("less", less)
        .alias_of("element_t", keys.element)
        .alias_of("payload_t", payload.as_ref().map_or(u8::INFO, |it| it.element))
        .alias_of("offset_t", offsets.map_or(u8::INFO, |it| it.element))
        .define("PAYLOAD", payload.is_some())
        .define("SEGMENTS", offsets.is_some())
        .build()
}

/// # Safety
///
/// The runs cover the program's length, which is that of `out`, and no tile straddles two pairs.
unsafe fn merge_runs(
    program: &Launcher,
    runs: &Runs,
    offsets: Option<&View>,
    out: &Side,
) -> Result<()> {
    let (tiles, Runs { first, second, .. }) = (program.tiles(), runs);
    let [width, phase, shift] = [runs.width, runs.phase, runs.second_shift].map(|n| n as u64);
    let runs: [&dyn Pass; 5] = [&width, &phase, &first.keys, &second.keys, &shift];
    let offset_count = offsets.map_or(0, |offsets| offsets.len as u64);
    // SAFETY: `find_splits` writes each tile's three numbers. `merge_runs` holds what it takes to
    // the runs, whatever the keys are.
    unsafe {
        // While all groups run at once, their own searches take less time than another launch.
        let needs_splits = tiles > program.call.profile().busy_groups() || offsets.is_some();
        let mut splits =
            needs_splits.then(|| program.call.queue.uninit::<i64>(3 * tiles)).transpose()?;
        if let Some(splits) = &mut splits {
            let share = program.shape.group.min(SPLITS_IN_A_GROUP);
            let rest: [&dyn Pass; 4] = [&OrNull(offsets), &offset_count, &(share as u32), &splits];
            let groups = tiles.div_ceil(share);
            program.launch("find_splits", groups, &[&runs[..], &rest].concat())?;
        }
        let rest: [&dyn Pass; 5] =
            [&splits.as_ref(), &out.keys, &first.payload(), &second.payload(), &out.payload()];
        program.launch("merge_runs", tiles, &[runs, rest].concat())
    }
}
