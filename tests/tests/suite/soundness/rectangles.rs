//! Drivers judge the overlap of boxes in one buffer loosely. Two borrows never overlap.

use ferrocl::prelude::*;
use ferrocl_tests::*;

#[test]
fn a_box_is_copied_between_halves_wherever_the_buffer_is_split() {
    let (width, height) = (4, 2);
    let cases = (16..26)
        .flat_map(|mid| [[4, 2, 1], [3, 2, 2], [4, 1, 2], [1, 1, 1]].map(|size| (mid, size)));
    scoped(|| {
        for ((mid, size), is_forward) in cases.flat_map(|case| [(case, true), (case, false)]) {
            let mut expected = Vec::from_iter(0..48u32);
            let (mut numbers, grid) =
                (Buffer::from_slice(&expected)?, Grid::planes_of(width, height));
            let (front, back) = numbers.split_at_mut(mid)?;
            let (source, mut target) = if is_forward { (front, back) } else { (back, front) };
            target.copy_rect_from(grid, &source, grid, size)?;
            for index in 0..16 {
                let position = [index % width, index / width % height, index / (width * height)];
                if position.iter().zip(size).all(|(&at, len)| at < len) {
                    expected[target.offset() + index] = expected[source.offset() + index];
                }
            }
            drop((source, target));
            assert_eq!(numbers.to_vec()?, expected, "{size:?}, split at {mid}");
        }
        Ok(())
    });
}
