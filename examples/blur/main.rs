//! Blurs a JPEG or PNG file, through images and the `image` feature.
//!
//! `cargo run --release --example blur -- photo.jpg` writes `blurred.png`, or the file named next.
//! Without a photo it draws a test card and blurs that.

use ferrocl::prelude::*;
use image::{Rgb, RgbImage, RgbaImage};

const SIGMA: f32 = 4.0;
const RADIUS: i32 = 12;

#[kernel]
fn blur_across(photo: Texture2<f32>, weights: &[f32], sum: &mut Float4) {
    let taps = weights.iter().zip(-RADIUS as isize..);
    *sum = taps.fold(Float4::splat(0.0), |sum, (weight, step)| {
        sum + photo.clamped(position(), [0, step]) * *weight
    });
}

#[kernel]
fn blur_down(across: View2<Float4>, weights: &[f32], pixel: &mut [u8; 4]) {
    let taps = weights.iter().zip(-RADIUS as isize..);
    let sum = taps.fold(Float4::splat(0.0), |sum, (weight, step)| {
        sum + across.clamped(position(), [step, 0]) * *weight
    });
    *pixel = sum.to_array().map(|channel| (255.0 * channel).round() as u8);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args().skip(1);
    let input = paths.next().map_or_else(draw_test_card, Ok)?;
    let output = paths.next().unwrap_or("blurred.png".into());
    let photo = image::open(&input).map_err(|error| format!("{input}: {error}"))?.into_rgba8();
    let bell: Vec<f32> =
        (-RADIUS..=RADIUS).map(|i| (-0.5 * (i as f32 / SIGMA).powi(2)).exp()).collect();
    let weights: Vec<f32> = bell.iter().map(|height| height / bell.iter().sum::<f32>()).collect();

    let blurred: RgbaImage = with_default(|| {
        let weights = Buffer::from_slice(&weights)?;
        let mut image = Image::from_picture(&photo)?;
        let shape = [photo.height() as usize, photo.width() as usize];
        let (mut across, mut bytes) =
            (Buffer::zeros(photo.len() / 4)?, Buffer::zeros(photo.len())?);
        blur_across(&image, &weights, &mut across)?;
        blur_down((&across, shape), &weights, &mut bytes)?;
        image.copy_from_buffer(.., &bytes)?;
        image.to_picture()
    })?;

    for (x, y, pixel) in blurred.enumerate_pixels().step_by(blurred.len() / 400 + 1) {
        for (channel, &found) in pixel.0.iter().enumerate() {
            let expected = blur_on_host(&photo, &weights, (x, y), channel);
            assert!((f32::from(found) - expected).abs() <= 1.0, "at {x}, {y}");
        }
    }
    image::DynamicImage::from(blurred).save(&output)?;
    println!("Blurred {input} into {output}; sampled pixels agree with the host.");
    Ok(())
}

fn blur_on_host(photo: &RgbaImage, weights: &[f32], (x, y): (u32, u32), channel: usize) -> f32 {
    let taps = |centre: u32, size: u32| {
        (-RADIUS..).map(move |step| centre.saturating_add_signed(step).min(size - 1)).zip(weights)
    };
    let row = |y| taps(x, photo.width()).map(move |(x, w)| w * f32::from(photo[(x, y)][channel]));
    taps(y, photo.height()).map(|(y, w)| w * row(y).sum::<f32>()).sum()
}

fn draw_test_card() -> image::ImageResult<String> {
    let colour = |x: u32, y: u32| Rgb([x as u8, y as u8, 255 * ((x / 32 + y / 32) % 2) as u8]);
    RgbImage::from_fn(256, 192, colour).save("test-card.png")?;
    Ok("test-card.png".into())
}
