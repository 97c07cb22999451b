//! The rules that the compiler enforces for us. Each case file is compiled once, and must give
//! exactly the errors that its `//~ CODE text` comments name, on those lines.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ferrocl_tests::*;

/// The library as it was last built: no older than the one in this binary.
fn newest_library(folder: &Path) -> PathBuf {
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let libraries = files.filter(|path| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libferrocl-") && name.ends_with(".rlib")
    });
    libraries.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap()
}

fn compile_as(format: &str, source: &str) -> String {
    let (tests, output) = (std::env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    let folder = tests.parent().unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["-", "--edition=2024", "--crate-type=lib", "--emit=metadata", "-Awarnings"]);
    rustc.args(["--error-format", format, "--out-dir"]).arg(output.path()).arg("-L").arg(folder);
    rustc.arg(format!("--extern=ferrocl={}", newest_library(folder).display()));
    let mut rustc = rustc.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    rustc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    String::from_utf8(rustc.wait_with_output().unwrap().stderr).unwrap()
}

fn assert_errors_as_marked(source: &str) {
    require!(Capability::Program("rustc"));
    let log = compile_as("short", source);
    for (line, number) in source.lines().zip(1..) {
        let place = format!("<anon>:{number}:");
        let errors: Vec<_> = log.lines().filter(|error| error.starts_with(&place)).collect();
        let as_marked = match line.split_once("//~ ").and_then(|(_, mark)| mark.split_once(' ')) {
            Some((code, text)) => {
                errors.iter().any(|error| error.contains(text))
                    && errors.iter().all(|error| error.contains(code))
            }
            None => errors.is_empty(),
        };
        assert!(as_marked, "line {number}: {line}\ngave {errors:#?}\n\n{log}");
    }
}

#[test]
fn borrows_keep_readers_and_writers_apart() {
    assert_errors_as_marked(include_str!("borrows.rs"));
}

#[test]
fn bounds_keep_out_types_that_would_be_unsound() {
    assert_errors_as_marked(include_str!("bounds.rs"));
}

#[test]
fn what_cannot_be_checked_needs_unsafe() {
    assert_errors_as_marked(include_str!("unsafety.rs"));
}

#[test]
fn a_kernel_in_rust_cannot_write_what_others_read() {
    assert_errors_as_marked(include_str!("kernel_races.rs"));
}

#[test]
fn what_a_device_cannot_run_is_refused_at_its_token() {
    assert_errors_as_marked(include_str!("kernels.rs"));
}

#[test]
fn a_mistake_of_type_comes_with_its_fix() {
    require!(Capability::Program("rustc"));
    let log = compile_as("human", include_str!("advice.rs"));
    for advice in
        ["`len as u32` for a `usize`", "`u32` or `i32` for an enum", "`u64` for a pointer"]
    {
        assert!(log.contains(advice), "`{advice}` is not in:\n{log}");
    }
}
