//! Radix sort, a byte of the rank at a time.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{BufferSlice, Result};

use super::sides::{Side, in_passes};
use crate::engine::{
    Algorithm, Builder, COLLECTIVE, Call, LOOK_BACK, Launcher, OrNull, Pass, Source, View, Workload,
};
use crate::expr::Function;
use crate::operator::Operator;
use crate::scalar::Integer;
use crate::scan::{Prefix, scan_in_place};

const PLACES: &str = include_str!("places.cl");
static ONE_TILE: Algorithm =
    Algorithm { name: "sort a tile", files: &[COLLECTIVE, PLACES, include_str!("one_tile.cl")] };
const DISTRIBUTE: &str = include_str!("distribute.cl");
static COUNTED: Algorithm = Algorithm {
    name: "radix sort",
    files: &[COLLECTIVE, PLACES, include_str!("count.cl"), DISTRIBUTE],
};
static SWEPT: Algorithm = Algorithm {
    name: "radix sweep",
    files: &[COLLECTIVE, LOOK_BACK, PLACES, include_str!("sweep.cl"), DISTRIBUTE],
};

const DIGITS: usize = 256;
/// A group's elements take at least this many times the room of its row of the table.
const ELEMENTS_TO_TABLE: usize = 10;

/// The same where the table comes on top of a whole copy and a window's sort.
const ELEMENTS_TO_SMALL_TABLE: usize = 100;
/// `sweep.cl` has 30 bits for a place.
const MOST_TO_SWEEP: usize = (1 << 30) - 1;

/// The mutable views that a pass writes, which are of one length.
#[derive(Clone, Copy)]
pub(super) enum Outputs<'a> {
    /// The keys, and a payload from one view to another.
    Keys(&'a View<'a>, Option<(&'a View<'a>, &'a View<'a>)>),
    /// Where each key was.
    Positions(&'a View<'a>),
}

impl<'a> Outputs<'a> {
    fn between(from: &'a Side<'a>, to: &'a Side<'a>) -> Self {
        Self::Keys(&to.keys, from.payload.as_ref().zip(to.payload.as_ref()))
    }

    fn payload(self) -> Option<&'a View<'a>> {
        match self {
            Self::Keys(_, payload) => payload.map(|(_, to)| to),
            Self::Positions(positions) => Some(positions),
        }
    }
}

/// A program of `count.cl` and `distribute.cl`, and how its groups share the work.
struct Counted<'a> {
    program: Launcher<'a>,
    run: usize,
    is_scanned: bool,
    used_digits: usize,
}

pub(super) struct Radix<'a> {
    pub call: &'a Call,
    /// From an element to an unsigned number of `rank_bytes` bytes.
    pub rank: Function,
    pub rank_bytes: usize,
}

