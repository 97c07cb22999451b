//! Boxes within buffers.

use ferrocl::TransferMode;
use ferrocl::prelude::*;
use ferrocl_tests::{Rng, scoped};

use super::refused;

/// A box's place in a grid of the given size.
#[derive(Clone, Copy)]
struct Spot {
    grid: [usize; 3],
    origin: [usize; 3],
}

impl Spot {
    fn around(size: [usize; 3], rng: &mut Rng) -> Self {
        let origin = size.map(|_| rng.range(0..3));
        Self { grid: [0, 1, 2].map(|axis| origin[axis] + size[axis] + rng.range(0..3)), origin }
    }

    fn grid(self) -> Grid {
        Grid::planes_of(self.grid[0], self.grid[1]).at(self.origin)
    }

    fn random(self, rng: &mut Rng) -> Vec<u32> {
        rng.vec(self.grid.iter().product(), Rng::u32)
    }

    fn indices(self, [w, h, d]: [usize; 3]) -> impl Iterator<Item = usize> {
        let ([x, y, z], [width, height, _]) = (self.origin, self.grid);
        (0..w * h * d)
            .map(move |i| ((z + i / (w * h)) * height + y + i / w % h) * width + x + i % w)
    }
}

#[test]
fn boxes_are_read_written_and_copied_as_on_the_host() {
    scoped(|| {
        let mut rng = Rng::new(1);
        let mut sizes = rng.vec(20, |rng| [0; 3].map(|_| rng.range(1..5)));
        // Staging cuts these by planes, by rows, and within a row.
        sizes.extend([[90, 100, 40], [700, 400, 2], [270_001, 2, 1]]);
        for (index, size) in sizes.into_iter().enumerate() {
            let staged = index % 2 == 0 || index >= 20;
            Context::current()?.set_transfer_mode(if staged {
                TransferMode::Staged
            } else {
                TransferMode::Plain
            });
            let (from, to) = (Spot::around(size, &mut rng), Spot::around(size, &mut rng));
            let (source, target) = (from.random(&mut rng), to.random(&mut rng));
            let mut expected = target.clone();
            from.indices(size).zip(to.indices(size)).for_each(|(i, j)| expected[j] = source[i]);

            // A slice that starts one element in, so that rows do not start at multiples of the pitch.
            let padded = Buffer::from_slice(&[&[0], &source[..]].concat())?;
            let (on_device, mut read) = (padded.slice(1..)?, target.clone());
            on_device.read_rect(from.grid(), &mut read, to.grid(), size)?;
            let (mut written, mut copied) =
                (Buffer::from_slice(&target)?, Buffer::from_slice(&target)?);
            written.write_rect(to.grid(), &source, from.grid(), size)?;
            copied.copy_rect_from(to.grid(), &on_device, from.grid(), size)?;
            assert!(
                [read, written.to_vec()?, copied.to_vec()?].iter().all(|got| *got == expected),
                "{size:?}"
            );
        }
        Ok(())
    });
}

#[test]
fn a_box_that_passes_either_side_is_refused() {
    scoped(|| {
        let (matrix, rows) = (Buffer::<u8>::zeros(12)?, Grid::rows_of(4));
        refused(matrix.read_rect(rows, &mut [0; 11], rows, [4, 3]), &["12", "host slice has 11"]);
        refused(
            matrix.read_rect(rows.at([0, 1]), &mut [0; 12], rows, [4, 3]),
            &["16", "buffer has 12"],
        );
        refused(matrix.read_rect(rows.at([1]), &mut [0; 12], rows, [4]), &["does not fit"]);
        refused(
            matrix.read_rect(rows, &mut [0; 12], rows, [1, 1, 2]),
            &["does not fit", "planes_of"],
        );
        let huge = Grid::planes_of(usize::MAX, usize::MAX).at([0, 0, usize::MAX]);
        refused(matrix.read_rect(huge, &mut [0; 12], rows, [1, 1]), &["buffer has 12"]);
        refused(
            matrix.read_rect(rows.at([0, usize::MAX]), &mut [0; 12], rows, [1, 2]),
            &["buffer has 12"],
        );
        matrix.read_rect(rows, &mut [], rows, [0, 9])
    });
}
