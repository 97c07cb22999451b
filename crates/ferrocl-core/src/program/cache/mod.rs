//! The disk cache of built programs: where it is, and how large.

mod entry;
pub(super) mod files;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(super) use self::entry::CacheEntry;
use crate::{Error, Result, settings};

const DEFAULT_LIMIT: u64 = 512 << 20;

/// A file with one byte for each block in use. Writers append to it, which needs no lock, so the
/// folder has to be listed only when it may be full.
const USAGE_FILE: &str = "ferrocl-ledger";

/// A folder of built programs, which lets a later process skip the compiler.
///
/// Builds use [`ProgramCache::from_env`] unless they are given another. Whatever goes wrong with
/// the folder, they fall back on the source.
///
/// ```
/// # fn main() -> ferrocl_core::Result<()> {
/// if let Some(cache) = ferrocl_core::program::ProgramCache::from_env()? {
///     println!("{} programs in {}", cache.usage()?.programs, cache.path().display());
/// }
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramCache {
    path: PathBuf,
    limit: u64,
}

/// What a [`ProgramCache`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUsage {
    /// The number of built programs.
    pub programs: usize,
    /// The space that they take, with their headers and notes.
    pub bytes: u64,
}

impl ProgramCache {
    /// The cache in the folder `path`, with a limit of 512 MiB. The folder is made when needed.
    ///
    /// Programs found there are run, so it must be as trustworthy as the executable's own folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self { path, limit: DEFAULT_LIMIT }
    }

    /// The cache in the folder that `FERROCL_CACHE` names, or else in the user's cache folder, with
    /// the limit in MiB that `FERROCL_CACHE_LIMIT` gives.
    ///
    /// `None` if `FERROCL_CACHE` is `off`, or the user has no home.
    pub fn from_env() -> Result<Option<Self>> {
        let Some(folder) = settings::cache_folder() else { return Ok(None) };
        Ok(Some(Self::new(folder).with_limit(settings::cache_limit()?.unwrap_or(DEFAULT_LIMIT))))
    }

    /// The same cache with another limit. Past it, the entries used longest ago are removed.
    #[must_use]
    pub fn with_limit(self, bytes: u64) -> Self {
        Self { limit: bytes, ..self }
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The most bytes that the cache keeps.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// What the cache holds now.
    pub fn usage(&self) -> Result<CacheUsage> {
        let items = files::list(&self.path).map_err(|error| Error::io(&self.path, error))?;
        let programs = items.iter().filter(|item| item.is_program).count();
        Ok(CacheUsage { programs, bytes: items.iter().map(|item| item.bytes).sum() })
    }

    /// Empties the cache, and returns what it held. Other files in its folder stay.
    pub fn clear(&self) -> Result<CacheUsage> {
        let usage = self.usage()?;
        self.shrink_to(0)
            .and_then(|_| files::ignore_absence(fs::remove_file(self.path.join(USAGE_FILE))))
            .map_err(|error| Error::io(&self.path, error))?;
        Ok(usage)
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.path.join(name);
        path.metadata().ok().filter(|found| found.is_file() && found.len() <= self.limit)?;
        let bytes = fs::read(&path).ok()?;
        let _ =
            File::options().write(true).open(&path).and_then(|f| f.set_modified(SystemTime::now()));
        Some(bytes)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.make_room(bytes.len())?;
        files::write_atomically(&self.path.join(name), bytes)
    }

    /// Reserves `size` more bytes, and evicts if they would pass the limit.
    pub(super) fn make_room(&self, size: usize) -> io::Result<()> {
        let blocks = size.div_ceil(files::BLOCK as usize);
        let Some(room) = self.limit.checked_sub(blocks as u64 * files::BLOCK) else {
            let message = format!("{size} bytes do not fit in the cache's limit of {}", self.limit);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        };
        files::create_private_folder(&self.path)?;
        let path = self.path.join(USAGE_FILE);
        let reserved = path.metadata().map(|file| file.len().saturating_mul(files::BLOCK));
        if !reserved.is_ok_and(|reserved| reserved <= room) {
            // Leave slack, or a full cache would be listed for every new entry.
            let used = self.shrink_to(room - room / 5)?;
            File::create(&path)?.set_len(used / files::BLOCK)?;
        }
        File::options().append(true).open(&path)?.write_all(&vec![0; blocks])
    }

    /// Removes the items used longest ago, and returns the size of the rest.
    fn shrink_to(&self, target: u64) -> io::Result<u64> {
        let mut items = files::list(&self.path)?;
        let mut used: u64 = items.iter().map(|item| item.bytes).sum();
        items.sort_by_key(|item| Reverse(item.last_used));
        while (used > target || target == 0)
            && let Some(oldest) = items.pop()
        {
            oldest.remove()?;
            used -= oldest.bytes;
        }
        Ok(used)
    }
}
