//! Every file that a source can include, read once.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::scan::{Directive, scan};
use super::{MAX_INCLUDE_DEPTH, MAX_SOURCE_BYTES, read_up_to};
use crate::program::codec::{Digest, Writer};
use crate::{Error, Result};

/// A folder in which includes are sought.
#[derive(Clone, Debug, Default)]
pub(super) struct Folder {
    /// The path that the driver uses.
    pub(super) actual: PathBuf,
    /// The path that the user knows.
    pub(super) shown: PathBuf,
}

/// Where includes are sought, in order. The working directory comes between the two lists, because
/// drivers put it ahead of every `-I`.
#[derive(Debug, Default)]
pub(super) struct SearchPath {
    /// The in-memory headers, and the main file's folder.
    pub(super) own: Vec<Folder>,
    pub(super) others: Vec<Folder>,
}

#[derive(Debug)]
pub(super) struct Included {
    pub(super) shown: PathBuf,
    pub(super) bytes: Vec<u8>,
    /// Each include in it that resolves: where its name is, and the index of the file.
    pub(super) links: Vec<(Range<usize>, usize)>,
    pub(super) folder: Folder,
    depth: usize,
}

#[derive(Debug, Default)]
pub(super) struct Includes {
    pub(super) files: Vec<Included>,
    /// As [`Included::links`], for the main text.
    pub(super) links: Vec<(Range<usize>, usize)>,
    /// The main text's includes that resolve in [`SearchPath::own`], with their paths.
    pub(super) own_links: Vec<(Range<usize>, PathBuf)>,
    pub(super) unpredictable: Option<&'static str>,
    /// Covers the content of every candidate for every include, and which ones are absent.
    pub(super) digest: Digest,
    /// Where each file is in `files`.
    indices: HashMap<Identity, usize>,
}

impl Includes {
    pub(super) fn find(directives: &[Directive], search: &SearchPath, used: usize) -> Result<Self> {
        let room = MAX_SOURCE_BYTES.saturating_sub(used);
        let mut finder = Finder { found: Self::default(), record: Writer::default(), room };
        let working = [Folder::default()];
        for directive in directives {
            let own = finder.resolve(directive, &[&search.own], 1)?;
            let other = finder.resolve(directive, &[&working, &search.others], 1)?;
            finder
                .found
                .own_links
                .extend(own.clone().map(|(_, path)| (directive.span.clone(), path)));
            finder
                .found
                .links
                .extend(own.or(other).map(|(file, _)| (directive.span.clone(), file)));
        }
        // Breadth first, so that a file's depth is the least that a compiler could reach it at.
        let mut next = 0;
        while let Some(file) = finder.found.files.get(next) {
            let (scanned, beside, depth) = (scan(&file.bytes), file.folder.clone(), file.depth + 1);
            finder.found.unpredictable = finder.found.unpredictable.or(scanned.unpredictable);
            for directive in scanned.directives {
                let first = if directive.quoted { std::slice::from_ref(&beside) } else { &[] };
                let folders = &[first, &working, &search.own, &search.others];
                if let Some((file, _)) = finder.resolve(&directive, folders, depth)? {
                    finder.found.files[next].links.push((directive.span, file));
                }
            }
            next += 1;
        }
        Ok(Self { digest: finder.record.digest(), ..finder.found })
    }

    /// The file that a driver calls `path`.
    pub(super) fn get(&self, path: &Path) -> Option<&Included> {
        Some(&self.files[*self.indices.get(&identity(path)?)?])
    }
}

struct Finder {
    found: Includes,
    record: Writer,
    room: usize,
}

impl Finder {
    /// Records the candidate in each folder, and returns the first that exists.
    fn resolve(
        &mut self,
        directive: &Directive,
        folders: &[&[Folder]],
        depth: usize,
    ) -> Result<Option<(usize, PathBuf)>> {
        let mut first = None;
        for folder in folders.iter().copied().flatten() {
            let path = folder.actual.join(&directive.name);
            let index = self.visit(&path, folder.shown.join(&directive.name), depth)?;
            self.record.number(index.map_or(0, |index| index + 1));
            first = first.or(index.map(|index| (index, path)));
        }
        Ok(first)
    }

    fn visit(&mut self, path: &Path, shown: PathBuf, depth: usize) -> Result<Option<usize>> {
        let Some(identity) = path.is_file().then(|| identity(path)).flatten() else {
            return Ok(None);
        };
        if let Some(&index) = self.found.indices.get(&identity) {
            return Ok(Some(index));
        }
        if depth > MAX_INCLUDE_DEPTH {
            let file = shown.display();
            let message = format!("{file} is included more than {MAX_INCLUDE_DEPTH} levels deep");
            return Err(Error::invalid(message));
        }
        let bytes = match read_up_to(path, self.room) {
            Ok(bytes) => bytes,
            // It may be under an `#if 0`. If not, the compiler reports it, with file and line.
            Err(_) if fs::File::open(path).is_err() => return Ok(None),
            Err(error) => return Err(error),
        };
        self.room -= bytes.len();
        self.record.digest_of(&bytes);
        let shown_folder = shown.parent().map(Path::to_owned).unwrap_or_default();
        let folder = Folder { actual: identity.0.clone(), shown: shown_folder };
        let index = self.found.files.len();
        self.found.files.push(Included { shown, bytes, links: Vec::new(), folder, depth });
        self.found.indices.insert(identity, index);
        Ok(Some(index))
    }
}

/// The real folder, and the name in it. A link to a file is not followed, since the file's own
/// includes are sought beside the link.
type Identity = (PathBuf, OsString);

fn identity(path: &Path) -> Option<Identity> {
    let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
    Some((folder, path.file_name()?.to_owned()))
}
