use std::f64::consts::FRAC_PI_2;

use ferrocl::Result;
use ferrocl::prelude::*;
use ferrocl::toolbox::Float;
use ferrocl::types::Half;
use ferrocl_tests::{Capability, Rng, require};

use super::cases::*;
use super::element::Element;

fn words<T: ferrocl::toolbox::Integer>(len: usize, mut generator: Philox) -> Result<Vec<T>> {
    let mut buffer = Buffer::zeros(len)?;
    buffer.fill_random(&mut generator)?;
    buffer.to_vec()
}

fn normals<T: Float>(len: usize) -> Result<Vec<T>> {
    let mut buffer = Buffer::zeros(len)?;
    buffer.fill_normal(&mut Philox::new(9))?;
    buffer.to_vec()
}

/// The known answers that come with Random123.
#[test]
fn philox_gives_the_published_vectors() {
    let vectors = [
        ([0, 0, 0], [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]),
        ([u64::MAX; 3], [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]),
        (
            [0x85a308d3_243f6a88, 0x03707344_13198a2e, 0x299f31d0_a4093822],
            [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
        ),
    ];
    on_every_path(|| {
        for ([position, stream, seed], block) in vectors {
            let generator = Philox::new(seed).with_stream(stream).with_position(position);
            assert_eq!(words::<u32>(4, generator)?, block);
        }
        Ok(())
    });
}

#[test]
fn the_stream_is_the_same_for_any_range_type_and_path() {
    let mut stream = Vec::new();
    on_own_path(|| {
        stream = words::<u32>(large(), Philox::new(9))?;
        let bytes = Vec::from_iter(stream.iter().flat_map(|word| word.to_le_bytes()).take(99));
        assert_eq!(words::<u8>(99, Philox::new(9))?, bytes);
        assert_eq!(words::<u32>(9, Philox::new(9).with_position(1000))?, stream[4000..4009]);
        Ok(())
    });
    on_every_path(|| {
        for (len, mut rng) in lengths().filter(|(len, _)| *len <= large()) {
            let (mut inset, mut generator) =
                (Inset::new(&vec![0u32; len], &mut rng)?, Philox::new(9));
            inset.get_mut().fill_random(&mut generator)?;
            inset.assert_holds(&stream[..len]);
            assert_eq!(generator.position(), len.div_ceil(4) as u64);
        }
        Ok(())
    });
}

#[test]
fn uniform_floats_are_the_top_bits_of_the_stream() {
    fn check<T: Float + Element>(expected: impl Iterator<Item = T>) -> Result<()> {
        if !T::NEEDS.is_some_and(Capability::skips_test) {
            let mut inset = Inset::new(&[T::default(); 101], &mut Rng::new(1))?;
            inset.get_mut().fill_uniform(&mut Philox::new(9))?;
            inset.assert_holds(&Vec::from_iter(expected));
        }
        Ok(())
    }
    on_own_path(|| {
        let (narrow, wide) =
            (words::<u32>(101, Philox::new(9))?, words::<u64>(101, Philox::new(9))?);
        check(narrow.iter().map(|word| (word >> 8) as f32 / (1 << 24) as f32))?;
        check(narrow.iter().map(|word| Half::from_f32((word >> 21) as f32 / 2048.0)))?;
        check(wide.iter().map(|word| (word >> 11) as f64 / (1u64 << 53) as f64))
    });
}

/// Checks normal numbers against the Box-Muller transform of `words`, whose top `digits` bits count.
fn assert_box_muller(found: &[f64], words: &[u64], digits: u32, tolerance: f64) {
    let fraction = |word: u64| (word >> (64 - digits)) as f64 / (1u64 << digits) as f64;
    for (found, words) in found.chunks(2).zip(words.chunks(2)) {
        let radius = (-2.0 * (1.0 - fraction(words[0])).ln()).sqrt();
        let angle = ((words[1] >> 62) as f64 + fraction(words[1] << 2) - 0.5) * FRAC_PI_2;
        let error = (found[0] - radius * angle.cos()).hypot(found[1] - radius * angle.sin());
        assert!(error <= tolerance * radius, "{found:?} is off by {error}");
    }
}

fn digest<T: Element>(values: &[T]) -> u64 {
    values.iter().fold(0, |digest, value| Rng::mix(digest ^ value.bits()))
}

#[test]
fn normal_floats_are_accurate_and_the_same_on_every_device() {
    on_own_path(|| {
        let (found, words) = (normals::<f32>(4000)?, words::<u32>(4000, Philox::new(9))?);
        let words = Vec::from_iter(words.iter().map(|&word| (word as u64) << 32));
        assert_box_muller(&Vec::from_iter(found.iter().map(|&v| v as f64)), &words, 24, 1e-6);
        assert_eq!(digest(&found), 0x645b_14fa_4545_c8c2);
        Ok(())
    });
}

#[test]
fn normal_doubles_are_accurate_and_the_same_on_every_device() {
    require!(Capability::Fp64);
    on_own_path(|| {
        let found = normals::<f64>(2000)?;
        assert_box_muller(&found, &words(2000, Philox::new(9))?, 53, 4e-15);
        assert_eq!(digest(&found), 0x7aae_f591_a4cc_579b);
        Ok(())
    });
}

#[test]
fn normal_numbers_have_the_moments_of_their_distribution() {
    require!(Capability::FullSpeed);
    on_own_path(|| {
        let x = normals::<f32>(1_000_000)?;
        let moment =
            |power| x.iter().map(|&v| (v as f64).powi(power)).sum::<f64>() / x.len() as f64;
        for (power, expected) in [(1, 0.0), (2, 1.0), (3, 0.0), (4, 3.0)] {
            assert!(
                (moment(power) - expected).abs() < 0.003 * (power * power) as f64,
                "moment {power}"
            );
        }
        Ok(())
    });
}
