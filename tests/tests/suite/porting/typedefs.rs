//! The C types that real kernels have, checked without a word on standard error.

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Driver, require, scoped, start_child};

use super::assert_refused;

#[derive(Clone, Copy, ClType)]
#[cl(pod)]
#[repr(C)]
pub(super) struct Point {
    pub x: i32,
    pub y: i32,
}

pub(super) fn program() -> Result<Program> {
    Program::build(include_str!("typedefs.cl"))
}

fn pass<T: ClType>(program: &Program, kernel: &str) -> Result<()> {
    // SAFETY: the kernel touches no memory.
    unsafe { program.kernel(kernel)?.launch(1, &Buffer::<T>::zeros(1)?) }
}

#[test]
fn a_typedef_of_an_array_takes_arrays_or_their_elements() {
    scoped(|| {
        let program = program()?;
        pass::<f32>(&program, "quads")?;
        pass::<[f32; 4]>(&program, "quads")?;
        pass::<[f32; 4]>(&program, "floats")?;
        pass::<[[u8; 6]; 2]>(&program, "rows")?;
        pass::<Point>(&program, "segments")?;
        pass::<[Point; 2]>(&program, "segments")?;
        assert_refused(pass::<i32>(&program, "quads"), "`Quad` is float[4]; pass elements of f32");
        assert_refused(pass::<[f32; 3]>(&program, "quads"), "3 elements where the kernel has 4");
        assert_refused(pass::<[u8; 4]>(&program, "rows"), "4 elements where the kernel has 6");
        assert_refused(pass::<[i32; 2]>(&program, "points"), "`Point` is a struct");
        Ok(())
    });
}

#[test]
fn a_pointer_to_arrays_is_shown_as_c_declares_it() {
    scoped(|| {
        assert_eq!(program()?.signature("rows")?.to_string(), "rows(global const uchar (*p)[6])");
        Ok(())
    });
}

#[test]
fn arrays_stand_for_vectors_where_their_memory_is_aligned() {
    scoped(|| {
        let (program, mut rows) = (program()?, Buffer::from_slice(&[[1.0f32, 2.0, 3.0, 4.0]])?);
        let (scale, wide) = (program.kernel("scale")?, program.kernel("wide")?);
        // SAFETY: the one work-item of `scale` changes the one row.
        unsafe {
            scale.launch(1, (&mut rows, [2.0f32, 2.0, 2.0, 0.0]))?;
            assert_refused(scale.launch(1, (&mut rows, [2.0f32; 3])), "pass Float4");
            assert_refused(scale.launch(1, (&mut rows, [2i32; 4])), "pass Float4");
            assert_refused(scale.launch(1, (&mut rows, [[2.0f32; 4]; 2])), "2 elements");

            wide.launch(1, &Buffer::<[f32; 16]>::zeros(1)?)?;
            let mut vectors = Vec::from_iter((0..64).map(|len| vec![[0f32; 16]; 1 + len % 3]));
            vectors.retain(|vector| vector.as_ptr().addr() % 64 != 0);
            let misaligned = Buffer::from_vec(vectors.swap_remove(0))?;
            assert_refused(wide.launch(1, &misaligned), "must be aligned to 64 bytes");
        }
        assert_eq!(rows.to_vec()?, [[2.0, 4.0, 6.0, 0.0]]);
        Ok(())
    });
}

#[test]
fn fields_may_be_pointers_enums_and_names_of_later_macros() {
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Span<Address> {
        data: Address,
        len: u32,
    }
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Matter {
        kind: u32,
        is_hot: u8,
        name: [i8; 3],
    }
    scoped(|| {
        let program = program()?;
        pass::<Point>(&program, "points")?;
        pass::<Matter>(&program, "matter")?;
        pass::<Span<u64>>(&program, "spans")?;
        assert_refused(pass::<Span<i64>>(&program, "spans"), "`data` is ulong there and long in");
        Ok(())
    });
}

#[test]
fn a_macro_that_renames_a_field_still_does() {
    scoped(|| {
        let source =
            "#define y second\ntypedef struct { int x, y; } P; kernel void k(global P* p) {}";
        pass::<Point>(&Program::build(source)?, "k")
    });
}

