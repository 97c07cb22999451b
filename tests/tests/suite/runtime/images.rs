//! Images and samplers.

use ferrocl::constants::{ChannelOrder, ChannelType, MemObjectType};
use ferrocl::prelude::*;
use ferrocl::types::Half;
use ferrocl::{Error, MemOptions, Pixel, Result, TransferMode, Version};
use ferrocl_tests::{Capability, Driver, Rng, device, require, scoped};

use super::{refused, works_or_is_named};

const KERNELS: &str = "
#define READ(name, type, at) kernel void name(read_only type image, global uint4* out) { *out = read_imageui(image, at); }
READ(row, image1d_t, 1)
READ(rows, image1d_array_t, (int2)(1, 1))
READ(picture, image2d_t, (int2)(1, 1))
READ(pictures, image2d_array_t, (int4)(1, 1, 1, 0))
READ(volume, image3d_t, (int4)(1, 1, 1, 0))
READ(stored, image1d_buffer_t, 1)
kernel void stretch(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
    int x = get_global_id(0);
    write_imagef(to, (int2)(x, 0), read_imagef(from, sampler, (float2)(0.25f * x + 0.25f, 0.5f)));
}";

const SHAPES: [(Shape, &str); 5] = [
    (Shape::D1(5), "row"),
    (Shape::D1Array(5, 4), "rows"),
    (Shape::D2([5, 4]), "picture"),
    (Shape::D2Array([5, 4], 3), "pictures"),
    (Shape::D3([5, 4, 3]), "volume"),
];

fn integers() -> Format<[u32; 4]> {
    Format::new(ChannelOrder::Rgba, ChannelType::UnsignedInt32).unwrap()
}

fn numbered(shape: Shape) -> Vec<[u32; 4]> {
    (0..shape.size().iter().product::<usize>() as u32).map(|n| [n, n + 1, n + 2, n + 3]).collect()
}

/// What a kernel reads at coordinate 1 of each axis.
fn seen_by(name: &str, image: &Image<[u32; 4]>) -> Result<[u32; 4]> {
    let mut out = Buffer::<Uint4>::zeros(1)?;
    // SAFETY: the kernel reads one pixel within the image, and writes one element.
    unsafe { Program::build(KERNELS)?.kernel(name)?.launch(1, (image, &mut out))? };
    Ok(out.get(0)?.into())
}

/// A region that starts at 1 and is 2 long wherever the shape allows, and its pixels' indices.
fn inner(shape: Shape) -> (Region, [usize; 3], Vec<usize>) {
    let whole = shape.size();
    let (origin, size) = (whole.map(|side| usize::from(side > 1)), whole.map(|side| side.min(2)));
    let inside = |index: &usize| {
        let at = [index % whole[0], index / whole[0] % whole[1], index / whole[0] / whole[1]];
        (0..3).all(|axis| (origin[axis]..origin[axis] + size[axis]).contains(&at[axis]))
    };
    (Region::new(origin, size), origin, (0..whole.iter().product()).filter(inside).collect())
}

#[test]
fn each_type_of_image_is_read_by_kernels_and_by_region() {
    require!(Capability::Images);
    scoped(|| {
        for (shape, name) in SHAPES {
            let (pixels, (region, _, indices)) = (numbered(shape), inner(shape));
            let image = Image::from_pixels(shape, integers(), &pixels)?;
            assert_eq!((image.info()?.width()?, image.info()?.mem_type()?), (5, image.kind()));
            assert_eq!(seen_by(name, &image)?, pixels[indices[0]], "{shape:?}");

            let expected = Vec::from_iter(indices.iter().map(|&index| pixels[index]));
            let (mut read, mut buffer) =
                (vec![[0; 4]; indices.len()], Buffer::<u32>::zeros(4 * indices.len())?);
            image.read(region, &mut read)?;
            image.copy_to_buffer(region, &mut buffer)?;
            let mapped = image
                .with_mapped(region, |rows| rows.rows().flatten().copied().collect::<Vec<_>>())?;
            assert_eq!((&read, &mapped), (&expected, &expected), "{shape:?}");
            assert_eq!(buffer.to_vec()?, expected.as_flattened(), "{shape:?}");
        }
        Ok(())
    });
}

