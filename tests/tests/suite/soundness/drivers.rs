//! What drivers get wrong or take on trust, where no feature's own tests cover it.

use std::ffi::c_void;
use std::sync::mpsc::channel;
use std::time::Duration;

use ferrocl::info::call;
use ferrocl::prelude::*;
use ferrocl::sys::cl_event;
use ferrocl::{Error, Result};
use ferrocl_tests::*;

use super::{Mix, another_queue, queue_on, witness};

#[track_caller]
fn assert_misuse<T: std::fmt::Debug>(outcome: Result<T>, text: &str) {
    let error = outcome.unwrap_err();
    assert!(matches!(error, Error::Misuse { .. }) && error.to_string().contains(text), "{error}");
}

#[test]
fn a_buffer_is_refused_for_a_number_and_for_an_image() {
    require!(Capability::Images);
    scoped(|| {
        let (mix, buffer) = (Mix::new(&Context::current()?).0, Buffer::<f32>::zeros(1)?);
        assert_misuse(mix.unbound().set("x_at", &buffer), "it takes a value");
        let sample = Program::build(include_str!("sample.cl"))?.kernel("sample")?;
        assert_misuse(sample.unbound().set(0, &buffer), "it takes an image");
        assert_misuse(sample.unbound().set(0, 1u64), "it takes an image");
        Ok(())
    });
}

#[test]
fn no_safe_call_hands_the_driver_arguments_that_were_not_checked() {
    let queue = queue();
    let built = Mix::new(queue.context()).0;
    let binary = built.program().binaries().unwrap().remove(0);
    // SAFETY: the driver has just made the binary.
    let loaded = unsafe { Program::from_driver_binaries(queue.context(), &[(&device(), &binary)]) };
    let kernel = loaded.unwrap().kernel("mix_in").unwrap();
    let wild = (0xdead_u64, 0u32, 0xbeef_u64, 0u32, 0u32, 0u32, 0u32);
    let error = queue.suggested_local_size(&kernel, 1, wild).unwrap_err();
    assert!(matches!(error, Error::Misuse { .. } | Error::Unsupported { .. }), "{error}");
}

#[test]
fn finish_waits_for_work_that_was_flushed_before() {
    let queue = queue();
    let (mix, x) = (Mix::new(queue.context()), queue.upload(&[1]).unwrap());
    let mut y = queue.zeros(1).unwrap();
    for _ in 0..10 {
        let launched = queue.event_of(|queue| mix.launch(queue, &x, &mut y, 0, scaled(60_000, 9)));
        queue.flush().and_then(|()| queue.finish()).unwrap();
        assert_eq!(launched.unwrap().command_execution_status().unwrap().code(), 0);
    }
}

#[test]
fn a_callback_on_an_event_that_has_ended_may_query_it() {
    let event = queue().marker().unwrap();
    event.wait().unwrap();
    let ((sender, receiver), same) = (channel(), event.clone());
    event.on_complete(move |_| sender.send(same.status()).unwrap()).unwrap();
    assert_eq!(receiver.recv_timeout(PATIENCE).unwrap().unwrap().code(), 0);
}

#[test]
fn a_kernels_loop_runs_to_its_end() {
    require!(Capability::FullSpeed);
    known_bug(Bug::LongLoops, || {
        let (queue, len) = (queue(), 70_000);
        let (x, mut y) = (queue.filled(len, 1).unwrap(), queue.zeros(len).unwrap());
        Mix::new(queue.context()).launch(&queue, &x, &mut y, 0, 0).unwrap();
        assert_eq!(y.get(len - 1).unwrap(), 1);
    });
}

