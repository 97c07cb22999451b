use ferrocl::prelude::*;
use ferrocl_tests::scoped;
use num_complex::Complex32;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Tap {
    delay: u32,
    gain: Complex32,
}

#[test]
fn complex_numbers_are_vectors_of_two_lanes_also_in_a_struct() {
    scoped(|| {
        let source = "float2 times(float2 a, float2 b) { return a.x * b + a.y * (float2)(-b.y, b.x); }
            kernel void turn(global float2* z, float2 by, Tap tap) { *z = times(times(*z, by), tap.gain); }";
        let turn = Program::source(source).declare::<Tap>().build()?.kernel("turn")?;
        let (start, by) = (Complex32::new(1.0, 2.0), Complex32::I);
        let tap = Tap { delay: 7, gain: Complex32::new(3.0, -1.0) };
        let mut z = Buffer::from_slice(&[start])?;
        // SAFETY: the one work-item changes the one element.
        unsafe {
            turn.launch(1, (&mut z, &by, tap))?;
            assert!(turn.launch(1, (&mut z, num_complex::Complex64::I, tap)).is_err());
        }
        assert_eq!(z.get(0)?, start * by * tap.gain);
        Ok(())
    });
}
