//! The files in a cache folder. Other processes use them at the same time, with no lock: a file
//! appears whole or not at all, and any of them may vanish.

use std::fs::{self, DirBuilder, DirEntry, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::program::codec::Digest;

/// A built program.
pub(in crate::program) const PROGRAM: &str = "program";
/// Something small that was learnt about a program.
pub(in crate::program) const NOTE: &str = "note";
/// A folder of headers, or a link to an include folder.
pub(in crate::program) const INCLUDE: &str = "include";
/// A file that is being written, or whose writer was killed.
const PARTIAL: &str = "partial-";

/// Sizes count in whole blocks, as they do on disk.
pub(in crate::program) const BLOCK: u64 = 4096;

pub(in crate::program) fn name(key: Digest, kind: &str) -> String {
    format!("{key}.ferrocl-{kind}")
}

pub(in crate::program) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, |partial| File::create_new(partial)?.write_all(bytes))
}

/// Has `create` make a new file under a temporary name, and renames that to `path`.
pub(in crate::program) fn replace(
    path: &Path,
    create: impl FnMut(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    create_private_folder(folder)?;
    let prefix = name(Digest::default(), PARTIAL);
    Ok(tempfile::Builder::new().prefix(&prefix).make_in(folder, create)?.persist(path)?)
}

/// What is in the cache gets run, so other users must not be able to write there.
pub(super) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub(super) struct Item {
    path: PathBuf,
    pub(super) is_program: bool,
    pub(super) bytes: u64,
    pub(super) last_used: SystemTime,
}

impl Item {
    /// `None` for what is not ours: the cache may have been pointed at a folder with other files.
    fn new(entry: &DirEntry) -> Option<Self> {
        let name = entry.file_name();
        let (key, kind) = name.to_str()?.split_once(".ferrocl-")?;
        key.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(())?;
        let last_used = entry.metadata().ok()?.modified().ok()?;
        Some(Self {
            path: entry.path(),
            is_program: kind == PROGRAM,
            bytes: size(entry),
            last_used,
        })
    }

    pub(super) fn remove(&self) -> io::Result<()> {
        let is_folder = self.path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        ignore_absence(if is_folder {
            fs::remove_dir_all(&self.path)
        } else {
            fs::remove_file(&self.path)
        })
    }
}

pub(super) fn list(folder: &Path) -> io::Result<Vec<Item>> {
    let items =
        fs::read_dir(folder).map(|all| all.flatten().filter_map(|e| Item::new(&e)).collect());
    ignore_absence(items)
}

pub(super) fn ignore_absence<T: Default>(result: io::Result<T>) -> io::Result<T> {
    result.or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => Ok(T::default()),
        _ => Err(error),
    })
}

fn size(entry: &DirEntry) -> u64 {
    match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => fs::read_dir(entry.path())
            .into_iter()
            .flatten()
            .flatten()
            .map(|inner| size(&inner))
            .sum(),
        Ok(metadata) => metadata.len().next_multiple_of(BLOCK),
        Err(_) => 0,
    }
}
