//! Gives a driver plain paths to in-memory headers, and to folders with awkward names.
//!
//! They go in the cache folder under names made from their content. So a build has the same
//! options each time, and the driver's own cache recognises it. Without a usable cache folder they
//! go in a temporary one, which lasts as long as the build.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use tempfile::TempDir;

use crate::program::cache::{ProgramCache, files};
use crate::program::codec::{Digest, Writer};
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Staging {
    cache: Option<ProgramCache>,
    temporary: Option<TempDir>,
    /// What this build needs from the cache folder, where another process may remove it.
    shared: Vec<PathBuf>,
}

impl Staging {
    pub(super) fn new(cache: Option<&ProgramCache>) -> Self {
        let cache = cache.filter(|cache| needs_no_events(cache.path())).cloned();
        Self { cache, temporary: None, shared: Vec::new() }
    }

    /// A folder that holds `headers` as files.
    pub(super) fn headers(&mut self, headers: &BTreeMap<String, String>) -> Result<PathBuf> {
        let mut content = Writer::default();
        for (name, text) in headers {
            check_header_name(name)?;
            content.text(name).digest_of(text.as_bytes());
        }
        let size =
            headers.values().map(|text| text.len().next_multiple_of(files::BLOCK as usize)).sum();
        let is_ready = |folder: &Path| {
            headers.iter().all(|(name, text)| {
                fs::read(folder.join(name)).is_ok_and(|bytes| bytes == text.as_bytes())
            })
        };
        self.place(content.digest(), size, is_ready, |folder| {
            headers.iter().try_for_each(|(name, text)| {
                files::write_atomically(&folder.join(name), text.as_bytes())
            })
        })
    }

    /// An absolute path to `folder` that every driver takes, in an option and in an `#include`.
    pub(super) fn plain_path(&mut self, folder: &Path) -> Result<PathBuf> {
        let target = std::path::absolute(Path::new(".").join(folder))
            .map_err(|error| Error::io(folder, error))?;
        #[cfg(unix)]
        if !needs_no_events(&target) {
            let name = Digest::of(target.as_os_str().as_encoded_bytes());
            let is_ready = |link: &Path| fs::read_link(link).is_ok_and(|found| found == target);
            return self.place(name, 1, is_ready, |link| {
                files::replace(link, |partial| std::os::unix::fs::symlink(&target, partial))
            });
        }
        Ok(target)
    }

    /// The part of `path` that is the same in every build.
    pub(super) fn lasting_part<'a>(&self, path: &'a Path) -> &'a Path {
        self.temporary.as_ref().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path)
    }

    /// Whether something was removed from the cache folder while the build needed it.
    pub(super) fn lost_files(&self) -> bool {
        self.shared.iter().any(|path| path.symlink_metadata().is_err())
    }

    /// A path named after `content`, at which `create` has put `size` bytes unless they were there.
    fn place(
        &mut self,
        content: Digest,
        size: usize,
        is_ready: impl Fn(&Path) -> bool,
        create: impl Fn(&Path) -> io::Result<()>,
    ) -> Result<PathBuf> {
        let name = files::name(content, files::INCLUDE);
        if let Some(cache) = &self.cache {
            let path = cache.path().join(&name);
            if is_ready(&path) || cache.make_room(size).and_then(|()| create(&path)).is_ok() {
                self.shared.push(path.clone());
                return Ok(path);
            }
        }
        let folder = self.temporary.take().map_or_else(temporary_folder, Ok)?;
        let path = self.temporary.insert(folder).path().join(name);
        create(&path).map_err(|error| Error::io(&path, error))?;
        Ok(path)
    }
}

/// Only its owner can enter it. Dropping it removes links, and not what they lead to.
fn temporary_folder() -> Result<TempDir> {
    let parent =
        Some(env::temp_dir()).filter(|path| needs_no_events(path)).unwrap_or("/tmp".into());
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("ferrocl-").tempdir_in(&parent).map_err(|error| Error::io(parent, error))
}

/// Windows has no links for ordinary users, but its drivers must take quoted paths with spaces.
fn needs_no_events(path: &Path) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-+".contains(byte);
    cfg!(not(unix))
        || path.is_absolute() && path.as_os_str().as_encoded_bytes().iter().all(is_plain)
}

fn check_header_name(name: &str) -> Result<()> {
    let stays_inside =
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    if stays_inside && !name.is_empty() && !name.ends_with('/') && !name.contains(['"', '\n', '\0'])
    {
        return Ok(());
    }
    let why = "it must be a relative path with no `..`, such as `math/complex.h`";
    Err(Error::invalid(format!("cannot name a header {name:?}: {why}")))
}