impl Radix<'_> {
    /// Sorts `keys`, and moves `payload` along with them.
    pub fn sort<K: ClType, V: ClType>(
        &self,
        keys: &mut BufferSlice<K>,
        mut payload: Option<&mut BufferSlice<V>>,
    ) -> Result<()> {
        if !super::needs_sorting(keys.len(), payload.as_deref())? {
            return Ok(());
        }
        let (len, bytes) =
            (keys.len(), size_of::<K>() + payload.as_ref().map_or(0, |_| size_of::<V>()));
        let one_tile = Workload::Radix { bytes, staged: bytes, most_items: 17 };
        if len <= self.call.profile().expected_tile(one_tile) {
            let side = Side::modifying(self.call, keys, payload.as_deref_mut())?;
            if self.sort_tile::<K>(&side, one_tile)? {
                return Ok(());
            }
        }
        in_passes(self.call, keys, payload, |sides| {
            let source = Source::<K>::plain(sides[0].keys.clone())?;
            if !self.sweep(&source, sides)? {
                let out = Outputs::between(&sides[0], &sides[1]);
                let counted = self.counted(&source, out, None, ELEMENTS_TO_TABLE)?;
                for (shift, from, out) in self.passes(sides) {
                    counted.pass(&counted.program.reading(from), shift, out)?;
                }
            }
            Ok(self.rank_bytes)
        })
    }

    /// One pass from `source`, of which `out` gets as many elements as it holds. `classes` is a number
    /// of digits that is known to fill it, and the highest digit that there is.
    pub fn distribute<K: ClType>(
        &self,
        source: &Source<K>,
        out: Outputs,
        classes: Option<usize>,
        is_short_of_room: bool,
    ) -> Result<()> {
        let ratio = if is_short_of_room { ELEMENTS_TO_SMALL_TABLE } else { ELEMENTS_TO_TABLE };
        let counted = self.counted(source, out, classes, ratio)?;
        counted.pass(&counted.program, 0, out)
    }

    /// The shift, input and outputs of each pass.
    fn passes<'a>(
        &self,
        sides: &'a [Side<'a>; 2],
    ) -> impl Iterator<Item = (u32, &'a View<'a>, Outputs<'a>)> {
        (0..self.rank_bytes).map(|byte| {
            let (from, to) = (&sides[byte % 2], &sides[1 - byte % 2]);
            (8 * byte as u32, &from.keys, Outputs::between(from, to))
        })
    }

    fn program<'a, K: ClType>(
        &'a self,
        algorithm: &'static Algorithm,
        workload: Workload,
        source: &'a Source<K>,
        payload: Option<&View>,
    ) -> Result<Builder<'a>> {
        Ok(self
            .call
            .program(algorithm, workload, source)
            .operator(&Operator::<u32>::sum()?)
            .function("rank", &self.rank)
            .alias_of("payload_t", payload.map_or(u8::INFO, |it| it.element))
            .define("PAYLOAD", payload.is_some()))
    }

    /// It is false if the compiled tile turns out too small.
    fn sort_tile<K: ClType>(&self, side: &Side, workload: Workload) -> Result<bool> {
        let source = Source::<K>::plain(side.keys.clone())?;
        let program = self.program(&ONE_TILE, workload, &source, side.payload.as_ref())?.build()?;
        if program.tiles() > 1 {
            return Ok(false);
        }
        let args: [&dyn Pass; 3] = [&(8 * self.rank_bytes as u32), &side.keys, &side.payload()];
        // SAFETY: the elements fit in the tile, and the kernel stays below their number.
        unsafe { program.launch("sort_tile", 1, &args).map(|()| true) }
    }

    /// All the passes, if the device can look back. It is false if not, and for a single pass, which
    /// gains nothing by it.
    fn sweep<K: ClType>(&self, source: &Source<K>, sides: &[Side; 2]) -> Result<bool> {
        let (profile, len) = (self.call.profile(), source.len());
        if !profile.looks_back() || len > MOST_TO_SWEEP || self.rank_bytes == 1 {
            return Ok(false);
        }
        let payload = sides[0].payload.as_ref();
        let (workload, _) = profile.radix_pass(size_of::<K>(), element_size(payload), len);
        // Wide elements leave room only for smaller groups, which have no work-item for each digit.
        if profile.expected_tile(workload) < DIGITS {
            return Ok(false);
        }
        // A row of the table would be a sixth of a tile of single bytes.
        if size_of::<K>() + element_size(payload) == 1 {
            return Ok(false);
        }
        let program = self.program(&SWEPT, workload, source, payload)?;
        let program = program
            .index_type(len)
            .define("SWEEPS", true)
            .define("PASSES", self.rank_bytes)
            .define("KEEPS_KEYS", true)
            .build()?;
        if program.shape.group != DIGITS {
            return Ok(false);
        }
        let (tiles, run) = (program.tiles(), program.spread_run());
        let mut table = self.call.queue.zeros::<u32>((1 + self.rank_bytes + tiles) * DIGITS)?;
        // SAFETY: the table is zeroed, and has the rows that `sweep.cl` lists.
        unsafe {
            program.launch("count_all_digits", len.div_ceil(run), &[&(run as u32), &&mut table])?;
            for (shift, from, out) in self.passes(sides) {
                distribute(&program.reading(from), program.shape.tile(), shift, &&mut table, out)?;
            }
        }
        Ok(true)
    }

    fn counted<'a, K: ClType>(
        &'a self,
        source: &'a Source<K>,
        out: Outputs,
        classes: Option<usize>,
        elements_to_table: usize,
    ) -> Result<Counted<'a>> {
        let (profile, len) = (self.call.profile(), source.len());
        let payload = element_size(out.payload());
        let index_size = if u32::try_from(len).is_ok() { 4 } else { 8 };
        let (workload, run) = profile.radix_pass(size_of::<K>(), payload, len);
        let run =
            run.max((elements_to_table * DIGITS * index_size).div_ceil(size_of::<K>() + payload));
        // A CPU's tile is only where it gathers elements, so its runs need not be whole ones.
        let in_tiles = profile.has_groups() || profile.limits_loops;
        let groups =
            len.div_ceil(run.max(if in_tiles { profile.expected_tile(workload) } else { 0 }));
        let is_scanned =
            groups > profile.most_radix_groups() || index_size > 4 || classes.is_some();
        let used_digits = classes.map_or(DIGITS, |classes| classes + 1);
        let program = self
            .program(&COUNTED, workload, source, out.payload())?
            .index_type(len)
            .define("SWEEPS", false)
            .define("KEEPS_KEYS", matches!(out, Outputs::Keys(..)))
            .define("CLASSES", classes.unwrap_or(0))
            .define("USED_DIGITS", used_digits)
            .define("SCANNED", is_scanned)
            .build()?;
        let run = if in_tiles { profile.run(program.shape, run) } else { run };
        Ok(Counted { run, program, is_scanned, used_digits })
    }
}

