//! A trace shows only times that were measured, drops no span, and is whole after every wait.

use std::collections::HashMap;
use std::sync::Barrier;
use std::thread;

use ferrocl::prelude::*;
use ferrocl::trace;
use ferrocl_tests::{Capability, Driver, in_child, queue, require, scoped};
use serde_json::Value;
use tempfile::{NamedTempFile, TempPath};

use super::trace::{events_in, named};
use super::{add, another_queue};

fn trace_file() -> TempPath {
    NamedTempFile::new().unwrap().into_temp_path()
}

#[track_caller]
fn assert_no_track_has_an_overlap(events: &[Value]) {
    let mut spans: Vec<_> = events.iter().filter(|event| event["ph"] == "X").collect();
    let nanos = |span: &Value, key| (span[key].as_f64().unwrap() * 1e3).round() as u64;
    spans.sort_by_key(|span| (nanos(span, "ts"), nanos(span, "dur")));
    let mut ends = HashMap::new();
    for span in spans {
        let end = ends.insert(span["tid"].as_u64(), nanos(span, "ts") + nanos(span, "dur"));
        assert!(end.unwrap_or(0) <= nanos(span, "ts"), "{span}");
    }
}

#[test]
fn a_command_on_a_queue_from_before_the_trace_is_marked_as_not_timed() {
    in_child(&[], || {
        scoped(|| {
            let (path, mut numbers) = (trace_file(), Buffer::zeros(8)?);
            let recording = trace::start(&path)?;
            (0..3).try_for_each(|_| add(&mut numbers, 1))?;
            let (summary, events) = (recording.finish()?, events_in(&path));

            let entry = summary.entries().into_iter().find(|entry| entry.name == "add").unwrap();
            let (text, launches) = (summary.to_string(), named(&events, "add"));
            assert_eq!((entry.count, launches.len()), (3, 3));
            if Queue::current()?.event_of(|queue| queue.fill(&mut numbers, 0))?.elapsed().is_ok() {
                // This driver times every queue.
                return Ok(());
            }
            assert_eq!(entry.untimed, 3);
            assert!(text.contains("unknown  kernel add") && !text.contains("0.00ns"), "{text}");
            assert!(launches.iter().all(|launch| launch["args"]["duration"] == "unknown"));
            Ok(())
        });
    });
}

#[test]
fn the_file_holds_all_that_was_waited_for_with_no_help_from_the_end_of_the_process() {
    in_child(&[], || {
        let path = trace_file();
        std::mem::forget(trace::start(&path).unwrap());
        set_default().unwrap();
        let mut numbers = Buffer::zeros(8).unwrap();
        let launches = || named(&events_in(&path), "add").len();

        add(&mut numbers, 1).unwrap();
        Queue::current().unwrap().finish().unwrap();
        assert_eq!(launches(), 1);
        add(&mut numbers, 1).unwrap();
        numbers.to_vec().unwrap();
        assert_eq!((launches(), named(&events_in(&path), "read").len()), (2, 1));
        let queue = Queue::current().unwrap();
        let event = queue.event_of(|queue| with_queue(queue, || add(&mut numbers, 1))).unwrap();
        event.wait().unwrap();
        assert_eq!(launches(), 3);
        // With no wait the file lags, but it still parses.
        (0..600).for_each(|_| add(&mut numbers, 1).unwrap());
        assert!(launches() >= 3);
    });
}

#[test]
fn builds_on_several_threads_share_no_track_while_they_overlap() {
    in_child(&[], || {
        let (path, context, start) = (trace_file(), queue().context().clone(), Barrier::new(3));
        let recording = trace::start(&path).unwrap();
        thread::scope(|threads| {
            for index in 0..3 {
                let source = Program::source(format!("kernel void k{index}(int x) {{}}"));
                threads.spawn(|| {
                    start.wait();
                    source.cache(None).build_in(&context).unwrap();
                });
            }
        });
        recording.finish().unwrap();
        let events = events_in(&path);
        assert_eq!(named(&events, "<source>").len(), 3);
        assert_no_track_has_an_overlap(&events);
    });
}

#[test]
fn commands_of_an_out_of_order_queue_share_no_track_while_they_overlap() {
    require!(Capability::OutOfOrder);
    in_child(&[], || {
        let path = trace_file();
        let recording = trace::start(&path).unwrap();
        scoped(|| {
            let queue = another_queue(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
            let len = if Driver::current() == Driver::Oclgrind { 64 } else { 1 << 18 };
            let mut buffers = [(); 4].map(|()| queue.zeros(len).unwrap());
            for _ in 0..8 {
                with_queue(&queue, || buffers.iter_mut().try_for_each(|each| add(each, 1)))?;
            }
            queue.finish()
        });
        recording.finish().unwrap();
        let events = events_in(&path);
        assert_eq!(named(&events, "add").len(), 32);
        assert_no_track_has_an_overlap(&events);
    });
}
