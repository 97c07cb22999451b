use ferrocl::prelude::*;
use ferrocl_tests::{queue, scoped};
use ndarray::{Array, Array3, ShapeBuilder, arr0, array, s};

fn cube() -> Array3<u32> {
    Array::from_shape_fn([4, 5, 6], |(z, y, x)| (100 * z + 10 * y + x) as u32)
}

#[test]
fn every_layout_arrives_in_row_major_order() {
    let (queue, cube, row) = (queue(), cube(), array![7, 8, 9]);
    let views = [
        cube.view(),
        cube.t(),
        cube.view().permuted_axes([1, 2, 0]),
        cube.slice(s![1..3, ..;2, 1..5]),
        cube.slice(s![..;-1, .., ..;-3]),
        cube.slice(s![.., 2..2, ..]),
        row.broadcast([2, 4, 3]).unwrap(),
    ];
    for view in views {
        let expected: Vec<u32> = view.iter().copied().collect();
        let mut buffer = queue.upload_array(&view).unwrap();
        assert_eq!(buffer.to_vec().unwrap(), expected, "{view:?}");
        buffer.fill(0).unwrap();
        buffer.write_array(&view).unwrap();
        assert_eq!(buffer.to_array(view.raw_dim()).unwrap(), view);
    }
}

#[test]
fn reading_into_a_strided_view_leaves_its_gaps() {
    let buffer = queue().upload(&[1, 2, 3, 4]).unwrap();
    let mut matrix = Array::from_elem([2, 3], 9);
    buffer.read_array(&mut matrix.slice_mut(s![..;-1, ..;2])).unwrap();
    assert_eq!(matrix, array![[3, 9, 4], [1, 9, 2]]);
    for mut out in [Array::zeros([2, 2]), Array::zeros([2, 2].f())] {
        buffer.read_array(&mut out).unwrap();
        assert_eq!(out, array![[1, 2], [3, 4]]);
    }
}

#[test]
fn arrays_of_any_rank_work_in_a_scope() {
    scoped(|| {
        assert_eq!(Buffer::from_array(&arr0(2.5f32))?.to_array(())?, arr0(2.5));
        let cube = cube().into_dyn();
        assert_eq!(Buffer::from_array(&cube)?.to_array(cube.shape())?, cube);
        Ok(())
    });
}

#[test]
fn a_shape_of_another_size_is_refused_with_both_sizes() {
    let mut buffer = queue().zeros::<u32>(6).unwrap();
    let errors = [
        buffer.write_array(&cube()).unwrap_err(),
        buffer.read_array(&mut cube()).unwrap_err(),
        buffer.to_array([4, 5, 6]).unwrap_err(),
    ];
    for message in errors.map(|error| error.to_string()) {
        assert!(message.contains("[4, 5, 6]") && message.contains("6 elements"), "{message}");
    }
    assert!(buffer.to_array([usize::MAX / 2 + 4, 2]).is_err(), "the product wraps to 6");
    assert!(buffer.slice(..0).unwrap().to_array([0, usize::MAX]).is_err());
}

#[test]
fn a_broadcast_beyond_the_device_is_refused_before_it_is_packed() {
    let error = queue().upload_array(&arr0(1u8).broadcast([1 << 25, 1 << 25]).unwrap());
    assert_eq!(error.unwrap_err().code(), Some(ferrocl::constants::ErrorCode::InvalidBufferSize));
}
