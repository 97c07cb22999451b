//! The timeline, checked against what the Chrome trace format requires of complete events.

use std::path::Path;

use ferrocl::prelude::*;
use ferrocl::{TransferMode, trace};
use ferrocl_tests::{Capability, Driver, heap_bytes, in_child, is_parent, require, scaled, scoped};
use serde_json::Value;

use super::{add, another_queue, kernel, refused};

pub(super) fn events_in(path: &Path) -> Vec<Value> {
    let events: Vec<Value> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    for event in &events {
        assert!(event["name"].is_string() && event["pid"].is_u64(), "{event}");
        let is_placed = event["ts"].is_number() && event["tid"].is_u64();
        let phase = match (is_placed, event["dur"].is_number()) {
            (true, true) => "X",
            (true, false) => "i",
            (false, _) => "M",
        };
        assert!(event["ph"] == phase, "{event}");
    }
    events
}

pub(super) fn named<'a>(events: &'a [Value], name: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["name"] == name).collect()
}

#[test]
fn a_trace_holds_every_build_launch_and_transfer_on_a_track_for_each_queue() {
    in_child(&[], || {
        let folder = tempfile::tempdir().unwrap();
        let (path, source) = (folder.path().join("run.json"), folder.path().join("tab\tin é.cl"));
        std::fs::write(&source, "kernel void nothing() {}").unwrap();
        refused(trace::start(folder.path().join("no/such.json")), &["such.json"]);
        let recording = trace::start(&path).unwrap();
        refused(trace::start(&path), &["already"]);
        scoped(|| {
            Program::from_file(&source)?;
            let len = scaled(100_000, 1000);
            let mut numbers = Buffer::from_slice(&vec![1; len])?;
            (0..3).try_for_each(|_| add(&mut numbers, 1))?;
            Context::current()?.set_transfer_mode(TransferMode::Staged);
            assert_eq!(another_queue(QueueProperties::empty())?.to_vec(&numbers)?[0], 4);
            Ok(())
        });
        let (summary, events) = (recording.finish().unwrap(), events_in(&path));

        let (launches, write, read) =
            (named(&events, "add"), named(&events, "write"), named(&events, "read"));
        assert_eq!((launches.len(), write.len(), read.len()), (3, 1, 1));
        assert_eq!(
            (&write[0]["args"]["bytes"], &launches[0]["args"]["size"]),
            (&scaled(400_000, 4000).into(), &scaled("100000", "1000").into())
        );
        assert!(write[0]["tid"] == launches[0]["tid"] && write[0]["tid"] != read[0]["tid"]);
        let tracks = named(&events, "thread_name");
        let is_first = |track: &&Value| !track["args"]["name"].as_str().unwrap().ends_with("(2)");
        assert_eq!(tracks.into_iter().filter(is_first).count(), 3);
        assert!(
            events
                .iter()
                .any(|e| e["cat"] == "build"
                    && e["name"].as_str().unwrap().ends_with("tab\tin é.cl"))
        );
        let entry = summary.entries().into_iter().find(|entry| entry.name == "add").unwrap();
        assert!(entry.count == 3 && summary.to_string().contains("kernel add"));
        assert_eq!(entry.untimed, if Driver::current() == Driver::Rusticl { 3 } else { 0 });
        if entry.untimed == 0 {
            let time = |event: &Value, key| event[key].as_f64().unwrap();
            assert!(
                launches.windows(2).all(
                    |two| time(two[0], "ts") + time(two[0], "dur") <= time(two[1], "ts") + 0.01
                )
            );
            assert!(!entry.time.is_zero());
        }
    });
}

#[test]
fn the_environment_traces_a_program_that_never_asked() {
    let folder = is_parent().then(|| tempfile::tempdir().unwrap());
    let path = folder.as_ref().map(|folder| folder.path().join("run.json")).unwrap_or_default();
    in_child(&[("FERROCL_TRACE", path.to_str().unwrap())], || {
        set_default().unwrap();
        add(&mut Buffer::zeros(8).unwrap(), 1).unwrap();
    });
    assert_eq!(named(&events_in(&path), "add").len(), 1);
}

#[test]
fn a_trace_that_cannot_be_written_names_its_variable() {
    in_child(&[("FERROCL_TRACE", "no-such-folder/run.json")], || {
        refused(with_default(|| Ok(())), &["FERROCL_TRACE", "no-such-folder/run.json"]);
    });
}

#[test]
fn a_long_trace_takes_no_more_memory_than_a_short_one() {
    require!(Capability::FullSpeed);
    in_child(&[], || {
        let folder = tempfile::tempdir().unwrap();
        let recording = trace::start(folder.path().join("run.json")).unwrap();
        scoped(|| {
            let (add, mut numbers) = (kernel("add")?, Buffer::<u32>::zeros(1)?);
            let mut heap_after = |rounds| {
                for _ in 0..rounds {
                    // SAFETY: the one work-item changes the one element.
                    (0..100).for_each(|_| unsafe { add.launch(1, (&mut numbers, 1u32)).unwrap() });
                    numbers.get(0).unwrap();
                }
                heap_bytes()
            };
            let (short, long) = (heap_after(5), heap_after(50));
            assert!(long < short + (200 << 10), "{short} grew to {long}");
            Ok(())
        });
        assert!(recording.finish().unwrap().entries().iter().any(|entry| entry.count == 5500));
    });
}
