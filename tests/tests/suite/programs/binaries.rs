//! Programs out as bytes, and in again.

use ferrocl::Program;
use ferrocl_tests::{device, queue};

use super::type_checks::{Body, Point, pass};
use super::{assert_refused, build, run, storing};

#[test]
fn a_binary_runs_in_another_context_and_its_launches_stay_checked() {
    let types = "typedef uint id; typedef struct { int x, y; } Point;
                 kernel void ids(global id* i) {} kernel void points(global Point* p) {}";
    let built = build(Program::source(storing("6 * 7") + types)).unwrap();
    // SAFETY: this driver has just made the bytes.
    let loaded =
        unsafe { Program::from_binary(queue().context(), &built.to_binary().unwrap()) }.unwrap();
    assert_eq!((loaded.signatures().unwrap(), run(&loaded)), (built.signatures().unwrap(), 42));
    assert_refused(pass::<i32>(&loaded, "ids"), "`id` is uint");
    assert_refused(pass::<Body>(&loaded, "points"), "has 48 bytes, but `Point` has 8");
    pass::<Point>(&loaded, "points").unwrap();
}

#[test]
fn a_truncated_damaged_or_foreign_binary_is_refused() {
    let built = build(Program::source(storing("6 * 7"))).unwrap();
    let bytes = built.to_binary().unwrap();
    // SAFETY: each of these is refused before the driver sees it.
    let load = |bytes: &[u8]| unsafe { Program::from_binary(built.context(), bytes) };
    let mut damaged = bytes.clone();
    damaged[bytes.len() / 2] ^= 1;
    for bad in [&bytes[..bytes.len() - 1], &bytes[..bytes.len() / 2], &bytes[..9], &damaged] {
        assert_refused(load(bad), "truncated or damaged");
    }
    assert_refused(load(&[]), "not written by ferrocl");
    assert_refused(load(&built.binaries().unwrap()[0]), "not written by ferrocl");
}

#[test]
fn the_drivers_own_binary_can_be_loaded() {
    let built = build(Program::source(storing("6 * 7"))).unwrap();
    let (binary, device) = (built.binaries().unwrap().remove(0), device());
    // SAFETY: this driver has just made the binary.
    let load = |binaries: &[_]| unsafe { Program::from_driver_binaries(built.context(), binaries) };
    assert_eq!(run(&load(&[(&device, &binary[..])]).unwrap()), 42);
    assert_refused(load(&[(&device, &[])]), "it is empty");
    assert_refused(load(&[(&device, &binary), (&device, &binary)]), "listed twice");
}
