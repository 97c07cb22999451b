//! Contexts, queues and sub-devices.

use std::sync::Arc;
use std::sync::mpsc::channel;

use ferrocl::constants::{AffinityDomain, ContextProperty, PartitionProperty};
use ferrocl::prelude::*;
use ferrocl::{DeviceQueue, Version};
use ferrocl_tests::{
    Bug, Capability, Driver, PATIENCE, device, devices, known_bug, queue, require, scoped,
};

use super::{add, another_queue, refused, works_or_is_named};

fn computes_on(context: &Context) {
    with_context(context, || {
        let mut numbers = Buffer::from_slice(&[1, 2])?;
        add(&mut numbers, 2)?;
        assert_eq!(numbers.to_vec()?, [3, 4]);
        Ok(())
    })
    .unwrap();
}

#[test]
fn a_context_is_made_from_a_device_type() {
    let kind = device().device_type().unwrap() & (DeviceType::CPU | DeviceType::GPU);
    let context = Context::builder().device_type(kind).build().unwrap();
    assert!(context.devices().contains(&device()));
    computes_on(&context);
    if !device().device_type().unwrap().contains(DeviceType::ACCELERATOR) {
        let none =
            Context::builder().platform(device().platform()).device_type(DeviceType::ACCELERATOR);
        refused(none.build(), &["no device", "ACCELERATOR"]);
    }
    refused(Context::new(&[]), &["needs a device"]);
}

#[test]
fn a_context_reports_its_properties() {
    require!(Capability::Version(Version::V1_2));
    known_bug(Bug::InteropUserSync, || {
        let context =
            Context::builder().devices(&[device()]).interop_user_sync(true).build().unwrap();
        assert!(context.properties().unwrap().contains(&(ContextProperty::InteropUserSync, 1)));
    });
}

#[test]
fn the_error_callback_gets_what_the_driver_describes() {
    let (sender, messages) = channel();
    let report = move |message: &str| sender.send(message.to_owned()).unwrap();
    let context = Context::builder().devices(&[device()]).on_error(report).build().unwrap();
    computes_on(&context);
    // Of the drivers under test, only this one describes a refused call.
    if Driver::current() == Driver::Oclgrind {
        let (platform, null) = (context.platform(), std::ptr::null_mut());
        // SAFETY: the context is alive, and the driver refuses a size of 0.
        unsafe { ferrocl::info::create!(platform, clCreateBuffer(context.as_raw(), 0, 0, null)) }
            .unwrap_err();
        assert!(messages.recv_timeout(PATIENCE).unwrap().contains("clCreateBuffer"));
    }
}

#[test]
fn a_context_is_destroyed_with_what_libraries_stored_in_it() {
    let (queue, (sender, destroyed)) = (queue(), channel());
    let has_callback = Capability::Version(Version::V3_0);
    works_or_is_named(
        has_callback,
        queue.context().on_destroy(move || sender.send(()).unwrap()),
        "destructor",
    );

    let stored = queue.context().local::<std::sync::OnceLock<Buffer<u8>>>();
    stored.set(queue.unowned().zeros(16).unwrap()).unwrap();
    let weak = Arc::downgrade(&stored);
    drop(stored);
    assert!(queue.context().local::<std::sync::OnceLock<Buffer<u8>>>().get().is_some());
    drop(queue);
    assert!(weak.upgrade().is_none());
    if has_callback.is_present() {
        destroyed.recv_timeout(PATIENCE).unwrap();
    }
}

