//! Random numbers in device code.

use std::f32::consts::TAU;

use crate::device;

/// A stream of Philox 4x32-10, which gives the same bits on the host and on every device.
///
/// Streams of one seed are independent, so give each work-item its own. The words are those that
/// the toolbox's `Philox::new(seed).with_stream(stream)` fills a buffer of `u32` with. It is not
/// fit for secrets.
///
/// ```
/// use ferrocl::prelude::*;
///
/// #[kernel]
/// fn dice(seed: u64, roll: &mut u32) {
///     *roll = 1 + RandomStream::new(seed, index() as u64).below(6);
/// }
///
/// # with_default(|| {
/// let mut rolls = Buffer::zeros(3)?;
/// dice(7, &mut rolls)?;
/// assert_eq!(rolls.get(2)?, 1 + RandomStream::new(7, 2).below(6));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct RandomStream {
    seed: u64,
    stream: u64,
    /// The next block's.
    position: u64,
    /// What is left of the last block, with the next word first.
    words: (u32, u32, u32, u32),
    words_left: u32,
}

#[device(crate = crate)]
impl RandomStream {
    /// The start of one of a seed's streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { seed, stream, position: 0, words: (0, 0, 0, 0), words_left: 0 }
    }

    /// The same stream from another block of four words, such as the first of a time step.
    #[must_use]
    pub fn with_position(self, position: u64) -> Self {
        Self { position, words_left: 0, ..self }
    }

    /// Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3" (2011).
    fn block(&self) -> (u32, u32, u32, u32) {
        let (position, stream) = (self.position, self.stream);
        let mut block =
            (position as u32, (position >> 32) as u32, stream as u32, (stream >> 32) as u32);
        let mut key = (self.seed as u32, (self.seed >> 32) as u32);
        for _ in 0..10 {
            let (first, second) =
                (block.0.carrying_mul(0xD251_1F53, 0), block.2.carrying_mul(0xCD9E_8D57, 0));
            block = (second.1 ^ block.1 ^ key.0, second.0, first.1 ^ block.3 ^ key.1, first.0);
            key = (key.0.wrapping_add(0x9E37_79B9), key.1.wrapping_add(0xBB67_AE85));
        }
        block
    }

    /// The next word.
    pub fn next_u32(&mut self) -> u32 {
        if self.words_left == 0 {
            self.words = self.block();
            (self.position, self.words_left) = (self.position.wrapping_add(1), 4);
        }
        let (next, a, b, c) = self.words;
        (self.words, self.words_left) = ((a, b, c, 0), self.words_left - 1);
        next
    }

    /// The next two words, of which the first is the lower.
    pub fn next_u64(&mut self) -> u64 {
        self.next_u32() as u64 | (self.next_u32() as u64) << 32
    }

    /// A number in `0..bound`, from two words. Its bias is below 2<sup>-32</sup>.
    pub fn below(&mut self, bound: u32) -> u32 {
        self.next_u64().carrying_mul(bound as u64, 0).1 as u32
    }

    /// A number in `0.0..1.0`, from one word.
    pub fn next_f32(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 * (0.5 * f32::EPSILON)
    }

    /// A number in `0.0..1.0`, from two words.
    pub fn next_f64(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 * (0.5 * f64::EPSILON)
    }

    /// A number of the standard normal distribution, from two words. Its last bits differ between devices.
    pub fn normal(&mut self) -> f32 {
        (-2.0 * (1.0 - self.next_f32()).ln()).sqrt() * (TAU * self.next_f32()).cos()
    }
}
