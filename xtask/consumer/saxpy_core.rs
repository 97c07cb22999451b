use ferrocl_core::{Buffer, Program, with_default};

const SOURCE: &str = "kernel void saxpy(float a, global const float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}";

fn main() -> ferrocl_core::Result<()> {
    with_default(|| {
        let saxpy = Program::build(SOURCE)?.kernel("saxpy")?;
        let (x, mut y) = (Buffer::from_slice(&[1f32; 4])?, Buffer::<f32>::zeros(4)?);
        // SAFETY: each work-item touches its own element of two buffers of that length.
        unsafe { saxpy.launch(4, (2f32, &x, &mut y))? };
        assert_eq!(y.to_vec()?, [2.0; 4]);
        Ok(())
    })
}
