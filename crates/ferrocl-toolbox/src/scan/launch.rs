//! Scanning a source: in one pass where groups can look back, else from the tiles' totals.
#![allow(unsafe_code)]

use ferrocl_core::{Buffer, Null, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, LOOK_BACK, Pass, Source, View, Workload};
use crate::expr::{Expr, Function, param, trace};
use crate::operator::{Accumulator, Operator};
use crate::reduce::{TILES, tile_totals};
use crate::scalar::Kind;

static SCAN: Algorithm =
    Algorithm { name: "scan", files: &[COLLECTIVE, LOOK_BACK, TILES, include_str!("scan.cl")] };

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prefix {
    Inclusive,
    Exclusive,
}

impl Prefix {
    /// A constant picks one, so that both kinds of scan are one program.
    pub fn pick<A: Accumulator>(self, exclusive: Expr<A>, inclusive: Expr<A>) -> Expr<A> {
        Expr::from(self == Self::Exclusive).select(exclusive, inclusive)
    }
}

/// How prefixes become results; see `scan.cl`.
pub(super) struct Output {
    pub choose: Function,
    pub finish: Function,
}

impl Output {
    fn plain<A: Accumulator>(prefix: Prefix) -> Result<Self> {
        let choose = trace(|| {
            let [before, after, _element] = [param::<A>(), param(), param()];
            prefix.pick(before, after)
        })?;
        Ok(Self { choose, finish: trace(param::<A>)? })
    }
}

/// Overwrites a mutable view of `A`s with its scan.
pub(crate) fn scan_in_place<A: Accumulator>(
    call: &Call,
    values: &View,
    operator: &Operator<A>,
    prefix: Prefix,
) -> Result<()> {
    scan_into::<A, A>(
        call,
        &Source::plain(values.clone())?,
        operator,
        &Output::plain::<A>(prefix)?,
        values,
    )
}

pub(super) fn scan<A: Accumulator>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    prefix: Prefix,
) -> Result<Buffer<A>> {
    scan_to(call, source, operator, &Output::plain::<A>(prefix)?)
}

pub(super) fn scan_to<A: Accumulator, R: Accumulator>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    output: &Output,
) -> Result<Buffer<R>> {
    // SAFETY: the scan writes every element.
    let mut out = unsafe { call.queue.uninit(source.len())? };
    scan_into::<A, R>(call, source, operator, output, &call.write(&mut out)?)?;
    Ok(out)
}

/// `out` is a mutable view of `R`s as long as the source, and may be the source's input.
fn scan_into<A: Accumulator, R: Accumulator>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    output: &Output,
    out: &View,
) -> Result<()> {
    debug_assert_eq!(source.len(), out.len);
    if out.len == 0 {
        return Ok(());
    }
    let program = match (A::TYPE.kind, size_of::<A>()) {
        (Kind::Vector, 8) => {
            call.program(&SCAN, Workload::Segmented { bytes: 5 }, source).alias::<u32>("flagged_t")
        }
        (Kind::Vector, _) => {
            call.program(&SCAN, Workload::Segmented { bytes: 9 }, source).alias::<u64>("flagged_t")
        }
        (_, bytes) => call.program(&SCAN, Workload::Ordered { bytes }, source),
    };
    let scan = program
        .operator(operator)
        .function("choose", &output.choose)
        .function("finish", &output.finish)
        .alias::<R>("out_t")
        .build()?;
    let tiles = scan.tiles();
    // SAFETY: each group writes the tile that it read. It reads carries only if there are several
    // tiles, and below they are the kind that this path expects, sized for that many.
    let launch = |carries: &dyn Pass| unsafe { scan.launch("scan", tiles, &[carries, out]) };
    if tiles == 1 {
        launch(&Null)
    } else if scan.shape.nvidia {
        launch(&&mut scan.look_back_status::<A>()?)
    } else {
        let mut totals = tile_totals::<A>(&scan, 1, scan.shape.tile())?;
        scan_in_place(call, &call.modify(&mut totals)?, operator, Prefix::Inclusive)?;
        launch(&&totals)
    }
}
