//! Typedefs and structs among a kernel's parameters.

use ferrocl::prelude::*;
use ferrocl::types::{Char3, Float3, Float4, Half, Int4, Ulong2};
use ferrocl_tests::{Capability, require, scoped};
use tempfile::tempdir;

use super::{assert_refused, write};

#[derive(Clone, Copy, ClType)]
#[repr(C)]
pub(super) struct Point {
    x: i32,
    y: i32,
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
pub(super) struct Body {
    m: f32,
    p: Float3,
    id: u32,
}

pub(super) const TYPES: &str = include_str!("types.cl");

/// Passes a buffer of `T` to a kernel that has one parameter, and does nothing.
pub(super) fn pass<T: ClType>(program: &Program, kernel: &str) -> ferrocl::Result<()> {
    let queue = program.context().default_queue()?;
    // SAFETY: the kernel touches no memory.
    unsafe { queue.launch(&program.kernel(kernel)?, 1, (&queue.zeros::<T>(1)?,)) }
}

#[test]
fn a_typedef_takes_only_the_type_that_it_stands_for() {
    scoped(|| {
        let reals = Program::build(TYPES)?.kernel("reals")?;
        let (shorts, floats) = (Buffer::<i16>::zeros(1)?, Buffer::<f32>::zeros(1)?);
        let (colours, ints) = (Buffer::<Float4>::zeros(1)?, Buffer::<Int4>::zeros(1)?);
        // SAFETY: the kernel touches no memory.
        unsafe {
            reals.launch(1, (&shorts, 1i16, &colours))?;
            let wrong = reals.launch(1, (&floats, 1i16, &colours));
            assert_refused(wrong, "`real` is short; pass elements of i16");
            assert_refused(reals.launch(1, (&shorts, 1u16, &colours)), "write 2i16");
            assert_refused(reals.launch(1, (&shorts, 1i16, &ints)), "`colour` is float4");
        }
        Ok(())
    });
}

#[test]
fn a_typedef_of_double_refuses_floats() {
    require!(Capability::Fp64);
    scoped(|| {
        let program = Program::build("typedef double real; kernel void k(global real* x) {}")?;
        assert_refused(pass::<f32>(&program, "k"), "`real` is double");
        pass::<f64>(&program, "k")
    });
}

#[test]
fn void_pointers_take_any_buffer_and_array_pointers_their_elements() {
    scoped(|| {
        let untyped = Program::build(TYPES)?.kernel("untyped")?;
        let (points, floats) = (Buffer::<Point>::zeros(1)?, Buffer::<f32>::zeros(4)?);
        // SAFETY: the kernel touches no memory.
        unsafe {
            assert_refused(untyped.launch(1, (&floats, &points)), "pass elements of f32");
            untyped.launch(1, (&points, &floats))
        }
    });
}

#[test]
fn a_struct_is_taken_only_with_the_kernels_own_layout() {
    scoped(|| {
        let program = Program::build(TYPES)?;
        pass::<Point>(&program, "points")?;
        pass::<Body>(&program, "bodies")?;
        assert_refused(pass::<i64>(&program, "points"), "`Point` is a struct");
        for (kernel, difference) in [
            ("flat", "it has 20 bytes there and 48 in Rust"),
            ("swapped", "field `m` is at byte 32 there and at byte 0 in Rust"),
            ("signed_id", "field `id` is int there and uint in Rust"),
            ("renamed", "no member named 'm'"),
            ("longer", "it has more fields there than in Rust"),
        ] {
            assert_refused(pass::<Body>(&program, kernel), difference);
        }
        Ok(())
    });
}

#[test]
fn a_struct_of_the_same_name_is_still_compared() {
    scoped(|| {
        let source = "struct Point { int x; float y; }; kernel void k(global struct Point* p) {}";
        assert_refused(pass::<Point>(&Program::build(source)?, "k"), "field `y` is float there");
        Ok(())
    });
}

#[test]
fn an_incomplete_struct_does_not_spoil_the_other_checks() {
    scoped(|| {
        let source = "struct Hidden; typedef uint id;
                      kernel void hidden(global struct Hidden* h) {} kernel void ids(global id* i) {}";
        let program = Program::build(source)?;
        assert_refused(pass::<Half>(&program, "ids"), "`id` is uint");
        pass::<u8>(&program, "hidden")
    });
}

#[test]
fn types_are_those_of_the_build_even_if_a_header_changes_later() {
    scoped(|| {
        let folder = tempdir().unwrap();
        write(folder.path(), "real.h", "#pragma once\n#include \"real.h\"\ntypedef int real;");
        let main =
            write(folder.path(), "k.cl", "#include \"real.h\"\nkernel void k(global real* x) {}");
        let program = Program::from_file(main)?;
        write(folder.path(), "real.h", "typedef float real;");
        assert_refused(pass::<f32>(&program, "k"), "`real` is int");
        pass::<i32>(&program, "k")
    });
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C, align(64))]
#[cl(name = "cell_t")]
struct Cell {
    tag: Char3,
    #[cl(name = "is_local")]
    local: u8,
    grid: [[i16; 3]; 2],
    links: [Link; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
struct Link {
    ends: Ulong2,
    weight: f32,
}

#[test]
fn a_declared_struct_reaches_the_kernel_by_value_and_in_a_buffer() {
    scoped(|| {
        let source = "kernel void k(global cell_t* cells, Link link) {
            cells[1].links[1] = link; cells[1].grid[1][2] += cells[1].tag.z + cells[1].is_local; }";
        let kernel =
            Program::source(source).declare::<Cell>().declare::<Link>().build()?.kernel("k")?;
        let link = |weight| Link { ends: Ulong2::new(1, u64::MAX), weight };
        let cell = Cell {
            tag: Char3::new(1, 2, 3),
            local: 40,
            grid: [[500; 3]; 2],
            links: [link(0.0); 2],
        };
        let mut cells = Buffer::from_slice(&[cell; 2])?;
        // SAFETY: the one work-item writes the second of two cells.
        unsafe { kernel.launch(1, (&mut cells, link(2.5)))? };
        let changed =
            Cell { grid: [[500; 3], [500, 500, 543]], links: [link(0.0), link(2.5)], ..cell };
        assert_eq!(cells.to_vec()?, [cell, changed]);
        Ok(())
    });
}