impl Counted<'_> {
    /// `program` is this one, which may be reading another input.
    fn pass(&self, program: &Launcher, shift: u32, out: Outputs) -> Result<()> {
        match u32::try_from(program.len()) {
            Ok(_) => self.pass_with_places::<u32>(program, shift, out),
            Err(_) => self.pass_with_places::<u64>(program, shift, out),
        }
    }

    fn pass_with_places<I: Integer>(
        &self,
        program: &Launcher,
        shift: u32,
        out: Outputs,
    ) -> Result<()> {
        let (call, groups) = (&program.call.step(), program.len().div_ceil(self.run));
        // SAFETY: the table has a row for each group, which `count_digits` fills. Both kernels take the
        // same digits from the same elements.
        unsafe {
            let mut table = call.queue.uninit::<I>(self.used_digits * groups)?;
            program.launch("count_digits", groups, &[&(self.run as u32), &shift, &&mut table])?;
            if self.is_scanned {
                let sum = Operator::<I>::sum()?;
                scan_in_place(call, &call.modify(&mut table)?, &sum, Prefix::Exclusive)?;
            }
            distribute(program, self.run, shift, &&table, out)
        }
    }
}

fn element_size(payload: Option<&View>) -> usize {
    payload.map_or(0, |payload| payload.element.size)
}

/// # Safety
///
/// `table` is what the program's `distribute` needs for this run and shift, and the program was built
/// for outputs of this kind.
unsafe fn distribute(
    program: &Launcher,
    run: usize,
    shift: u32,
    table: &dyn Pass,
    out: Outputs,
) -> Result<()> {
    let (len, keys, from) = match out {
        Outputs::Keys(keys, payload) => (keys.len, Some(keys), payload.map(|(from, _)| from)),
        Outputs::Positions(positions) => (positions.len, None, None),
    };
    let views = [keys, from, out.payload()].map(OrNull);
    let args: [&dyn Pass; 7] =
        [&(run as u32), &shift, table, &(len as u64), &views[0], &views[1], &views[2]];
    // SAFETY: the table gives each element a place of its own, and no write passes the outputs' length.
    unsafe { program.launch("distribute", program.len().div_ceil(run), &args) }
}
