//! Vectors, halves and derived structs agree with the device.

use ferrocl::prelude::*;
use ferrocl::types::*;
use ferrocl_tests::{Rng, scoped};

#[test]
fn vectors_have_opencls_size_and_alignment() {
    fn check<T: Lanes<2> + Lanes<3> + Lanes<4> + Lanes<8> + Lanes<16>>() {
        let infos = [
            (2, 2, Vector::<T, 2>::INFO),
            (3, 4, Vector::<T, 3>::INFO),
            (4, 4, Vector::<T, 4>::INFO),
            (8, 8, Vector::<T, 8>::INFO),
            (16, 16, Vector::<T, 16>::INFO),
        ];
        for (lanes, room, info) in infos {
            assert_eq!(info.name, format!("{}{lanes}", T::INFO.name));
            assert_eq!([info.size, info.align], [room * size_of::<T>(); 2], "{}", info.name);
        }
    }
    macro_rules! check {
        ($($scalar:ty)*) => { $(check::<$scalar>();)* };
    }
    check!(i8 u8 i16 u16 i32 u32 i64 u64 Half f32 f64);
}

#[test]
fn a_vector_is_used_like_an_array_and_its_spare_lane_is_ignored() {
    let mut vector: Int3 = bytemuck::cast([1, 2, 3, 99]);
    assert_eq!(vector, Int3::new(1, 2, 3));
    vector[0] = vector.iter().sum();
    assert_eq!(<[i32; 3]>::from(vector), [6, 2, 3]);
    assert_eq!(format!("{vector:?} {:?}", Float2::default()), "Int3(6, 2, 3) Float2(0.0, 0.0)");
}

#[test]
fn halves_convert_as_the_device_does() {
    scoped(|| {
        let source = "kernel void round_trip(global float* x, global half* h) {
            size_t i = get_global_id(0); vstore_half_rte(x[i], i, h); x[i] = vload_half(i, h); }";
        let mut rng = Rng::new(16);
        let mut values =
            rng.vec(2000, |rng| (rng.f32() - 0.5) * 2f32.powi(rng.range(0..31) as i32 - 12));
        values.extend([0.0, -0.0, 2049.0, 2051.0, 65504.0, 65519.9, 65520.0, f32::NEG_INFINITY]);
        let (mut floats, mut halves) =
            (Buffer::from_slice(&values)?, Buffer::<Half>::zeros(values.len())?);
        let kernel = Program::build(source)?.kernel("round_trip")?;
        // SAFETY: each work-item touches its own element of two buffers of that length.
        unsafe { kernel.launch(values.len(), (&mut floats, &mut halves))? };
        for ((value, half), back) in values.into_iter().zip(halves.to_vec()?).zip(floats.to_vec()?)
        {
            assert_eq!(Half::from_f32(value).to_bits(), half.to_bits(), "{value}");
            assert_eq!(half.to_f32().to_bits(), back.to_bits(), "{value}");
        }
        Ok(())
    });
}

#[test]
fn every_half_survives_a_trip_through_f32_and_matches_the_half_crate() {
    for half in (0..=u16::MAX).map(Half::from_bits).filter(|half| !half.to_f32().is_nan()) {
        assert_eq!(Half::from_f32(half.to_f32()).to_bits(), half.to_bits());
        assert_eq!(half::f16::from(half).to_f32(), half.to_f32());
        let between = f32::from_bits(half.to_f32().to_bits() + (1 << 12));
        let expected = half::f16::from_f32(between);
        assert!(
            between.is_nan() || Half::from_f32(between).to_bits() == expected.to_bits(),
            "{between}"
        );
    }
    assert!(Half::from_f32(f32::NAN).to_f32().is_nan());
    assert_eq!(Vector::<half::f16, 4>::INFO.name, "half4");
}

#[test]
fn vectors_are_serialised_as_arrays() {
    let vector = Half3::from([1.0, 0.5, -2.0].map(Half::from_f32));
    assert_eq!(serde_json::to_string(&vector).unwrap(), "[1.0,0.5,-2.0]");
    assert_eq!(serde_json::from_str::<Half3>("[1, 0.5, -2]").unwrap(), vector);
    assert!(serde_json::from_str::<Int3>("[1, 2, 3, 4]").is_err());
}

#[test]
fn a_struct_without_padding_can_be_pod_and_can_name_the_core_crate() {
    #[derive(Clone, Copy, ferrocl::ClType)]
    #[cl(pod, crate = ferrocl_core)]
    #[repr(C)]
    struct Row {
        r#type: u32,
        cells: [u8; 100],
    }
    assert_eq!(bytemuck::bytes_of(&Row { r#type: 0, cells: [7; 100] })[4..], [7; 100]);
    assert_eq!(
        Row::INFO.declaration(),
        "typedef struct Row {\n    uint type;\n    uchar cells[100];\n} Row;\n"
    );
}
