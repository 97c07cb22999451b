//! The Mandelbrot set, saved as a PNG.

use ferrocl::Error;
use ferrocl::prelude::*;

const WIDTH: usize = 1024;
const HEIGHT: usize = 768;
const LEFT: f32 = -2.25;
const TOP: f32 = -1.2;
const STEP: f32 = 3.2 / WIDTH as f32;
const LIMIT: u32 = 200;

#[kernel]
fn escape_times(time: &mut u32) {
    *time = escape_time(index());
}

pub fn run(path: &str) -> ferrocl::Result<()> {
    let mut times = Buffer::<u32>::zeros(WIDTH * HEIGHT)?;
    let time = crate::time(|| escape_times(&mut times))?;

    let times = times.to_vec()?;
    std::fs::write(path, encode(&times).map_err(Error::other)?).map_err(|e| Error::io(path, e))?;
    let agrees = times.into_iter().eq((0..WIDTH * HEIGHT).map(escape_time));
    crate::report(&format!("Mandelbrot set, saved as {path}"), time, agrees)
}

/// The kernel and the host's check both call this, and get the same bits.
#[device]
fn escape_time(pixel: usize) -> u32 {
    let (cx, cy) = (LEFT + STEP * (pixel % WIDTH) as f32, TOP + STEP * (pixel / WIDTH) as f32);
    let (mut x, mut y, mut time) = (0.0, 0.0, 0);
    while time < LIMIT && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
        time += 1;
    }
    time
}

fn encode(times: &[u32]) -> Result<Vec<u8>, png::EncodingError> {
    let pixels: Vec<u8> = times.iter().copied().flat_map(colour).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

/// Black inside the set; outside, from blue to white as the escape takes longer.
fn colour(time: u32) -> [u8; 3] {
    let lateness = (time % LIMIT) as f32 / LIMIT as f32;
    [0.9, 0.6, 0.25].map(|gamma| (255.0 * lateness.powf(gamma)) as u8)
}
