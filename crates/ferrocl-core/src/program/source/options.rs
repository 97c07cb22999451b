//! Macros, include folders and compiler flags.
//!
//! Drivers disagree on quoting in an option string, and one crashes on it. So macros become
//! `#define` lines, folders get a plain alias, and only single plain words are passed as options.

use std::fmt::Write;
use std::path::PathBuf;

use ferrocl_info::constants::ErrorCode;

use super::scan;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(in crate::program) struct Options {
    /// `#define` and `#undef` lines.
    pub(in crate::program) macros: String,
    pub(in crate::program) include_dirs: Vec<PathBuf>,
    pub(in crate::program) flags: Vec<String>,
}

impl Options {
    pub(in crate::program) fn define(&mut self, name: &str, value: &str) -> Result<()> {
        let refuse = |why| Err(invalid(format!("cannot define `{name}` as {value:?}: {why}")));
        let bare_name = name.split('(').next().unwrap_or(name);
        if !is_macro_name(name, bare_name) {
            return refuse("the name must be an identifier, such as `TILE` or `SQUARE(x)`");
        }
        // Each of these would carry on into the text that follows the definition.
        if value.contains(['\n', '\r', '\0']) {
            return refuse("the value must be one line; put longer text in a header");
        }
        if value.trim_end().ends_with('\\') || value.trim_end().ends_with("??/") {
            return refuse("the value must not end in a backslash");
        }
        if scan::ends_in_comment(value.as_bytes()) {
            return refuse("the value opens a comment and does not close it; quote a string");
        }
        // The last definition wins, with no warning.
        let _ = writeln!(self.macros, "#undef {bare_name}\n#define {name} {value}");
        Ok(())
    }

    /// Takes options as a compiler's command line has them.
    pub(in crate::program) fn parse(&mut self, text: &str) -> Result<()> {
        let mut words = split_words(text)?.into_iter();
        while let Some(word) = words.next() {
            let Some((flag @ ("-D" | "-U" | "-I"), attached)) = word.split_at_checked(2) else {
                self.flags.push(plain_word(word)?);
                continue;
            };
            let value = if attached.is_empty() { words.next() } else { Some(attached.to_owned()) };
            let value = value.ok_or_else(|| invalid(format!("option `{flag}` needs a value")))?;
            match (flag, value.split_once('=')) {
                ("-I", _) => self.include_dirs.push(value.into()),
                ("-D", Some((name, value))) => self.define(name, value)?,
                ("-D", None) => self.define(&value, "1")?,
                _ if is_identifier(&value) => self.macros += &format!("#undef {value}\n"),
                _ => return Err(invalid(format!("`-U` takes a macro's name, not {value:?}"))),
            }
        }
        Ok(())
    }

    /// Whether a flag may make the compiler read files that we do not know of, as `-include` does.
    pub(super) fn may_read_files(&self) -> bool {
        let harmless = ["-cl-", "-w", "-W", "-g", "-O", "-ffp-", "-ffast-"];
        self.flags.iter().any(|flag| !harmless.iter().any(|start| flag.starts_with(start)))
    }

    /// Checks options for a step that has no preprocessor, and joins them for the driver.
    pub(in crate::program) fn flags_only(text: &str) -> Result<String> {
        let words: Result<Vec<_>> = split_words(text)?.into_iter().map(plain_word).collect();
        Ok(words?.join(" "))
    }
}

/// Splits at white space outside quotes. A backslash escapes only a quote, so Windows paths pass.
fn split_words(text: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if quote.is_none() && c.is_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match c {
            '\\' => word.push(chars.next_if(|next| matches!(next, '"' | '\'')).unwrap_or(c)),
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => word.push(c),
        }
    }
    if let Some(quote) = quote {
        return Err(invalid(format!("the options `{text}` open a {quote} and do not close it")));
    }
    words.extend(word);
    Ok(words)
}

fn plain_word(word: String) -> Result<String> {
    if word.contains(|c: char| c.is_whitespace() || c.is_control() || c == '"' || c == '\'') {
        let why = "only the values of -D and -I may hold spaces or quotes";
        return Err(invalid(format!("cannot pass the option {word:?} to a driver: {why}")));
    }
    Ok(word)
}

fn is_macro_name(name: &str, bare_name: &str) -> bool {
    let parameters = &name[bare_name.len()..];
    let list = parameters.strip_prefix('(').and_then(|list| list.strip_suffix(')'));
    let is_plain = |list: &str| list.bytes().all(|b| scan::is_word_byte(b) || b", .".contains(&b));
    is_identifier(bare_name) && (parameters.is_empty() || list.is_some_and(is_plain))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.bytes().all(scan::is_word_byte)
}

fn invalid(message: String) -> Error {
    Error::misuse(ErrorCode::InvalidBuildOptions, message)
}
