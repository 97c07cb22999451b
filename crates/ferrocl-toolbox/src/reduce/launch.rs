//! Reducing along one axis, level by level.
#![allow(unsafe_code)]

use ferrocl_core::{Buffer, Queue, Result};

use crate::engine::{Algorithm, COLLECTIVE, Engine, Job, Launcher, Source, View, Workload};
use crate::operator::{Accumulator, Operator};

pub(crate) const TILES: &str = include_str!("tiles.cl");

static BY_TILES: Algorithm = Algorithm { name: "reduce", files: &[COLLECTIVE, TILES] };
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

/// The total of a source that is not empty.
pub(super) fn total<A: Accumulator>(
    queue: Queue,
    source: &Source<A>,
    operator: &Operator<A>,
) -> Result<A> {
    let engine = Engine::new(queue)?;
    let axes = Axes { outer: 1, len: source.len(), inner: 1 };
    engine.queue.get(&*totals(&engine, source, operator, axes)?, 0)
}

/// The totals `[outer][inner]` of a source that is not empty, and has exactly those axes.
pub(super) fn totals<A: Accumulator>(
    engine: &Engine,
    source: &Source<A>,
    operator: &Operator<A>,
    axes: Axes,
) -> Result<Buffer<A>> {
    debug_assert_eq!(source.len(), axes.outer * axes.len * axes.inner);
    let fills_groups = axes.outer == 1 || axes.len >= engine.profile().shortest_tiled_row();
    let partial = if axes.inner == 1 && fills_groups {
        let workload = if operator.commutes {
            Workload::Fold
        } else {
            Workload::Ordered { bytes: size_of::<A>() }
        };
        let reduce = Job::new(&BY_TILES, workload, source).operator(operator).build(engine)?;
        tile_totals(engine, &reduce, axes.outer)?
    } else {
        piece_totals(engine, source, operator, axes)?
    };
    match partial.len() / (axes.outer * axes.inner) {
        1 => Ok(partial),
        len => totals(engine, &Source::plain(&View::of(&partial))?, operator, Axes { len, ..axes }),
    }
}

/// The total of each tile of each of `rows` equal rows, from a program that holds [`TILES`].
pub(crate) fn tile_totals<A: Accumulator>(
    engine: &Engine,
    program: &Launcher,
    rows: usize,
) -> Result<Buffer<A>> {
    let row_len = program.len() / rows;
    let row_tiles = program.shape.tiles(row_len);
    // SAFETY: each group reads one tile of one row, and writes its own total.
    unsafe {
        let mut totals = engine.queue.uninit(rows * row_tiles)?;
        let (row_len, tiles) = (row_len as u64, row_tiles as u32);
        program.launch("reduce_tiles", totals.len(), &[&row_len, &tiles, &&mut totals])?;
        Ok(totals)
    }
}

fn piece_totals<A: Accumulator>(
    engine: &Engine,
    source: &Source<A>,
    operator: &Operator<A>,
    Axes { outer, len, inner }: Axes,
) -> Result<Buffer<A>> {
    let reduce = Job::new(&BY_PIECES, Workload::Piece, source).operator(operator).build(engine)?;
    let steps = STEPS * size_of::<A>().div_ceil(source.bytes_per_element());
    let pieces = len.div_ceil(steps);
    let interleaved = u32::from(operator.commutes && reduce.shape.group > 1 && inner < 32);
    let count = outer * pieces * inner;
    let [len, inner, pieces, total_count] = [len, inner, pieces, count].map(|n| n as u64);
    // SAFETY: the pieces of a line divide its `len` elements, and each has its own total.
    unsafe {
        let mut totals = engine.queue.uninit(count)?;
        reduce.launch(
            "reduce_pieces",
            reduce.shape.tiles(count),
            &[&len, &inner, &pieces, &(steps as u32), &interleaved, &&mut totals, &total_count],
        )?;
        Ok(totals)
    }
}
