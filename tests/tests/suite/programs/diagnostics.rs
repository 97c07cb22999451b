//! Build errors point at the user's own text.

use ferrocl::constants::ErrorCode;
use ferrocl::program::{Location, ProgramBuilder};
use ferrocl::{Error, Program};
use tempfile::tempdir;

use super::{assert_refused, build, storing, write};

fn first_location(builder: ProgramBuilder) -> Location {
    match build(builder) {
        Err(Error::Build(error)) => {
            error.diagnostics()[0].location.clone().unwrap_or_else(|| panic!("{error}"))
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_error_is_shown_with_file_line_column_and_source() {
    let folder = tempdir().unwrap();
    let text = "kernel void k(global int* out) {\r\n\t/* é */ out[0] = A + unheard_of;\r\n}\r\n";
    let path = write(folder.path(), "my kernel.cl", text);
    let error = build(Program::file(&path).define("A", 1).define("B", 2)).unwrap_err();
    let path = path.display();
    let expected = [
        &format!("could not build {path} (CL_BUILD_PROGRAM_FAILURE)\n"),
        "error: use of undeclared identifier 'unheard_of'",
        &format!(" --> {path}:2:23"),
        "  |",
        "2 |     /* é */ out[0] = A + unheard_of;",
        "  |                          ^^^^^^^^^^",
    ];
    assert_eq!(error.to_string(), expected.join("\n"));
    assert_eq!(error.code(), Some(ErrorCode::BuildProgramFailure));
}

#[test]
fn an_error_in_an_include_names_that_file() {
    let root = tempdir().unwrap();
    let folder = root.path().join("en-têtes à moi");
    let broken = "// one\nint f(void) { return x; }";
    let path = write(&folder, "sub/broken.h", broken);
    let literal = || Program::source("#include \"sub/broken.h\"");
    let by_macro = Program::source("#include NAME").define("NAME", "<sub/broken.h>");
    for (builder, file) in [
        (literal().include_dir(&folder), path.to_str().unwrap()),
        (by_macro.include_dir(&folder), path.to_str().unwrap()),
        (literal().header("sub/broken.h", broken).cache(None), "sub/broken.h"),
    ] {
        let found = first_location(builder);
        assert_eq!((&*found.file, found.line, found.column), (file, 2, 22));
        assert_eq!(found.source_line.as_deref(), broken.lines().last());
    }
}

#[test]
fn errors_in_a_string_a_macro_or_an_include_line_are_placed_where_they_are_used() {
    for (builder, line, column) in [
        (Program::source(format!("\n\n{}", storing("x"))), 3, 43),
        (Program::source(format!("\n{}", storing("A"))).define("A", "x"), 2, 43),
        (Program::source("\n#include \"absent.h\""), 2, 10),
    ] {
        let found = first_location(builder);
        assert_eq!((&*found.file, found.line, found.column), ("<source>", line, column));
    }
}

#[test]
fn an_unknown_option_is_named() {
    let outcome = build(Program::source(storing("1")).option("-cl-no-such-thing"));
    let error = outcome.as_ref().unwrap_err();
    let Error::Build(details) = error else { panic!("{error}") };
    assert_eq!(error.code(), Some(details.code()));
    assert!(!details.summary().contains("arg-info"), "our own option is blamed: {error}");
    assert_refused(outcome, "-cl-no-such-thing");
}
