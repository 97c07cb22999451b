//! The copy threads, and a staged transfer's pipeline.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use parking_lot::Mutex;
use shuttle::rand::{Rng, thread_rng};

use crate::pipeline::{Bus, Pipeline};
use crate::threads::copying::Helpers;

const PIECES: usize = 5;
const PARTS_EACH: usize = 2;
const SLOTS: usize = 2;

fn new_helpers() -> &'static Helpers {
    Box::leak(Box::new(Helpers::new()))
}

/// Two threads share work at once, and one leaves early. Each part runs at most once, and never late.
pub fn parts_run_once_and_only_while_they_are_shared() {
    let helpers = new_helpers();
    let share = move |own_parts: usize| {
        let (runs, is_shared) =
            (Arc::new([(); 4].map(|()| AtomicUsize::new(0))), AtomicBool::new(true));
        let work = |part: usize| {
            runs[part].fetch_add(1, SeqCst);
            assert!(is_shared.load(SeqCst));
        };
        helpers.share(usize::MAX, 4, 4, &work, |parts| {
            (0..own_parts).for_each(|_| _ = parts.run_one())
        });
        is_shared.store(false, SeqCst);
        thread::yield_now();
        let runs = runs.each_ref().map(|runs| runs.load(SeqCst));
        assert!(
            runs[..own_parts].iter().all(|runs| *runs == 1) && runs.iter().all(|runs| *runs <= 1)
        );
    };
    let other = thread::spawn(move || share(1));
    share(4);
    share(4);
    other.join().unwrap();
}

/// As on a host whose cores are all busy, the helpers run no part.
pub fn sharing_pauses_after_the_helpers_stay_away_twice() {
    let helpers = new_helpers();
    let work_alone = || helpers.share(usize::MAX, 8, 0, &|_| unreachable!(), |_| ());
    work_alone();
    assert!(helpers.are_free());
    work_alone();
    assert!(!helpers.are_free());
    while !helpers.are_free() {}
}

/// A device that moves each piece at some time between its sending and the wait for it.
struct Device {
    upload: bool,
    /// The piece that the driver refuses.
    refused: usize,
    slots: Mutex<[[usize; PARTS_EACH]; SLOTS]>,
    memory: Mutex<[[usize; PARTS_EACH]; PIECES]>,
    sent: AtomicUsize,
    moved: AtomicUsize,
}

impl Device {
    fn move_up_to(&self, last: usize) {
        for piece in self.moved.fetch_max(last + 1, SeqCst)..=last {
            let (slot, memory) =
                (&mut self.slots.lock()[piece % SLOTS], &mut self.memory.lock()[piece]);
            if self.upload { *memory = *slot } else { *slot = *memory }
        }
    }
}

impl Bus for Device {
    type Event = usize;

    fn send(&self, piece: usize) -> Option<usize> {
        (piece != self.refused).then(|| {
            self.sent.fetch_add(1, SeqCst);
            self.has_ended(&piece);
            piece
        })
    }

    fn has_ended(&self, piece: &usize) -> bool {
        if thread_rng().gen_bool(0.3) {
            self.move_up_to(*piece);
        }
        self.moved.load(SeqCst) > *piece
    }

    fn wait(&self, piece: &usize) -> bool {
        self.move_up_to(*piece);
        true
    }
}

/// In either direction every part arrives, or the transfer stops with nothing in flight.
pub fn a_pipeline_moves_every_part_through_its_slot() {
    let (upload, refused) = (thread_rng().gen_bool(0.5), thread_rng().gen_range(0..4 * PIECES));
    let data =
        std::array::from_fn(|piece| std::array::from_fn(|part| 1 + piece * PARTS_EACH + part));
    let (on_host, on_device) =
        if upload { (data, Default::default()) } else { (Default::default(), data) };
    let (host, slots, sent, moved) = (Mutex::new(on_host), Mutex::default(), 0.into(), 0.into());
    let device = Device { upload, refused, slots, memory: Mutex::new(on_device), sent, moved };
    let copy = |piece: usize, part: usize| {
        let (slot, host) =
            (&mut device.slots.lock()[piece % SLOTS][part], &mut host.lock()[piece][part]);
        if upload { *slot = *host } else { *host = *slot }
    };
    let pipeline = Pipeline::new(upload, PIECES, PARTS_EACH, SLOTS);
    let ((count, available), work) = (pipeline.parts(), |number| pipeline.copy_part(number, copy));
    let outcome = new_helpers()
        .share(usize::MAX, count, available, &work, |parts| pipeline.drive(parts, &device));

    assert_eq!(device.moved.load(SeqCst), device.sent.load(SeqCst));
    assert_eq!(outcome.is_ok(), refused >= PIECES);
    if outcome.is_ok() {
        assert_eq!([*host.lock(), *device.memory.lock()], [data; 2]);
    }
}
