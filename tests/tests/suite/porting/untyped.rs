//! Arguments whose types are known only at run time, and other wrappers.

use ferrocl::prelude::*;
use ferrocl::{FromStart, Overwrite};
use ferrocl_tests::{device, queue, scoped};

use super::typedefs::{Point, program};
use super::{assert_refused, kernel};

#[test]
fn words_and_bytes_pass_for_a_struct_and_only_the_type_goes_unchecked() {
    scoped(|| {
        let (ramp, mut out) = (program()?.kernel("ramp")?, Buffer::<u32>::zeros(1)?);
        let words = Buffer::from_slice(&[0u32, 10])?;
        let from: &[u8] = bytemuck::bytes_of(&Point { x: 1, y: 2 });
        let bytes = |len| Untyped(Local::<u8>::new(len));
        let foreign = queue().zeros::<u32>(2)?;
        // SAFETY: each pointer is to room for one `Point`, or to the one result.
        unsafe {
            ramp.launch(1, (&mut out, Untyped(from), bytes(8), Untyped(&words)))?;
            assert_eq!(out.get(0)?, 21);
            let mut launch = |from: &dyn ferrocl::Arg, local, step: &dyn ferrocl::Arg| {
                ramp.launch(1, (&mut out, from, bytes(local), step))
            };
            let (from, step) = (&Untyped(from), &Untyped(&words));
            assert_refused(launch(from, 8, &&words), "`Untyped(..)`");
            assert_refused(launch(&Untyped(&from.0[..4]), 8, step), "got 4 bytes; `Point` has 8");
            assert_refused(launch(step, 8, step), "takes a value");
            assert_refused(launch(from, 8, from), "takes `&buffer`");
            assert_refused(launch(from, 8, &Untyped(&foreign)), "another context");
            assert_refused(launch(from, usize::MAX, step), "local memory");
        }
        Ok(())
    });
}

#[test]
fn a_buffer_beside_its_own_sub_buffer_is_refused_if_either_is_written() {
    scoped(|| {
        let (add, half) = (kernel("add")?, device().mem_base_addr_align()? as usize / 32);
        let mut numbers = Buffer::filled(2 * half, 1u32)?;
        let (mut front, mut back) = numbers.split_at_mut(half)?;
        // SAFETY: each work-item touches its own element of both halves.
        unsafe {
            assert_refused(add.launch(half, (FromStart(&front), &mut back, 1u32)), "undefined");
            assert_refused(add.launch(half, (&back, FromStart(&mut front), 1u32)), "undefined");
            add.launch(half, (&front, &mut back, 1u32))?;
            let both = InPlace::new(&mut back);
            add.launch(half, (both, both, 1u32))?;
        }
        assert_eq!(numbers.to_vec()?, [vec![1; half], vec![3; half]].concat());
        Ok(())
    });
}

#[test]
fn a_launch_that_overwrites_a_failed_buffer_makes_it_readable_again() {
    scoped(|| {
        let (add, queue, mut out) = (kernel("add")?, Queue::current()?, Buffer::<u32>::zeros(2)?);
        let gate = UserEvent::new(queue.context())?;
        queue.after(&[&gate]).fill(&mut out, 1)?;
        gate.fail(-1)?;
        // SAFETY: each work-item writes its own element, and tests for null.
        unsafe {
            assert_refused(
                add.launch(2, (Null, &mut out, 5u32)),
                "until the memory is overwritten",
            );
            add.launch(2, (Null, Overwrite(&mut out), 5u32))?;
        }
        assert_eq!(out.to_vec()?, [5, 5]);
        _ = queue.finish();
        Ok(())
    });
}
