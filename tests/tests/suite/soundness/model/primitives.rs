//! The steps that replay recorded commands, and those that call the toolbox.

use std::thread;

use ferrocl::prelude::*;
use ferrocl::{Error, Result};
use ferrocl_tests::*;

use super::steps::both;
use super::world::{Command, Gates, World};

fn running_sums(values: &[u32]) -> Vec<u32> {
    let add = |sum: &mut u32, value: &u32| {
        *sum = sum.wrapping_add(*value);
        Some(*sum)
    };
    values.iter().scan(0, add).collect()
}

impl World {
    pub fn primitive(&mut self) {
        let (part, factor) = (self.part(), self.rng.u32());
        let command = self.command("multiply", &[&part], &[]);
        if self.enqueue(&command, |queue, all| {
            part.of(all)?.on_mut(queue).map_in_place(|x| x * factor)
        }) {
            let products: Vec<_> =
                self.values(&part).iter().map(|x| x.wrapping_mul(factor)).collect();
            self.store(&part, &products, command.fate);
        }
    }

    /// Records a copy, replays it, and drops the recording.
    pub fn replay(&mut self) {
        if !Capability::CommandBuffers.is_present() {
            return;
        }
        let (from, to) = self.pair();
        let command = self.command("replay a copy", &[&from], &[&to]);
        if self.enqueue(&command, |queue, all| {
            queue.replay(&mut queue.record(|into| both(all, &from, &to, |x, y| into.copy(x, y)))?)
        }) {
            self.store(&to, &self.values(&from), command.fate);
        }
    }

    /// Each of two threads scans a part, on its own queue, while a third may replay a fill of it.
    /// A scan sees the part as it was before the fill or after it.
    pub fn replay_beside_primitives(&mut self) {
        self.set_user_events(Gates::MAX);
        let (part, value) = (self.part(), self.rng.u32());
        let scans = [(); 2].map(|()| self.command("scan on a thread", &[&part], &[]));
        let Command { queue, fate, .. } = self.command("replay a fill meanwhile", &[], &[&part]);
        if scans.iter().fold(fate.fails_with, |all, scan| all | scan.fate.fails_with) & self.failed
            != 0
        {
            return;
        }
        let states = [self.values(&part), vec![value; part.range.len()]];
        let mut slice = part.of(&mut self.buffers).unwrap();
        let record = || queue.record(|into| into.fill(&mut slice, value)).unwrap();
        let mut fill = Capability::CommandBuffers.is_present().then(record);
        let scan =
            |queue: &Queue| -> Result<_> { queue.to_vec(&slice.on(queue).inclusive_scan()?) };
        let replayed = thread::scope(|scope| {
            let threads = scans.each_ref().map(|command| scope.spawn(|| scan(&command.queue)));
            let replayed = fill.as_mut().map(|fill| queue.replay(fill));
            for sums in threads.map(|thread| thread.join().unwrap().unwrap()) {
                assert!(states.iter().any(|state| running_sums(state) == sums), "a scan is torn");
            }
            replayed
        });
        drop(slice);
        match replayed {
            Some(Ok(())) => self.store(&part, &states[1], fate),
            None | Some(Err(Error::Misuse { .. })) => {}
            Some(Err(error)) => panic!("{error}"),
        }
    }
}
