//! What `to_binary` saved in ferrocl 0.1.0 still opens.
//!
//! A driver's binary suits only that driver, so the bytes are put together here: the current
//! driver's binary, within what 0.1.0 wrote around it. Never adapt this layout to the library.

use ferrocl::Program;
use ferrocl::program::Object;
use ferrocl_tests::{Capability, device, queue, require};
use twox_hash::XxHash3_128;

use super::type_checks::{Body, Point, pass};
use super::{assert_refused, build, run, storing};

const TYPES: &str = "typedef uint id; typedef struct { int x, y; } Point;
    kernel void ids(global const id* i) {} kernel void points(global Point* p) {}";
/// The digest of the question for what `Point` and `id` stand for.
const QUESTION: &[u8] = b"\xbc\x9d\x8f\x59\x63\xd8\x59\xef\xe0\xba\x6c\xd2\x40\x73\x4f\xca";

fn numbers(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn counted(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&numbers(&[bytes.as_ref().len() as u64]), bytes.as_ref()].concat()
}

/// A kernel with one `global` pointer.
fn kernel(name: &str, param: &str, type_name: &str, qualifiers: u64) -> Vec<u8> {
    let (lengths, codes) = (numbers(&[1, 1, 1]), numbers(&[qualifiers, 0x119b, 0x11a3]));
    [counted(name), lengths, counted(param), counted(type_name), codes].concat()
}

fn file(kind: &str, driver_binary: &[u8], rest: &[Vec<u8>]) -> Vec<u8> {
    let device = counted(device().name().unwrap());
    let body =
        [counted(kind), numbers(&[1]), device, counted(driver_binary), rest.concat()].concat();
    [b"ferrocl\x01", &XxHash3_128::oneshot(&body).to_le_bytes()[..], &body].concat()
}

#[test]
fn a_program_in_format_1_runs_and_keeps_its_signatures_and_type_checks() {
    let built = build(Program::source(storing("42") + TYPES).cache(None)).unwrap();
    let rest = [
        counted("-cl-mad-enable"),
        numbers(&[3]),
        kernel("ids", "i", "id*", 1),
        kernel("k", "out", "int*", 0),
        kernel("points", "p", "Point*", 0),
        // Two flags, then one answer: `Point` is a struct of 8 bytes, and `id` a `uint` of 4.
        numbers(&[0, 0, 1]),
        QUESTION.to_vec(),
        numbers(&[0, 1, 4, 0, 8, 0x1f, 4]),
    ];
    let bytes = file("program", &built.binaries().unwrap()[0], &rest);
    // SAFETY: this driver has just made the binary, and the signatures are those of its source.
    let loaded = unsafe { Program::from_binary(queue().context(), &bytes) }.unwrap();

    assert_eq!(run(&loaded), 42);
    assert_eq!(loaded.signature("ids").unwrap().to_string(), "ids(global const id* i)");
    assert_refused(pass::<i32>(&loaded, "ids"), "`id` is uint");
    assert_refused(pass::<Body>(&loaded, "points"), "has 48 bytes, but `Point` has 8");
    pass::<u32>(&loaded, "ids").unwrap();
    pass::<Point>(&loaded, "points").unwrap();
}

#[test]
fn a_struct_that_was_checked_before_an_export_in_format_1_stays_checked() {
    #[derive(Clone, Copy, ferrocl::ClType)]
    #[repr(C)]
    struct Inner {
        a: u8,
        b: [[i16; 2]; 2],
    }
    #[derive(Clone, Copy, ferrocl::ClType)]
    #[repr(C)]
    struct Body {
        m: f32,
        p: ferrocl::types::Float3,
        inner: Inner,
        id: u32,
    }
    let source = "typedef short real; typedef struct { uchar a; short b[2][2]; } Inner;
        typedef struct { float m; float3 p; Inner inner; int id; } Body;
        kernel void bodies(global Body* b) {} kernel void reals(global real* r) {}";
    let built = build(Program::source(source).cache(None)).unwrap();
    let rest = [
        counted(""),
        numbers(&[2]),
        kernel("bodies", "b", "Body*", 0),
        kernel("reals", "r", "real*", 0),
        // Two answers: the 16th fact about `Body` found an `int`; and what both names stand for.
        numbers(&[0, 0, 2]),
        b"\xd2\xd8\x29\x03\xc9\x62\x3c\x0b\xb5\xa3\x6a\x3e\x85\x4f\xff\x6a".to_vec(),
        numbers(&[0, 1, 2, 16, 25]),
        b"\xee\xee\x96\xf6\x19\x1f\x1d\xe0\x47\xe0\x48\xe1\x5b\x46\xbb\xe2".to_vec(),
        numbers(&[0, 1, 4, 0, 48, 13, 2]),
    ];
    let bytes = file("program", &built.binaries().unwrap()[0], &rest);
    // SAFETY: this driver has just made the binary, and the signatures are those of its source.
    let loaded = unsafe { Program::from_binary(queue().context(), &bytes) }.unwrap();
    assert_refused(pass::<Body>(&loaded, "bodies"), "field `id` is int there and uint in Rust");
}

#[test]
fn an_object_in_format_1_links() {
    require!(Capability::Linker);
    let queue = queue();
    let compiled = Program::source(storing("42")).compile_in(queue.context()).unwrap();
    let bytes = file("object", &compiled.binaries().unwrap()[0], &[]);
    // SAFETY: this driver has just made the binary.
    let loaded = unsafe { Object::from_binary(queue.context(), &bytes) }.unwrap();
    assert_eq!(run(&Program::link(&[&loaded]).unwrap()), 42);
}
