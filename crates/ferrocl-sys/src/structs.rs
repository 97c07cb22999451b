//! The C structs.

use std::ffi::c_char;

use crate::constants::numeric::NAME_VERSION_MAX_NAME_SIZE;
use crate::*;

/// The layout of a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct cl_image_format {
    /// Its channels.
    pub image_channel_order: cl_channel_order,
    /// How they are stored.
    pub image_channel_data_type: cl_channel_type,
}

/// The type and shape of an image.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct cl_image_desc {
    /// One of the six image types.
    pub image_type: cl_mem_object_type,
    /// The width in pixels.
    pub image_width: usize,
    /// The height in pixels.
    pub image_height: usize,
    /// The depth in pixels.
    pub image_depth: usize,
    /// The number of layers.
    pub image_array_size: usize,
    /// The bytes between rows of the host memory, or 0.
    pub image_row_pitch: usize,
    /// The bytes between its slices or layers, or 0.
    pub image_slice_pitch: usize,
    /// 0 in core OpenCL.
    pub num_mip_levels: cl_uint,
    /// 0 in core OpenCL.
    pub num_samples: cl_uint,
    /// The buffer or image whose storage it shares, or null. C also calls it `mem_object`.
    pub buffer: cl_mem,
}

/// The part of a buffer that a sub-buffer covers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct cl_buffer_region {
    /// Its offset in bytes.
    pub origin: usize,
    /// Its size in bytes.
    pub size: usize,
}

/// An extension, language or kernel, with its version.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct cl_name_version {
    /// The packed version.
    pub version: cl_version,
    /// The name, ended by a NUL.
    pub name: [c_char; NAME_VERSION_MAX_NAME_SIZE],
}

/// Which integer dot products run in hardware.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct cl_device_integer_dot_product_acceleration_properties {
    /// Of two signed inputs.
    pub signed_accelerated: cl_bool,
    /// Of two unsigned inputs.
    pub unsigned_accelerated: cl_bool,
    /// Of one of each.
    pub mixed_signedness_accelerated: cl_bool,
    /// Of two signed inputs, with a saturating sum.
    pub accumulating_saturating_signed_accelerated: cl_bool,
    /// Of two unsigned inputs, with a saturating sum.
    pub accumulating_saturating_unsigned_accelerated: cl_bool,
    /// Of one of each, with a saturating sum.
    pub accumulating_saturating_mixed_signedness_accelerated: cl_bool,
}

/// A device's address on the PCI bus.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct cl_device_pci_bus_info_khr {
    /// The domain.
    pub pci_domain: cl_uint,
    /// The bus.
    pub pci_bus: cl_uint,
    /// The device.
    pub pci_device: cl_uint,
    /// The function.
    pub pci_function: cl_uint,
}
