//! Copies and fills, and the transfers that use other kinds of memory.

use ferrocl::prelude::*;

use crate::Result;
use crate::bench::Bench;
use crate::data::{KIB, MIB, check, random_words, show_bytes};
use crate::libraries::{Libraries, Library, entries};
use crate::measure::{Entry, entry, timed, transferring};
use crate::table::Table;

pub fn run(bench: &Bench) -> Result {
    let libraries = &Libraries::open(&bench.queue)?;
    let sizes = bench.sizes(&[3000, 1000 * KIB, 50 * MIB], &[1000 * KIB], usize::MAX);

    let table = Table::new(bench, "On the device", [Libraries::OURS, Libraries::PEERS, &[]]);
    for (name, is_copy) in [("copy", true), ("fill", false)] {
        for &bytes in &sizes {
            let data = random_words(bytes / 4);
            let entries = || Ok(entries!(libraries, copy_or_fill(is_copy, &data)));
            let case = format!("{name} {}", show_bytes(bytes));
            table.row(&case, entries, |times| Some(times.at_least(0.95)));
        }
    }

    let title = "Other kinds of memory, beside the peers' plain transfers";
    let table = Table::new(bench, title, [&["ferrocl"], Libraries::PEERS, &[]]);
    let has_svm = bench.device().svm_capabilities().is_ok_and(|kinds| !kinds.is_empty());
    let ours = &libraries.explicit;
    for &bytes in &sizes {
        let data = &random_words(bytes / 4)[..];
        for (verb, is_upload) in [("write", true), ("read", false)] {
            let row = |kind: &str, entry: Result<Entry<'_>>| {
                let (ocl, opencl3) = (&libraries.ocl, &libraries.opencl3);
                let entries = || {
                    let with_ocl =
                        plain(ocl, is_upload, (data, data.to_vec()), ocl.allocate(data.len())?)?;
                    let buffer = opencl3.allocate(data.len())?;
                    Ok(vec![
                        entry?,
                        with_ocl,
                        plain(opencl3, is_upload, (data, data.to_vec()), buffer)?,
                    ])
                };
                table.row(&format!("{verb} {}, {kind}", show_bytes(bytes)), entries, |_| None);
            };
            let mut pinned = Pinned::zeros(data.len())?;
            pinned.copy_from_slice(data);
            row("`Pinned`", plain(ours, is_upload, (data, pinned), Buffer::zeros(data.len())?));
            row("mapped", mapped(is_upload, data));
            if has_svm {
                let shared = bench.queue.svm(data.len(), Svm::Coarse)?;
                row("coarse SVM", plain(ours, is_upload, (data, data.to_vec()), shared));
            }
        }
    }
    Ok(())
}

fn copy_or_fill<'a>(
    library: &'a impl Library,
    is_copy: bool,
    data: &'a [u32],
) -> Result<Entry<'a>> {
    let len = data.len();
    let (from, mut to) = (library.upload(data)?, library.allocate(len)?);
    Ok(entry(move |verify| {
        let (seconds, ()) = timed(|| {
            if is_copy {
                library.copy(&from, &mut to, len)?
            } else {
                library.fill(&mut to, data[0], len)?
            }
            library.finish()
        })?;
        if verify {
            let expected = if is_copy { data.to_vec() } else { vec![data[0]; len] };
            check(library.download(&to, len)? == expected)?;
        }
        Ok(seconds)
    }))
}

fn plain<'a, L: Library>(
    library: &'a L,
    is_upload: bool,
    host: (&'a [u32], impl std::ops::DerefMut<Target = [u32]> + 'a),
    buffer: L::Buffer,
) -> Result<Entry<'a>> {
    let write =
        |buffer: &mut L::Buffer, host: &[u32]| library.write(buffer, host).and(library.finish());
    transferring(is_upload, host, buffer, write, |buffer, host| library.read(buffer, host))
}

fn mapped(is_upload: bool, data: &[u32]) -> Result<Entry<'_>> {
    transferring(
        is_upload,
        (data, data.to_vec()),
        Buffer::zeros(data.len())?,
        |buffer, host| {
            buffer.with_mapped_mut(|mapped| mapped.copy_from_slice(host))?;
            Ok(buffer.queue().finish()?)
        },
        |buffer, host| Ok(buffer.with_mapped(|mapped| host.copy_from_slice(mapped))?),
    )
}
