//! One step of a gravitational n-body system, with a struct that host and kernel share.

use std::array::from_fn;

use ferrocl::prelude::*;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Body {
    position: Float3,
    velocity: Float3,
    mass: f32,
}

const SOFTENING: f32 = 0.01;
const DT: f32 = 0.01;

fn main() -> ferrocl::Result<()> {
    let bodies: Vec<Body> = (1..=2048).map(on_a_spiral).collect();

    let moved = with_default(|| {
        let source = Program::source(include_str!("nbody.cl"));
        let advance =
            source.declare::<Body>().define("SOFTENING", SOFTENING).build()?.kernel("advance")?;
        let before = Buffer::from_slice(&bodies)?;
        let mut after = Buffer::<Body>::zeros(bodies.len())?;
        // SAFETY: both buffers have a body for each work-item, which writes only its own.
        unsafe { advance.launch(bodies.len(), (&before, &mut after, DT))? };
        after.to_vec()
    })?;

    for (body, found) in bodies.iter().zip(&moved).step_by(16) {
        let expected = advance_on_host(*body, &bodies);
        let close = |a: Float3, b: Float3| (0..3).all(|axis| (a[axis] - b[axis]).abs() < 1e-4);
        assert!(
            close(found.velocity, expected.velocity) && close(found.position, expected.position)
        );
    }
    println!("Advanced {} bodies; every 16th agrees with the host.", moved.len());
    Ok(())
}

fn on_a_spiral(number: u16) -> Body {
    let (radius, (sin, cos)) =
        (f32::from(number).sqrt() / 45.0, (2.4 * f32::from(number)).sin_cos());
    Body {
        position: Float3::new(radius * cos, radius * sin, 0.1 * sin * cos),
        velocity: Float3::new(-sin, cos, 0.0),
        mass: 0.01 * f32::from(1 + number % 3),
    }
}

fn advance_on_host(mut body: Body, bodies: &[Body]) -> Body {
    for other in bodies {
        let towards: [f32; 3] = from_fn(|axis| other.position[axis] - body.position[axis]);
        let pull = other.mass * (towards.iter().map(|d| d * d).sum::<f32>() + SOFTENING).powf(-1.5);
        body.velocity = from_fn(|axis| body.velocity[axis] + DT * pull * towards[axis]).into();
    }
    body.position = from_fn(|axis| body.position[axis] + DT * body.velocity[axis]).into();
    body
}