#[test]
fn an_upload_returns_although_an_out_of_order_queue_holds_its_own_up() {
    require!(Capability::OutOfOrder);
    let ordered = queue();
    let unordered = another_queue(&ordered, true);
    let (mut source, mut target) = (ordered.zeros(4).unwrap(), ordered.zeros(4).unwrap());
    let gate = UserEvent::new(ordered.context()).unwrap();
    unordered.after(&[&gate]).zeros::<u8>(4).unwrap();
    unordered.fill(&mut source, 7).unwrap();
    ordered.copy(&source, &mut target).unwrap();

    let (sender, uploaded) = channel();
    let uploader = ordered.clone();
    std::thread::spawn(move || sender.send(uploader.upload(&[1, 2]).unwrap()));
    let uploaded = uploaded.recv_timeout(PATIENCE);
    gate.complete().unwrap();
    assert_eq!(ordered.to_vec(&uploaded.unwrap()).unwrap(), [1, 2]);
    assert_eq!(ordered.to_vec(&target).unwrap(), [7; 4]);
}

#[test]
fn a_context_that_had_shared_memory_is_destroyed() {
    require!(Capability::SvmCoarse, Capability::Version(ferrocl::Version::V3_0));
    let (queue, (witness, wait)) = (queue(), witness());
    queue.context().on_destroy(move || drop(witness)).unwrap();
    let mut shared = queue.svm::<u32>(100, Svm::Coarse).unwrap();
    queue.fill(&mut shared.slice_mut(1..).unwrap(), 7).unwrap();
    assert_eq!(queue.to_vec(&shared).unwrap()[..2], [0, 7]);
    drop((shared, queue));
    wait();
}

#[test]
fn an_out_of_order_queue_can_be_dropped_while_the_driver_is_still_ending_its_command() {
    extern "system" fn linger(_: cl_event, _: i32, _: *mut c_void) {
        std::thread::sleep(Duration::from_millis(30));
    }
    require!(Capability::OutOfOrder, Capability::FullSpeed);
    in_child(&[], || {
        // More rounds than the driver has threads, since each could cost it one.
        for _ in 0..=std::thread::available_parallelism().unwrap().get() {
            let context = Context::new(&[device()]).unwrap();
            let queue = queue_on(&context, &device(), true);
            let (buffer, gate) = (queue.filled(4, 7).unwrap(), UserEvent::new(&context).unwrap());
            let read = queue.after(&[&gate]).to_vec_async(&buffer).unwrap();
            let (event, nothing) = (read.event().as_raw(), std::ptr::null_mut());
            // SAFETY: the event is alive, and the callback uses none of its arguments.
            unsafe { call!(queue.platform(), clSetEventCallback(event, 0, Some(linger), nothing)) }
                .unwrap();
            gate.complete().unwrap();
            assert_eq!(read.wait().unwrap(), [7; 4]);
        }
    });
}

#[test]
fn a_future_ends_although_the_next_command_waits_for_a_user_event() {
    let queue = queue();
    let (source, mut held) = (queue.filled(4, 7).unwrap(), queue.zeros(4).unwrap());
    let gate = UserEvent::new(queue.context()).unwrap();
    let read = queue.to_vec_async(&source).unwrap();
    queue.after(&[&gate]).fill(&mut held, 1).unwrap();
    assert_eq!(block_on(read).unwrap(), [7; 4]);
    gate.complete().unwrap();
}

#[test]
fn a_flush_returns_although_a_queue_that_it_depends_on_waits_for_a_user_event() {
    require!(Capability::OutOfOrder);
    in_child(&[], || {
        let first = queue();
        let (unordered, flushed) = (another_queue(&first, true), another_queue(&first, false));
        let (mut source, mut target) = (first.zeros(4).unwrap(), first.zeros(4).unwrap());
        let gate = UserEvent::new(first.context()).unwrap();
        unordered.after(&[&gate]).zeros::<u8>(4).unwrap();
        unordered.fill(&mut source, 7).unwrap();
        flushed.copy(&source, &mut target).unwrap();
        flushed.flush().unwrap();
        // A dropped queue is flushed when the next one is first used.
        drop(flushed);
        another_queue(&first, false).marker().unwrap();
        gate.complete().unwrap();
        assert_eq!(first.to_vec(&target).unwrap(), [7; 4]);
    });
}
