//! A choice of positions, kept as one bit for each.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{Buffer, BufferSlice, Queue, Result};

use crate::engine::{
    Algorithm, COLLECTIVE, Call, Launcher, Pass, Source, View, Workload, check_index_type,
    same_length,
};
use crate::expr::{Expr, Function};
use crate::operator::Operator;
use crate::scalar::Integer;

pub(crate) const MARK_KERNEL: &str = include_str!("mark.cl");

static MARK: Algorithm = Algorithm { name: "mark", files: &[COLLECTIVE, MARK_KERNEL] };
static TAKE: Algorithm = Algorithm { name: "take", files: &[COLLECTIVE, include_str!("take.cl")] };

/// The most tiles for a group of a GPU, which idles while the last long runs end.
const SHORT_RUN: usize = 8;

/// The positions that satisfied a predicate, from [`Select::selection`](super::Select::selection).
/// It takes the same rows from any number of columns, and no method of it waits for the device.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let prices = Buffer::from_slice(&[9.5f32, 30.0, 12.0])?;
/// let shops = Buffer::from_slice(&[7u16, 8, 9])?;
/// let dear = prices.selection(|price| price.gt(10.0))?;
/// assert_eq!(dear.take(&shops)?.to_vec()?, [8, 9]);
/// assert_eq!(dear.positions::<u32>()?.to_vec()?, [1, 2]);
/// # Ok(()) }).unwrap();
/// ```
#[derive(Debug)]
pub struct Selection {
    /// The queue that was named when it was made, if any.
    queue: Option<Queue>,
    masks: Buffer<u32>,
    /// The set bits in each `run` positions.
    counts: Buffer<u64>,
    run: usize,
    rows: usize,
    selected: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Selected,
    Rest,
}

impl Selection {
    /// How many positions are selected.
    pub fn len(&self) -> usize {
        self.selected
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.selected == 0
    }

    /// The selected elements of `column`, which is as long as the buffer that was tested.
    #[track_caller]
    pub fn take<T: ClType>(&self, column: &BufferSlice<T>) -> Result<Buffer<T>> {
        let call = self.call("take")?;
        self.collect(&call, &Source::plain(call.read(column)?)?, Side::Selected)
    }

    /// The elements of `column` that are not selected.
    #[track_caller]
    pub fn take_rest<T: ClType>(&self, column: &BufferSlice<T>) -> Result<Buffer<T>> {
        let call = self.call("take_rest")?;
        self.collect(&call, &Source::plain(call.read(column)?)?, Side::Rest)
    }

    /// The selected positions, in order. `I` must hold the last position that was tested.
    #[track_caller]
    pub fn positions<I: Integer>(&self) -> Result<Buffer<I>> {
        self.collect(&self.call("positions")?, &self.all_positions()?, Side::Selected)
    }

    #[track_caller]
    fn call(&self, name: &'static str) -> Result<Call> {
        Call::new(name, &self.queue.clone().unwrap_or_else(|| self.masks.queue()))
    }

    pub(super) fn on(self, queue: Option<Queue>) -> Self {
        Self { queue, ..self }
    }

    /// Tests each value with `keep(index, value, previous)`, and waits for the count.
    pub(crate) fn new<T: ClType>(call: &Call, source: &Source<T>, keep: &Function) -> Result<Self> {
        let mark = call.program(&MARK, Workload::Mask { bytes: size_of::<T>() }, source);
        let mark = mark.quad_loads().operator(&Operator::<u64>::sum()?).function("keep", keep);
        // SAFETY: this `keep` has no parameters of its own.
        unsafe { Self::marked_by(&mark.build()?, &[]) }
    }

    /// # Safety
    ///
    /// The program has [`MARK_KERNEL`], whose `keep` is sound with `more` for its KEEP_PARAMS.
    pub(crate) unsafe fn marked_by(program: &Launcher, more: &[&dyn Pass]) -> Result<Self> {
        let (queue, rows) = (&program.call.queue, program.len());
        let run = if program.shape.group > 1 {
            program.run_of_at_most(SHORT_RUN)
        } else {
            program.spread_run()
        };
        // SAFETY: the kernel writes a word for each 32 rows, and a count for each group.
        let (masks, counts) = unsafe {
            let mut masks = queue.uninit(rows.div_ceil(32))?;
            let mut counts = queue.uninit(rows.div_ceil(run))?;
            let args: [&dyn Pass; 3] = [&(run as u32), &&mut masks, &&mut counts];
            program.launch("mark", rows.div_ceil(run), &[&args, more].concat())?;
            (masks, counts)
        };
        let selected = queue.to_vec(&counts)?.iter().sum::<u64>() as usize;
        Ok(Self { queue: None, masks, counts, run, rows, selected })
    }

    pub(crate) fn all_positions<I: Integer>(&self) -> Result<Source<'static, I>> {
        check_index_type::<I>(self.rows.saturating_sub(1), self.rows)?;
        Source::generated(self.rows, Expr::cast)
    }

    pub(crate) fn collect<T: ClType>(
        &self,
        call: &Call,
        source: &Source<T>,
        side: Side,
    ) -> Result<Buffer<T>> {
        let len = if side == Side::Selected { self.selected } else { self.rows - self.selected };
        // SAFETY: that many values are on this side, so all of the buffer is written.
        let mut out = unsafe { call.queue.uninit(len)? };
        self.store(call, source, side, &call.overwrite(&mut out)?)?;
        Ok(out)
    }

    /// Writes the values on one side to a mutable view of `T`s, as many as fit.
    pub(crate) fn store<T: ClType>(
        &self,
        call: &Call,
        source: &Source<T>,
        side: Side,
        out: &View,
    ) -> Result<()> {
        same_length("a selection's rows and a column", self.rows, source.len())?;
        if out.len == 0 {
            return Ok(());
        }
        let take = call.program(&TAKE, Workload::Mask { bytes: size_of::<T>() }, source);
        let take = take.quad_loads().operator(&Operator::<u64>::sum()?).build()?;
        let flip = if side == Side::Rest { u32::MAX } else { 0 };
        let args: [&dyn Pass; 6] =
            [&(self.run as u32), &&self.masks, &&self.counts, &flip, out, &(out.len as u64)];
        // SAFETY: there is a bit for each value and a count for each group, and the kernel checks
        // each place against the length of `out`.
        unsafe { take.launch("take", self.counts.len(), &args) }
    }
}
