//! The first call of each primitive in a process, which builds its kernels.

use std::array;
use std::process::Command;

use crate::Result;
use crate::bench::Bench;
use crate::peers::Peer;
use crate::process::Server;
use crate::serve;
use crate::suites::primitives::OPERATIONS;
use crate::table::Table;

const LEN: usize = 100_003;
/// On PoCL a program enters the cache only after as many processes as it has kernels.
const WARMING_PROCESSES: usize = 8;
const NO_CACHES: [(&str, &str); 4] = [
    ("FERROCL_CACHE", "off"),
    ("PYOPENCL_NO_CACHE", "1"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("POCL_KERNEL_CACHE", "0"),
];

pub fn run(bench: &Bench) -> Result {
    let title = "The first call of a primitive, with no caches (one run each)";
    let columns: [&[&str]; 3] = [
        &["ferrocl"],
        &["Boost.Compute", "PyOpenCL"],
        &["ferrocl, driver's cache", "ferrocl, cached"],
    ];
    let table = Table::new(bench, title, columns);

    let uncached = [
        Some(serve::command(serve::TOOLBOX)?),
        Peer::BoostCompute.command(bench),
        Peer::PyOpenCl.command(bench),
    ];
    let mut columns = Vec::new();
    for command in uncached {
        columns.push(command.map(|mut command| first_calls(command.envs(NO_CACHES))).transpose()?);
    }
    let cache = tempfile::tempdir()?;
    let mut cached = serve::command(serve::TOOLBOX)?;
    for _ in 0..WARMING_PROCESSES {
        _ = first_calls(cached.env("FERROCL_CACHE", cache.path()))?;
    }
    columns.push(Some(first_calls(serve::command(serve::TOOLBOX)?.env("FERROCL_CACHE", "off"))?));
    columns.push(Some(first_calls(&mut cached)?));

    for operation in OPERATIONS {
        let results = columns.iter_mut().map(|column| column.as_mut()?.next()).collect();
        table.print(operation, results, |_| None);
    }
    Ok(())
}

fn first_calls(command: &mut Command) -> Result<array::IntoIter<Result<f64>, 4>> {
    let server = Server::start(command)?;
    Ok(OPERATIONS.map(|operation| server.first_call(operation, LEN)).into_iter())
}
