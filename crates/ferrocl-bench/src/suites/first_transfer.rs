//! The first large transfer of a process, which pays for any setting up.

use crate::Result;
use crate::bench::Bench;
use crate::data::{MIB, show_bytes};
use crate::process::first_call;
use crate::serve;
use crate::table::Table;

pub fn run(bench: &Bench) -> Result {
    let title = "The first transfer of a process";
    let table = Table::new(bench, title, [&serve::LIBRARIES[..1], &serve::LIBRARIES[1..], &[]]);
    for operation in ["write", "read"] {
        for bytes in bench.sizes(&[17 * MIB, 257 * MIB], &[17 * MIB], usize::MAX) {
            let entry =
                |library| Ok(first_call(serve::command(library)?, operation, move || bytes / 4));
            let entries = || serve::LIBRARIES.into_iter().map(entry).collect();
            let case = format!("{operation} {}", show_bytes(bytes));
            let goal = if bytes >= 256 * MIB { bench.transfer_goal(bytes) } else { 0.95 };
            table.row(&case, entries, |times| Some(times.at_least(goal)));
        }
    }
    Ok(())
}
