//! Arguments and work sizes.

use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl::{Arg, Args, Result, Version};
use ferrocl_tests::{Capability, allocations_in, device, queue, require, scaled, scoped};

use super::{KERNELS, kernel, refused, works_or_is_named};

/// A launch that must be refused with these words.
#[track_caller]
fn refuses(name: &str, size: impl Into<WorkSize>, args: impl Args, words: &[&str]) -> ErrorCode {
    // SAFETY: the launch is refused, or the test fails.
    refused(unsafe { kernel(name).unwrap().launch(size, args) }, words).code().unwrap()
}

#[test]
fn sizes_and_offsets_reach_the_kernel_in_three_dimensions() {
    scoped(|| {
        let (ids, mut out) = (kernel("ids")?, Buffer::<u32>::zeros(24)?);
        let expected = |start: u32| {
            Vec::from_iter((0..24).map(|i| start + i % 4 * 100 + i / 4 % 3 * 10 + i / 12))
        };
        // SAFETY: each launch is within the 4 x 3 x 2 box.
        unsafe {
            ids.launch(WorkSize::new([4, 3, 2]).local([2, 3, 1]).offset([1, 2, 3]), &mut out)?;
            assert_eq!(out.to_vec()?, expected(123));
            ids.launch([4, 3, 2], &mut out)?;
            assert_eq!(out.to_vec()?, expected(0));
            ids.launch(WorkSize::new([4, 3]).offset([5, 5]), &mut out)?;
            ids.launch(WorkSize::new(1).offset(9), &mut out)?;
        }
        assert_eq!(out.slice(..12)?.to_vec()?, [&[900], &expected(550)[1..12]].concat());
        Ok(())
    });
}

#[test]
fn local_constant_and_null_arguments_work() {
    scoped(|| {
        let (mut numbers, mut out) =
            (Buffer::from_slice(&[1u32, 2, 3, 4, 5, 6])?, Buffer::<u32>::zeros(1)?);
        // SAFETY: the scratch holds a group, the table has two elements, and null is tested for.
        unsafe {
            kernel("reverse_groups")?
                .launch(WorkSize::new(6).local(3), (&mut numbers, Local::<u32>::new(3)))?;
            assert_eq!(numbers.to_vec()?, [3, 2, 1, 6, 5, 4]);
            kernel("look_up")?.launch(1, (&numbers, &mut out))?;
            assert_eq!(out.get(0)?, 2);
            kernel("or_default")?.launch(1, (Null, &mut out))?;
        }
        assert_eq!(out.get(0)?, 42);
        Ok(())
    });
}

#[test]
fn a_wrong_type_names_the_kernel_the_parameter_and_both_types() {
    scoped(|| {
        let (x, mut y) = (Buffer::<f32>::zeros(4)?, Buffer::<f32>::zeros(4)?);
        refuses("saxpy", 4, (2, &x, &mut y), &["`saxpy`", "0 `float a`", "i32"]);
        refuses("saxpy", 4, (Float2::default(), &x, &mut y), &["`float a`", "Float2"]);
        refuses("add", 4, (&mut y, 1u32), &["`add`", "global uint* numbers", "Buffer<f32>"]);
        let mut numbers = Buffer::<u32>::zeros(4)?;
        refuses(
            "reverse_groups",
            4,
            (&mut numbers, Local::<u8>::new(4)),
            &["local uint*", "Local<u8>"],
        );
        Ok(())
    });
}

#[test]
fn a_wrong_count_or_kind_shows_the_signature() {
    scoped(|| {
        let (signature, mut numbers) =
            ("add(global uint* numbers, uint amount)", Buffer::<u32>::zeros(4)?);
        assert_eq!(
            refuses("add", 4, &mut numbers, &["got 1", signature]),
            ErrorCode::InvalidKernelArgs
        );
        refuses("add", 4, (&mut numbers, 1u32, 2u32), &["got 3", signature]);
        refuses("add", 4, (), &["got 0", signature]);
        refuses("add", 4, (0xdead_u64, 1u32), &["got u64", signature]);
        refuses("add", 4, (Local::<u32>::new(4), 1u32), &["got Local<u32>", signature]);
        let other = Buffer::<u32>::zeros(4)?;
        refuses("add_from", 4, (&mut numbers, &other, 1u32), &["ulong start", "a value"]);
        refuses("reverse_groups", 4, (&mut numbers, &other), &["Local::new"]);
        refuses("reverse_groups", 4, (&mut numbers, Null), &["Local::new"]);
        Ok(())
    });
}

