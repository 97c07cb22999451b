//! Finds the `#include` lines of a text, in one pass.
//!
//! This is no preprocessor. It ignores `#if`, so it finds every file that a compiler could read,
//! and it says so where it cannot tell.

use std::borrow::Cow;
use std::ops::Range;

pub(super) const MACRO_INCLUDE: &str = "an #include of a macro";

/// Words that make a build depend on more than the text of its files.
const UNPREDICTABLE: [&str; 6] =
    ["__has_include", "__has_include_next", "__has_embed", "__TIME__", "__DATE__", "__TIMESTAMP__"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Directive {
    pub(super) name: String,
    /// `"name"`, and not `<name>`.
    pub(super) quoted: bool,
    /// Where the name is in the text, with its delimiters.
    pub(super) span: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Scan {
    pub(super) directives: Vec<Directive>,
    /// Something that hides what the build depends on. It is [`MACRO_INCLUDE`] only if nothing else does.
    pub(super) unpredictable: Option<&'static str>,
}

pub(super) fn scan(text: &[u8]) -> Scan {
    let mut found = Scan::default();
    let mut lexer = Lexer::new(text);
    let mut after_hash = false;
    while let Some(token) = lexer.token() {
        let obstacle = match (&token, after_hash) {
            (Token::Word, true) if lexer.word == b"include" => match lexer.header_name() {
                Some(directive) => {
                    found.directives.push(directive);
                    None
                }
                None => Some(MACRO_INCLUDE),
            },
            (Token::Word, true)
                if matches!(&*lexer.word, b"include_next" | b"import" | b"embed") =>
            {
                Some("#include_next, #import or #embed")
            }
            (Token::Word, _) => {
                UNPREDICTABLE.into_iter().find(|word| word.as_bytes() == lexer.word)
            }
            (Token::Trigraph, _) => Some("a trigraph"),
            _ => None,
        };
        if found.unpredictable.is_none_or(|first| first == MACRO_INCLUDE) {
            found.unpredictable = obstacle.or(found.unpredictable);
        }
        after_hash = matches!(token, Token::Hash);
    }
    found
}

/// A word, a string, `##`, or any other single character.
#[derive(Clone)]
pub(in crate::program) struct Lexeme<'a> {
    pub text: Cow<'a, str>,
    pub follows_blank: bool,
}

impl Lexeme<'_> {
    pub fn ends_line(&self) -> bool {
        matches!(&*self.text, "\n" | "\r")
    }
}

/// The text without its comments.
pub(in crate::program) fn lexemes(text: &[u8]) -> impl Iterator<Item = Lexeme<'_>> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || {
        let end_of_last = lexer.at;
        lexer.skip_blanks();
        let start = lexer.at;
        let text = match lexer.token()? {
            Token::Hash if lexer.take(b'#') => "##".into(),
            Token::Hash => "#".into(),
            Token::Word if lexer.word != text[start..lexer.at] => {
                String::from_utf8_lossy(&lexer.word).into_owned().into()
            }
            _ => String::from_utf8_lossy(&text[start..lexer.at]),
        };
        Some(Lexeme { text, follows_blank: start > end_of_last })
    })
}

/// Where the first string literal that holds `wanted` starts.
pub(super) fn find_string_with(text: &str, wanted: char) -> Option<usize> {
    let mut lexer = Lexer::new(text.as_bytes());
    loop {
        lexer.skip_blanks();
        let start = lexer.at;
        lexer.token()?;
        if text
            .get(start..lexer.at)
            .is_some_and(|token| token.starts_with('"') && token.contains(wanted))
        {
            return Some(start);
        }
    }
}

pub(super) fn ends_in_comment(text: &[u8]) -> bool {
    let mut lexer = Lexer::new(text);
    while lexer.token().is_some() {}
    lexer.in_comment
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

enum Token {
    /// An identifier or a number, which is left in [`Lexer::word`].
    Word,
    Hash,
    Trigraph,
    Other,
}

struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    word: Vec<u8>,
    in_comment: bool,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, word: Vec::new(), in_comment: false }
    }

    /// The next byte, after any backslashes that join lines.
    fn peek(&mut self) -> Option<u8> {
        while let [b'\\', rest @ ..] = &self.text[self.at..] {
            let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            self.at += match rest[blanks..] {
                [b'\r', b'\n', ..] => blanks + 3,
                [b'\r' | b'\n', ..] => blanks + 2,
                _ => break,
            };
        }
        self.text.get(self.at).copied()
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.peek().filter(|&byte| wanted(byte))?;
        self.at += 1;
        Some(byte)
    }

    fn take(&mut self, wanted: u8) -> bool {
        self.take_if(|byte| byte == wanted).is_some()
    }

    fn take_within_line(&mut self) -> Option<u8> {
        self.take_if(|byte| byte != b'\n' && byte != b'\r')
    }

    /// Skips comments and white space, but not the end of the line.
    fn skip_blanks(&mut self) {
        loop {
            while self.take_if(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)).is_some() {}
            let start = self.at;
            if !self.take(b'/') {
                return;
            } else if self.take(b'/') {
                while self.take_within_line().is_some() {}
            } else if self.take(b'*') {
                self.in_comment = true;
                while self.in_comment
                    && let Some(byte) = self.take_if(|_| true)
                {
                    self.in_comment = !(byte == b'*' && self.take(b'/'));
                }
            } else {
                self.at = start;
                return;
            }
        }
    }

    fn token(&mut self) -> Option<Token> {
        self.skip_blanks();
        Some(match self.take_if(|_| true)? {
            b'#' => Token::Hash,
            b'%' if self.take(b':') => Token::Hash,
            b'?' if matches!(self.text[self.at..], [b'?', b'=' | b'/' | b'\'', ..]) => {
                Token::Trigraph
            }
            quote @ (b'"' | b'\'') => {
                while let Some(byte) = self.take_within_line().filter(|&byte| byte != quote) {
                    if byte == b'\\' {
                        self.take_within_line();
                    }
                }
                Token::Other
            }
            first if is_word_byte(first) => {
                self.word.clear();
                self.word.push(first);
                while let Some(byte) = self.take_if(is_word_byte) {
                    self.word.push(byte);
                }
                Token::Word
            }
            _ => Token::Other,
        })
    }

    fn header_name(&mut self) -> Option<Directive> {
        self.skip_blanks();
        let start = self.at;
        let quoted = self.take_if(|byte| byte == b'"' || byte == b'<')? == b'"';
        let close = if quoted { b'"' } else { b'>' };
        let mut name = Vec::new();
        while !self.take(close) {
            name.push(self.take_within_line()?);
        }
        Some(Directive { name: String::from_utf8(name).ok()?, quoted, span: start..self.at })
    }
}
