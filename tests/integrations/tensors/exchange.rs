//! Buffers, `ndarray`, files and printing.

use ferrocl::prelude::*;
use ferrocl::tensor::Element;
use ferrocl_tests::{Capability, require, scoped};
use ndarray::{array, s};

use crate::support::*;

#[test]
fn a_buffer_comes_back_with_no_copy_unless_it_is_shared() {
    scoped(|| {
        let buffer = Buffer::from_slice(&[1, 2, 3, 4])?;
        let handle = buffer.as_raw()?;
        let a = Tensor::<i32>::from_buffer(buffer, [2, 2])?.assign(0, 9);
        let (kept, later) = (a.clone(), &a + 1);
        let mut copy = a.into_buffer()?;
        copy.fill(0)?;
        assert_eq!(kept.clone().assign(1, 0).to_vec()?, [9, 9, 0, 0]);
        assert_eq!(later.to_vec()?, [10, 10, 4, 5]);
        let flat = kept.flatten();
        drop(kept);
        assert_eq!(flat.into_buffer()?.as_raw()?, handle);
        Ok(())
    });
}

#[test]
fn a_slice_can_be_assigned_from_its_own_tensor() {
    scoped(|| {
        let a = vector(&[1, 2, 3, 4]);
        let front = a.slice(..3);
        assert_eq!(a.assign(1.., front).to_vec()?, [1, 1, 2, 3]);
        let a = vector(&[1, 2, 3, 4]).reshape([2, 2]);
        let last_row = a.slice(1..);
        assert_eq!(a.assign(0, last_row).to_vec()?, [3, 4, 3, 4]);
        Ok(())
    });
}

#[test]
fn a_replay_does_not_change_a_tensor() {
    require!(Capability::CommandBuffers);
    scoped(|| {
        let (source, mut buffer) = (Buffer::from_slice(&[7, 7])?, Buffer::from_slice(&[1, 2])?);
        let mut commands =
            Queue::current()?.record(|recorder| recorder.copy(&source, &mut buffer))?;
        let a = Tensor::<i32>::from_buffer(buffer, [2])?;
        commands.replay()?;
        assert_eq!(a.to_vec()?, [1, 2]);
        Ok(())
    });
}

#[test]
fn views_of_ndarray_keep_their_meaning() {
    scoped(|| {
        let host = array![[true, false, false], [true, true, false]];
        let wide = host.broadcast((2, 2, 3)).unwrap();
        for view in [host.t().into_dyn(), host.slice(s![..;-1, ..;2]).into_dyn(), wide.into_dyn()] {
            assert_eq!(Tensor::from_array(&view)?.to_array()?, view);
        }
        Ok(())
    });
}

fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00v\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn npy_files_load_in_either_order_and_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.npy");
    scoped(|| {
        let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }";
        std::fs::write(&path, npy(header, &[0, 0, 0, 3, 0, 1, 0, 4, 0, 2, 1, 5]))?;
        let a = Tensor::<i16>::load_npy(&path)?;
        assert_eq!(a.to_array()?, array![[0, 1, 2], [3, 4, 261]].into_dyn());
        let error = Tensor::<f32>::load_npy(&path).unwrap_err().to_string();
        assert!(error.contains("a.npy") && error.contains("holds '>i2', not '<f4'"), "{error}");

        fn round_trip<T: Element + std::fmt::Debug>(
            a: Tensor<T>,
            path: &std::path::Path,
        ) -> Outcome {
            a.save_npy(path)?;
            assert_eq!(Tensor::<T>::load_npy(path)?.to_array()?, a.to_array()?);
            Ok(())
        }
        round_trip(a, &path)?;
        round_trip(vector(&[true, false]), &path)?;
        round_trip(Tensor::from_slice(&[Half::from_f32(1.5)], [])?, &path)?;
        round_trip(Tensor::<f64>::from_slice(&[], [2, 0])?, &path)
    });
}

#[test]
fn a_damaged_npy_file_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.npy");
    let shaped = |shape| {
        npy(&format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}"), &[1, 2])
    };
    scoped(|| {
        for (bytes, words) in [
            (shaped("(1099511627776,)"), "ends after 2 of its 1099511627776 elements"),
            (shaped("(4294967296, 4294967296, 4)"), "a.npy"),
            (b"not an array".to_vec(), "a.npy"),
        ] {
            std::fs::write(&path, bytes)?;
            let error = Tensor::<u8>::load_npy(&path).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
        Ok(())
    });
}

/// The expected texts are NumPy 2.4's.
#[test]
fn tensors_print_as_numpys_do() {
    fn text<T: Element>(elements: &[T], shape: &[usize]) -> String {
        Tensor::from_slice(elements, shape).unwrap().to_string()
    }
    scoped(|| {
        assert_eq!(text(&[1, -20, 300, 4], &[2, 2]), "[[  1 -20]\n [300   4]]");
        assert_eq!(text(&[0, 1, 2, 3], &[2, 1, 2]), "[[[0 1]]\n\n [[2 3]]]");
        assert_eq!(text(&[true, false], &[2]), "[ True False]");
        assert_eq!(text(&[1.5, -0.25, f32::NAN, 10.0], &[4]), "[ 1.5  -0.25   nan 10.  ]");
        assert_eq!(text(&[1e-5, 1.5, f64::INFINITY], &[3]), "[1.0e-05 1.5e+00     inf]");
        assert_eq!(text(&[1e-5f32, 1.0 / 3.0], &[2]), "[9.9999997e-06 3.3333334e-01]");
        assert_eq!(text(&[1.0f32 / 3.0, 2.0 / 3.0], &[2]), "[0.33333334 0.6666667 ]");
        assert_eq!(text(&[1.0f64 / 3.0, 2.0 / 3.0], &[2]), "[0.33333333 0.66666667]");
        assert_eq!(text(&[1e6f32, 2e6], &[2]), "[1.e+06 2.e+06]");
        assert_eq!(text(&[0.1, 1.001, 65.0].map(Half::from_f32), &[3]), "[ 0.1    1.001 65.   ]");
        assert_eq!(
            [text(&[2.0f32], &[]), text(&[1e7f32], &[]), text(&[true], &[])],
            ["2.0", "1e+07", "True"]
        );
        assert_eq!([text(&[1e-4f32], &[]), text(&[1e-4f64], &[])], ["1e-04", "0.0001"]);
        assert_eq!(text::<u8>(&[], &[0, 3]), "[]");
        assert_eq!(
            text(&Vec::from_iter((0..14).map(|k| k as f32 / 8.0)), &[14]),
            "[0.    0.125 0.25  0.375 0.5   0.625 0.75  0.875 1.    1.125 1.25  1.375\n 1.5   1.625]"
        );
        assert_eq!(
            text(&Vec::from_iter(0..2000), &[2, 1000]),
            "[[   0    1    2 ...  997  998  999]\n [1000 1001 1002 ... 1997 1998 1999]]"
        );
        assert_eq!(format!("{:.2}", vector(&[0.126f32, 1.5])), "[0.13 1.5 ]");
        assert!(vector(&[1]).reshape([2]).to_string().starts_with("<error: `reshape` at"));
        Ok(())
    });
}
