//! The input of the algorithms, which `peers/serve.hpp` makes in the same way.

use ferrocl::prelude::*;
use rayon::prelude::*;

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A hash of the words and their order, which an `f64` holds exactly.
pub fn digest(words: &[u32]) -> u64 {
    let hash =
        |(i, &word): (usize, &u32)| mix((i as u64).wrapping_mul(STEP).wrapping_add(word.into()));
    words.par_iter().enumerate().map(hash).reduce(|| 0, u64::wrapping_add) >> 12
}

/// `Words` and `Bytes` are vectors on the host, and buffers on the device.
pub struct Columns<Words, Bytes> {
    pub random: Words,
    /// Runs of 16 equal keys on average.
    pub runs: Words,
    /// Runs of 1,024 on average.
    pub long_runs: Words,
    /// Two sorted columns, of which about a quarter of the values are in both.
    pub rising: Words,
    pub other_rising: Words,
    /// Random keys below 256.
    pub groups: Words,
    /// Segments of 1,000 elements on average.
    pub offsets: Words,
    /// Half of it is set.
    pub mask: Bytes,
}

pub type OnHost = Columns<Vec<u32>, Vec<u8>>;
pub type Uploaded = Columns<Buffer<u32>, Buffer<u8>>;

impl OnHost {
    pub fn new(len: usize) -> Self {
        let random =
            Vec::from_iter((1..=len as u64).map(|i| (mix(i.wrapping_mul(STEP)) >> 32) as u32));
        let rising_by = |step: fn(u32) -> u32| {
            let add = |total: &mut u32, &key| {
                *total += step(key);
                Some(*total)
            };
            random.iter().scan(0, add).collect()
        };
        let cuts = (0..len as u32).filter(|&i| (random[i as usize] >> 8).is_multiple_of(1000));
        let runs: Vec<u32> = rising_by(|key| key.is_multiple_of(16).into());
        Self {
            long_runs: runs.iter().map(|run| run / 64).collect(),
            runs,
            rising: rising_by(|key| key & 7),
            other_rising: rising_by(|key| key >> 3 & 7),
            groups: random.iter().map(|key| key >> 24).collect(),
            offsets: [0].into_iter().chain(cuts).chain([len as u32]).collect(),
            mask: random.iter().map(|key| (key & 1) as u8).collect(),
            random,
        }
    }

    pub fn upload(&self) -> ferrocl::Result<Uploaded> {
        Ok(Columns {
            random: Buffer::from_slice(&self.random)?,
            runs: Buffer::from_slice(&self.runs)?,
            long_runs: Buffer::from_slice(&self.long_runs)?,
            rising: Buffer::from_slice(&self.rising)?,
            other_rising: Buffer::from_slice(&self.other_rising)?,
            groups: Buffer::from_slice(&self.groups)?,
            offsets: Buffer::from_slice(&self.offsets)?,
            mask: Buffer::from_slice(&self.mask)?,
        })
    }
}
