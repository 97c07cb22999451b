use std::mem::offset_of;

use ferrocl_sys::*;

use crate::c;

/// Reads the rows of the aliases: each one's C name and Rust type.
macro_rules! aliases {
    ($($type:ty, $doc:literal: $($name:ident),+;)*) => {
        pub fn all() -> Vec<(&'static str, usize, &'static str)> {
            use ferrocl_sys::*;
            vec![$($((stringify!($name), size_of::<$name>(), std::any::type_name::<$type>())),+),*]
        }
    };
}

#[path = "../../src/aliases.rs"]
mod aliases;

#[test]
fn typedefs_have_the_size_and_sign_of_the_headers() {
    let known = c::known_names();
    let mut checks = Vec::new();
    for (name, size, rust) in aliases::all().into_iter().filter(|alias| known.contains(alias.0)) {
        checks.push(format!("sizeof({name}) == {size}"));
        if !rust.starts_with('*') {
            checks.push(format!("(({name}) -1 > 0) == {}", u8::from(rust.starts_with('u'))));
        }
    }
    assert!(checks.len() > 140, "only {} checks", checks.len());
    c::assert_all("", &checks);
}

/// The size and alignment of a struct, then the offset of each field, under their C expressions.
macro_rules! layout {
    ($Struct:ty, $c_name:literal: $($field:ident),+) => {
        vec![
            (format!("sizeof({})", $c_name), size_of::<$Struct>()),
            (format!("_Alignof({})", $c_name), align_of::<$Struct>()),
            $((format!("offsetof({}, {})", $c_name, stringify!($field)), offset_of!($Struct, $field))),+
        ]
    };
}

/// The structs that both we and cl-sys declare.
macro_rules! shared_layouts {
    ($sys:ident) => {
        [
            layout!($sys::cl_image_format, "cl_image_format": image_channel_order, image_channel_data_type),
            layout!($sys::cl_buffer_region, "cl_buffer_region": origin, size),
            layout!($sys::cl_image_desc, "cl_image_desc": image_type, image_width, image_height, image_depth,
                image_array_size, image_row_pitch, image_slice_pitch, num_mip_levels, num_samples, buffer),
        ]
        .concat()
    };
}

#[test]
fn structs_have_the_layout_of_the_headers() {
    let layouts = [
        shared_layouts!(ferrocl_sys),
        layout!(cl_name_version, "cl_name_version": version, name),
        layout!(cl_device_pci_bus_info_khr, "cl_device_pci_bus_info_khr":
            pci_domain, pci_bus, pci_device, pci_function),
        layout!(cl_device_integer_dot_product_acceleration_properties,
            "cl_device_integer_dot_product_acceleration_properties_khr":
            signed_accelerated, unsigned_accelerated, mixed_signedness_accelerated,
            accumulating_saturating_signed_accelerated, accumulating_saturating_unsigned_accelerated,
            accumulating_saturating_mixed_signedness_accelerated),
    ];
    let checks: Vec<_> =
        layouts.concat().iter().map(|(c, ours)| format!("{c} == {ours}")).collect();
    c::assert_all("", &checks);
}

#[test]
fn structs_have_the_layout_of_cl_sys() {
    assert_eq!(shared_layouts!(ferrocl_sys), shared_layouts!(cl_sys));
}
