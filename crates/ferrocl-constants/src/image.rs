//! Pixel formats and samplers.

codes! {
    /// The channels of a pixel, in memory order.
    #[doc(alias = "cl_channel_order")]
    ChannelOrder: u32, prefix "CL_", else Unknown;

    R = 0x10B0, "CL_R", "Red.";
    A = 0x10B1, "CL_A", "Alpha.";
    Rg = 0x10B2, "CL_RG", "Red and green.";
    Ra = 0x10B3, "CL_RA", "Red and alpha.";
    Rgb = 0x10B4, "CL_RGB", "Red, green and blue, packed.";
    Rgba = 0x10B5, "CL_RGBA", "Red, green, blue and alpha.";
    Bgra = 0x10B6, "CL_BGRA", "Blue, green, red and alpha.";
    Argb = 0x10B7, "CL_ARGB", "Alpha, red, green and blue.";
    Intensity = 0x10B8, "CL_INTENSITY", "One value that is read as all four channels.";
    Luminance = 0x10B9, "CL_LUMINANCE", "One value that is read as the three colours.";
    Rx = 0x10BA, "CL_Rx", "Red and padding.";
    Rgx = 0x10BB, "CL_RGx", "Red, green and padding.";
    Rgbx = 0x10BC, "CL_RGBx", "Red, green, blue and padding, packed.";
    Depth = 0x10BD, "CL_DEPTH", "Depth.";
    DepthStencil = 0x10BE, "CL_DEPTH_STENCIL", "Depth and stencil, shared with OpenGL.";
    Srgb = 0x10BF, "CL_sRGB", "Red, green and blue in the sRGB colour space.";
    Srgbx = 0x10C0, "CL_sRGBx", "The sRGB colours and padding.";
    Srgba = 0x10C1, "CL_sRGBA", "The sRGB colours and alpha.";
    Sbgra = 0x10C2, "CL_sBGRA", "The sRGB colours, blue first, and alpha.";
    Abgr = 0x10C3, "CL_ABGR", "Alpha, blue, green and red.";
}

codes! {
    /// How the channels of a pixel are stored.
    #[doc(alias = "cl_channel_type")]
    ChannelType: u32, prefix "CL_", else Unknown;

    SnormInt8 = 0x10D0, "CL_SNORM_INT8", "An `i8` that stands for -1 to 1.";
    SnormInt16 = 0x10D1, "CL_SNORM_INT16", "An `i16` that stands for -1 to 1.";
    UnormInt8 = 0x10D2, "CL_UNORM_INT8", "A `u8` that stands for 0 to 1.";
    UnormInt16 = 0x10D3, "CL_UNORM_INT16", "A `u16` that stands for 0 to 1.";
    UnormShort565 = 0x10D4, "CL_UNORM_SHORT_565", "Colours of 5, 6 and 5 bits in a `u16`.";
    UnormShort555 = 0x10D5, "CL_UNORM_SHORT_555", "Three colours of 5 bits in a `u16`.";
    UnormInt101010 = 0x10D6, "CL_UNORM_INT_101010", "Three colours of 10 bits in a `u32`.";
    SignedInt8 = 0x10D7, "CL_SIGNED_INT8", "An `i8`.";
    SignedInt16 = 0x10D8, "CL_SIGNED_INT16", "An `i16`.";
    SignedInt32 = 0x10D9, "CL_SIGNED_INT32", "An `i32`.";
    UnsignedInt8 = 0x10DA, "CL_UNSIGNED_INT8", "A `u8`.";
    UnsignedInt16 = 0x10DB, "CL_UNSIGNED_INT16", "A `u16`.";
    UnsignedInt32 = 0x10DC, "CL_UNSIGNED_INT32", "A `u32`.";
    HalfFloat = 0x10DD, "CL_HALF_FLOAT", "A 16-bit float.";
    Float = 0x10DE, "CL_FLOAT", "An `f32`.";
    UnormInt24 = 0x10DF, "CL_UNORM_INT24", "A depth of 24 bits, shared with OpenGL.";
    UnormInt101010_2 = 0x10E0, "CL_UNORM_INT_101010_2", "Three colours of 10 bits and an alpha of 2 in a `u32`.";
}

codes! {
    /// What a sampler reads outside the image.
    #[doc(alias = "cl_addressing_mode")]
    AddressingMode: u32, prefix "CL_ADDRESS_", else Unknown;

    None = 0x1130, "CL_ADDRESS_NONE", "Anything: the kernel stays inside.";
    ClampToEdge = 0x1131, "CL_ADDRESS_CLAMP_TO_EDGE", "The nearest pixel of the edge.";
    Clamp = 0x1132, "CL_ADDRESS_CLAMP", "The border colour.";
    Repeat = 0x1133, "CL_ADDRESS_REPEAT", "The image, tiled.";
    MirroredRepeat = 0x1134, "CL_ADDRESS_MIRRORED_REPEAT", "The image, tiled with every other tile mirrored.";
}

codes! {
    /// What a sampler reads between pixels.
    #[doc(alias = "cl_filter_mode")]
    FilterMode: u32, prefix "CL_FILTER_", else Unknown;

    Nearest = 0x1140, "CL_FILTER_NEAREST", "The nearest pixel.";
    Linear = 0x1141, "CL_FILTER_LINEAR", "A weighted mean of the neighbours.";
}
