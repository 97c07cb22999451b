//! Version numbers.

use core::{fmt, str::FromStr};

use crate::ParseError;
use crate::numeric::{VERSION_MAJOR_BITS, VERSION_MINOR_BITS, VERSION_PATCH_BITS};

const MAX_MAJOR: u32 = (1 << VERSION_MAJOR_BITS) - 1;
const MAX_MINOR: u32 = (1 << VERSION_MINOR_BITS) - 1;
const MAX_PATCH: u32 = (1 << VERSION_PATCH_BITS) - 1;
const MAJOR_SHIFT: u32 = VERSION_MINOR_BITS + VERSION_PATCH_BITS;

/// An ordered version of OpenCL, of OpenCL C or of an extension.
///
/// ```
/// use ferrocl_constants::Version;
///
/// assert_eq!(Version::find("OpenCL 3.0 CUDA 13.0.97"), Some(Version::V3_0));
/// assert!(Version::new(0, 9, 6) > "0.9.5".parse().unwrap());
/// ```
#[doc(alias = "cl_version")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Version(u32);

impl Version {
    /// OpenCL 1.0.
    pub const V1_0: Self = Self::new(1, 0, 0);
    /// OpenCL 1.1.
    pub const V1_1: Self = Self::new(1, 1, 0);
    /// OpenCL 1.2.
    pub const V1_2: Self = Self::new(1, 2, 0);
    /// OpenCL 2.0.
    pub const V2_0: Self = Self::new(2, 0, 0);
    /// OpenCL 2.1.
    pub const V2_1: Self = Self::new(2, 1, 0);
    /// OpenCL 2.2.
    pub const V2_2: Self = Self::new(2, 2, 0);
    /// OpenCL 3.0.
    pub const V3_0: Self = Self::new(3, 0, 0);
    /// OpenCL 3.1.
    pub const V3_1: Self = Self::new(3, 1, 0);

    /// A version from its parts, which saturate at 1023, 1023 and 4095.
    #[doc(alias = "CL_MAKE_VERSION")]
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        const fn at_most(part: u32, limit: u32) -> u32 {
            if part < limit { part } else { limit }
        }
        let major = at_most(major, MAX_MAJOR) << MAJOR_SHIFT;
        Self(major | at_most(minor, MAX_MINOR) << VERSION_PATCH_BITS | at_most(patch, MAX_PATCH))
    }

    /// The version that a packed `cl_version` stands for.
    pub const fn from_code(packed: u32) -> Self {
        Self(packed)
    }

    /// The packed `cl_version`.
    pub const fn code(self) -> u32 {
        self.0
    }

    /// The first number.
    #[doc(alias = "CL_VERSION_MAJOR")]
    pub const fn major(self) -> u32 {
        self.0 >> MAJOR_SHIFT
    }

    /// The second number.
    #[doc(alias = "CL_VERSION_MINOR")]
    pub const fn minor(self) -> u32 {
        self.0 >> VERSION_PATCH_BITS & MAX_MINOR
    }

    /// The third number.
    #[doc(alias = "CL_VERSION_PATCH")]
    pub const fn patch(self) -> u32 {
        self.0 & MAX_PATCH
    }

    /// The first `major.minor` in a driver's text, such as `OpenCL C 1.2 PoCL`.
    pub fn find(text: &str) -> Option<Self> {
        text.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(|word| {
            let mut parts = word.split('.');
            Some(Self::new(part(parts.next()?, MAX_MAJOR)?, part(parts.next()?, MAX_MINOR)?, 0))
        })
    }
}

fn part(digits: &str, limit: u32) -> Option<u32> {
    digits.parse().ok().filter(|&number| number <= limit)
}

impl FromStr for Version {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parts = text.trim().splitn(3, '.');
        let mut next =
            |absent, limit| part(parts.next().unwrap_or(absent), limit).ok_or(ParseError::VERSION);
        Ok(Self::new(next("", MAX_MAJOR)?, next("", MAX_MINOR)?, next("0", MAX_PATCH)?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major(), self.minor())?;
        match self.patch() {
            0 => Ok(()),
            patch => write!(f, ".{patch}"),
        }
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
