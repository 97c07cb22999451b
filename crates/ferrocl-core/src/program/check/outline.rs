//! What the words of a source tell, without parsing it. They rule out questions that would not
//! compile, so each rule errs towards asking.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::program::source::{Macros, lexemes};

#[derive(Default)]
pub(super) struct Outline {
    /// The macros that replace a bare word, and so could rewrite a question.
    pub macros: BTreeSet<String>,
    /// Those that come before any other use of their name, and so probably rename what follows.
    pub early_macros: HashSet<String>,
    words: HashSet<String>,
    /// The functions that return `void`, as kernels do.
    procedures: HashSet<String>,
    /// Structs that are declared and never defined, by tag and by typedef.
    incomplete: HashSet<String>,
    /// The words within the braces of a struct, by tag and by typedef, where those are all its fields.
    bodies: HashMap<String, HashSet<String>>,
    /// Whether the texts are all that the compiler reads.
    is_whole: bool,
    /// Whether a macro joins words with `##`.
    pastes: bool,
}

impl Outline {
    pub fn of(texts: &[&[u8]], is_whole: bool) -> Self {
        let definitions = Macros::of(texts).definitions;
        let in_a_macro = |word: &str| {
            definitions
                .values()
                .flatten()
                .flat_map(|each| &each.body)
                .any(|token| token.text == word)
        };
        let tokens = texts.iter().flat_map(|text| lexemes(text)).filter(|token| !token.ends_line());
        let tokens: Vec<_> = tokens.map(|token| token.text).collect();
        let tokens: Vec<&str> = tokens.iter().map(|token| &**token).collect();
        let macros = (definitions.iter())
            .filter(|(name, _)| !name.starts_with("__") && !name.starts_with("cl_"))
            .filter(|(_, all)| all.iter().any(|definition| definition.params.is_none()));
        let is_macro = |word: &str| definitions.contains_key(word);
        let (incomplete, bodies) = match is_whole && !in_a_macro("struct") && !in_a_macro("typedef")
        {
            true => (incomplete_structs(&tokens, is_macro), struct_bodies(&tokens, is_macro)),
            false => Default::default(),
        };
        let mut words = HashSet::new();
        let first_uses = tokens.array_windows().filter(|[_, word]| words.insert(*word));
        let early_macros = first_uses
            .filter(|[before, _]| *before == "define")
            .map(|[_, word]| word.to_string())
            .collect();
        let procedures =
            tokens.array_windows().filter(|[before, _, after]| [*before, *after] == ["void", "("]);
        Self {
            procedures: procedures.map(|[_, name, _]| name.to_string()).collect(),
            early_macros,
            macros: macros.map(|(name, _)| name.clone()).collect(),
            words: words.iter().chain(tokens.first()).map(|word| word.to_string()).collect(),
            incomplete,
            bodies,
            is_whole,
            pastes: in_a_macro("##"),
        }
    }

