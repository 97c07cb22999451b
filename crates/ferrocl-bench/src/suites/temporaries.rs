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
    let table = Table::new(bench, title, [&ours, Libraries::PEERS, &["PyOpenCL", "no temporary"]]);
    // NVIDIA packs small buffers into blocks of 2 MiB, so a temporary is cheap there for as long as
    // another small buffer keeps its block alive.
    for (company, least_input) in [("small", 0), ("large", 4 * MIB)] {
        for bytes in bench.sizes(&[400, 50 * KIB, MIB, 50 * MIB], &[400, MIB], usize::MAX) {
            if bytes > MIB && least_input == 0 {
                continue;
            }
            let size = Size { len: bytes / 4, input_len: bytes.max(least_input) / 4 };
            let entries = || {
                let mut entries = entries!(libraries, ordinary_step(size));
                // SAFETY: the step's kernel writes every element before anything reads it.
                let uninit = move || Ok(unsafe { bench.queue.uninit(size.len) }?);
                entries.insert(2, step(&libraries.explicit, size, uninit)?);
                entries.push(pyopencl.as_ref().and_then(|peer| peer.entry("temporary", size.len)));
                entries.push(without_temporary(&libraries.explicit, size)?);
                Ok(entries)
            };
            let (case, has_goal) =
                (format!("{}, {company} input", show_bytes(bytes)), bench.on_gpu && bytes <= MIB);
            table.row(&case, entries, |times| has_goal.then(|| times.at_least(4.0)));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Size {
    len: usize,
    input_len: usize,
}

/// The launch and the wait alone, which no pool can go below.
fn without_temporary<L: Library>(library: &L, size: Size) -> Result<Entry<'_>> {
    let (kernel, input) = (library.build(&source(0))?, random_words(size.input_len));
    let (x, mut y) = (library.upload(&input)?, library.allocate(size.input_len)?);
    Ok(entry(move |verify| {
        let (seconds, ()) =
            timed(|| library.launch(&kernel, size.len, &x, &mut y).and(library.finish()))?;
        if verify {
            Affine::check(
                &input[..size.len],
                1,
                &library.download(&y, size.input_len)?[..size.len],
            )?;
        }
        Ok(seconds)
    }))
}

fn ordinary_step<'a>(library: &'a impl Library, input: &'a [u32], len: usize) -> Result<Entry<'a>> {
    step(library, input, len, move || library.allocate(len))
}

/// The kernel reads the first `len` elements of `input`.
fn step<'a, L: Library>(
    library: &'a L,
    input: &'a [u32],
    Size { len, input_len }: Size,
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
