//! A step that allocates a buffer, has a kernel write it, waits, and drops it.
#![allow(unsafe_code)]

use crate::Result;
use crate::bench::Bench;
use crate::data::{Affine, KIB, MIB, random_words, show_bytes, source};
use crate::libraries::{Libraries, Library, entries};
use crate::measure::{Entry, entry, timed};
use crate::peers::Peer;
use crate::table::Table;

pub fn run(bench: &Bench) -> Result {
    let libraries = Libraries::open(&bench.queue)?;
    let pyopencl = Peer::PyOpenCl.start(bench)?;
    let title = "A step with a temporary (ferrocl's is zeroed, except for `uninit`)";
    let ours = [Libraries::OURS, &["`uninit`"]].concat();
    let table = Table::new(bench, title, [&ours, Libraries::PEERS, &["PyOpenCL"]]);
    for bytes in bench.sizes(&[400, 50 * KIB, 300 * KIB, MIB, 50 * MIB], &[400, MIB], usize::MAX) {
        let len = bytes / 4;
        let entries = || {
            let mut entries = entries!(libraries, ordinary_step(len));
            // SAFETY: the step's kernel writes every element before anything reads it.
            let uninit = move || Ok(unsafe { bench.queue.uninit(len) }?);
            entries.insert(2, step(&libraries.explicit, len, uninit)?);
            entries.push(pyopencl.as_ref().and_then(|peer| peer.entry("temporary", len)));
            Ok(entries)
        };
        let has_goal = bench.on_gpu && bytes <= MIB;
        table.row(&show_bytes(bytes), entries, |times| has_goal.then(|| times.at_least(4.0)));
    }
    Ok(())
}

fn ordinary_step<L: Library>(library: &L, len: usize) -> Result<Entry<'_>> {
    step(library, len, move || library.allocate(len))
}

fn step<'a, L: Library>(
    library: &'a L,
    len: usize,
    allocate: impl Fn() -> Result<L::Buffer> + 'a,
) -> Result<Entry<'a>> {
    let kernel = library.build(&source(0))?;
    let input = random_words(len);
    let x = library.upload(&input)?;
    Ok(entry(move |verify| {
        let (seconds, ()) = timed(|| {
            let mut temporary = allocate()?;
            library.launch(&kernel, len, &x, &mut temporary)?;
            library.finish()?;
            if verify {
                Affine::check(&input, 1, &library.download(&temporary, len)?)?;
            }
            Ok(())
        })?;
        Ok(seconds)
    }))
}
