const SOURCE: &str = "kernel void saxpy(float a, global const float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}";

fn main() -> ocl::Result<()> {
    let setup = ocl::ProQue::builder().src(SOURCE).dims(4).build()?;
    let x = setup.buffer_builder::<f32>().copy_host_slice(&[1.0; 4]).build()?;
    let y = setup.buffer_builder::<f32>().fill_val(0.0).build()?;
    let saxpy = setup.kernel_builder("saxpy").arg(2f32).arg(&x).arg(&y).build()?;
    // SAFETY: each work-item touches its own element of two buffers of that length.
    unsafe { saxpy.enq()? };
    let mut result = vec![0.0; 4];
    y.read(&mut result).enq()?;
    assert_eq!(result, [2.0; 4]);
    Ok(())
}
