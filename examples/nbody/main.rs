//! One step of a gravitational n-body system, with a struct that host and kernel share.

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

/// The kernel and the host's check both call this.
#[device]
fn advanced(mut body: Body, bodies: &[Body]) -> Body {
    for other in bodies {
        let towards = other.position - body.position;
        let square = (towards * towards).iter().sum::<f32>() + SOFTENING;
        body.velocity += DT * other.mass / (square * square.sqrt()) * towards;
    }
    body.position += DT * body.velocity;
    body
}

#[kernel]
fn advance(before: &[Body], after: &mut Body) {
    *after = advanced(before[index()], before);
}

fn main() -> ferrocl::Result<()> {
    let bodies: Vec<Body> = (1..=2048).map(on_a_spiral).collect();

    let moved = with_default(|| {
        let before = Buffer::from_slice(&bodies)?;
        let mut after = Buffer::<Body>::zeros(bodies.len())?;
        advance(&before, &mut after)?;
        after.to_vec()
    })?;

    for (body, found) in bodies.iter().zip(&moved).step_by(16) {
        let expected = advanced(*body, &bodies);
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
