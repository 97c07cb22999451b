//! A source with its includes found, ready for a compiler.

use std::ffi::CString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::includes::{Folder, Includes, SearchPath};
use super::scan::{Scan, scan};
use super::staging::Staging;
use super::{MAX_SOURCE_BYTES, Source, lines, read_up_to, too_large};
use crate::Result;
use crate::program::Location;
use crate::program::build_log::Position;
use crate::program::cache::ProgramCache;
use crate::program::codec::{Digest, Writer};

/// What `#line` calls the main text. A log with another name for it is from a driver that ignores
/// `#line`, and so has counted the prelude's lines too.
pub(in crate::program) const MAIN: &str = "<main>";

#[derive(Debug)]
pub(in crate::program) struct Unit<'a> {
    pub(in crate::program) source: &'a Source,
    /// The lines that come before the user's text.
    prelude: String,
    pub(super) main: Scan,
    pub(super) search: SearchPath,
    pub(super) includes: Includes,
    staging: Staging,
}

impl<'a> Unit<'a> {
    pub(in crate::program) fn new(
        source: &'a Source,
        cache: Option<&ProgramCache>,
    ) -> Result<Self> {
        let mut prelude = source.definitions();
        check_text(source, prelude.len())?;
        let mut main = scan(source.text.as_bytes());
        main.unpredictable = (main.unpredictable)
            .or(scan(prelude.as_bytes()).unpredictable)
            .or(source.options.may_read_files().then_some("an option that may name other files"));

        let mut staging = Staging::new(cache);
        let has_includes = !main.directives.is_empty() || main.unpredictable.is_some();
        let search =
            if has_includes { search_path(source, &mut staging)? } else { Default::default() };
        let includes = Includes::find(&main.directives, &search, source.text.len())?;

        // Some drivers' own caches look at the main text alone, and would miss an edited include.
        let version = match main.unpredictable.or(includes.unpredictable) {
            Some(_) => Digest::random(),
            None => includes.digest,
        };
        if has_includes || !prelude.is_empty() {
            prelude += &format!("#line 1 \"{MAIN}\" // {version}\n");
        }
        Ok(Self { source, prelude, main, search, includes, staging })
    }

    /// The text for the driver.
    pub(in crate::program) fn text(&self) -> CString {
        // A driver does not know which file the text is from, and would prefer a header in the
        // working directory to the one beside that file.
        let own = self.includes.own_links.iter().map(|(span, path)| (span, portable(path)));
        let mut text = self.prelude.clone().into_bytes();
        text.extend(relink(self.source.text.as_bytes(), own));
        if text.is_empty() {
            text.push(b'\n');
        }
        CString::new(text).unwrap_or_default()
    }

    /// The `-I` options for the driver.
    pub(in crate::program) fn include_options(&self) -> impl Iterator<Item = String> {
        let folders = self.search.own.iter().chain(&self.search.others);
        folders.map(|folder| match portable(&folder.actual) {
            path if path.contains(' ') => format!("-I \"{path}\""),
            path => format!("-I {path}"),
        })
    }

