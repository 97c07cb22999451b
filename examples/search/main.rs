//! Finds every occurrence of a string in a file, with one kernel and the toolbox's filter.
//!
//! `cargo run --release --example search -- NEEDLE FILE`. By default it searches its own source.

use ferrocl::prelude::*;

/// Gives each position at which the needle starts, and -1 at the others.
#[kernel]
fn find(text: &[u8], needle: &[u8], start: &mut i64) {
    let is_here = (0..needle.len()).all(|k| text[index() + k] == needle[k]);
    *start = if is_here { index() as i64 } else { -1 };
}

fn main() -> ferrocl::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let needle = arguments.next().filter(|text| !text.is_empty()).unwrap_or("needle".into());
    let text = match arguments.next() {
        Some(path) => std::fs::read(&path).map_err(|error| ferrocl::Error::io(path, error))?,
        None => include_bytes!("main.rs").repeat(100),
    };

    let found = with_default(|| {
        let mut starts = Buffer::<i64>::zeros((text.len() + 1).saturating_sub(needle.len()))?;
        let (text, needle) = (Buffer::from_slice(&text)?, Buffer::from_slice(needle.as_bytes())?);
        find(&text, &needle, &mut starts)?;
        starts.filter(|start| start.ge(0))?.to_vec()
    })?;

    let windows = (0..).zip(text.windows(needle.len()));
    let expected =
        windows.filter(|(_, window)| *window == needle.as_bytes()).map(|(start, _)| start);
    assert_eq!(found, expected.collect::<Vec<i64>>());
    let (count, first) = (found.len(), &found[..found.len().min(5)]);
    println!("{needle:?} occurs {count} times in {} bytes, first at {first:?}.", text.len());
    Ok(())
}
