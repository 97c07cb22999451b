//! The values that queries yield, where Rust has no type for them.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

use crate::Version;
use crate::constants::{AffinityDomain, ChannelOrder, ChannelType, PartitionProperty};
use crate::sys::*;

/// A version as a driver words it, such as `OpenCL 3.0 CUDA`. It is a `str`, and compares with a
/// [`Version`].
///
/// ```
/// let version = ferrocl_info::default_device()?.version()?;
/// assert!(version.starts_with("OpenCL") && version >= ferrocl_info::Version::V1_0);
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VersionText(pub(crate) String);

impl VersionText {
    /// The number in the text.
    pub fn number(&self) -> Option<Version> {
        Version::find(&self.0)
    }
}

impl Deref for VersionText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<VersionText> for String {
    fn from(version: VersionText) -> Self {
        version.0
    }
}

impl PartialEq<Version> for VersionText {
    fn eq(&self, other: &Version) -> bool {
        self.number() == Some(*other)
    }
}

impl PartialOrd<Version> for VersionText {
    fn partial_cmp(&self, other: &Version) -> Option<Ordering> {
        Some(self.number()?.cmp(other))
    }
}

impl fmt::Display for VersionText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The extensions of a platform or device, in the driver's order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(pub(crate) Vec<String>);

impl Extensions {
    /// Whether one has exactly this name.
    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|extension| extension == name)
    }

    /// Their names.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }
}

impl fmt::Display for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.join(" "))
    }
}

/// An extension, language, feature or built-in kernel, with its version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NameVersion {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: Version,
}

impl From<&cl_name_version> for NameVersion {
    fn from(raw: &cl_name_version) -> Self {
        let bytes = raw.name.map(|c| c.to_ne_bytes()[0]);
        let name = crate::decode::text(bytes.split(|&byte| byte == 0).next().unwrap_or_default());
        Self { name, version: Version::from_code(raw.version) }
    }
}

/// The layout of a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    /// Its channels.
    pub order: ChannelOrder,
    /// How they are stored.
    pub channel_type: ChannelType,
}

impl From<cl_image_format> for ImageFormat {
    fn from(raw: cl_image_format) -> Self {
        Self {
            order: raw.image_channel_order.into(),
            channel_type: raw.image_channel_data_type.into(),
        }
    }
}

impl From<ImageFormat> for cl_image_format {
    fn from(ImageFormat { order, channel_type }: ImageFormat) -> Self {
        Self { image_channel_order: order.code(), image_channel_data_type: channel_type.code() }
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.order, self.channel_type)
    }
}

/// A way to split a device.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Partition {
    /// Into as many sub-devices of this many compute units as fit.
    Equally(u32),
    /// Into sub-devices of these numbers of compute units.
    ByCounts(Vec<u32>),
    /// Along this level of the memory hierarchy.
    ByAffinityDomain(AffinityDomain),
    /// A vendor's own way, as its property list.
    Other(Vec<isize>),
}

impl Partition {
    pub(crate) fn from_properties(list: &[isize]) -> Option<Self> {
        let (&way, values) = list.split_first()?;
        let counts = values.iter().take_while(|&&count| count != 0).map(|&count| count as u32);
        Some(match (way.into(), values) {
            (PartitionProperty::ByCountsListEnd, _) => return None,
            (PartitionProperty::Equally, &[units, ..]) => Self::Equally(units as u32),
            (PartitionProperty::ByCounts, _) => Self::ByCounts(counts.collect()),
            (PartitionProperty::ByAffinityDomain, &[domain, ..]) => {
                Self::ByAffinityDomain((domain as u64).into())
            }
            _ => Self::Other(list.to_vec()),
        })
    }

    /// The property list that `clCreateSubDevices` takes, with its closing zero.
    pub fn to_properties(&self) -> Vec<cl_device_partition_property> {
        let mut list = match self {
            Self::Equally(units) => vec![PartitionProperty::Equally.code(), *units as isize],
            Self::ByCounts(counts) => {
                let counts = counts.iter().map(|&count| count as isize);
                [PartitionProperty::ByCounts.code()].into_iter().chain(counts).chain([0]).collect()
            }
            Self::ByAffinityDomain(domain) => {
                vec![PartitionProperty::ByAffinityDomain.code(), domain.bits() as isize]
            }
            Self::Other(list) => list.clone(),
        };
        list.push(0);
        list
    }
}

/// The id of a device or driver. It displays in the usual five groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Uuid(pub [u8; 16]);

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = format!("{:032x}", u128::from_be_bytes(self.0));
        write!(f, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
    }
}

/// A device's address on the PCI bus. It displays as `lspci -D` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PciBusInfo {
    /// The domain.
    pub domain: u32,
    /// The bus.
    pub bus: u32,
    /// The device.
    pub device: u32,
    /// The function.
    pub function: u32,
}

impl From<cl_device_pci_bus_info_khr> for PciBusInfo {
    fn from(raw: cl_device_pci_bus_info_khr) -> Self {
        Self {
            domain: raw.pci_domain,
            bus: raw.pci_bus,
            device: raw.pci_device,
            function: raw.pci_function,
        }
    }
}

impl fmt::Display for PciBusInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}:{:02x}:{:02x}.{:x}", self.domain, self.bus, self.device, self.function)
    }
}

/// Which integer dot products run in hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DotProductAcceleration {
    /// Of two signed inputs.
    pub signed: bool,
    /// Of two unsigned inputs.
    pub unsigned: bool,
    /// Of one of each.
    pub mixed: bool,
    /// Of two signed inputs, with a saturating sum.
    pub saturating_signed: bool,
    /// Of two unsigned inputs, with a saturating sum.
    pub saturating_unsigned: bool,
    /// Of one of each, with a saturating sum.
    pub saturating_mixed: bool,
}

impl From<cl_device_integer_dot_product_acceleration_properties> for DotProductAcceleration {
    fn from(raw: cl_device_integer_dot_product_acceleration_properties) -> Self {
        Self {
            signed: raw.signed_accelerated != CL_FALSE,
            unsigned: raw.unsigned_accelerated != CL_FALSE,
            mixed: raw.mixed_signedness_accelerated != CL_FALSE,
            saturating_signed: raw.accumulating_saturating_signed_accelerated != CL_FALSE,
            saturating_unsigned: raw.accumulating_saturating_unsigned_accelerated != CL_FALSE,
            saturating_mixed: raw.accumulating_saturating_mixed_signedness_accelerated != CL_FALSE,
        }
    }
}
