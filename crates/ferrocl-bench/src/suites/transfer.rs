//! Uploads and downloads of ordinary host memory.

use std::cell::RefCell;
use std::mem::take;

use crate::Result;
use crate::bench::Bench;
use crate::data::{GIB, KIB, MIB, check, random_words, show_bytes, source};
use crate::libraries::{Libraries, Library, NonBlocking, Raw, entries};
use crate::measure::{Entry, entry, timed};
use crate::table::{Goal, Table, Times};

const SIZES: [usize; 11] = [
    4,
    3000,
    100 * KIB,
    1000 * KIB,
    3 * MIB,
    7 * MIB,
    17 * MIB + 4,
    50 * MIB,
    130 * MIB,
    257 * MIB,
    GIB,
];
const QUICK_SIZES: [usize; 6] = [4, 1000 * KIB, 3 * MIB, 7 * MIB, 17 * MIB + 4, 257 * MIB];

#[derive(Clone, Copy, PartialEq)]
enum Transfer {
    Write,
    FromSlice,
    Read,
    ToVec,
}

impl Transfer {
    const ALL: [(Self, &str); 4] = [
        (Self::Write, "write"),
        (Self::FromSlice, "from_slice"),
        (Self::Read, "read"),
        (Self::ToVec, "to_vec"),
    ];

    fn is_upload(self) -> bool {
        matches!(self, Self::Write | Self::FromSlice)
    }

    fn goal(self, bytes: usize, bench: &Bench, times: &Times) -> Goal {
        let speed_up = times.at_least(bench.transfer_goal(bytes));
        // A new vector's pages take longer to make than to fill.
        match bench.transfer_goal(bytes) > 1.0 && self != Self::ToVec {
            true if bytes >= 256 * MIB => speed_up.and(times.share_of_limit(0.9, "pinned")),
            true if bytes >= 16 * MIB => speed_up.and(times.share_of_limit(0.7, "pinned")),
            _ => speed_up,
        }
    }
}

pub fn run(bench: &Bench) -> Result {
    let libraries = Libraries::open(&bench.queue)?;
    let sizes = bench.sizes(&SIZES, &QUICK_SIZES, 257 * MIB);
    let most = sizes[sizes.len() - 1] / 4;
    let data = random_words(most);
    // The contenders share what they download into, since touching new pages is slow.
    let (host, pinned) =
        (RefCell::new(data.clone()), RefCell::new(Raw(&libraries.opencl3).pinned(most)?));
    // The peers' `to_vec` of 1 GiB would take most of the suite's time.
    let cases = Transfer::ALL.into_iter().flat_map(|(transfer, name)| {
        let sizes = sizes.iter().filter(move |&&bytes| transfer != Transfer::ToVec || bytes < GIB);
        sizes.map(move |&bytes| (transfer, bytes, format!("{name} {}", show_bytes(bytes))))
    });

    let table = Table::new(bench, "Transfers", [Libraries::OURS, Libraries::PEERS, &["pinned"]]);
    for (transfer, bytes, case) in cases.clone() {
        let data = &data[..bytes / 4];
        let entries = || {
            let mut entries = entries!(libraries, blocking(transfer, data, &host));
            entries.push(limit(&libraries.opencl3, transfer, data, &pinned)?);
            Ok(entries)
        };
        table.row(&case, entries, |times| Some(transfer.goal(bytes, bench, times)));
    }

    let title = "Non-blocking transfers, started and waited for";
    let table = Table::new(bench, title, [&["ferrocl"], Libraries::PEERS, &["pinned"]]);
    for (transfer, bytes, case) in
        cases.filter(|case| case.0 != Transfer::FromSlice && case.1 < GIB)
    {
        let data = &data[..bytes / 4];
        let entries = || {
            Ok(vec![
                non_blocking(&libraries.explicit, transfer, data)?,
                non_blocking(&libraries.ocl, transfer, data)?,
                non_blocking(&libraries.opencl3, transfer, data)?,
                limit(&libraries.opencl3, transfer, data, &pinned)?,
            ])
        };
        table.row(&case, entries, |times| Some(transfer.goal(bytes, bench, times)));
    }
    Ok(())
}

/// An upload is done when the device has the data, so `finish` is timed with it. A driver may keep a
/// new buffer on the host until its first use, so `from_slice` also includes a launch of one item.
fn blocking<'a, L: Library>(
    library: &'a L,
    transfer: Transfer,
    data: &'a [u32],
    host: &'a RefCell<Vec<u32>>,
) -> Result<Entry<'a>> {
    let (len, kernel) = (data.len(), library.build(&source(0))?);
    let mut buffer =
        if transfer.is_upload() { library.allocate(len)? } else { library.upload(data)? };
    Ok(entry(move |verify| {
        let host = &mut host.borrow_mut()[..len];
        if verify {
            host.fill(0);
        }
        let (seconds, (new_buffer, new_vec)) = timed(|| match transfer {
            Transfer::Write => {
                library.write(&mut buffer, data).and(library.finish()).map(|()| (None, None))
            }
            Transfer::FromSlice => {
                let new = library.upload(data)?;
                library.launch(&kernel, 1, &new, &mut buffer)?;
                library.finish().map(|()| (Some(new), None))
            }
            Transfer::Read => library.read(&buffer, host).map(|()| (None, None)),
            Transfer::ToVec => Ok((None, Some(library.download(&buffer, len)?))),
        })?;
        if verify {
            if transfer.is_upload() {
                library.read(new_buffer.as_ref().unwrap_or(&buffer), host)?;
            }
            check(new_vec.as_deref().unwrap_or(host) == data)?;
        }
        Ok(seconds)
    }))
}

fn non_blocking<'a>(
    library: &'a impl NonBlocking,
    transfer: Transfer,
    data: &'a [u32],
) -> Result<Entry<'a>> {
    let len = data.len();
    let mut buffer =
        if transfer.is_upload() { library.allocate(len)? } else { library.upload(data)? };
    let mut owner = if transfer == Transfer::ToVec { Vec::new() } else { data.to_vec() };
    Ok(entry(move |verify| {
        if verify && transfer == Transfer::Read {
            owner.fill(0);
        }
        let (seconds, returned) = timed(|| match transfer {
            Transfer::Write => library.write_and_wait(&mut buffer, take(&mut owner)),
            Transfer::Read => library.read_and_wait(&buffer, take(&mut owner)),
            _ => library.download_and_wait(&buffer, len),
        })?;
        owner = returned;
        if verify {
            if transfer.is_upload() {
                library.read(&buffer, &mut owner)?;
            }
            check(owner == data)?;
        }
        Ok(seconds)
    }))
}

/// One plain call on pinned memory.
fn limit<'a>(
    library: &'a impl Library,
    transfer: Transfer,
    data: &'a [u32],
    pinned: &'a RefCell<&'static mut [u32]>,
) -> Result<Entry<'a>> {
    pinned.borrow_mut()[..data.len()].copy_from_slice(data);
    let mut buffer = library.upload(&pinned.borrow()[..data.len()])?;
    Ok(entry(move |verify| {
        let pinned = &mut pinned.borrow_mut()[..data.len()];
        let (seconds, ()) = timed(|| match transfer.is_upload() {
            true => library.write(&mut buffer, pinned).and(library.finish()),
            false => library.read(&buffer, pinned),
        })?;
        if verify {
            pinned.fill(0);
            library.read(&buffer, pinned)?;
            check(pinned == data)?;
        }
        Ok(seconds)
    }))
}
