//! Programs: sources, diagnostics, type checks, linking, binaries, SPIR-V and the cache.

mod binaries;
mod cache;
mod defines;
mod diagnostics;
mod format_1;
mod handles;
mod linking;
mod sources;
mod spirv;
mod type_checks;

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use ferrocl::program::ProgramBuilder;
use ferrocl::{Program, Result};
use ferrocl_tests::queue;

/// A program whose kernel `k` stores the value of `expression`.
fn storing(expression: &str) -> String {
    format!("kernel void k(global int* out) {{ out[0] = {expression}; }}\n")
}

/// What the kernel `k` stores.
fn run(program: &Program) -> i32 {
    let queue = program.context().default_queue_on(&program.devices()[0]).unwrap();
    let mut out = queue.zeros::<i32>(1).unwrap();
    // SAFETY: every `k` in these tests writes the one element.
    unsafe { queue.launch(&program.kernel("k").unwrap(), 1, (&mut out,)).unwrap() };
    queue.to_vec(&out).unwrap()[0]
}

fn build(builder: ProgramBuilder) -> Result<Program> {
    builder.build_in(queue().context())
}

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "`{expected}` is not in:\n{message}");
}
