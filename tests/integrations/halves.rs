use ferrocl::prelude::*;
use ferrocl_tests::scoped;
use half::f16;

#[test]
fn f16_is_a_kernels_half() {
    scoped(|| {
        let source = "kernel void triple(global half* x) {
            size_t i = get_global_id(0);
            vstore_half_rte(3 * vload_half(i, x), i, x);
        }";
        let triple = Program::build(source)?.kernel("triple")?;
        let values = [0.1, -2.5, 683.0].map(f16::from_f32);
        let (mut halves, mut bits) = (Buffer::from_slice(&values)?, Buffer::<u16>::zeros(3)?);
        // SAFETY: each work-item changes its own element.
        unsafe {
            triple.launch(3, &mut halves)?;
            assert!(triple.launch(3, &mut bits).is_err());
        }
        assert_eq!(halves.to_vec()?, values.map(|value| f16::from_f32(3.0 * value.to_f32())));
        Ok(())
    });
}
