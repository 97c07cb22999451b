//! The steps that a random program is made of. Each acts on the device and on the model.

use ferrocl::prelude::*;
use ferrocl::{Error, Result};
use ferrocl_tests::*;

use super::world::{Command, Fate, Gates, Part, Shadow, World, assert_same};
use crate::soundness::{Mix, SUB_BUFFER_STEP, queue_on};

impl World {
    pub fn step(&mut self) {
        self.plain_steps = self.plain_steps.saturating_sub(1);
        let (choice, is_plain) = (self.rng.range(0..44), self.plain_steps > 0);
        match choice {
            _ if self.buffers.len() < 3 => self.create(),
            0..3 => self.create(),
            3..5 => self.drop_buffer(),
            5..7 => self.write(),
            7..10 => self.fill(),
            10..14 => self.copy(),
            14..16 => self.start_write(),
            16..19 => self.start_read(),
            19..21 => self.end_transfer(),
            21..23 => self.read(),
            23 => self.map(),
            24 => self.map_half_and_fill_the_other(),
            25 => self.fence(),
            26 => self.wait(),
            27..29 if !is_plain => self.replace_queue(),
            29..32 if !is_plain => self.new_user_event(),
            32 => self.set_a_user_event(),
            33 => self.primitive(),
            34..36 => self.replay(),
            36 if !is_plain && self.rng.one_in(3) => self.replay_beside_primitives(),
            _ => self.launch(),
        }
    }

    fn create(&mut self) {
        if self.buffers.len() == 8 {
            self.drop_buffer();
        }
        let len = SUB_BUFFER_STEP * self.rng.range(1..4) + *self.rng.pick(&[0, 0, 1, 37]);
        let (kind, mut values) = (self.rng.range(0..6), self.rng.vec(len, Rng::u32));
        let Command { queue, mut fate, lane } = self.command(&format!("create {kind}"), &[], &[]);
        let made = match kind {
            0 | 1 => {
                fate = Fate::default();
                let queue = &self.queues[lane].0;
                if kind == 0 { queue.adopt(values.clone()) } else { queue.upload(&values) }
            }
            _ => {
                values.fill(0);
                match kind {
                    2 if Capability::SvmCoarse.is_present() => queue.svm(len, Svm::Coarse),
                    3 if Capability::SvmSystem.is_present() => queue.svm(len, Svm::System),
                    _ => queue.zeros(len),
                }
            }
        };
        if let Some(buffer) = self.expect(fate, made) {
            let elements = values.into_iter().map(|value| (value, fate.fails_with)).collect();
            self.note(format_args!("it is buffer {} of {len} elements", self.buffers.len()));
            self.buffers.push(buffer);
            self.shadows.push(Shadow { elements, behind: fate.behind });
        }
    }

    fn drop_buffer(&mut self) {
        let index = self.rng.range(0..self.buffers.len());
        self.note(format_args!("drop buffer {index}"));
        self.buffers.swap_remove(index);
        self.shadows.swap_remove(index);
    }

    fn write(&mut self) {
        let part = self.part();
        let values = self.rng.vec(part.range.len(), Rng::u32);
        let command = self.blocking("write", &[], &[&part]);
        if self.enqueue(&command, |queue, all| queue.write(&mut *part.of(all)?, &values)) {
            self.store(&part, &values, command.fate);
        }
    }

    fn read(&mut self) {
        let part = self.part();
        self.check(&part);
    }

    fn fill(&mut self) {
        let (part, value) = (self.part(), self.rng.u32());
        let command = self.command("fill", &[], &[&part]);
        if self.enqueue(&command, |queue, all| queue.fill(&mut *part.of(all)?, value)) {
            self.store(&part, &vec![value; part.range.len()], command.fate);
        }
    }

    /// Two parts of one length that do not overlap, of two buffers or of one.
    pub fn pair(&mut self) -> (Part, Part) {
        loop {
            let (from, buffer) = (self.part(), self.rng.range(0..self.buffers.len()));
            if from.range.len() <= self.buffers[buffer].len() {
                let to = self.part_of(buffer, from.range.len());
                let apart = from.range.end <= to.range.start || to.range.end <= from.range.start;
                if apart || from.buffer != to.buffer {
                    return (from, to);
                }
            }
        }
    }

    fn copy(&mut self) {
        let (from, to) = self.pair();
        let command = self.command("copy", &[&from], &[&to]);
        if self.enqueue(&command, |queue, all| both(all, &from, &to, |x, y| queue.copy(x, y))) {
            self.store(&to, &self.values(&from), command.fate);
        }
    }

    fn launch(&mut self) {
        let ((from, to), mix) = (self.pair(), self.mix.clone());
        let (salt, delay) = (self.rng.u32(), *self.rng.pick(&[0, scaled(50_000, 0)]));
        let command = self.command("launch", &[&from, &to], &[]);
        if self.enqueue(&command, |queue, all| {
            both(all, &from, &to, |x, y| mix.launch(queue, x, y, salt, delay))
        }) {
            let pairs = self.values(&from).into_iter().zip(self.values(&to));
            let mixed: Vec<_> = pairs.map(|(x, y)| Mix::on_host(x, y, salt)).collect();
            self.store(&to, &mixed, command.fate);
        }
    }

    fn start_write(&mut self) {
        let part = self.part();
        let values = self.rng.vec(part.range.len(), Rng::u32);
        let Command { queue, fate, .. } = self.command("start a write", &[], &[&part]);
        let started = queue.write_async(&mut part.of(&mut self.buffers).unwrap(), values.clone());
        if let Some(pending) = self.expect(fate, started) {
            self.store(&part, &values, fate);
            self.transfers.push((pending, values, fate));
        }
    }