#[test]
fn objects_of_another_context_are_refused() {
    scoped(|| {
        let (elsewhere, mut numbers) = (queue(), Buffer::<u32>::zeros(4)?);
        let code = refuses("add", 4, (&mut elsewhere.zeros::<u32>(4)?, 1u32), &["another context"]);
        assert_eq!(code, ErrorCode::InvalidContext);
        // SAFETY: the launch is refused.
        refused(
            unsafe { elsewhere.launch(&kernel("add")?, 4, (&mut numbers, 1u32)) },
            &["another context"],
        );
        refused(
            Queue::current()?.after(&[&elsewhere.marker()?]).fill(&mut numbers, 0),
            &["another context"],
        );
        Ok(())
    });
}

#[test]
fn a_bad_work_size_gives_the_sizes_and_the_limit() {
    scoped(|| {
        let mut numbers = Buffer::<u32>::zeros(1024)?;
        let mut refuses_add =
            |size: WorkSize, words: &[&str]| refuses("add", size, (&mut numbers, 1u32), words);
        let largest = kernel("add")?.max_group_size(&device())?;
        let uneven = "kernel `add`: global size 1000 is not a multiple of local size 16; WorkSize::covering rounds it up";
        assert_eq!(
            refuses_add(WorkSize::new(1000).local(16), &[uneven]),
            ErrorCode::InvalidWorkGroupSize
        );
        let limit = largest.to_string();
        refuses_add(WorkSize::covering(1, largest + 1), &[&(largest + 1).to_string(), &limit]);
        refuses_add(WorkSize::covering(8, 0), &["local size 0", &limit]);
        refuses_add(WorkSize::new([8, 8]).local([usize::MAX, 2]), &[&limit]);
        refuses_add(WorkSize::new([8, 8]).local(4), &["[8, 8] and local size 4", "dimensions"]);
        refuses_add(WorkSize::new([8, 8]).offset(4), &["[8, 8] and offset 4", "dimensions"]);
        refuses_add(WorkSize::new(8).offset(usize::MAX - 1), &["largest id"]);
        refuses_add(WorkSize::new([1 << 40, 1 << 40]), &["largest id"]);
        refuses("in_fours", WorkSize::new(8).local(2), &mut numbers, &["[4, 1, 1]"]);
        Ok(())
    });
}

#[test]
fn too_much_local_or_constant_memory_is_refused() {
    scoped(|| {
        let (room, mut numbers) = (device().local_mem_size()?, Buffer::<u32>::zeros(4)?);
        for len in [room as usize / 4 + 1, usize::MAX] {
            let needed = (len as u128 * 4).to_string();
            refuses(
                "reverse_groups",
                4,
                (&mut numbers, Local::<u32>::new(len)),
                &[&needed[..needed.len() - 2], &room.to_string()],
            );
        }
        let most = device().max_constant_buffer_size()?;
        if most < 64 << 20 {
            let table = Buffer::<u32>::zeros(most as usize / 4 + 1)?;
            refuses("look_up", 1, (&table, &mut numbers), &[&most.to_string(), "constant"]);
        }
        Ok(())
    });
}

#[test]
fn a_required_group_size_need_not_be_repeated() {
    scoped(|| {
        let mut out = Buffer::<u32>::zeros(8)?;
        // SAFETY: each work-item writes its own element.
        unsafe { kernel("in_fours")?.launch(8, &mut out)? };
        assert_eq!(out.to_vec()?, [4; 8]);
        Ok(())
    });
}

#[test]
fn the_last_group_may_be_smaller_on_request() {
    scoped(|| {
        let (size, mut numbers) =
            (WorkSize::new(10).local(4).non_uniform(), Buffer::<u32>::zeros(10)?);
        let source = Program::source(KERNELS);
        let source = if Capability::NonUniformGroups.is_present() {
            source.option("-cl-std=CL2.0")
        } else {
            source
        };
        // SAFETY: each work-item changes its own element.
        let launched = unsafe { source.build()?.kernel("add")?.launch(size, (&mut numbers, 1u32)) };
        assert_eq!(numbers.to_vec()?, [u32::from(launched.is_ok()); 10]);
        works_or_is_named(Capability::NonUniformGroups, launched, "non-uniform");
        Ok(())
    });
}

