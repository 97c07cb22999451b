//! A step that allocates a buffer, has a kernel write it, waits, and drops it.
#![allow(unsafe_code)]

use crate::Result;
use crate::bench::Bench;
use crate::data::{Affine, KIB, MIB, random_words, show_bytes, source};
use crate::libraries::{Libraries, Library, entries};
use crate::measure::{Entry, entry, timed};
use crate::peers::Peer;
use crate::table::Table;

const LARGE: usize = 50 * MIB;

pub fn run(bench: &Bench) -> Result {
    let libraries = Libraries::open(&bench.queue)?;
    let pyopencl = Peer::PyOpenCl.start(bench)?;
    let title = "A step with a temporary (ferrocl's is zeroed, except for `uninit`)";
    let ours = [Libraries::OURS, &["`uninit`"]].concat();
    let table = Table::new(bench, title, [&ours, Libraries::PEERS, &["PyOpenCL"]]);
    let data = random_words(LARGE / 4);
    for bytes in bench.sizes(&[400, 50 * KIB, 300 * KIB, MIB, LARGE], &[400, MIB], usize::MAX) {
        let len = bytes / 4;
        // A driver may carve small buffers from a block, and free that block with the last of them.
        let inputs = [("large", &data[..]), ("small", &data[..len])];
        for (size, input) in inputs.into_iter().take(if bytes == LARGE { 1 } else { 2 }) {
            let entries = || {
                let mut entries = entries!(libraries, ordinary_step(input, len));
                // SAFETY: the step's kernel writes every element before anything reads it.
                let uninit = move || Ok(unsafe { bench.queue.uninit(len) }?);
                entries.insert(2, step(&libraries.explicit, input, len, uninit)?);
                entries.push(pyopencl.as_ref().and_then(|peer| peer.entry("temporary", len)));
                Ok(entries)
            };
            let case = format!("{}, from a {size} buffer", show_bytes(bytes));
            let has_goal = bench.on_gpu && bytes <= MIB;
            table.row(&case, entries, |times| has_goal.then(|| times.at_least(4.0)));
        }
    }
    Ok(())
}

fn ordinary_step<'a>(library: &'a impl Library, input: &'a [u32], len: usize) -> Result<Entry<'a>> {
    step(library, input, len, move || library.allocate(len))
}

/// The kernel reads the first `len` elements of `input`.
fn step<'a, L: Library>(
    library: &'a L,
    input: &'a [u32],
    len: usize,
    allocate: impl Fn() -> Result<L::Buffer> + 'a,
) -> Result<Entry<'a>> {
    let kernel = library.build(&source(0))?;
    let x = library.upload(input)?;
    Ok(entry(move |verify| {
        let (seconds, ()) = timed(|| {
            let mut temporary = allocate()?;
            library.launch(&kernel, len, &x, &mut temporary)?;
            library.finish()?;
            if verify {
                Affine::check(&input[..len], 1, &library.download(&temporary, len)?)?;
            }
            Ok(())
        })?;
        Ok(seconds)
    }))
}
