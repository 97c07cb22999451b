//! A safe wrapper around one's own kernel: the one `unsafe` block is in `sparse.rs`, next to the
//! checks that justify it.
#![deny(unsafe_code)]

mod sparse;

use ferrocl::prelude::*;
use sparse::SparseMatrix;

const WIDTH: usize = 1000;

fn main() -> ferrocl::Result<()> {
    with_default(|| {
        // The second difference of the squares is 2 everywhere.
        let rows: Vec<_> =
            (1..WIDTH - 1).map(|i| vec![(i - 1, 1.0), (i, -2.0), (i + 1, 1.0)]).collect();
        let difference = SparseMatrix::new(WIDTH, &rows)?;
        let squares: Vec<f32> = (0..WIDTH).map(|i| (i * i) as f32).collect();
        let squares = Buffer::from_slice(&squares)?;
        assert_eq!(difference.multiply(&squares)?.to_vec()?, [2.0; WIDTH - 2]);

        assert!(SparseMatrix::new(WIDTH - 1, &rows).is_err());
        assert!(difference.multiply(&squares.slice(1..)?).is_err());
        println!("The product is right, and both misuses were refused.");
        Ok(())
    })
}