#[test]
fn arguments_stay_set_by_index_or_name_and_keep_their_buffers() {
    scoped(|| {
        let (mut y, mut saxpy) = (Buffer::<f32>::zeros(2)?, kernel("saxpy")?.unbound());
        saxpy.set("y", &mut y)?.set(0, 2.0f32)?;
        refused(saxpy.set("z", 1), &["no parameter `z`", "float a"]);
        refused(saxpy.set(3, 1), &["no parameter `3`"]);
        refused(saxpy.set("a", 1), &["`float a`", "i32"]);
        refused(saxpy.set_all((9.0f32, 1, 2)), &["parameter 1"]);
        // SAFETY: each work-item touches its own element of two buffers of that length.
        let launch = |saxpy: &ferrocl::BoundKernel| unsafe { saxpy.launch(2) };
        refused(launch(&saxpy), &["parameter 1", "not set"]);
        saxpy.set("x", &Buffer::from_slice(&[1.0f32, 2.0])?)?;
        launch(&saxpy)?;
        assert_eq!(y.to_vec()?, [2.0, 4.0]);
        refused(y.with_mapped(|_| launch(&saxpy))?, &["mapped"]);
        launch(saxpy.set("a", 10.0f32)?)?;
        assert_eq!(y.to_vec()?, [12.0, 24.0]);
        Ok(())
    });
}

#[test]
fn a_list_made_at_run_time_gets_the_same_checks() {
    scoped(|| {
        let mut numbers = Buffer::<u32>::zeros(2)?;
        let mut list: Vec<Box<dyn Arg>> = vec![Box::new(&mut numbers), Box::new(5i8)];
        refuses("add", 2, &list, &["uint amount", "i8"]);
        list[1] = Box::new(5u32);
        // SAFETY: each work-item changes its own element.
        unsafe { kernel("add")?.duplicate()?.launch(2, &list)? };
        drop(list);
        assert_eq!(numbers.to_vec()?, [5, 5]);
        Ok(())
    });
}

#[test]
fn the_driver_suggests_a_group_size_that_divides_the_launch() {
    scoped(|| {
        let mut numbers = Buffer::<u32>::zeros(600)?;
        let suggested =
            Queue::current()?.suggested_local_size(&kernel("add")?, 600, (&mut numbers, 1u32));
        if let Ok(size) = &suggested {
            assert!(matches!(size.as_slice(), [side] if 600 % side == 0), "{size:?}");
        }
        let (core, khr) = (
            Capability::Version(Version::V3_1),
            Capability::Extension("cl_khr_suggested_local_work_size"),
        );
        works_or_is_named(
            if core.is_present() { core } else { khr },
            suggested,
            "suggested local sizes",
        );
        assert_eq!(numbers.get(0)?, 0);
        Ok(())
    });
}

#[test]
fn one_kernel_serves_eight_threads() {
    scoped(|| {
        let (add, scope, rounds) = (kernel("add")?, Scope::current()?, scaled(300, 20));
        let work = |amount: u32| -> Result<()> {
            let mut numbers = Buffer::<u32>::zeros(16)?;
            // SAFETY: each work-item changes its own element.
            (0..rounds).try_for_each(|_| unsafe { add.launch(16, (&mut numbers, amount)) })?;
            assert_eq!(numbers.to_vec()?, [rounds * amount; 16]);
            Ok(())
        };
        std::thread::scope(|threads| {
            for amount in 1..=8 {
                let (scope, work) = (&scope, &work);
                threads.spawn(move || scope.run(|| work(amount)).unwrap());
            }
        });
        Ok(())
    });
}

#[test]
fn a_launch_allocates_nothing() {
    require!(Capability::FullSpeed);
    scoped(|| {
        let (saxpy, x, mut y) =
            (kernel("saxpy")?, Buffer::filled(8, 1.0f32)?, Buffer::<f32>::zeros(8)?);
        // SAFETY: each work-item touches its own element of two buffers of that length.
        let mut launch =
            || unsafe { saxpy.launch(WorkSize::new(8).local(4), (1.0f32, &x, &mut y)).unwrap() };
        launch();
        assert_eq!(allocations_in(|| (0..100).for_each(|_| launch())), 0);
        assert_eq!(y.to_vec()?, [101.0; 8]);
        Ok(())
    });
}

#[test]
fn a_kernel_without_parameters_runs_and_leaves_the_others_checked() {
    scoped(|| {
        let program =
            Program::build("kernel void idle() {} kernel void set(global int* x) { *x = 1; }")?;
        // SAFETY: the first does nothing, and the second is refused.
        unsafe {
            program.kernel("idle")?.launch_event(1, ())?.wait()?;
            refused(
                program.kernel("set")?.launch(1, &mut Buffer::<u8>::zeros(4)?),
                &["int* x", "Buffer<u8>"],
            );
        }
        Ok(())
    });
}
