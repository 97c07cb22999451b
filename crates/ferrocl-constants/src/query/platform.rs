//! The names of platform queries.

codes! {
    /// The queries of a platform.
    #[doc(alias = "cl_platform_info")]
    PlatformInfo: u32, prefix "CL_PLATFORM_";

    Name = 0x0902, "CL_PLATFORM_NAME", "The platform's name.";
    Vendor = 0x0903, "CL_PLATFORM_VENDOR", "Who made the driver.";
    Version = 0x0901, "CL_PLATFORM_VERSION", "The OpenCL version, followed by the vendor's own text.";
    NumericVersion = 0x0906, "CL_PLATFORM_NUMERIC_VERSION", "The OpenCL version as a number.";
    Profile = 0x0900, "CL_PLATFORM_PROFILE", "`FULL_PROFILE` or `EMBEDDED_PROFILE`.";
    Extensions = 0x0904, "CL_PLATFORM_EXTENSIONS", "The extensions that all its devices have.";
    ExtensionsWithVersion = 0x0907, "CL_PLATFORM_EXTENSIONS_WITH_VERSION", "Those extensions, each with its revision.";
    HostTimerResolution = 0x0905, "CL_PLATFORM_HOST_TIMER_RESOLUTION", "The tick of the host timer; zero without one.";
    IcdSuffixKhr = 0x0920, "CL_PLATFORM_ICD_SUFFIX_KHR", "The suffix of the vendor's own extension functions.";
}
