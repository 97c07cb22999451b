use ferrocl::prelude::*;
use ferrocl::types::Float3;
use ferrocl::{ClType, Result};
use ferrocl_tests::Rng;

use super::cases::*;
use super::element::Element;

#[test]
fn gather_reads_at_each_index() {
    fn check<T: Element>() -> Result<()> {
        for (len, mut rng) in lengths() {
            let data = rng.vec(len / 2 + 1, T::any);
            let indices = rng.vec(len, |rng| rng.range(0..data.len()) as u32);
            let expected = Vec::from_iter(indices.iter().map(|&i| data[i as usize]));
            let (data, indices) = (Inset::new(&data, &mut rng)?, Inset::new(&indices, &mut rng)?);
            assert_holds(&data.get().gather(&indices.get())?, &expected);
        }
        Ok(())
    }
    with_types!(check: i16);
}

#[test]
fn scatter_writes_at_each_index_and_the_last_value_wins() {
    on_every_path_in_turn(0, || {
        for (len, mut rng) in lengths() {
            let distinct = Vec::from_iter((0..len as u32).map(|i| i ^ (i >> 3 & 0xff)));
            let repeating = rng.vec(len.min(large() / 8), |rng| rng.range(0..len / 9 + 1) as u32);
            for indices in [distinct, repeating] {
                let (mut expected, values) =
                    (rng.vec(len + 256, u16::any), rng.vec(indices.len(), u16::any));
                let mut target = Inset::new(&expected, &mut rng)?;
                indices.iter().zip(&values).for_each(|(&i, &value)| expected[i as usize] = value);
                let (indices, values) =
                    (Inset::new(&indices, &mut rng)?, Inset::new(&values, &mut rng)?);
                target.get_mut().scatter(&indices.get(), &values.get())?;
                target.assert_holds(&expected);
            }
        }
        Ok(())
    });
}

#[test]
fn an_index_out_of_range_is_named_and_nothing_is_written() {
    on_own_path(|| {
        let data = Rng::new(4).vec(5, u32::any);
        let mut buffer = Buffer::from_slice(&data)?;
        let values = Buffer::<u32>::zeros(4)?;
        for stray in [5, -1, i64::MAX, i64::MIN] {
            let indices = Buffer::from_slice(&[4, 0, stray, 99])?;
            let words = [&format!("index {stray},"), "position 2", "5 elements"];
            assert_refused(buffer.gather(&indices), &words);
            assert_refused(buffer.scatter(&indices, &values), &words);
            assert_holds(&buffer.gather_or(&indices, 7)?, &[data[4], data[0], 7, 7]);
        }
        assert_refused(buffer.scatter(&Buffer::from_slice(&[0i64])?, &values), &["1 and 4"]);
        assert_holds(&buffer, &data);
        Ok(())
    });
}

#[test]
fn every_index_is_out_of_an_empty_buffer() {
    on_own_path(|| {
        let (mut empty, index) = (Buffer::<u32>::zeros(0)?, Buffer::from_slice(&[0i64])?);
        assert_refused(empty.gather(&index), &["index 0,", "0 elements"]);
        assert_refused(empty.scatter(&index, &Buffer::zeros(1)?), &["index 0,", "0 elements"]);
        assert_holds(&empty.gather_or(&index, 7)?, &[7]);
        Ok(())
    });
}

#[test]
fn structs_are_gathered_and_scattered() {
    #[derive(ClType, Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Body {
        mass: f32,
        position: Float3,
    }

    on_own_path(|| {
        let [a, b, c] = [1.0, 2.0, 3.0].map(|mass| Body { mass, position: Float3::splat(-mass) });
        let (mut bodies, picks) = (Buffer::from_slice(&[a, b, c])?, Buffer::from_slice(&[2u8, 0])?);
        assert_eq!(bodies.gather(&picks)?.to_vec()?, [c, a]);
        bodies.scatter(&picks, &Buffer::from_slice(&[b, c])?)?;
        assert_eq!(bodies.to_vec()?, [c, b, b]);
        Ok(())
    });
}
