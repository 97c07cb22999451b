use std::fs;
use std::path::Path;

/// Whether a table of `page` has a row for `name`.
fn has_row(page: &str, name: &str) -> bool {
    let code = format!("`{name}`");
    page.lines().filter_map(|line| line.split('|').nth(1)).any(|first| first.contains(&code))
}

#[test]
fn the_look_up_page_has_every_core_function() {
    let functions = ferrocl::sys::api().unwrap().symbols();
    let mut missing: Vec<_> = functions.iter().map(|function| function.name()).collect();
    missing.retain(|name| !has_row(include_str!("../../../docs/lookup.md"), name));
    assert_eq!((functions.len(), missing), (115, vec![]));
}

#[test]
fn the_environment_page_has_every_variable_of_the_library() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates");
    let mut variables = Vec::new();
    for layer in ["sys", "info", "core", "toolbox"] {
        collect_variables(&crates.join(format!("ferrocl-{layer}/src")), &mut variables);
    }
    assert!(variables.iter().any(|name| name == "FERROCL_DEVICE"));
    variables.retain(|name| !has_row(include_str!("../../../docs/environment.md"), name));
    assert!(variables.is_empty(), "{variables:?}");
}

/// Finds the string literals that are a variable's name.
fn collect_variables(path: &Path, variables: &mut Vec<String>) {
    if let Ok(entries) = fs::read_dir(path) {
        entries.for_each(|entry| collect_variables(&entry.unwrap().path(), variables));
    } else if path.extension().is_some_and(|kind| kind == "rs") {
        let is_name = |text: &&str| {
            text.starts_with("FERROCL_") && text.chars().all(|c| c == '_' || c.is_ascii_uppercase())
        };
        let source = fs::read_to_string(path).unwrap();
        variables.extend(source.split('"').filter(is_name).map(str::to_owned));
    }
}
