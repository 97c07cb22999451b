//! Wrong arguments that look right at first sight.

use ferrocl::Overwrite;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, require, scoped};

use super::assert_refused;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Padded {
    mass: f32,
    position: Float4,
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Outer {
    inner: Padded,
    x: f32,
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Eight {
    lanes: [f32; 8],
}

const SOURCE: &str =
    "typedef struct { struct { float mass; int id; float4 position; } inner; int x; } Outer;
    typedef struct { float8 lanes; } Eight;
    kernel void outer(global Outer* p) {}
    kernel void eight(global Eight* p) {}";

#[test]
fn a_field_in_the_padding_hides_no_other_difference() {
    scoped(|| {
        let kernel = Program::build(SOURCE)?.kernel("outer")?;
        assert_refused(kernel.bind(&mut Buffer::<Outer>::zeros(1)?), "Outer differs");
        Ok(())
    });
}

#[test]
fn a_struct_with_a_vector_needs_the_vectors_alignment() {
    scoped(|| {
        let kernel = Program::build(SOURCE)?.kernel("eight")?;
        kernel.bind(&mut Buffer::<Eight>::zeros(1)?)?;
        let vectors = Vec::from_iter((1..40).map(|len| vec![Eight { lanes: [0.0; 8] }; len]));
        let misaligned = vectors.into_iter().find(|each| !each.as_ptr().addr().is_multiple_of(32));
        assert_refused(kernel.bind(&mut Buffer::from_vec(misaligned.unwrap())?), "aligned to 32");
        Ok(())
    });
}

#[test]
fn a_linked_kernel_is_checked_against_its_own_part() {
    require!(Capability::Linker);
    scoped(|| {
        let first = "typedef float real; kernel void a(global real* x, real scale) {}";
        let second = "typedef int real; kernel void scale(global real* x) {}";
        let parts = [&Program::source(first).compile()?, &Program::source(second).compile()?];
        let scale = Program::link(&parts)?.kernel("scale")?;
        scale.bind(&mut Buffer::<i32>::zeros(1)?)?;
        assert_refused(scale.bind(&mut Buffer::<f32>::zeros(1)?), "`real` is int");
        Ok(())
    });
}

#[test]
fn a_claim_to_overwrite_clears_no_failure_outside_a_launch() {
    scoped(|| {
        let (queue, go) = (Queue::current()?, UserEvent::new(&Context::current()?)?);
        let mut failed = queue.after(&[&go]).zeros::<u32>(4)?;
        drop(go);
        assert_refused(queue.external(Overwrite(&mut failed), || ()), "overwritten");
        Ok(())
    });
}
