//! A sparse matrix whose kernel follows stored indices, and which safe code cannot misuse.
#![allow(unsafe_code)]

use ferrocl::prelude::*;
use ferrocl::{Error, Result};

/// The fields are private, so what `new` has checked stays true.
pub struct SparseMatrix {
    kernel: Kernel,
    width: usize,
    starts: Buffer<u64>,
    columns: Buffer<u64>,
    values: Buffer<f32>,
}

impl SparseMatrix {
    /// A matrix from each row's columns and values, in the current scope.
    pub fn new(width: usize, rows: &[Vec<(usize, f32)>]) -> Result<Self> {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in rows {
            for &(column, value) in row {
                if column >= width {
                    return Err(Error::other(format!("no column {column} in a width of {width}")));
                }
                columns.push(column as u64);
                values.push(value);
            }
            starts.push(values.len() as u64);
        }
        Ok(Self {
            kernel: Program::build(include_str!("sparse.cl"))?.kernel("multiply")?,
            width,
            starts: Buffer::from_slice(&starts)?,
            columns: Buffer::from_slice(&columns)?,
            values: Buffer::from_slice(&values)?,
        })
    }

    /// The product with `x`, which has an element for each column.
    pub fn multiply(&self, x: &BufferSlice<f32>) -> Result<Buffer<f32>> {
        if x.len() != self.width {
            return Err(Error::other(format!("{} elements for {} columns", x.len(), self.width)));
        }
        let (queue, rows) = (x.queue(), self.starts.len() - 1);
        let mut y = queue.zeros(rows)?;
        let args = (&self.starts, &self.columns, &self.values, x, &mut y);
        // SAFETY: `new` keeps the starts within the entries and the columns below the width, which
        // is the length of `x`. Each work-item writes its own element of `y`.
        unsafe { queue.launch(&self.kernel, rows, args)? };
        Ok(y)
    }
}
