//! A whole job: upload, ten kernels that each write a new buffer, download.

use std::cell::RefCell;

use crate::Result;
use crate::bench::Bench;
use crate::data::{Affine, GIB, MIB, random_words, show_bytes, source};
use crate::libraries::{Libraries, Library, entries};
use crate::measure::{Entry, entry, timed};
use crate::table::Table;

const KERNELS: usize = 10;

pub fn run(bench: &Bench) -> Result {
    let libraries = Libraries::open(&bench.queue)?;
    let title = "Upload, ten kernels with temporaries, download";
    let table = Table::new(bench, title, [Libraries::OURS, Libraries::PEERS, &[]]);
    for bytes in bench.sizes(&[50 * MIB, GIB], &[50 * MIB], 50 * MIB) {
        let input = random_words(bytes / 4);
        let output = RefCell::new(input.clone());
        let entries = || Ok(entries!(libraries, job(&input, &output)));
        table.row(&show_bytes(bytes), entries, |times| (bytes == GIB).then(|| times.at_least(3.0)));
    }
    Ok(())
}

fn job<'a>(
    library: &'a impl Library,
    input: &'a [u32],
    output: &'a RefCell<Vec<u32>>,
) -> Result<Entry<'a>> {
    let kernel = library.build(&source(0))?;
    Ok(entry(move |verify| {
        let output = &mut output.borrow_mut()[..];
        if verify {
            output.fill(0);
        }
        let (seconds, ()) = timed(|| {
            let mut x = library.upload(input)?;
            for _ in 0..KERNELS {
                let mut y = library.allocate(input.len())?;
                library.launch(&kernel, input.len(), &x, &mut y)?;
                x = y;
            }
            library.read(&x, output)
        })?;
        if verify {
            Affine::check(input, KERNELS, output)?;
        }
        Ok(seconds)
    }))
}
