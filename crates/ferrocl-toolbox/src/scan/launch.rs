//! Scanning a source: in one pass where groups can look back, else from the tiles' totals.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, Null, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, LOOK_BACK, Pass, Source, View, Workload};
use crate::operator::Operator;
use crate::reduce::{TILES, tile_totals};

static SCAN: Algorithm =
    Algorithm { name: "scan", files: &[COLLECTIVE, LOOK_BACK, TILES, include_str!("scan.cl")] };

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prefix {
    Inclusive,
    Exclusive,
}

/// Overwrites a mutable view of `A`s with its scan.
pub(crate) fn scan_in_place<A: ClType>(
    call: &Call,
    values: &View,
    operator: &Operator<A>,
    prefix: Prefix,
) -> Result<()> {
    scan_into(call, &Source::plain(values.clone())?, operator, prefix, values)
}

pub(super) fn scan<A: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    prefix: Prefix,
) -> Result<Buffer<A>> {
    // SAFETY: the scan writes every element.
    let mut out = unsafe { call.queue.uninit(source.len())? };
    scan_into(call, source, operator, prefix, &call.overwrite(&mut out)?)?;
    Ok(out)
}

/// `out` is a mutable view of `A`s as long as the source, and may be the source's input.
fn scan_into<A: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    prefix: Prefix,
    out: &View,
) -> Result<()> {
    debug_assert_eq!(source.len(), out.len);
    if out.len == 0 {
        return Ok(());
    }
    let scan = call.program(&SCAN, Workload::Ordered { bytes: size_of::<A>() }, source);
    let quad_stores = call.profile().needs_quads() && size_of::<A>() < 4 && out.holds_quads;
    let scan = scan.quad_loads().define("QUAD_STORES", quad_stores);
    let scan = scan.operator(operator).alias::<A>("out_t").build()?;
    let (tiles, exclusive) = (scan.tiles(), u32::from(prefix == Prefix::Exclusive));
    // SAFETY: each group writes the tile that it read. It reads carries only if there are several
    // tiles, and below they are the kind that this path expects, sized for that many.
    let launch =
        |carries: &dyn Pass| unsafe { scan.launch("scan", tiles, &[carries, &exclusive, out]) };
    if scan.shape.nvidia {
        scan.with_status(size_of::<A>(), launch)
    } else if tiles == 1 {
        launch(&Null)
    } else {
        let mut totals = tile_totals::<A>(&scan, 1, scan.shape.tile())?;
        scan_in_place(call, &call.modify(&mut totals)?, operator, Prefix::Inclusive)?;
        launch(&&totals)
    }
}
