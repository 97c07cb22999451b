//! The macros of some texts, and every way in which a few tokens could expand.
//!
//! Like the scan for includes, this ignores `#if`: any definition of a macro may be the one in
//! force, or none. So the true expansion is always among the results.

use std::collections::HashMap;

use super::scan::{Lexeme, lexemes};

/// How much work one expansion may take. A macro that names itself uses it all up.
const MAX_STEPS: usize = 2000;
const MAX_TOKENS: usize = 200;

type Tokens<'a> = Vec<Lexeme<'a>>;

pub(in crate::program) struct Definition<'a> {
    /// `None` unless the macro is like a function.
    pub params: Option<Tokens<'a>>,
    pub body: Tokens<'a>,
}

#[derive(Default)]
pub(in crate::program) struct Macros<'a> {
    pub definitions: HashMap<String, Vec<Definition<'a>>>,
    /// What follows each `#include` that does not spell out a file's name, and its text's index.
    pub includes: Vec<(usize, Tokens<'a>)>,
}

impl<'a> Macros<'a> {
    pub fn of(texts: &[&'a [u8]]) -> Self {
        let mut macros = Self::default();
        for (index, text) in texts.iter().enumerate() {
            let mut tokens = lexemes(text);
            while tokens.any(|token| token.text == "#") {
                let line: Vec<_> = tokens.by_ref().take_while(|token| !token.ends_line()).collect();
                match &line[..] {
                    [word, name, rest @ ..] if word.text == "define" => macros.define(name, rest),
                    [word, rest @ ..] if word.text == "include" && header_name(rest).is_none() => {
                        macros.includes.push((index, rest.to_vec()));
                    }
                    _ => {}
                }
            }
        }
        macros
    }

    fn define(&mut self, name: &Lexeme<'a>, rest: &[Lexeme<'a>]) {
        let definition = match arguments(rest).filter(|_| !rest[0].follows_blank) {
            Some((params, body)) => Definition { params: Some(params.concat()), body: body.into() },
            None => Definition { params: None, body: rest.into() },
        };
        self.definitions.entry(name.text.to_string()).or_default().push(definition);
    }

