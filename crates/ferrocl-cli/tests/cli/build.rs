use std::fs;
use std::path::Path;

use serde_json::json;

use crate::{Run, command};

/// A folder with a good and a bad kernel file, which include a header beside them.
fn project() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("my kernels");
    fs::create_dir(&folder).unwrap();
    for (path, text) in [
        (folder.join("good.cl"), "#include \"near.h\"\nkernel void fill(global T* x, U v) {}"),
        (folder.join("bad.cl"), "kernel void k(global int* x) {\n    x[0] = unheard_of;\n}"),
        (folder.join("near.h"), "#include <far.h>"),
        (root.path().join("far.h"), "#define T float"),
    ] {
        fs::write(path, text).unwrap();
    }
    root
}

fn run_in(root: &Path, args: &[&str]) -> Run {
    Run::of(command(args).current_dir(root).env("FERROCL_CACHE", root.join("cache")))
}

const GOOD: [&str; 5] = ["build", "my kernels/good.cl", "-I.", "-D", "U=unsigned int"];

#[test]
fn every_file_gets_its_signatures_or_its_errors() {
    let root = project();
    let run = run_in(
        root.path(),
        &[&GOOD[..1], &["my kernels/bad.cl", "absent.cl"], &GOOD[1..]].concat(),
    );
    assert_eq!(run.status, Some(1));
    assert_eq!(run.stdout, "my kernels/good.cl:\n  fill(global float* x, uint v)\n");
    let shown = " --> my kernels/bad.cl:2:12\n  |\n2 |     x[0] = unheard_of;\n";
    assert!(
        run.stderr.contains(shown) && run.stderr.contains("error: absent.cl"),
        "{}",
        run.stderr
    );
}

#[test]
fn json_has_the_parameters_and_the_locations() {
    let root = project();
    let files = run_in(root.path(), &[&GOOD[..], &["my kernels/bad.cl", "--json"]].concat()).json();
    assert_eq!(files[0]["error"], json!(null));
    assert_eq!(
        files[0]["kernels"][0]["params"][0],
        json!({ "name": "x", "type": "float*", "address": "global" })
    );
    let location = &files[1]["diagnostics"][0]["location"];
    assert_eq!((&location["line"], &location["column"]), (&json!(2), &json!(12)));
}

#[test]
fn a_device_that_does_not_exist_is_an_error() {
    let run = run_in(project().path(), &[&GOOD[..], &["--device", "abacus"]].concat());
    assert!(run.status == Some(1) && run.stderr.contains("abacus"), "{}", run.stderr);
}

#[test]
fn precompiling_fills_the_cache_and_clearing_empties_it() {
    let root = project();
    let programs = || run_in(root.path(), &["cache", "--json"]).json()["programs"].clone();
    assert_eq!(programs(), 0);
    assert_eq!(run_in(root.path(), &[&GOOD[..], &["--precompile"]].concat()).status, Some(0));
    assert_eq!(programs(), 1);
    assert!(run_in(root.path(), &["cache", "clear"]).stdout.starts_with("Removed 1 program ("));
    assert!(run_in(root.path(), &["cache"]).stdout.contains("Size      0 B of 512 MiB"));
    assert!(root.path().join("my kernels/good.cl").exists());
}