#[test]
fn each_way_of_writing_a_region_leaves_the_rest_alone() {
    require!(Capability::Images);
    scoped(|| {
        for (shape, _) in SHAPES {
            let (region, origin, indices) = inner(shape);
            let mut image = Image::zeros(shape, integers())?;
            let mut expected = vec![[0; 4]; numbered(shape).len()];
            let mut check = |image: &Image<_>, value: u32| {
                indices.iter().for_each(|&index| expected[index] = [value; 4]);
                assert_eq!(image.to_vec().unwrap(), expected, "{shape:?}, way {value}");
            };
            check(&image, 0);
            image.write(region, &vec![[1; 4]; indices.len()])?;
            check(&image, 1);
            image.fill(region, [2u32; 4])?;
            check(&image, 2);
            image.copy_from_buffer(region, &Buffer::filled(4 * indices.len(), 3u32)?)?;
            check(&image, 3);
            image.with_mapped_mut(region, |mut rows| {
                rows.rows_mut().for_each(|row| row.fill([4; 4]))
            })?;
            check(&image, 4);
            let fives = vec![[5; 4]; numbered(shape).len()];
            image.copy_from(origin, &Image::from_pixels(shape, integers(), &fives)?, region)?;
            check(&image, 5);
            drop(image.queue().write_image_async(
                &mut image,
                region,
                vec![[6; 4]; indices.len()],
            )?);
            let read =
                image.queue().read_image_async(&image, region, vec![[0; 4]; indices.len()])?;
            assert!(read.wait()?.iter().all(|pixel| *pixel == [6; 4]));
        }
        Ok(())
    });
}

#[test]
fn a_buffer_becomes_an_image_and_back() {
    require!(Capability::Images);
    scoped(|| {
        let pixels = numbered(Shape::D1(8));
        match Image::from_buffer(Buffer::from_slice(pixels.as_flattened())?, integers()) {
            Ok(mut image) => {
                assert_eq!(
                    (image.kind(), seen_by("stored", &image)?),
                    (MemObjectType::Image1dBuffer, pixels[1])
                );
                image.write(Region::new([0], [1]), &[[9; 4]])?;
                assert_eq!(image.into_buffer()?.to_vec()?[3..5], [9, 1]);
            }
            Err(refusal) => {
                assert!(matches!(Driver::current(), Driver::Pocl3 | Driver::Rusticl), "{refusal}");
                assert!(matches!(refusal.error, Error::Unsupported { .. }));
                assert_eq!(refusal.value.to_vec()?, pixels.as_flattened());
            }
        }
        refused(Image::zeros(Shape::D1(2), integers())?.into_buffer(), &["not made from a buffer"]);
        Ok(())
    });
}

#[test]
fn a_sampler_interpolates_and_wraps() {
    require!(Capability::Images);
    scoped(|| {
        let stretch = Program::build(KERNELS)?.kernel("stretch")?;
        let from = Image::from_pixels(Shape::D2([2, 1]), Format::RGBA32F, &[[0.0; 4], [1.0; 4]])?;
        let mut to = Image::zeros(Shape::D2([5, 1]), Format::RGBA32F)?;
        let sampler = Sampler::new(true, AddressingMode::Repeat, FilterMode::Linear)?;
        assert_eq!(sampler.addressing_mode()?, AddressingMode::Repeat);
        // SAFETY: each work-item writes its own pixel, and the other launches are refused.
        unsafe {
            refused(stretch.launch(5, (&from, &sampler, &to)), &["&mut image"]);
            refused(
                stretch.launch(5, (&Buffer::<f32>::zeros(8)?, &sampler, &mut to)),
                &["Buffer<f32>", "an image"],
            );
            refused(stretch.launch(5, (&from, 1u64, &mut to)), &["&sampler"]);
            stretch.launch(5, (&from, &sampler, &mut to))?;
        }
        drop(sampler);
        let red = to.to_vec()?.into_iter().map(|pixel| pixel[0]);
        assert!(
            red.zip([0.0, 0.5, 1.0, 0.5, 0.0]).all(|(got, wanted)| (got - wanted).abs() < 0.01)
        );
        refused(
            seen_by("volume", &Image::zeros(Shape::D2([2, 2]), integers())?),
            &["image3d_t", "image2d"],
        );
        refused(Sampler::new(false, AddressingMode::Repeat, FilterMode::Linear), &["normalized"]);
        Ok(())
    });
}

