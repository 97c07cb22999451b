//! Counter-based random numbers.
#![allow(unsafe_code)]

use ferrocl_core::types::{Uint2, Uint4};
use ferrocl_core::{BufferSlice, Result};

use crate::engine::{Algorithm, Call, Pass, Source, Workload};
use crate::operand::OperandMut;
use crate::scalar::{Float, Integer, Scalar};

static PHILOX: Algorithm = Algorithm {
    name: "random numbers",
    files: &[include_str!("real.cl"), include_str!("philox.cl")],
};

const BLOCK_BYTES: usize = 16;

/// A place in a stream of Philox 4x32-10, which gives the same numbers on every device.
///
/// The seed is its key. Its counter is the position in the low 64 bits, and the stream in the high
/// ones. Each position gives a block of 128 bits, and a fill moves on past every block that it
/// takes from. It is not fit for secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Philox {
    seed: u64,
    stream: u64,
    position: u64,
}

impl Philox {
    /// The start of stream 0 of `seed`.
    pub const fn new(seed: u64) -> Self {
        Self { seed, stream: 0, position: 0 }
    }

    /// The same position in another, independent stream.
    pub const fn with_stream(self, stream: u64) -> Self {
        Self { stream, ..self }
    }

    /// Another position in the same stream.
    pub const fn with_position(self, position: u64) -> Self {
        Self { position, ..self }
    }

    /// The next block's position.
    pub const fn position(&self) -> u64 {
        self.position
    }

    /// `precision` is 0 for raw bits. A float takes 32 bits of a block, or 64 for an `f64`.
    fn fill<T: Scalar>(
        &mut self,
        (call, slice): (Call, &mut BufferSlice<T>),
        precision: usize,
        normal: bool,
    ) -> Result<()> {
        if slice.is_empty() {
            return Ok(());
        }
        let per_block =
            BLOCK_BYTES / if precision == 0 { size_of::<T>() } else { size_of::<T::Word>() };
        let out = call.overwrite(slice)?;
        let indices = Source::generated(out.len, |index| index)?;
        let program = call
            .program(&PHILOX, Workload::Stream { bytes: BLOCK_BYTES }, &indices)
            .alias::<T>("out_t")
            .define("PER_BLOCK", per_block)
            .define("PRECISION", precision)
            .define("NORMAL", normal);
        let fill = match per_block * size_of::<T>() {
            BLOCK_BYTES => program.alias::<Uint4>("block_t"),
            _ => program.alias::<Uint2>("block_t"),
        };
        let (fill, blocks) = (fill.build()?, out.len.div_ceil(per_block));
        let args: [&dyn Pass; 4] = [&self.seed, &self.stream, &self.position, &out];
        // SAFETY: each work-item writes the elements of its own blocks that lie below the length.
        unsafe { fill.launch("fill_random", fill.shape.tiles(blocks), &args)? };
        self.position = self.position.wrapping_add(blocks as u64);
        Ok(())
    }
}

/// Filling with random numbers.
///
/// ```
/// # use ferrocl_core::{Buffer, with_default};
/// # use ferrocl_toolbox::prelude::*;
/// # with_default(|| {
/// let mut noise = Buffer::<f32>::zeros(10_000)?;
/// noise.fill_normal(&mut Philox::new(42))?;
/// assert!((noise.sum()? / 10_000.0).abs() < 0.05);
/// # Ok(()) }).unwrap();
/// ```
pub trait Random<T: Scalar>: OperandMut<Element = T> {
    /// Fills with integers that are uniform over their whole range: the blocks' bits, low end first.
    #[track_caller]
    fn fill_random(&mut self, generator: &mut Philox) -> Result<()>
    where
        T: Integer,
    {
        generator.fill(Call::on_mut("fill_random", self)?, 0, false)
    }

    /// Fills with floats that are uniform in `0.0..1.0`.
    #[track_caller]
    fn fill_uniform(&mut self, generator: &mut Philox) -> Result<()>
    where
        T: Float,
    {
        generator.fill(Call::on_mut("fill_uniform", self)?, T::PRECISION, false)
    }

    /// Fills with normally distributed floats of mean 0 and deviation 1.
    #[track_caller]
    fn fill_normal(&mut self, generator: &mut Philox) -> Result<()>
    where
        T: Float,
    {
        generator.fill(Call::on_mut("fill_normal", self)?, T::PRECISION, true)
    }
}

impl<T: Scalar, S: OperandMut<Element = T> + ?Sized> Random<T> for S {}
