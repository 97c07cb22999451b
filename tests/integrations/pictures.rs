use std::fmt::Debug;

use ferrocl::PicturePixel;
use ferrocl::constants::{ChannelOrder, ChannelType, MemObjectType};
use ferrocl::prelude::*;
use ferrocl_tests::{Capability, queue, require, scoped};
use image::{ImageBuffer, Luma, LumaA, Rgba, RgbaImage};

/// Whether the device has the format of `Q`, for which a picture must then come back unchanged.
fn round_trip<Q: PicturePixel<Subpixel: From<u8> + Debug>>(queue: &Queue) -> bool {
    // Longer than any of the pictures, which the `image` crate allows.
    let channels: Vec<Q::Subpixel> = (0..=255).map(From::from).collect();
    let picture = ImageBuffer::<Q, _>::from_raw(7, 3, &channels[..]).unwrap();
    let formats =
        queue.context().supported_image_formats(MemFlags::READ_WRITE, MemObjectType::Image2d);
    let wanted = (Q::ORDER, Q::CHANNEL_TYPE);
    let offered = formats.unwrap().iter().any(|has| (has.order, has.channel_type) == wanted);
    let uploaded = queue.upload_picture(&picture);
    assert_eq!(uploaded.is_ok(), offered, "{uploaded:?}");
    if let Ok(image) = uploaded {
        let back = image.to_picture::<Q>().unwrap();
        assert_eq!(back.dimensions(), (7, 3));
        assert_eq!(back.as_raw()[..], channels[..21 * usize::from(Q::CHANNEL_COUNT)]);
    }
    offered
}

#[test]
fn each_pixel_type_comes_back_unchanged_or_is_refused() {
    require!(Capability::Images);
    let queue = queue();
    // Only four channels are required of every device.
    assert!(round_trip::<Rgba<u8>>(&queue));
    assert!(round_trip::<Rgba<u16>>(&queue));
    assert!(round_trip::<Rgba<f32>>(&queue));
    round_trip::<Luma<u8>>(&queue);
    round_trip::<Luma<u16>>(&queue);
    round_trip::<Luma<f32>>(&queue);
    round_trip::<LumaA<u8>>(&queue);
    round_trip::<LumaA<u16>>(&queue);
    round_trip::<LumaA<f32>>(&queue);
}

#[test]
fn a_kernel_sees_the_pictures_coordinates_and_colours() {
    require!(Capability::Images);
    scoped(|| {
        let source = "kernel void peek(read_only image2d_t picture, global float4* out) {
            const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
            *out = read_imagef(picture, exact, (int2)(2, 1));
        }";
        let mut picture = RgbaImage::new(3, 2);
        picture[(2, 1)] = Rgba([255, 0, 0, 255]);
        let (image, mut seen) = (Image::from_picture(&picture)?, Buffer::<Float4>::zeros(1)?);
        // SAFETY: one work-item reads a pixel of the picture and writes one element.
        unsafe { Program::build(source)?.kernel("peek")?.launch(1, (&image, &mut seen))? };
        assert_eq!(seen.get(0)?, Float4::new(1.0, 0.0, 0.0, 1.0));
        Ok(())
    });
}

#[test]
fn an_image_of_another_shape_or_format_is_no_picture() {
    require!(Capability::Images);
    let queue = queue();
    let integers = Format::new(ChannelOrder::Rgba, ChannelType::UnsignedInt8).unwrap();
    let cases = [(Shape::D1(4), Format::RGBA8, "D1(4)"), (Shape::D2([2, 2]), integers, "UNSIGNED")];
    for (shape, format, named) in cases {
        let error = queue.image_zeros(shape, format).unwrap().to_picture::<Rgba<u8>>().unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
}
