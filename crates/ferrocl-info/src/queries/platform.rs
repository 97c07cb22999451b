//! Platform queries.

use super::*;

queries! {
    PLATFORM: PlatformInfo for Platform::subject();

    /// The platform's name.
    name: String = Name "CL_PLATFORM_NAME", since V1_0;
    /// Who made the driver.
    vendor: String = Vendor "CL_PLATFORM_VENDOR", since V1_0;
    /// The OpenCL version, followed by the vendor's own text.
    version: VersionText = Version "CL_PLATFORM_VERSION", since V1_0;
    /// The OpenCL version as a number.
    numeric_version: Version = NumericVersion "CL_PLATFORM_NUMERIC_VERSION", since V3_0;
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    profile: String = Profile "CL_PLATFORM_PROFILE", since V1_0;
    /// The extensions that all its devices have.
    extensions: Extensions = Extensions "CL_PLATFORM_EXTENSIONS", since V1_0;
    /// Those extensions, each with its revision.
    extensions_with_version: Vec<NameVersion> = ExtensionsWithVersion "CL_PLATFORM_EXTENSIONS_WITH_VERSION", since V3_0;
    /// The tick of the host timer; zero without one.
    host_timer_resolution: Duration = HostTimerResolution "CL_PLATFORM_HOST_TIMER_RESOLUTION", since V2_1;
    /// The suffix of the vendor's own extension functions.
    icd_suffix_khr: String = IcdSuffixKhr "CL_PLATFORM_ICD_SUFFIX_KHR", with "cl_khr_icd";
}