    pub fn is_incomplete(&self, name: &str) -> bool {
        self.incomplete.contains(name)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    pub fn has_procedure(&self, name: &str) -> bool {
        self.procedures.contains(name)
    }

    /// False if nothing in the program can be called `word`.
    pub fn may_declare(&self, word: &str) -> bool {
        !self.is_whole || self.mentions(word) || self.pastes && self.can_be_pasted(word)
    }

    /// False if the struct `name` cannot have a field called `word`.
    pub fn may_have_field(&self, name: &str, word: &str) -> bool {
        self.bodies.get(name).is_none_or(|words| words.contains(word))
    }

    /// A word of the source that differs from `word` only in case and underscores.
    pub fn other_spelling(&self, word: &str) -> Option<&str> {
        let letters = |word: &str| word.replace('_', "").to_lowercase();
        let wanted = letters(word);
        self.words
            .iter()
            .filter(|other| *other != word && letters(other) == wanted)
            .min()
            .map(String::as_str)
    }

    /// Digits are always to be had, from `__LINE__` and the like.
    fn can_be_pasted(&self, word: &str) -> bool {
        let is_piece =
            |piece: &str| self.mentions(piece) || piece.bytes().all(|b| b.is_ascii_digit());
        let mut ends = vec![0];
        for end in 1..=word.len() {
            if ends.iter().any(|&start| word.get(start..end).is_some_and(is_piece)) {
                ends.push(end);
            }
        }
        ends.last() == Some(&word.len())
    }
}

fn incomplete_structs(tokens: &[&str], is_macro: impl Fn(&str) -> bool) -> HashSet<String> {
    let may_open_body = |word: &str| ["{", "#"].contains(&word) || is_macro(word);
    let defined: HashSet<_> = tokens
        .array_windows()
        .filter(|[_, next]| may_open_body(next))
        .map(|[tag, _]| *tag)
        .collect();
    let is_open =
        |keyword: &str, tag: &str| keyword == "struct" && !defined.contains(tag) && !is_macro(tag);
    // A typedef counts only if each declaration of that name is of such a struct.
    let mut typedefs = HashMap::new();
    for &[keyword, tag, name, _] in tokens.array_windows().filter(|[_, _, _, end]| *end == ";") {
        if tag != "struct" {
            *typedefs.entry(name).or_insert(true) &= is_open(keyword, tag) && tag != "*";
        }
    }
    let tags = tokens.array_windows().filter(|[keyword, tag]| is_open(keyword, tag));
    let typedefs =
        typedefs.into_iter().filter(|(_, all_open)| *all_open).map(|(name, _)| name.to_owned());
    tags.map(|[_, tag]| format!("struct {tag}")).chain(typedefs).collect()
}

fn struct_bodies(
    tokens: &[&str],
    is_macro: impl Fn(&str) -> bool,
) -> HashMap<String, HashSet<String>> {
    let (mut bodies, mut unsure) = (HashMap::<_, HashSet<_>>::new(), HashSet::new());
    let mut open_braces = Vec::new();
    for (index, &[before, token, after]) in (1..).zip(tokens.array_windows()) {
        if token == "{" {
            open_braces.push(index);
        } else if token == "}"
            && let Some(open) = open_braces.pop()
        {
            let (body, names) =
                (&tokens[open..index], [format!("struct {}", tokens[open - 1]), after.to_owned()]);
            let is_struct = tokens[open.saturating_sub(2)..open].contains(&"struct");
            if !is_struct || body.iter().any(|word| *word == "#" || is_macro(word)) {
                unsure.extend(names);
                continue;
            }
            for name in names {
                bodies.entry(name).or_default().extend(body.iter().map(|word| word.to_string()));
            }
        } else if before == "struct" && is_macro(after) {
            unsure.insert(format!("struct {token}"));
        } else if after == ";" && before != "}" && before != "struct" {
            // Under another `#if`, the name may be a typedef of something else.
            unsure.insert(token.to_owned());
        }
    }
    bodies.retain(|name, _| !unsure.contains(name));
    bodies
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> Outline {
        Outline::of(&[text.as_bytes()], true)
    }

    #[test]
    fn a_struct_is_incomplete_only_if_nothing_could_define_it() {
        let plain =
            outline("struct A; typedef struct B B; typedef struct C C; struct C\n{ int x; };");
        let found =
            ["struct A", "B", "struct B", "C", "struct C"].map(|name| plain.is_incomplete(name));
        assert_eq!(found, [true, true, true, false, false]);
        for text in [
            "#define DEFINE(name) struct name { int x; }\ntypedef struct B B; DEFINE(B);",
            "#define TAG b\nstruct b { int x; }; typedef struct TAG B;",
            "#if A\nstruct a\n#else\nstruct b\n#endif\n{ int x; }; typedef struct b B;",
            "#define BODY { int x; }\ntypedef struct B B; struct B BODY;",
            "#if A\ntypedef struct B B;\n#else\ntypedef int B;\n#endif",
        ] {
            assert!(!outline(text).is_incomplete("B"), "{text}");
        }
    }

    #[test]
    fn a_field_is_ruled_out_only_by_a_body_that_is_spelt_out() {
        let plain = outline("struct A { int x; }; typedef struct { int y; } B;");
        assert!(!plain.may_have_field("struct A", "y") && !plain.may_have_field("B", "x"));
        assert!(plain.may_have_field("struct A", "x") && plain.may_have_field("B", "y"));
        for text in [
            "#define MORE int x;\ntypedef struct { int y; MORE } B;",
            "typedef struct { int y;\n#include \"more.h\"\n} B;",
            "#if A\ntypedef struct { int y; } B;\n#else\ntypedef Other B;\n#endif",
            "#if A\ntypedef struct { int y; } B;\n#else\ntypedef struct { int x; } B;\n#endif",
        ] {
            assert!(outline(text).may_have_field("B", "x"), "{text}");
        }
    }

    #[test]
    fn a_word_may_be_declared_if_it_is_written_or_can_be_pasted() {
        let pasting =
            outline("#define FIELD(n) float max_##n;\nstruct S { FIELD(x) int minY; }; // y");
        assert!(pasting.may_declare("max_x") && !pasting.may_declare("max_y"));
        assert!(!outline("float max_, x;").may_declare("max_x"));
        assert_eq!(pasting.other_spelling("min_y"), Some("minY"));
    }
}
