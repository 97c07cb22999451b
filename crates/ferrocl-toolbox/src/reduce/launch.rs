//! Reducing along one axis, level by level.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, Launcher, Source, Workload};
use crate::expr::{Expr, Function, param, trace, trace_once};
use crate::map::collect;
use crate::operator::Operator;

pub(crate) const TILES: &str = include_str!("tiles.cl");

static BY_TILES: Algorithm = Algorithm { name: "reduce", files: &[COLLECTIVE, TILES] };
static BY_ROWS: Algorithm = Algorithm { name: "row reduce", files: &[include_str!("rows.cl")] };
static BY_PIECES: Algorithm =
    Algorithm { name: "matrix reduce", files: &[include_str!("pieces.cl")] };

/// The elements of a piece, where totals are no wider than elements. Its totals then take 3% of
/// the input's room.
const STEPS: usize = 32;

/// A source as an array `[outer][len][inner]`, to be reduced along its middle axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axes {
    pub outer: usize,
    pub len: usize,
    pub inner: usize,
}

impl Axes {
    pub fn lines(self) -> usize {
        self.outer * self.inner
    }
}

/// The total of a source that is not empty.
pub(super) fn total<A: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
) -> Result<A> {
    let axes = Axes { outer: 1, len: source.len(), inner: 1 };
    let Some(combine) = operator.on_host else {
        return call.queue.get(&*totals(call, source, operator, axes, 1)?, 0);
    };
    let partial = totals(call, source, operator, axes, call.profile().most_host_totals())?;
    Ok(pairwise(&call.queue.to_vec(&partial)?, combine))
}

/// `finish` of the total of each line of a source that is not empty.
pub(super) fn finished_totals<A: ClType, R: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    axes: Axes,
    finish: impl FnOnce(Expr<A>) -> Expr<R>,
) -> Result<Buffer<R>> {
    // The totals of such short lines would take more memory than the source.
    if axes.len <= STEPS && axes.len * source.bytes_per_element() < size_of::<A>() {
        return piece_totals(call, source, operator, axes, &trace(|| finish(param()))?);
    }
    collect(call, &Source::mapped(call, &totals(call, source, operator, axes, 1)?, finish)?)
}

/// The total of each column of a matrix that is not empty.
pub(crate) fn column_totals<A: ClType>(
    call: &Call,
    matrix: &BufferSlice<A>,
    columns: usize,
    operator: &Operator<A>,
) -> Result<Buffer<A>> {
    let axes = Axes { outer: 1, len: matrix.len() / columns, inner: columns };
    totals(call, &Source::plain(call.read(matrix)?)?, operator, axes, 1)
}

/// The totals of runs of a source that is not empty. No run has more than 2^14 values.
pub(super) fn run_totals<A: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
) -> Result<Buffer<A>> {
    level(call, source, operator, Axes { outer: 1, len: source.len(), inner: 1 })
}

fn pairwise<A: Copy>(values: &[A], combine: fn(A, A) -> A) -> A {
    match values.split_at(values.len() / 2) {
        ([], only) => only[0],
        (front, back) => combine(pairwise(front, combine), pairwise(back, combine)),
    }
}

/// Reduces a source that is not empty, and has exactly these axes, until `len` is at most `most`.
pub(super) fn totals<A: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    axes: Axes,
    most: usize,
) -> Result<Buffer<A>> {
    debug_assert_eq!(source.len(), axes.outer * axes.len * axes.inner);
    let partial = level(call, source, operator, axes)?;
    let len = partial.len() / axes.lines();
    if len <= most {
        return Ok(partial);
    }
    totals(call, &Source::plain(call.read(&partial)?)?, operator, Axes { len, ..axes }, most)
}

/// Shortens the middle axis once, by the kernel that suits the axes.
fn level<A: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    axes: Axes,
) -> Result<Buffer<A>> {
    let profile = call.profile();
    let ordered = Workload::Ordered { bytes: size_of::<A>() };
    let has_short_rows = axes.outer > 1 && axes.len < profile.shortest_tiled_row();
    if axes.inner > 1 || has_short_rows && !profile.has_groups() {
        return piece_totals(call, source, operator, axes, &trace_once(param::<A>)?);
    }
    if has_short_rows {
        let reduce = call.program(&BY_ROWS, ordered, source).operator(operator).build()?;
        if axes.len <= reduce.shape.tile() {
            return row_totals(&reduce, axes);
        }
    }
    let workload = if operator.commutes { Workload::Fold } else { ordered };
    let reduce =
        call.program(&BY_TILES, workload, source).quad_loads().operator(operator).build()?;
    tile_totals(&reduce, axes.outer, profile.fold_run(reduce.shape, source.len()))
}

/// The total of each `run` elements of each of `rows` equal rows, from a program that holds
/// [`TILES`]. A run is at most the program's tile.
pub(crate) fn tile_totals<A: ClType>(
    program: &Launcher,
    rows: usize,
    run: usize,
) -> Result<Buffer<A>> {
    let row_len = program.len() / rows;
    let row_tiles = row_len.div_ceil(run);
    // SAFETY: each group reads one run of one row, and writes its own total.
    unsafe {
        let mut totals = program.call.queue.uninit(rows * row_tiles)?;
        let (row_len, tiles, run) = (row_len as u64, row_tiles as u32, run as u32);
        program.launch("reduce_tiles", totals.len(), &[&row_len, &tiles, &run, &&mut totals])?;
        Ok(totals)
    }
}

fn row_totals<A: ClType>(program: &Launcher, axes: Axes) -> Result<Buffer<A>> {
    let groups = axes.outer.div_ceil(program.shape.tile() / axes.len);
    // SAFETY: each group reads the whole rows that fit in its tile, and writes their totals.
    unsafe {
        let mut totals = program.call.queue.uninit(axes.outer)?;
        program.launch("reduce_rows", groups, &[&(axes.len as u32), &&mut totals])?;
        Ok(totals)
    }
}

/// `finish` gives an `R`.
fn piece_totals<A: ClType, R: ClType>(
    call: &Call,
    source: &Source<A>,
    operator: &Operator<A>,
    Axes { outer, len, inner }: Axes,
    finish: &Function,
) -> Result<Buffer<R>> {
    let reduce = call.program(&BY_PIECES, Workload::Piece, source).operator(operator);
    let reduce = reduce.function("finish", finish).alias::<R>("result_t").build()?;
    let steps = STEPS * size_of::<A>().div_ceil(source.bytes_per_element().max(1));
    let pieces = len.div_ceil(steps);
    let interleaved = u32::from(operator.commutes && reduce.shape.group > 1 && inner < 32);
    let count = outer * pieces * inner;
    let [len, inner, pieces, total_count] = [len, inner, pieces, count].map(|n| n as u64);
    // SAFETY: the pieces of a line divide its `len` elements, and each has its own total.
    unsafe {
        let mut totals = call.queue.uninit(count)?;
        reduce.launch(
            "reduce_pieces",
            reduce.shape.tiles(count),
            &[&len, &inner, &pieces, &(steps as u32), &interleaved, &&mut totals, &total_count],
        )?;
        Ok(totals)
    }
}
