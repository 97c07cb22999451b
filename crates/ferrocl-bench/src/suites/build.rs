//! From source text to a kernel, in a new process.

use crate::Result;
use crate::bench::Bench;
use crate::peers::Peer;
use crate::process::first_call;
use crate::serve;
use crate::table::Table;

pub fn run(bench: &Bench) -> Result {
    let columns = [&serve::LIBRARIES[..1], &serve::LIBRARIES[1..], &["PyOpenCL"]];
    let table = Table::new(bench, "Building a program in a new process", columns);
    let on_intel_cpu = !bench.on_gpu && bench.device().platform().name()?.contains("Intel");
    let reuse_goal = if on_intel_cpu { Some(10.0) } else { bench.gpu_goal(2.0) };
    let cache = tempfile::tempdir()?;

    for (case, goal, is_new) in
        [("built before", reuse_goal, false), ("never built", Some(0.91), true)]
    {
        let entries = || {
            let mut commands = Vec::new();
            for library in serve::LIBRARIES {
                commands.push(Some(serve::command(library)?));
            }
            commands.push(Peer::PyOpenCl.command(bench));
            let entries = commands.into_iter().map(|command| {
                let mut command = command?;
                command.env("FERROCL_CACHE", cache.path());
                // The drivers' own caches stay on, so each contender has salts of its own.
                let first = fastrand::u32(..);
                first_call(
                    command,
                    "build",
                    move || if is_new { fastrand::u32(..) } else { first } as usize,
                )
            });
            Ok(entries.collect())
        };
        table.row(case, entries, |times| goal.map(|goal| times.at_least(goal)));
    }
    Ok(())
}
