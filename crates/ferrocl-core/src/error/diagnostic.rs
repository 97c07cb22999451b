//! One message of a compiler, shown as rustc would.

use std::fmt;

/// How many characters of a source line are shown on each side of the column.
const CONTEXT: usize = 100;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The build fails.
    Error,
    /// The build goes on.
    Warning,
    /// More about the message before it.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// One message of the compiler. `Display` shows it with its source line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error, warning or note.
    pub severity: Severity,
    /// The compiler's words.
    pub message: String,
    /// Where, if the compiler said.
    pub location: Option<Location>,
}

/// A place in the user's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// A path as the user gave it, a header's name, `<source>` for a string, or `<definitions>`
    /// for the builder's macros and declarations.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The text of that line, if the file is one of the user's.
    pub source_line: Option<String>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity.name(), self.message)?;
        let Some(Location { file, line, column, source_line }) = &self.location else {
            return Ok(());
        };
        let margin = " ".repeat(line.to_string().len());
        write!(f, "\n{margin}--> {file}:{line}:{column}")?;
        let Some(text) = source_line else { return Ok(()) };

        let skipped = column.saturating_sub(CONTEXT + 1);
        let mut chars = text.chars().skip(skipped);
        let before = printable(chars.by_ref().take(column.saturating_sub(skipped + 1)));
        let after = printable(chars.by_ref().take(CONTEXT));
        let before = if skipped > 0 { format!("...{before}") } else { before };
        let more = if chars.next().is_some() { "..." } else { "" };
        let word = after.chars().take_while(|&c| c.is_alphanumeric() || c == '_').count();
        let (indent, marks) = (" ".repeat(before.chars().count()), "^".repeat(word.max(1)));
        write!(f, "\n{margin} |\n{line} | {before}{after}{more}\n{margin} | {indent}{marks}")
    }
}

fn printable(chars: impl Iterator<Item = char>) -> String {
    chars.collect::<String>().replace('\t', "    ").replace(char::is_control, "\u{fffd}")
}
