//! Asks the C compiler about the installed headers.

use std::collections::HashSet;
use std::process::Command;

const PRELUDE: &str = "#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_ENABLE_BETA_EXTENSIONS
#include <stddef.h>
#include <CL/opencl.h>
#include <CL/cl_egl.h>
";

fn compile(options: &[&str], source: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("check.c");
    std::fs::write(&file, source).unwrap();
    let output =
        Command::new("cc").arg("-w").args(options).arg(&file).output().expect("a C compiler");
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "with the headers of ocl-icd-opencl-dev:\n{complaints}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Fails unless the C compiler finds each expression true after `declarations`.
pub fn assert_all(declarations: &str, expressions: &[String]) {
    let assertions =
        expressions.iter().map(|truth| format!("_Static_assert({truth}, \"{truth}\");\n"));
    compile(
        &["-fsyntax-only"],
        &format!("{PRELUDE}{declarations}\n{}", assertions.collect::<String>()),
    );
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(String::from)
}

/// Every identifier and macro name in the headers.
pub fn known_names() -> HashSet<String> {
    words(&compile(&["-E", "-dD"], PRELUDE)).collect()
}

/// The functions that `cl.h` declares for a target version such as `120`.
pub fn functions_of(version: &str) -> HashSet<String> {
    let target = format!("-DCL_TARGET_OPENCL_VERSION={version}");
    let text = compile(
        &["-E", "-P", "-DCL_USE_DEPRECATED_OPENCL_1_0_APIS", &target],
        "#include <CL/cl.h>",
    );
    let is_function = |word: &String| {
        word.strip_prefix("cl").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    words(&text).filter(is_function).collect()
}

/// The names of the constants that `cl.h` defines beyond `cl_platform.h`.
pub fn core_constants() -> Vec<String> {
    let defined_by = |header| -> Vec<String> {
        let macros = compile(
            &["-E", "-dM", "-DCL_TARGET_OPENCL_VERSION=300"],
            &format!("#include <CL/{header}>"),
        );
        let names = macros.lines().filter_map(|line| line.split(' ').nth(1));
        names
            .filter(|name| name.starts_with("CL_") && !name.contains('('))
            .map(String::from)
            .collect()
    };
    let platform = defined_by("cl_platform.h");
    defined_by("cl.h").into_iter().filter(|name| !platform.contains(name)).collect()
}