#[test]
fn refusals_name_the_fix_and_the_checks_print_nothing() {
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Limits {
        max_radius: f32,
        length: i32,
    }
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Renamed {
        #[cl(name = "maxRadius")]
        max_radius: f32,
        length: i32,
    }
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Nested<X> {
        x: X,
        y: Point,
    }
    let checks = || {
        scoped(|| {
            let program = program()?;
            assert_refused(pass::<Limits>(&program, "limits"), "#[cl(name = \"maxRadius\")]");
            pass::<Renamed>(&program, "limits")?;
            pass::<u8>(&program, "hidden")?;
            pass::<Point>(&program, "anything")?;
            assert_refused(pass::<Point>(&program, "quads"), "`Quad` is float[4]");
            assert_refused(pass::<Renamed>(&program, "spans"), "no member named 'maxRadius'");
            assert_refused(pass::<Point>(&program, "limits"), "no member named 'y'");
            assert_refused(pass::<Nested<[i32; 2]>>(&program, "nested"), "`x` is an array only in");
            assert_refused(pass::<Nested<Point>>(&program, "nested"), "`x` is a struct only in");
            assert_refused(pass::<f32>(&program, "wide"), "`&buffer.cast::<Float16>()?`");
            assert_refused(pass::<u8>(&program, "chars"), "`&buffer.cast::<i8>()?`");
            assert!(!pass::<i32>(&program, "floats").unwrap_err().to_string().contains("cast"));
            Ok(())
        });
    };
    if let Some(child) = start_child(&[("FERROCL_CACHE", "off")], checks) {
        let outcome = child.wait();
        outcome.assert_success();
        assert!(!outcome.stderr.contains("generated"), "{}", outcome.stderr);
    }
}

#[test]
fn images_and_samplers_behind_typedefs_are_checked() {
    require!(Capability::Images);
    scoped(|| {
        let source = "typedef sampler_t S; typedef image2d_t Picture;
            kernel void k(Picture from, S sampler, write_only image2d_t to, float gain) {
                write_imagef(to, (int2)(0), gain * read_imagef(from, sampler, (int2)(5, 0)));
            }";
        let k = Program::build(source)?.kernel("k")?;
        let from = Image::from_pixels(Shape::D2([2, 1]), Format::RGBA32F, &[[1.0; 4], [2.0; 4]])?;
        let mut to = Image::zeros(Shape::D2([1, 1]), Format::RGBA32F)?;
        let line = Image::zeros(Shape::D1(1), Format::RGBA32F)?;
        let sampler = Sampler::new(false, AddressingMode::ClampToEdge, FilterMode::Nearest)?;
        // SAFETY: the sampler clamps the read, and the one work-item writes the one pixel.
        unsafe {
            let launched = k.launch(1, (&from, &sampler, &mut to, 3.0f32));
            if matches!(Driver::current(), Driver::Pocl3 | Driver::Pocl7 | Driver::Oclgrind) {
                // These would crash, or read wrong data.
                assert_refused(launched, "behind a typedef");
                return Ok(());
            }
            launched?;
            assert_refused(
                k.launch(1, (&line, &sampler, &mut to, 3.0f32)),
                "`Picture` is image2d_t",
            );
            assert_refused(k.launch(1, (&from, 0u64, &mut to, 3.0f32)), "`S` is sampler_t");
            assert_refused(k.launch(1, (&from, Untyped(0u64), &mut to, 3.0f32)), "`&sampler`");
            assert_refused(k.launch(1, (&from, &sampler, &to, 3.0f32)), "`&mut image`");
            assert_refused(k.launch(1, (&from, &sampler, &mut to, &sampler)), "takes a value");
            let buffer = Buffer::<f32>::zeros(4)?;
            assert_refused(k.launch(1, (&buffer, &sampler, &mut to, 3.0f32)), "takes an image");
        }
        assert_eq!(to.to_vec()?, [[6.0; 4]]);
        Ok(())
    });
}

#[test]
fn unions_halves_and_qualified_typedefs_are_checked_under_each_standard() {
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Words<T> {
        words: [T; 2],
    }
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Padded {
        small: ferrocl::types::Half,
        inner: Words<u32>,
    }
    let source = "typedef union { uchar bytes[5]; uint words[2]; } U;
        typedef struct { half small; volatile U inner; } P;
        typedef global const P GlobalP;
        kernel void u(constant U* u) {} kernel void p(GlobalP* p) {}";
    let mut standards = vec!["-cl-std=CL1.2"];
    standards.extend(Capability::Pipes.is_present().then_some("-cl-std=CL2.0"));
    for standard in standards {
        scoped(|| {
            let program = Program::source(source).option(standard).build()?;
            pass::<Padded>(&program, "p")?;
            pass::<Words<u32>>(&program, "u")?;
            assert_refused(
                pass::<Words<i32>>(&program, "u"),
                "`words[0]` is uint there and int in",
            );
            Ok(())
        });
    }
}

#[test]
fn a_pointer_to_pointers_takes_addresses() {
    require!(Capability::Pipes);
    scoped(|| {
        let source = "kernel void k(global float* global* rows) {}";
        let program = Program::source(source).option("-cl-std=CL2.0").build()?;
        assert_refused(pass::<f32>(&program, "k"), "pass elements of u64");
        assert_eq!(program.signature("k")?.to_string(), "k(global float* global* rows)");
        pass::<u64>(&program, "k")
    });
}
