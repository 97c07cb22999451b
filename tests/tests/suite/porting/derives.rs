//! Newtypes, arrays, and packed and generic structs.

use std::marker::PhantomData;

use ferrocl::prelude::*;
use ferrocl_tests::scoped;

use super::assert_refused;

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[cl(pod)]
#[repr(transparent)]
struct Id(u32);

#[derive(Clone, Copy, ClType)]
#[repr(transparent)]
struct Handle<T> {
    index: Id,
    of: PhantomData<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C, packed)]
struct Record {
    tag: u8,
    id: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C, packed(2))]
struct Spaced(u8, u32, u8);

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
struct Pair<T, const N: usize> {
    first: T,
    rest: [T; N],
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
struct Place {
    lat: f32,
    long: f32,
}

#[test]
fn newtypes_and_packed_and_generic_structs_reach_a_kernel() {
    assert_eq!(Pair::<Id, 12>::INFO.rust_name, "Pair<Id, 12>");
    assert_eq!(Pair::<[i8; 2], 1>::INFO.rust_name, "Pair<[i8; 2], 1>");
    scoped(|| {
        let source =
            "kernel void k(global Record* records, global Spaced* spaced, global uint* ids,
                                    Pair_uint_2 ints, Pair_float_1 floats, uint handle) {
            records[1].id += ints.rest[1];
            spaced[1]._1 += spaced[1]._2 + (uint)floats.rest[0];
            ids[0] += handle;
        }";
        let builder = Program::source(source).declare::<Record>().declare::<Spaced>();
        let builder = builder.declare::<Pair<u32, 2>>().declare::<Pair<Id, 2>>();
        let k = builder.declare::<Pair<f32, 1>>().build()?.kernel("k")?;
        let mut records = Buffer::filled(2, Record { tag: 1, id: Id(2) })?;
        let mut spaced = Buffer::filled(2, Spaced(1, 2, 3))?;
        let mut ids = Buffer::from_slice(&[Id(7)])?;
        let ints = Pair { first: Id(0), rest: [Id(0), Id(40)] };
        let floats = Pair { first: 0.0f32, rest: [10.0] };
        let handle = Handle::<bool> { index: Id(1), of: PhantomData };
        // SAFETY: the one work-item stays within the buffers.
        unsafe {
            k.launch(1, (&mut records, &mut spaced, &mut ids, &ints, floats, handle))?;
            let swapped = k.launch(1, (&mut records, &mut spaced, &mut ids, ints, floats, 1));
            assert_refused(swapped, "got i32");
        }
        assert_eq!(records.get(1)?, Record { tag: 1, id: Id(42) });
        assert_eq!(spaced.to_vec()?, [Spaced(1, 2, 3), Spaced(1, 15, 3)]);
        assert_eq!(ids.to_vec()?, [Id(8)]);
        Ok(())
    });
}

#[test]
fn the_toolbox_moves_arrays_and_structs_whose_fields_are_keywords_of_c() {
    assert!(Place::INFO.declaration().contains("float long_;"));
    assert_eq!(Place::INFO.fields[1].rust_name, "long");
    scoped(|| {
        let second = Buffer::from_slice(&[1u32])?;
        let places = [Place { lat: 1.0, long: 2.0 }, Place { lat: 3.0, long: 4.0 }];
        assert_eq!(Buffer::from_slice(&places)?.gather(&second)?.to_vec()?, [places[1]]);
        let rows = Buffer::from_slice(&[[1u16, 2, 3], [4, 5, 6]])?;
        assert_eq!(rows.gather(&second)?.to_vec()?, [[4, 5, 6]]);
        Ok(())
    });
}

#[test]
fn vectors_have_operators_that_work_lane_by_lane() {
    let mut vector = 2.0 * Float3::new(1.0, 2.0, 3.0) - Float3::splat(1.0);
    vector /= 2.0;
    vector += -vector % 2.0;
    assert_eq!(vector, Float3::new(0.0, 0.0, 2.0));
    assert_eq!((!Uchar2::new(0, 15) >> 4) ^ Uchar2::new(1, 2), Uchar2::new(14, 13));
}
