//! Reads the compiler's messages from a driver's build log.

use super::source::lines;
use super::{Diagnostic, Location, Severity};

/// How many errors, and how many other messages, are taken from one log.
const MAX_OF_A_KIND: usize = 100;

impl Severity {
    /// Splits `error: message`.
    fn split(text: &str) -> Option<(Self, &str)> {
        let text = text.strip_prefix("fatal ").unwrap_or(text);
        [Self::Error, Self::Warning, Self::Note].into_iter().find_map(|severity| {
            Some((severity, text.strip_prefix(severity.name())?.strip_prefix(": ")?))
        })
    }
}

impl Location {
    /// Compilers count columns in bytes, and editors in characters.
    pub(super) fn new(file: String, text: &[u8], line: usize, byte_column: usize) -> Self {
        let bytes = lines(text).nth(line.saturating_sub(1)).filter(|_| !text.is_empty());
        let decode = |bytes| String::from_utf8_lossy(bytes).replace('\u{feff}', "");
        let before = bytes.and_then(|bytes| bytes.get(..byte_column.saturating_sub(1)));
        let column = before.map_or(byte_column, |before| decode(before).chars().count() + 1);
        Self { file, line, column, source_line: bytes.map(decode) }
    }
}

/// A place as a driver's log names it.
#[derive(Debug, PartialEq)]
pub(super) struct Position<'a> {
    pub(super) file: &'a str,
    pub(super) line: usize,
    pub(super) column: usize,
}

impl<'a> Position<'a> {
    /// Splits `file:line:column: rest`, where the file's name may hold colons itself.
    fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let number = |text: &'a str| {
            let digits = text.bytes().take_while(u8::is_ascii_digit).count();
            Some((text[..digits].parse().ok()?, &text[digits..]))
        };
        let (position, rest) = text.match_indices(':').find_map(|(colon, _)| {
            let (line, rest) = number(&text[colon + 1..])?;
            let (column, rest) = number(rest.strip_prefix(':')?)?;
            let ends = rest.starts_with(": ") || rest.starts_with(" <Spelling=");
            ends.then_some((Self { file: &text[..colon], line, column }, rest))
        })?;
        // PoCL adds where a macro's text is from.
        let rest = rest.strip_prefix(": ").or_else(|| Some(rest.split_once(">: ")?.1))?;
        Some((position, rest))
    }

    /// Whether the file is a driver's name for the text that it was given.
    pub(super) fn is_in_main_text(&self) -> bool {
        let name = self.file.rsplit(['/', '\\']).next().unwrap_or(self.file);
        let fixed = ["input.cl", "<kernel>", "<source>", "<stdin>", "<program source>"];
        fixed.contains(&self.file)
            || self.file.bytes().all(|byte| byte.is_ascii_digit())
            || ["tempfile", "CompileSource"].iter().any(|start| name.starts_with(start))
    }

    /// The position as it stands, for a step that has no source.
    pub(super) fn unresolved(&self) -> Location {
        Location::new(self.file.to_owned(), &[], self.line, self.column)
    }
}

/// The messages in a build log. Notes about the driver's own headers are left out. `locate` turns
/// a place in the log into one in the user's files.
pub(super) fn parse_log(log: &str, locate: impl Fn(&Position<'_>) -> Location) -> Vec<Diagnostic> {
    let is_marker =
        |line: &&str| line.contains('^') && line.bytes().all(|b| b" \t^~|".contains(&b));
    let (mut diagnostics, mut taken) = (Vec::new(), [0; 3]);
    let mut lines = log.lines().peekable();
    while let Some(line) = lines.next() {
        // A line above a caret is quoted source, whatever it looks like.
        let is_quoted = lines.next_if(is_marker).is_some();
        let Some((severity, position, message)) = parse_line(line).filter(|_| !is_quoted) else {
            continue;
        };
        taken[severity as usize] += 1;
        if taken[severity as usize] > MAX_OF_A_KIND {
            continue;
        }
        let location = position.as_ref().map(&locate);
        if severity != Severity::Note
            || location.as_ref().is_some_and(|at| at.source_line.is_some())
        {
            // PoCL renames the built-in functions.
            let message = message.trim_end().replace("'_cl_", "'");
            let diagnostic = Diagnostic { severity, message, location };
            // Each device has its say, and PoCL runs the preprocessor twice.
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
    }
    diagnostics
}

/// PoCL writes `error: file:3:18: message`, and the others `file:3:18: error: message`.
fn parse_line(line: &str) -> Option<(Severity, Option<Position<'_>>, &str)> {
    if let Some((severity, rest)) = Severity::split(line) {
        return Some(match Position::split(rest) {
            Some((position, message)) => (severity, Some(position), message),
            None => (severity, None, rest),
        });
    }
    let (position, rest) = Position::split(line)?;
    let (severity, message) = Severity::split(rest)?;
    Some((severity, Some(position), message))
}