    /// The files that `#include tokens` could name, or `None` if that cannot be worked out.
    pub fn header_names(&self, tokens: &[Lexeme<'a>]) -> Option<Vec<String>> {
        let all = self.expand(tokens.to_vec(), &mut { MAX_STEPS })?;
        Some(all.iter().filter_map(|tokens| header_name(tokens)).collect())
    }

    fn expand(&self, tokens: Tokens<'a>, steps: &mut usize) -> Option<Vec<Tokens<'a>>> {
        // Each pair is the finished tokens and those that are yet to be read.
        let (mut results, mut pending) = (Vec::new(), vec![(Vec::new(), tokens)]);
        while let Some((done, unread)) = pending.pop() {
            *steps = steps.checked_sub(1).filter(|_| unread.len() <= MAX_TOKENS)?;
            let Some((first, rest)) = unread.split_first() else {
                results.push(done);
                continue;
            };
            // The compiler has macros of its own under such names.
            if first.text.starts_with("__") {
                return None;
            }
            for Definition { params, body } in
                self.definitions.get(&*first.text).into_iter().flatten()
            {
                let (bodies, rest) = match (params, arguments(rest)) {
                    (None, _) => (self.substitute(body, &[], &[], steps)?, rest),
                    (Some(params), Some((given, rest))) => {
                        (self.substitute(body, params, &given, steps)?, rest)
                    }
                    (Some(_), None) => continue,
                };
                for body in bodies {
                    pending.push((done.clone(), [&in_place_of(first, body), rest].concat()));
                }
            }
            pending.push(([&done, std::slice::from_ref(first)].concat(), rest.to_vec()));
        }
        Some(results)
    }

    /// `body` with arguments for its parameters, and with `#` and `##` carried out.
    fn substitute(
        &self,
        body: &[Lexeme<'a>],
        params: &[Lexeme<'a>],
        given: &[&[Lexeme<'a>]],
        steps: &mut usize,
    ) -> Option<Vec<Tokens<'a>>> {
        let mut results = vec![Vec::new()];
        for (index, token) in
            body.iter().enumerate().filter(|(_, token)| !token.text.starts_with('#'))
        {
            let before = body[..index].last().map_or("", |token| &token.text);
            let is_pasted =
                before == "##" || body.get(index + 1).is_some_and(|next| next.text == "##");
            let argument = params.iter().zip(given).find(|(param, _)| param.text == token.text);
            let choices = match argument.map(|(_, argument)| argument.to_vec()) {
                None => vec![vec![token.clone()]],
                Some(argument) if before == "#" => {
                    let text = format!("\"{}\"", spelling(&argument)).into();
                    vec![vec![Lexeme { text, follows_blank: false }]]
                }
                Some(argument) if is_pasted => vec![argument],
                Some(argument) => self.expand(argument, steps)?,
            };
            *steps = steps.checked_sub(results.len() * choices.len())?;
            let append = |start: &Tokens<'a>, choice: &Tokens<'a>| {
                let (mut start, mut choice) = (start.clone(), in_place_of(token, choice.clone()));
                if let Some(last) =
                    start.last_mut().filter(|_| before == "##" && !choice.is_empty())
                {
                    *last.text.to_mut() += &choice.remove(0).text;
                }
                [start, choice].concat()
            };
            results = (results.iter())
                .flat_map(|start| choices.iter().map(|choice| append(start, choice)))
                .collect();
        }
        Some(results)
    }
}

/// `tokens`, with the white space that came before the token that they replace.
fn in_place_of<'a>(replaced: &Lexeme<'_>, mut tokens: Tokens<'a>) -> Tokens<'a> {
    if let Some(first) = tokens.first_mut() {
        first.follows_blank = replaced.follows_blank;
    }
    tokens
}

/// Splits `(a, b) rest` into its arguments and the rest.
fn arguments<'t, 'a>(
    tokens: &'t [Lexeme<'a>],
) -> Option<(Vec<&'t [Lexeme<'a>]>, &'t [Lexeme<'a>])> {
    tokens.first().filter(|token| token.text == "(")?;
    let (mut found, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in tokens.iter().enumerate().skip(1) {
        match &*token.text {
            "(" => depth += 1,
            ")" if depth > 0 => depth -= 1,
            end @ (")" | ",") if depth == 0 => {
                found.push(&tokens[start..index]);
                start = index + 1;
                if end == ")" {
                    return Some((found, &tokens[start..]));
                }
            }
            _ => {}
        }
    }
    None
}

fn spelling(tokens: &[Lexeme<'_>]) -> String {
    let spaced =
        tokens.iter().flat_map(|token| [if token.follows_blank { " " } else { "" }, &token.text]);
    spaced.collect::<String>().trim_start().to_owned()
}

/// What stands within `"` and `"`, or `<` and `>`.
fn header_name(tokens: &[Lexeme<'_>]) -> Option<String> {
    let text = spelling(tokens);
    let quoted = text.strip_prefix('"').and_then(|text| text.split_once('"'));
    Some(quoted.or_else(|| text.strip_prefix('<')?.split_once('>'))?.0.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Option<Vec<String>> {
        let macros = Macros::of(&[text.as_bytes()]);
        let mut names = macros.header_names(&macros.includes[0].1)?;
        names.sort();
        Some(names)
    }

    #[test]
    fn every_file_that_a_macro_could_name_is_found() {
        let either = "#if A\n#define H \"a.h\"\n#else\r\n#define H <b/c.h>\n#endif\n#include H";
        assert_eq!(names(either).unwrap(), ["a.h", "b/c.h"]);
        let spelt = "#define S(x) #x\n#define X(x) S(x)\n#define DIR /my dir\n#include X(DIR/t.h)";
        assert_eq!(names(spelt).unwrap(), ["/my dir/t.h", "DIR/t.h"]);
        let pasted = "#define H_2 \"two.h\"\n#define PICK(n) H_ ## \\\n n\n#include PICK(2) // why";
        assert_eq!(names(pasted).unwrap(), ["two.h"]);
        assert_eq!(names("#include UNDEFINED").unwrap(), [""; 0]);
    }

    #[test]
    fn what_only_the_compiler_knows_or_never_ends_is_given_up() {
        assert_eq!(names("#define H __FILE__\n#include H"), None);
        assert_eq!(names("#define H H H\n#include H"), None);
        assert_eq!(names("#define F(x) F(F(x))\n#include F(1)"), None);
    }
}
