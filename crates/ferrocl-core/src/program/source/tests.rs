//! Examples and seeded fuzzing for the include scanner and the option reader.

use super::scan::scan;
use super::{Options, Source, Unit};
use crate::program::build_log::Position;
use crate::program::fuzz::{HUGE, dice, soups};

fn names(text: &str) -> Vec<String> {
    scan(text.as_bytes()).directives.into_iter().map(|directive| directive.name).collect()
}

#[test]
fn includes_are_found_among_any_mix_of_disguises_and_decoys() {
    let includes = [
        "#include \"a.h\"",
        "  #\tinclude<a.h>// #include \"no.h\"",
        "/* \n */ # /**/ include /***/ \"a.h\"",
        "#inc\\\nlude \\ \r\n\"a\\\n.h\"",
        "%:include \"a.h\"",
    ];
    let decoys = [
        "/* \n#include \"no.h\"\n */",
        "// \\\n#include \"no.h\"",
        "char* s = \"/* \\\" #include <no.h>\";",
        "char c = '\"', d = '\\''; int include = 1 / 2;",
        "#error don't",
        "#define MY__TIME__ \"__TIME__\"",
    ];
    for seed in 0..2000 {
        let (mut roll, mut text, mut count) = (dice(seed), String::new(), 0);
        for _ in 0..roll(10) {
            let is_include = roll(2) == 0;
            count += usize::from(is_include);
            text += if is_include {
                includes[roll(includes.len())]
            } else {
                decoys[roll(decoys.len())]
            };
            text += ["\n", "\r\n", "\r"][roll(3)];
        }
        assert_eq!(names(&text), vec!["a.h"; count], "{text:?}");
        assert_eq!(scan(text.as_bytes()).unpredictable, None, "{text:?}");
    }
}

#[test]
fn what_hides_a_builds_inputs_is_noticed() {
    for text in [
        "#include NAME",
        "#if __has_include(<a>)",
        "f(__TI\\\nME__)",
        "??=include <a>",
        "#include_next <a>",
    ] {
        assert!(scan(text.as_bytes()).unpredictable.is_some(), "{text}");
    }
}

const PIECES: [&str; 17] = [
    "#", "include", "\"", "<", ">", "'", "\\", "\n", "\r", " ", "/", "*", "?", "%:", "é", "-D", "=",
];

#[test]
fn spans_in_any_text_are_ordered_header_names() {
    for text in soups(&[&PIECES[..], &["#include \"", "#include <a>"]].concat()) {
        let mut end = 0;
        for directive in scan(text.as_bytes()).directives {
            assert!(end <= directive.span.start, "{text:?}");
            end = directive.span.end;
            assert!(
                text[directive.span].ends_with(if directive.quoted { '"' } else { '>' }),
                "{text:?}"
            );
        }
    }
}

#[test]
fn huge_texts_are_scanned_in_one_pass() {
    for piece in ["/*", "\\\n", "\\ ", "#include <", "\"", "/\\\n", "a"] {
        assert_eq!(names(&piece.repeat(HUGE)), [""; 0]);
    }
    assert_eq!(names(&format!("\\{}#include <a>", " ".repeat(HUGE))), ["a"]);
}

#[test]
fn no_option_text_reaches_past_its_own_definition() {
    for text in soups(&[&PIECES[..], &[" -DA=", " -DA=\"", "\" "]].concat()) {
        let mut options = Options::default();
        if options.parse(&text).is_ok() {
            assert!(options.macros.lines().all(|line| line.starts_with('#')), "{text:?}");
            assert!(
                names(&format!("{}#include <end>", options.macros)).ends_with(&["end".into()]),
                "{text:?}"
            );
            assert!(options.flags.iter().all(|flag| !flag.contains([' ', '"', '\n'])), "{text:?}");
        }
    }
}

#[test]
fn lines_are_the_users_whether_or_not_the_driver_obeys_the_line_directive() {
    let mut source = Source::from_text("one\ntwo\n");
    source.options.define("A", "1").unwrap();
    let unit = Unit::new(&source, None).unwrap();
    let text = unit.text().into_string().unwrap();
    let physical = text.lines().position(|line| line == "two").unwrap() + 1;
    for (file, line) in [("<main>", 2), ("<kernel>", physical)] {
        let found = unit.locate(&Position { file, line, column: 1 });
        assert_eq!(
            (&*found.file, found.line, found.source_line.as_deref()),
            ("<source>", 2, Some("two"))
        );
    }
}
