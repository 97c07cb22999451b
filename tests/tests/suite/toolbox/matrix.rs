use ferrocl::prelude::*;
use ferrocl_tests::{Capability, Rng};

use super::cases::*;

/// Runs `check` on a random matrix of each shape, with its rows and its columns.
fn for_each_matrix(
    turn: usize,
    check: impl Fn(&BufferSlice<u32>, [usize; 2], [Vec<Vec<u32>>; 2]) -> ferrocl::Result<()>,
) {
    let mut shapes = vec![[0, 3], [3, 0], [1, 1], [70, 3], [5, 130], [2, 4100]];
    if Capability::FullSpeed.is_present() {
        shapes.extend([
            [1, 9000],
            [9000, 1],
            [3, 40_001],
            [40_001, 3],
            [333, 257],
            [9001, 32],
            [7, 3000],
            [50, 100],
        ]);
    }
    on_every_path_in_turn(turn, || {
        for &[rows, columns] in &shapes {
            println!("{rows} by {columns}");
            let mut rng = Rng::new(rows as u64);
            let x = rng.vec(rows * columns, invertible_map);
            let by_row = (0..rows).map(|r| x[r * columns..][..columns].to_vec()).collect();
            let by_column =
                (0..columns).map(|c| x.iter().copied().skip(c).step_by(columns).collect());
            check(
                &Inset::new(&x, &mut rng)?.get(),
                [rows, columns],
                [by_row, by_column.collect()],
            )?;
        }
        Ok(())
    });
}

#[test]
fn rows_and_columns_are_summed() {
    let sum = |line: &Vec<u32>| line.iter().map(|&v| v as u64).sum::<u64>();
    for_each_matrix(0, |matrix, shape, [rows, columns]| {
        assert_holds(&matrix.rows(shape).sum()?, &Vec::from_iter(rows.iter().map(sum)));
        assert_holds(&matrix.columns(shape).sum()?, &Vec::from_iter(columns.iter().map(sum)));
        Ok(())
    });
}

#[test]
fn a_custom_operator_keeps_the_order_along_rows_and_columns() {
    let composed = |line: &Vec<u32>| line.iter().copied().fold(UNCHANGED, compose);
    for_each_matrix(1, |matrix, shape, expected| {
        for (lines, expected) in [matrix.rows(shape), matrix.columns(shape)].iter().zip(expected) {
            let found = lines.reduce(UNCHANGED, compose_on_device)?;
            assert_holds(&found, &Vec::from_iter(expected.iter().map(composed)));
        }
        Ok(())
    });
}

#[test]
fn the_first_least_element_of_each_line_is_found() {
    let least = |line: &Vec<u32>| {
        (0..).zip(line).min_by_key(|&(_, &v)| v as u8).map_or(u32::MAX, |(place, _)| place)
    };
    for_each_matrix(2, |matrix, shape, expected| {
        let bytes = matrix.convert::<u8>()?;
        for (lines, expected) in [bytes.rows(shape), bytes.columns(shape)].iter().zip(expected) {
            assert_holds(&lines.argmin()?, &Vec::from_iter(expected.iter().map(least)));
        }
        Ok(())
    });
}

#[test]
fn lines_have_extremes() {
    on_own_path(|| {
        let matrix = Buffer::from_slice(&[1i32, -2, 3, -4, 5, -6])?;
        assert_holds(&matrix.rows([2, 3]).min()?, &[-2, -6]);
        assert_holds(&matrix.columns([2, 3]).max()?, &[1, 5, 3]);
        assert_holds(&matrix.rows([2, 3]).argmin()?, &[1u8, 2]);
        assert_holds(&matrix.columns([2, 3]).argmax()?, &[0u8, 1, 0]);
        Ok(())
    });
}

#[test]
fn a_shape_that_does_not_match_the_length_is_refused() {
    on_own_path(|| {
        let x = Buffer::<f32>::zeros(6)?;
        assert_refused(x.rows([2, 4]).sum(), &["6 elements", "2 rows", "4 columns"]);
        assert_refused(x.columns([usize::MAX / 2 + 4, 2]).sum(), &["6 elements"]);
        Ok(())
    });
}