    fn start_read(&mut self) {
        let part = self.part();
        let Command { queue, fate, .. } = self.command("start a read", &[&part], &[]);
        let started = queue.to_vec_async(&part.of(&mut self.buffers).unwrap());
        if let Some(pending) = self.expect(fate, started) {
            self.keep(Some(pending.event().clone()), fate);
            self.transfers.push((pending, self.values(&part), fate));
        }
    }

    pub fn end_transfer(&mut self) {
        if self.transfers.is_empty() {
            return;
        }
        let index = self.rng.range(0..self.transfers.len());
        let ((pending, expected, fate), how) = (self.transfers.remove(index), self.rng.range(0..4));
        self.note(format_args!("end transfer {index} in way {how}"));
        if how > 0 {
            self.set_user_events(fate.behind);
            let outcome = if how == 1 { block_on(pending) } else { pending.wait() };
            self.expect(fate, outcome).inspect(|values| assert_same(values, &expected));
        }
    }

    fn map(&mut self) {
        let part = self.part();
        let Command { queue, fate, .. } = self.blocking("map", &[&part], &[]);
        let seen = queue.with_mapped(&part.of(&mut self.buffers).unwrap(), <[u32]>::to_vec);
        self.expect(fate, seen).inspect(|seen| assert_same(seen, &self.values(&part)));
    }

    fn map_half_and_fill_the_other(&mut self) {
        let (Part { buffer, range }, value) = (self.part(), self.rng.u32());
        let front = Part { buffer, range: 0..range.end };
        let back = Part { buffer, range: range.end..self.buffers[buffer].len() };
        let map = self.blocking("map to change", &[&front], &[]);
        let fill = self.command("fill meanwhile", &[], &[&back]);
        self.queues[map.lane].1 |= fill.fate.behind;
        let (mut mapped, mut rest) = self.buffers[buffer].split_at_mut(range.end).unwrap();
        let filled = map.queue.with_mapped_mut(&mut mapped, |elements| {
            elements.reverse();
            fill.queue.fill(&mut rest, value)
        });
        let Some(filled) = self.expect(map.fate, filled) else { return };
        let reversed: Vec<_> = self.values(&front).into_iter().rev().collect();
        self.store(&front, &reversed, map.fate);
        if self.expect(fill.fate, filled).is_some() {
            self.store(&back, &vec![value; back.range.len()], fill.fate);
        }
    }

    fn fence(&mut self) {
        let is_barrier = self.rng.one_in(2);
        let Command { queue, fate, .. } =
            self.command(if is_barrier { "barrier" } else { "marker" }, &[], &[]);
        let event = self.expect(fate, if is_barrier { queue.barrier() } else { queue.marker() });
        self.keep(event, fate);
    }

    fn wait(&mut self) {
        if let Some((event, fate)) = self.events.pop_if(|_| self.rng.one_in(2)) {
            self.note("wait for the last event");
            self.set_user_events(fate.behind);
            self.expect(fate, event.wait());
            return;
        }
        match self.blocking("finish", &[], &[]).queue.finish() {
            Err(Error::Failed { .. }) if self.failed != 0 => {}
            outcome => outcome.unwrap(),
        }
    }

    /// Adds a queue, and drops one if there are many, whatever work it still has.
    fn replace_queue(&mut self) {
        if self.queues.len() == 4 {
            let index = self.rng.range(0..4);
            self.note(format_args!("drop queue {index}"));
            self.queues.remove(index);
        }
        let device = self.rng.range(0..self.context.devices().len());
        let out_of_order = self.out_of_order && self.rng.one_in(2);
        self.note(format_args!("new queue on device {device}, out of order: {out_of_order}"));
        self.queues
            .push((queue_on(&self.context, &self.context.devices()[device], out_of_order), 0));
    }

    fn new_user_event(&mut self) {
        let Some(gate) = Gates::checked_shl(1, self.user_events.len() as u32) else { return };
        self.note(format_args!("new user event {gate:x}"));
        let event = UserEvent::new(&self.context).unwrap();
        self.keep(Some(event.event()), Fate { fails_with: gate, behind: gate });
        self.user_events.push(Some(event));
    }

    fn set_a_user_event(&mut self) {
        if let Some(index) = self.user_events.iter().rposition(Option::is_some) {
            self.set_user_events(1 << index);
        }
    }
}

impl Part {
    pub fn of<'a>(&self, buffers: &'a mut [Buffer<u32>]) -> Result<ferrocl::SliceMut<'a, u32>> {
        buffers[self.buffer].slice_mut(self.range.clone())
    }
}

/// Borrows two parts that do not overlap, the second for writing.
pub fn both(
    buffers: &mut [Buffer<u32>],
    from: &Part,
    to: &Part,
    work: impl FnOnce(&BufferSlice<u32>, &mut BufferSlice<u32>) -> Result<()>,
) -> Result<()> {
    let (x, y, len) = (from.range.clone(), to.range.clone(), from.range.len());
    if let Ok([source, target]) = buffers.get_disjoint_mut([from.buffer, to.buffer]) {
        return work(&source.slice(x)?, &mut target.slice_mut(y)?);
    }
    let (mut front, mut back) = buffers[to.buffer].split_at_mut(x.start.max(y.start))?;
    match x.start < y.start {
        true => work(&front.slice(x)?, &mut back.slice_mut(..len)?),
        false => work(&back.slice(..len)?, &mut front.slice_mut(y)?),
    }
}