    /// A digest of all that the compiler can read, or what keeps us from knowing that.
    pub(in crate::program) fn digest(&self) -> Result<Digest, &'static str> {
        if let Some(obstacle) = self.main.unpredictable.or(self.includes.unpredictable) {
            return Err(obstacle);
        }
        let mut all = Writer::default();
        all.text(&self.prelude).digest_of(self.source.text.as_bytes());
        all.text(&self.source.options.flags.join(" "));
        // Paths end up in warnings, and in a program that uses `__FILE__`.
        for folder in self.search.own.iter().chain(&self.search.others) {
            all.bytes(self.staging.lasting_part(&folder.actual).as_os_str().as_encoded_bytes());
        }
        Ok(all.digest())
    }

    /// Whether the included files are still as they were read.
    pub(in crate::program) fn is_current(&self) -> bool {
        Includes::find(&self.main.directives, &self.search, self.source.text.len())
            .is_ok_and(|now| now.digest == self.includes.digest)
    }

    pub(in crate::program) fn lost_staged_files(&self) -> bool {
        self.staging.lost_files()
    }

    /// The same source with its includes as in-memory headers, so that it compiles to the same
    /// program whatever happens to the files. That needs all includes to be known.
    pub(in crate::program) fn snapshot(&self) -> Source {
        let mut source = self.source.clone();
        if self.main.unpredictable.or(self.includes.unpredictable).is_some() {
            return source;
        }
        let name = |index: usize| format!("ferrocl-include-{index}.h");
        let relinked = |text: &[u8], links: &[(Range<usize>, usize)]| {
            let text = relink(text, links.iter().map(|(span, index)| (span, name(*index))));
            String::from_utf8_lossy(&text).into_owned()
        };
        let files = self.includes.files.iter().enumerate();
        source.headers =
            files.map(|(i, file)| (name(i), relinked(&file.bytes, &file.links))).collect();
        source.text = relinked(self.source.text.as_bytes(), &self.includes.links);
        source.file = None;
        source.options.include_dirs.clear();
        source
    }

    /// Turns a position in the driver's log into one in the user's files.
    pub(in crate::program) fn locate(&self, position: &Position<'_>) -> Location {
        let &Position { file, line, column } = position;
        let in_main =
            |line| Location::new(self.source.name(), self.source.text.as_bytes(), line, column);
        if file == MAIN {
            in_main(line)
        } else if position.is_in_main_text() {
            match line.checked_sub(lines(self.prelude.as_bytes()).count() - 1) {
                Some(line @ 1..) => in_main(line),
                _ => {
                    Location::new("<definitions>".to_owned(), self.prelude.as_bytes(), line, column)
                }
            }
        } else if let Some(included) = self.includes.get(Path::new(file)) {
            Location::new(included.shown.display().to_string(), &included.bytes, line, column)
        } else {
            self.locate_unscanned(position)
        }
    }

    /// For a file that was included through a macro, or one of the driver's own.
    fn locate_unscanned(&self, &Position { file, line, column }: &Position<'_>) -> Location {
        let path = Path::new(file);
        let mut folders = self.search.own.iter().chain(&self.search.others);
        let shown = folders.find_map(|f| Some(f.shown.join(path.strip_prefix(&f.actual).ok()?)));
        let is_users = (shown.is_some() || path.is_relative()) && path.is_file();
        let text = is_users.then(|| read_up_to(path, MAX_SOURCE_BYTES).ok()).flatten();
        let name = shown.as_deref().unwrap_or(path).display().to_string();
        Location::new(name, &text.unwrap_or_default(), line, column)
    }
}

fn check_text(source: &Source, prelude_len: usize) -> Result<()> {
    let headers: usize = source.headers.values().map(String::len).sum();
    if source.text.len() + headers + prelude_len > MAX_SOURCE_BYTES {
        return Err(too_large(source.name()));
    }
    source.check_for_nul()
}

fn search_path(source: &Source, staging: &mut Staging) -> Result<SearchPath> {
    let mut search = SearchPath::default();
    if !source.headers.is_empty() {
        search
            .own
            .push(Folder { actual: staging.headers(&source.headers)?, shown: PathBuf::new() });
    }
    let mut folder = |shown: &Path| {
        staging.plain_path(shown).map(|actual| Folder { actual, shown: shown.to_owned() })
    };
    search.own.extend(source.file.as_deref().and_then(Path::parent).map(&mut folder).transpose()?);
    search.others =
        source.options.include_dirs.iter().map(|dir| folder(dir)).collect::<Result<_>>()?;
    Ok(search)
}

/// `text` with the header name at each span replaced. No line moves.
fn relink<'a>(text: &[u8], links: impl Iterator<Item = (&'a Range<usize>, String)>) -> Vec<u8> {
    let (mut result, mut done) = (Vec::with_capacity(text.len()), 0);
    for (span, name) in links {
        result.extend(&text[done..span.start]);
        result.extend("\\\n".repeat(lines(&text[span.clone()]).count() - 1).bytes());
        result.extend(format!("\"{name}\"").bytes());
        done = span.end;
    }
    result.extend(&text[done..]);
    result
}

/// With forward slashes, which need no escaping and which Windows takes too.
fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
