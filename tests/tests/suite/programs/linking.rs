//! Separate compilation, libraries and linking.

use ferrocl::program::Object;
use ferrocl::{Error, Program};
use ferrocl_tests::{Bug, Capability, known_bug, queue, require, scoped};

use super::type_checks::pass;
use super::{assert_refused, run, storing};

fn caller() -> ferrocl::Result<Object> {
    Program::source(format!("#include \"math.h\"\n{}", storing("twice(next(20))")))
        .header("math.h", "uint twice(uint); uint next(uint);")
        .compile()
}

/// Unsigned, because rusticl cannot link a source that has signed arithmetic with one that has none.
/// PoCL shares a folder among equal programs, so each test names its own `unused` function.
fn library(unused: &str) -> ferrocl::Result<Object> {
    let twice =
        Program::source(format!("uint twice(uint x) {{ return 2 * x; }} void {unused}(void) {{}}"))
            .compile()?;
    let next =
        Program::source("uint next(uint x) { return x + STEP; }").define("STEP", 1).compile()?;
    Object::library(&[&twice, &next])
}

#[test]
fn an_object_links_with_a_library_and_keeps_its_signatures() {
    require!(Capability::Linker);
    scoped(|| {
        let program = Program::link(&[&caller()?, &library("linked")?])?;
        assert_eq!(program.signature("k")?.to_string(), "k(global int* out)");
        assert_eq!(run(&program), 42);
        Ok(())
    });
}

#[test]
fn the_linker_takes_options() {
    require!(Capability::Linker);
    known_bug(Bug::LinkOptions, || {
        scoped(|| {
            let object = Program::source(storing("42")).compile()?;
            assert_refused(Program::link_with(&[&object], "-create-library"), "Object::library");
            assert_eq!(run(&Program::link_with(&[&object], "-cl-fast-relaxed-math")?), 42);
            Ok(())
        });
    });
}

#[test]
fn a_library_can_be_shipped_as_a_binary() {
    require!(Capability::Linker);
    scoped(|| {
        let (caller, bytes) = (caller()?, library("shipped")?.to_binary()?);
        // SAFETY: this driver has just made the bytes.
        let (library, program) = unsafe {
            (
                Object::from_binary(caller.context(), &bytes)?,
                Program::from_binary(caller.context(), &bytes),
            )
        };
        assert_refused(program, "it holds no program");
        assert_eq!(run(&Program::link(&[&caller, &library])?), 42);
        Ok(())
    });
}

#[test]
fn each_linked_kernel_is_checked_against_its_own_typedef() {
    require!(Capability::Linker);
    scoped(|| {
        let ints = "typedef int real; kernel void ints(global real* x) {} // not floats";
        let floats = "typedef float real; kernel void floats(global real* x) {}";
        let program = Program::link(&[
            &Program::source(ints).compile()?,
            &Program::source(floats).compile()?,
        ])?;
        assert_refused(pass::<f32>(&program, "ints"), "`real` is int");
        pass::<f32>(&program, "floats")
    });
}

#[test]
fn what_cannot_be_compiled_or_linked_is_an_error() {
    require!(Capability::Linker);
    scoped(|| {
        assert_refused(Program::source("\nint f() { return x; }").compile(), "<source>:2:18");
        assert_refused(Program::link(&[]), "no object");
        let compile = || Program::source("int f(void) { return 1; }");
        let (own, foreign) = (compile().compile()?, compile().compile_in(queue().context())?);
        assert_refused(Program::link(&[&own, &foreign]), "object 1 is for another context");
        Ok(())
    });
}

#[test]
fn a_function_that_is_defined_twice_is_a_link_error() {
    require!(Capability::Linker);
    known_bug(Bug::DuplicateSymbols, || {
        scoped(|| {
            let compile = || Program::source("int f(void) { return 1; }").compile();
            let linked = Program::link(&[&compile()?, &compile()?]);
            assert!(matches!(linked, Err(Error::Build(_))), "{linked:?}");
            Ok(())
        });
    });
}
