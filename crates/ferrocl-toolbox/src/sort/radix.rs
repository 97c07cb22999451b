//! Radix sort, a byte of the rank at a time.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{BufferSlice, Result};

use super::sides::{Side, in_passes};
use crate::engine::{Algorithm, Builder, COLLECTIVE, Call, Pass, Source, Workload};
use crate::expr::Function;
use crate::operator::Operator;
use crate::scalar::Integer;
use crate::scan::{Prefix, scan_in_place};

const PLACES: &str = include_str!("places.cl");
static ONE_TILE: Algorithm =
    Algorithm { name: "sort a tile", files: &[COLLECTIVE, PLACES, include_str!("one_tile.cl")] };
static PASSES: Algorithm =
    Algorithm { name: "radix sort", files: &[COLLECTIVE, PLACES, include_str!("passes.cl")] };

const DIGITS: usize = 256;
/// A group's elements take at least this many times the room of its row of the table.
const ELEMENTS_TO_TABLE: usize = 10;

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
        let one_tile = Workload::Radix { bytes, most_items: 17 };
        if len <= self.call.profile().expected_tile(one_tile) {
            let side = Side::modifying(self.call, keys, payload.as_deref_mut())?;
            if self.sort_tile::<K>(&side, one_tile)? {
                return Ok(());
            }
        }
        match u32::try_from(len) {
            Ok(_) => self.sort_in_passes::<K, V, u32>(keys, payload, bytes),
            Err(_) => self.sort_in_passes::<K, V, u64>(keys, payload, bytes),
        }
    }

    fn program<'a, K: ClType>(
        &'a self,
        algorithm: &'static Algorithm,
        workload: Workload,
        source: &'a Source<K>,
        side: &Side,
    ) -> Result<Builder<'a>> {
        Ok(self
            .call
            .program(algorithm, workload, source)
            .operator(&Operator::<u32>::sum()?)
            .function("rank", &self.rank)
            .alias_of("payload_t", side.payload.as_ref().map_or(u8::INFO, |it| it.element))
            .define("PAYLOAD", side.payload.is_some()))
    }

    /// It is false if the compiled tile turns out too small.
    fn sort_tile<K: ClType>(&self, side: &Side, workload: Workload) -> Result<bool> {
        let source = Source::<K>::plain(side.keys.clone())?;
        let program = self.program(&ONE_TILE, workload, &source, side)?.build()?;
        if program.tiles() > 1 {
            return Ok(false);
        }
        let args: [&dyn Pass; 3] = [&(8 * self.rank_bytes as u32), &side.keys, &side.payload()];
        // SAFETY: the elements fit in the tile, and the kernel stays below their number.
        unsafe { program.launch("sort_tile", 1, &args).map(|()| true) }
    }

    /// Places are of type `I`.
    fn sort_in_passes<K: ClType, V: ClType, I: Integer>(
        &self,
        keys: &mut BufferSlice<K>,
        payload: Option<&mut BufferSlice<V>>,
        bytes: usize,
    ) -> Result<()> {
        let (call, profile, len) = (self.call, self.call.profile(), keys.len());
        let (workload, wanted_run) = profile.radix_pass(bytes, len);
        let wanted_run = wanted_run.max(ELEMENTS_TO_TABLE * DIGITS * size_of::<I>() / bytes);
        let expected_groups = len.div_ceil(wanted_run.max(profile.expected_tile(workload)));
        let scanned = expected_groups > profile.most_radix_groups() || size_of::<I>() > 4;

        in_passes(call, keys, payload, |sides| {
            let source = Source::<K>::plain(sides[0].keys.clone())?;
            let program = self.program(&PASSES, workload, &source, &sides[0])?;
            let program = program.alias::<I>("index_t").define("SCANNED", scanned).build()?;
            let run = profile.run(program.shape, wanted_run);
            let groups = len.div_ceil(run);
            // SAFETY: `count_digits` fills the table in each pass.
            let mut table = unsafe { call.queue.uninit::<I>(DIGITS * groups)? };
            for byte in 0..self.rank_bytes {
                let (from, to) = (&sides[byte % 2], &sides[1 - byte % 2]);
                let program = program.reading(&from.keys);
                let (run, shift) = (run as u32, 8 * byte as u32);
                // SAFETY: the table has a row for each group.
                unsafe { program.launch("count_digits", groups, &[&run, &shift, &&mut table])? };
                if scanned {
                    let sum = Operator::<I>::sum()?;
                    scan_in_place(call, &call.modify(&mut table)?, &sum, Prefix::Exclusive)?;
                }
                let args: [&dyn Pass; 6] =
                    [&run, &shift, &&table, &to.keys, &from.payload(), &to.payload()];
                // SAFETY: both kernels take the same digits from the same elements, so the table gives
                // each a place of its own in `to`. Whatever the digits, no write passes the length.
                unsafe { program.launch("distribute", groups, &args)? };
            }
            Ok(self.rank_bytes)
        })
    }
}
