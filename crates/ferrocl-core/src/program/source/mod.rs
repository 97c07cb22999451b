//! From what a user gives a build to the text and options that a driver gets.

mod dependencies;
mod includes;
mod macro_value;
mod macros;
mod options;
mod scan;
mod staging;
#[cfg(test)]
mod tests;
mod unit;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(super) use self::dependencies::Dependencies;
pub use self::macro_value::MacroValue;
pub(super) use self::macros::Macros;
pub(super) use self::options::Options;
pub(super) use self::scan::lexemes;
pub(super) use self::unit::{MAIN, Unit};
use crate::types::Declarations;
use crate::{Error, Result};

/// The most bytes that a program's source may have, with all that it includes: 64 MiB.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// How deeply includes may nest.
pub const MAX_INCLUDE_DEPTH: usize = 200;

/// Everything that decides what the compiler sees.
#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    /// The file that `text` came from, as the user spelt it.
    pub(super) file: Option<PathBuf>,
    pub(super) text: String,
    /// The texts of in-memory headers, by name.
    pub(super) headers: BTreeMap<String, String>,
    pub(super) declarations: Declarations,
    pub(super) options: Options,
    /// Launches skip the type checks.
    pub(super) trusts_types: bool,
}

impl Source {
    pub(super) fn from_text(text: &str) -> Self {
        // Compilers take a byte order mark only at the very start, where our definitions may be.
        Self { text: text.trim_start_matches('\u{feff}').to_owned(), ..Self::default() }
    }

    pub(super) fn from_file(path: &Path) -> Result<Self> {
        let bytes = read_up_to(path, MAX_SOURCE_BYTES)?;
        let text = String::from_utf8_lossy(&bytes);
        let source = Self { file: Some(path.to_owned()), ..Self::from_text(&text) };
        source.check_for_nul()?;
        // A byte that was lost does no harm in a comment, and the compiler reports one in code.
        let is_lossy = text.as_bytes() != bytes;
        match is_lossy.then(|| scan::find_string_with(&source.text, '\u{fffd}')).flatten() {
            Some(at) => Err(source.not_text(at, "a string that is not UTF-8")),
            None => Ok(source),
        }
    }

    fn check_for_nul(&self) -> Result<()> {
        let what = "a NUL character, as UTF-16 does";
        self.text.find('\0').map_or(Ok(()), |at| Err(self.not_text(at, what)))
    }

    /// The error for `what`, found `at` bytes into the text.
    fn not_text(&self, at: usize, what: &str) -> Error {
        let (name, line) = (self.name(), lines(&self.text.as_bytes()[..at]).count());
        Error::invalid(format!("{name}: line {line} has {what}; save the source as UTF-8 text"))
    }

    /// The declarations and macros that come before the text.
    pub(super) fn definitions(&self) -> String {
        format!("{}{}", self.declarations, self.options.macros)
    }

    /// What messages call the main text.
    pub(super) fn name(&self) -> String {
        self.file.as_ref().map_or_else(|| "<source>".to_owned(), |path| path.display().to_string())
    }
}

/// Reads a file that may take up `room` more bytes of the limit on a source's size.
fn read_up_to(path: &Path, room: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path, error))?;
    if bytes.len() > room {
        return Err(too_large(path.display()));
    }
    Ok(bytes)
}

fn too_large(name: impl Display) -> Error {
    let limit = MAX_SOURCE_BYTES >> 20;
    Error::invalid(format!(
        "{name}: the source and its includes exceed the limit of {limit} MiB; pass data in a buffer"
    ))
}

/// The lines of a text as a compiler counts them: LF, CRLF and CR each end one.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split(|&byte| byte == b'\n');
    lines.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
}