#[test]
fn out_of_order_queues_keep_program_order_on_a_buffer() {
    scoped(|| {
        let unordered = another_queue(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let Ok(unordered) = unordered else {
            works_or_is_named(Capability::OutOfOrder, unordered, "OUT_OF_ORDER");
            return Ok(());
        };
        let mut numbers = Buffer::from_slice(&[1; 100])?;
        with_queue(&unordered, || {
            let mut copy = Buffer::zeros(100)?;
            for _ in 0..10 {
                add(&mut numbers, 1)?;
                copy.copy_from(&numbers)?;
                numbers.fill(0)?;
                numbers.copy_from(&copy)?;
            }
            Ok(())
        })?;
        assert_eq!(numbers.to_vec()?, [11; 100]);
        Ok(())
    });
}

#[test]
fn a_buffer_moves_between_two_devices() {
    require!(Capability::TwoDevices);
    let context = Context::new(&devices()).unwrap();
    let queues: Vec<_> =
        devices().iter().map(|device| context.default_queue_on(device).unwrap()).collect();
    let mut numbers = queues[0].upload(&[0; 64]).unwrap();
    for queue in queues[..2].iter().cycle().take(6) {
        queue.migrate(&numbers).unwrap();
        with_queue(queue, || add(&mut numbers, 1)).unwrap();
    }
    assert_eq!(numbers.to_vec().unwrap(), [6; 64]);
    refused(
        Queue::new(queue().context(), &devices()[1], QueueProperties::empty()),
        &["not one of the context's"],
    );
}

#[test]
fn a_device_splits_equally_and_by_counts() {
    let equally = device().partition(Partition::Equally(1));
    let Ok(parts) = equally else {
        return works_or_is_named(
            Capability::Partition(PartitionProperty::Equally),
            equally,
            "sub-devices",
        );
    };
    let units = device().max_compute_units().unwrap();
    assert_eq!(parts.len(), units as usize);
    assert_eq!(parts[0].parent_device().unwrap(), Some(device()));
    computes_on(&Context::new(&parts[..1]).unwrap());

    let counted = device().partition(Partition::ByCounts(vec![1])).unwrap();
    assert_eq!((counted.len(), counted[0].max_compute_units().unwrap()), (1, 1));
    for counts in [vec![], vec![0], vec![units, 1]] {
        refused(
            device().partition(Partition::ByCounts(counts)),
            &[&format!("{units} compute units")],
        );
    }
}

#[test]
fn a_device_splits_by_affinity() {
    let parts = device().partition(Partition::ByAffinityDomain(AffinityDomain::NEXT_PARTITIONABLE));
    let has = Capability::Partition(PartitionProperty::ByAffinityDomain);
    if let Ok(parts) = &parts {
        computes_on(&Context::new(&parts[..1]).unwrap());
    }
    works_or_is_named(has, parts, "affinity");
}

#[test]
fn kernels_enqueue_kernels_through_device_queues() {
    const SOURCE: &str = "kernel void parent(global uint* out, queue_t queue) {
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2), ^{ out[get_global_id(0)] = 1; });
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2), ^{ out[2 + get_global_id(0)] = 2; });
    }";
    scoped(|| {
        refused(another_queue(QueueProperties::ON_DEVICE), &["DeviceQueue"]);
        let context = Context::current()?;
        let default = DeviceQueue::new_default(&context, &device(), None);
        let Ok(_default) = default else {
            works_or_is_named(Capability::DeviceQueues, default, "device-side queues");
            return Ok(());
        };
        let named = DeviceQueue::new(&context, &device(), None)?;
        let parent = Program::source(SOURCE).option("-cl-std=CL2.0").build()?.kernel("parent")?;
        let mut out = Buffer::<u32>::zeros(4)?;
        // SAFETY: each child writes its own element.
        unsafe { parent.launch(1, (&mut out, &named))? };
        assert_eq!(out.to_vec()?, [1, 1, 2, 2]);
        named.make_default()?;
        assert_eq!(Queue::current()?.device_default()?.as_ref(), Some(&*named));
        Ok(())
    });
}

#[test]
fn a_pipe_carries_packets_from_one_kernel_to_another() {
    const SOURCE: &str = "
        kernel void produce(write_only pipe uint out) { uint id = get_global_id(0); write_pipe(out, &id); }
        kernel void consume(read_only pipe uint in, global uint* seen) { read_pipe(in, seen + get_global_id(0)); }";
    scoped(|| {
        let pipe = ferrocl::Pipe::<u32>::new(64);
        let Ok(mut pipe) = pipe else {
            works_or_is_named(Capability::Pipes, pipe, "pipes");
            return Ok(());
        };
        assert_eq!((pipe.info()?.max_packets()?, pipe.info()?.packet_size()?), (64, 4));
        let program = Program::source(SOURCE).option("-cl-std=CL2.0").build()?;
        let mut seen = Buffer::<u32>::zeros(64)?;
        // SAFETY: the pipe has room for every packet, and each work-item writes its own element.
        unsafe {
            refused(
                program.kernel("produce")?.launch(64, &mut ferrocl::Pipe::<u64>::new(64)?),
                &["Pipe<u64>"],
            );
            program.kernel("produce")?.launch(64, &mut pipe)?;
            program.kernel("consume")?.launch(64, (&mut pipe, &mut seen))?;
        }
        seen.with_mapped_mut(|seen| seen.sort())?;
        assert_eq!(seen.to_vec()?, Vec::from_iter(0..64));
        refused(ferrocl::Pipe::<u32>::new(0), &["at least 1 packet"]);
        Ok(())
    });
}
