//! The files of a source that the cache cannot vouch for, such as one with `#include MACRO`.

use std::collections::BTreeSet;
use std::path::Path;

use super::Unit;
use super::includes::Includes;
use super::macros::Macros;
use super::scan::{Directive, MACRO_INCLUDE, scan};
use crate::program::codec::{Digest, Writer};

/// How often the files that macros name may bring further such names.
const MAX_ROUNDS: usize = 16;

pub(in crate::program) struct Dependencies {
    /// Covers all that decides the program's types, if that is known.
    pub digest: Option<Digest>,
    /// The included files that were found. With a digest, there are no others.
    pub texts: Vec<Vec<u8>>,
}

impl Unit<'_> {
    /// Reads every file that any definition of the source's macros could include.
    pub(in crate::program) fn dependencies(&self) -> Dependencies {
        let followed = self.follow_macros();
        let files = &followed.as_ref().unwrap_or(&self.includes).files;
        let digest = followed.as_ref().map(|includes| {
            let (mut all, source) = (Writer::default(), self.source);
            all.text(&source.definitions()).digest_of(source.text.as_bytes());
            all.text(&source.options.flags.join(" ")).key(includes.digest).digest()
        });
        Dependencies { digest, texts: files.iter().map(|file| file.bytes.clone()).collect() }
    }

    fn follow_macros(&self) -> Option<Includes> {
        let (definitions, mut named) = (self.source.definitions(), BTreeSet::<String>::new());
        for _ in 0..MAX_ROUNDS {
            let directive =
                |name: &String| Directive { name: name.clone(), quoted: true, span: 0..0 };
            let directives: Vec<_> =
                self.main.directives.iter().cloned().chain(named.iter().map(directive)).collect();
            let includes =
                Includes::find(&directives, &self.search, self.source.text.len()).ok()?;
            let mut texts: Vec<_> = includes.files.iter().map(|file| &file.bytes[..]).collect();
            texts.extend([definitions.as_bytes(), self.source.text.as_bytes()]);

            let macros = Macros::of(&texts);
            let (known, mut all_exist) = (named.len(), true);
            for (index, tokens) in &macros.includes {
                let mut names = macros.header_names(tokens)?;
                if let Some(file) = includes.files.get(*index) {
                    let beside =
                        |name: &String| file.folder.actual.join(name).display().to_string();
                    names.extend(names.iter().map(beside).collect::<Vec<_>>());
                }
                // With no name the line cannot be in force. With no file, a macro is unknown to us.
                all_exist &= names.is_empty() || names.iter().any(|name| self.finds(name));
                named.extend(names);
            }
            if named.len() == known {
                let has_other_obstacle =
                    |text: &&[u8]| scan(text).unpredictable.is_some_and(|why| why != MACRO_INCLUDE);
                let is_known =
                    !self.source.options.may_read_files() && !texts.iter().any(has_other_obstacle);
                drop(macros);
                return (all_exist && is_known).then_some(includes);
            }
        }
        None
    }

    fn finds(&self, name: &str) -> bool {
        let mut folders = self.search.own.iter().chain(&self.search.others);
        Path::new(name).is_file() || folders.any(|folder| folder.actual.join(name).is_file())
    }
}
