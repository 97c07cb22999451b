//! The forms that arguments and work sizes come in.

use std::sync::Arc;

use ferrocl::Arg;
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, allocations_in, require, scoped};

use super::{assert_refused, kernel};

#[test]
fn one_buffer_is_both_input_and_output() {
    scoped(|| {
        let (add, mut numbers) = (kernel("add")?, Buffer::from_slice(&[1u32, 2])?);
        let both = InPlace::new(&mut numbers);
        // SAFETY: each work-item touches its own element.
        unsafe { add.launch(2, (both, both, 10u32))? };
        // It counts as a write, so another queue waits for it.
        let other =
            Queue::new(add.context(), Queue::current()?.device(), QueueProperties::empty())?;
        assert_eq!(other.to_vec(&numbers)?, [11, 12]);
        Ok(())
    });
}

#[test]
#[allow(clippy::needless_borrows_for_generic_args)]
fn options_references_and_shared_pointers_are_arguments() {
    scoped(|| {
        let (add, mut out) = (kernel("add")?, Buffer::<u32>::zeros(1)?);
        let (input, amount) = (Arc::new(Buffer::from_slice(&[5u32])?), 2u32);
        // SAFETY: the one work-item touches the first elements, and tests for null.
        unsafe {
            add.launch(1, (None::<&Buffer<u32>>, Some(&mut out), &amount))?;
            assert_eq!(out.get(0)?, 2);
            add.launch(1, (&input, &mut out, &amount))?;
            assert_eq!(out.get(0)?, 7);
            add.launch(1, (Some(input.clone()), &mut out, 3u32))?;
            assert_eq!(out.get(0)?, 8);
            let (absent, mut present) = (None::<Buffer<u32>>, Some(Buffer::<u32>::zeros(1)?));
            add.launch(1, (&absent, &mut present, 9u32))?;
            assert_eq!(present.unwrap().get(0)?, 9);
            assert_refused(add.launch(1, (&input, &mut out, &2.0f32)), "got f32");
            assert_refused(add.launch(1, (&input, &mut out, None::<u32>)), "takes a value");
            let floats = Buffer::<f32>::zeros(1)?;
            assert_refused(add.launch(1, (Some(&floats), &mut out, 1u32)), "got Buffer<f32>");
        }
        Ok(())
    });
}

#[test]
fn arguments_chosen_at_run_time_are_set_one_by_one() {
    scoped(|| {
        let (mut add, mut out) = (kernel("add")?.unbound(), Buffer::<u32>::zeros(1)?);
        let boxed: Box<dyn Arg> = Box::new(4u32);
        let list: [&dyn Arg; 3] = [&Null, &&mut out, &boxed];
        for (index, arg) in list.into_iter().enumerate() {
            add.set(index, arg)?;
        }
        // SAFETY: the one work-item writes the one element.
        unsafe { add.launch(1)? };
        assert_eq!(out.get(0)?, 4);
        assert_refused(add.set(0, boxed), "got u32");
        Ok(())
    });
}

#[test]
fn forty_arguments_go_in_a_tuple_or_in_a_list_that_allocates_nothing() {
    scoped(|| {
        let (forty, mut out, n) = (kernel("forty")?, Buffer::<u32>::zeros(1)?, 0u32);
        #[rustfmt::skip]
        let args = (
            &mut out, 1u32, n, n, n, n, n, n, n, n, n, n, n, n, n, n, 20u32, n, n, n, n,
            n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, 300u32,
        );
        // SAFETY: the one work-item writes the one element.
        unsafe { forty.launch(1, args)? };
        assert_eq!(out.get(0)?, 321);
        Ok(())
    });
    require!(Capability::FullSpeed);
    scoped(|| {
        let (forty, mut out) = (kernel("forty")?, Buffer::<u32>::zeros(1)?);
        let first = &mut out;
        let mut list: Vec<&dyn Arg> = vec![&7u32; 40];
        list[0] = &first;
        // SAFETY: as above.
        let launch = || unsafe { forty.launch(1, &list).unwrap() };
        launch();
        assert_eq!(allocations_in(launch), 0);
        assert_eq!(out.get(0)?, 21);
        Ok(())
    });
}

#[test]
fn work_sizes_come_as_any_common_integer_tuple_or_slice() {
    scoped(|| {
        let (sizes, mut out) = (kernel("sizes")?, Buffer::<u32>::zeros(1)?);
        let mut seen = |size: WorkSize| {
            // SAFETY: the first work-item writes the one element.
            unsafe { sizes.launch(size.local(&[1, 1, 1][..size.global_size().len()]), &mut out) }
                .and_then(|()| out.get(0))
        };
        let (width, list) = (4u32, vec![2, 3, 4]);
        assert_eq!(seen(5.into())?, 511);
        assert_eq!(seen(width.into())?, 411);
        assert_eq!(seen((width, 3usize).into())?, 431);
        assert_eq!(seen((1, 2, 3u64).into())?, 123);
        assert_eq!(seen(list[1..].into())?, 341);
        assert_eq!(seen((&list).into())?, 234);
        assert_refused(seen((-1).into()), "negative");
        assert_refused(seen(WorkSize::new((2, 2)).offset((0, -2))), "negative");
        assert_refused(seen(list[..0].into()), "no dimensions, or more than 3");
        assert_refused(seen([1; 4][..].into()), "no dimensions, or more than 3");
        Ok(())
    });
}

#[test]
fn a_linked_program_may_have_a_kernel_without_parameters() {
    require!(Capability::Linker);
    scoped(|| {
        let one = Program::source("int one(void) { return 1; } kernel void idle() {}").compile()?;
        let set = Program::source("int one(void); kernel void set(global int* x) { *x = one(); }");
        let set = set.compile()?;
        for in_library in [false, true] {
            let one =
                if in_library { ferrocl::program::Object::library(&[&one])? } else { one.clone() };
            let program = Program::link(&[&set, &one])?;
            let (set, mut x) = (program.kernel("set")?, Buffer::<i32>::zeros(1)?);
            // SAFETY: the first does nothing, and the second writes the one element.
            unsafe {
                program.kernel("idle")?.launch(1, ())?;
                set.launch(1, &mut x)?;
                assert_refused(set.launch(1, &mut Buffer::<u8>::zeros(4)?), "got Buffer<u8>");
            }
            assert_eq!(x.get(0)?, 1);
        }
        Ok(())
    });
}
