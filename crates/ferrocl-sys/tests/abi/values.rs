use ferrocl_sys::constants::{Entry, TABLES, numeric};

use crate::c;

fn entries() -> impl Iterator<Item = &'static Entry> {
    TABLES.iter().flat_map(|table| table.entries())
}

#[test]
fn every_code_that_the_headers_know_has_their_value() {
    let known = c::known_names();
    let mut checks = Vec::new();
    for entry in entries() {
        // Headers older than OpenCL 3.1 have its constants under their extension's names.
        let names =
            entry.c_names().iter().flat_map(|name| [name.to_string(), format!("{name}_KHR")]);
        checks.extend(
            names
                .filter(|name| known.contains(name))
                .map(|name| format!("{name} == {}LL", entry.code())),
        );
    }
    assert!(checks.len() > 500, "only {} names were found", checks.len());
    c::assert_all("", &checks);
}

#[test]
fn every_constant_of_the_core_header_is_in_a_table() {
    let is_ours = |name: &String| entries().any(|entry| entry.c_names().contains(&name.as_str()));
    // `Version` and `cl_name_version` stand for these.
    let is_layout = |name: &String| name.contains("VERSION_") && !name.starts_with("CL_DEVICE");
    let constants = c::core_constants();
    let missing: Vec<_> =
        constants.iter().filter(|name| !is_ours(name) && !is_layout(name)).collect();
    assert!(constants.len() > 400 && missing.is_empty(), "missing: {missing:?}");
}

#[test]
fn the_plain_numbers_have_the_values_of_the_headers() {
    let known = c::known_names();
    let finite =
        numeric::ALL.iter().filter(|(name, value)| known.contains(*name) && value.is_finite());
    let checks: Vec<_> =
        finite.map(|(name, value)| format!("(double) {name} == {value:e}")).collect();
    assert!(checks.len() > 60, "only {} names were found", checks.len());
    c::assert_all("", &checks);
}