#[test]
fn every_format_that_the_driver_lists_keeps_its_pixels() {
    /// Whether `P` is this format's pixel. If so, it has survived a round trip.
    fn keeps<P: Pixel>(order: ChannelOrder, channel_type: ChannelType) -> bool {
        let Ok(format) = Format::<P>::new(order, channel_type) else { return false };
        let mut pixels = [P::zeroed(); 6];
        bytemuck::cast_slice_mut::<P, u8>(&mut pixels)
            .iter_mut()
            .zip(1..)
            .for_each(|(byte, n)| *byte = n % 60);
        let image = match Image::from_pixels(Shape::D2([3, 2]), format, &pixels) {
            Err(Error::Misuse { .. }) => return false,
            image => image.unwrap(),
        };
        assert_eq!(
            bytemuck::cast_slice::<P, u8>(&image.to_vec().unwrap()),
            bytemuck::cast_slice::<P, u8>(&pixels)
        );
        true
    }
    require!(Capability::Images);
    scoped(|| {
        let listed = Context::current()?
            .supported_image_formats(MemFlags::READ_WRITE, MemObjectType::Image2d)?;
        assert!(listed.len() >= 10);
        for format in listed {
            macro_rules! any {
                ($($C:ty),+) => { [$(keeps::<$C>, keeps::<[$C; 2]>, keeps::<[$C; 3]>, keeps::<[$C; 4]>),+] };
            }
            let tries = any!(u8, i8, u16, i16, u32, i32, Half, f32);
            assert!(
                tries.iter().any(|keeps| keeps(format.order, format.channel_type)),
                "{format:?}"
            );
        }
        Ok(())
    });
}

#[test]
fn misuse_of_an_image_is_refused_with_the_numbers() {
    require!(Capability::Images);
    scoped(|| {
        let mut image = Image::zeros(Shape::D2([4, 3]), Format::RGBA8)?;
        refused(image.read(.., &mut [[0; 4]; 11]), &["12 pixels", "has 11"]);
        refused(
            image.write(Region::new([3, 0], [2, 1]), &[[0; 4]; 2]),
            &["not within", "[4, 3, 1]"],
        );
        refused(
            image.read(Region::new([usize::MAX, 0], [2, 1]), &mut [[0; 4]; 2]),
            &["not within"],
        );
        refused(image.copy_to_buffer(.., &mut *Buffer::<u8>::zeros(47)?), &["48 bytes", "has 47"]);
        refused(image.fill(.., [1u32; 4]), &["[f32; 4]"]);
        refused(Image::from_pixels(Shape::D2([4, 3]), Format::RGBA8, &[[0; 4]; 5]), &["12", "5"]);
        refused(
            Image::zeros(Shape::D2([0, 3]), Format::RGBA8),
            &[&device().image2d_max_width()?.to_string()],
        );
        refused(Image::zeros(Shape::D3([usize::MAX; 3]), Format::RGBA8), &["out of range"]);
        refused(Format::<f32>::new(ChannelOrder::Rgba, ChannelType::UnormInt8), &["[u8; 4]"]);
        let unknown = Format::<u8>::new(ChannelOrder::Unknown(0x7777), ChannelType::UnormInt8)?;
        assert!(matches!(Image::zeros(Shape::D1(1), unknown), Err(Error::Unsupported { .. })));
        image.read(Region::new([4, 3], [0, 0]), &mut [])?;
        image.fill(.., [1.0, 0.0, 0.0, 1.0])?;
        assert_eq!(image.to_vec()?, [[255, 0, 0, 255]; 12]);
        Ok(())
    });
}

#[test]
fn an_image_takes_flags_and_properties() {
    require!(Capability::Images);
    scoped(|| {
        let (queue, shape) = (Queue::current()?, Shape::D2([2, 2]));
        let make = |options| queue.image_with(shape, integers(), Some(&numbered(shape)), &options);
        let hidden = make(MemOptions::new(MemFlags::READ_ONLY | MemFlags::HOST_NO_ACCESS))?;
        queue.migrate_image(&hidden)?;
        refused(hidden.to_vec(), &["HOST_NO_ACCESS"]);
        assert_eq!(seen_by("picture", &hidden)?, [3, 4, 5, 6]);
        // SAFETY: there is no property to vouch for.
        let with_properties = make(unsafe { MemOptions::default().with_properties(&[]) });
        let read =
            with_properties.map(|image| assert_eq!(image.to_vec().unwrap(), numbered(shape)));
        works_or_is_named(Capability::Version(Version::V3_0), read, "memory properties");
        Ok(())
    });
}

#[test]
fn large_images_are_staged_in_pieces() {
    require!(Capability::Images, Capability::FullSpeed);
    scoped(|| {
        Context::current()?.set_transfer_mode(TransferMode::Staged);
        for shape in [
            Shape::D2([301, 203]),
            Shape::D1Array(700, 61),
            Shape::D3([40, 41, 42]),
            Shape::D2Array([150, 151], 2),
        ] {
            let pixels = Rng::new(3).vec(shape.size().iter().product(), |rng| [rng.u32(); 4]);
            let image = Image::from_pixels(shape, integers(), &pixels)?;
            let mut bytes = Buffer::<u32>::zeros(4 * pixels.len())?;
            image.copy_to_buffer(.., &mut bytes)?;
            assert!(
                bytes.to_vec()? == pixels.as_flattened() && image.to_vec()? == pixels,
                "{shape:?}"
            );
        }
        Ok(())
    });
}
