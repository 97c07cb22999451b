//! The program that `cargo xtask package` builds outside the checkout.

use ferrocl::prelude::*;

const SOURCE: &str = "kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

fn main() -> ferrocl::Result<()> {
    with_default(|| {
        let saxpy = Program::build(SOURCE)?.kernel("saxpy")?;
        let x = Buffer::from_slice(&[1.0f32; 1024])?;
        let mut y = Buffer::<f32>::zeros(1024)?;
        // SAFETY: each work-item touches its own element of two buffers of that length.
        unsafe { saxpy.launch(x.len(), (2.0f32, &x, &mut y))? };
        assert_eq!(y.to_vec()?, [2.0; 1024]);

        let mut keys = Buffer::from_slice(&[3u32, 1, 4, 1, 5, 9, 2, 6])?;
        keys.sort()?;
        assert_eq!(keys.to_vec()?, [1, 1, 2, 3, 4, 5, 6, 9]);

        println!("saxpy and sort gave the right answers");
        Ok(())
    })
}
