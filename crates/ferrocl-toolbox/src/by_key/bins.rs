//! Sums by bin, in tables in local memory.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Local, Result};

use crate::engine::{Algorithm, Call, Pass, Source, Workload};
use crate::expr::Function;
use crate::operator::Operator;
use crate::reduce::column_totals;

static BINS: Algorithm = Algorithm { name: "bins", files: &[include_str!("bins.cl")] };

/// A group's input takes at least this many times the room of its totals.
const INPUT_TO_TOTALS: usize = 8;
/// A work-item adds at most about this many values in a row, unless its totals need a longer run.
const LONGEST_CHAIN: usize = 4096;

/// How many work-items can each have a table of `bins` totals. It is `None` if they are so few that
/// sorting is quicker.
pub(super) fn tables_that_fit<A>(call: &Call, bins: usize) -> Option<usize> {
    let profile = call.profile();
    let tables = profile.local_memory * 3 / 4 / size_of::<A>() / bins;
    (tables >= 4).then(|| 1 << tables.ilog2().min(8))
}

/// The total of the values in each bin, which `bin_of` gives as a `u64` from the value's key. The
/// keys are as many as the values. Neither they nor the bins are none.
pub(super) fn totals<K: ClType, A: ClType>(
    call: &Call,
    (keys, bin_of): (&BufferSlice<K>, &Function),
    values: &Source<A>,
    sum: &Operator<A>,
    (bins, tables): (usize, usize),
) -> Result<Buffer<A>> {
    let program = call.program(&BINS, Workload::Bins { largest_group: tables }, values);
    let program = program.operator(sum).alias::<K>("keys_t").function("bin_of", bin_of).build()?;
    let (len, shape) = (keys.len(), program.shape);
    let bytes = size_of::<K>() + values.bytes_per_element();
    let least = (INPUT_TO_TOTALS * bins * size_of::<A>() / bytes)
        .min(2 * LONGEST_CHAIN * shape.group.max(32));
    let run = program.spread_run().min(LONGEST_CHAIN * shape.group).max(least);
    let (groups, table) = (len.div_ceil(run), Local::<A>::new(bins * shape.group));
    // SAFETY: the kernel checks each bin, has a column of the table for each work-item, and writes
    // every bin's total for its group.
    let totals = unsafe {
        let mut totals = call.queue.uninit::<A>(groups * bins)?;
        let args: [&dyn Pass; 5] =
            [&call.read(keys)?, &(run as u32), &(bins as u32), &table, &&mut totals];
        program.launch("sum_bins", groups, &args)?;
        totals
    };
    if groups == 1 { Ok(totals) } else { column_totals(call, &totals, bins, sum) }
}
