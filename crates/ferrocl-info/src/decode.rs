//! Turns a driver's answer into a Rust type.
//!
//! Invariant: each row in `queries` pairs a query with the type that the specification gives it,
//! so what is decoded as an object or a string is one.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use std::time::Duration;

use crate::constants::*;
use crate::source::{Query, Source, Subject};
use crate::sys::*;
use crate::*;

type Raw = *mut c_void;

/// A type that a query yields.
pub(crate) trait Decode: Sized {
    fn decode(source: &Source, query: &Query) -> Result<Self>;
}

/// An object that a report names without holding it.
pub(crate) struct Address(pub Raw);

/// Names that the driver gives as pointers to its own strings.
pub(crate) struct StaticNames(pub Vec<String>);

/// Rows of: Rust type, `fixed` value or `list` of a C type, conversion.
macro_rules! decode {
    ($($Type:ty = $shape:ident $C:ty, $convert:expr;)+) => {$(
        impl Decode for $Type {
            fn decode(source: &Source, query: &Query) -> Result<Self> {
                source.$shape::<$C>(query).map($convert)
            }
        }
    )+};
    ($C:ty: $($Type:ty),+) => {
        decode!($($Type = fixed $C, <$Type>::from;)+);
    };
}

decode!(u32: u32, MemCacheType, LocalMemType, CommandType, MemObjectType, AddressingMode);
decode!(u32: FilterMode, ProgramBinaryType, AddressQualifier, AccessQualifier);
decode!(i32: BuildStatus, ExecutionStatus);
decode!(u64: u64, DeviceType, FpConfig, ExecCapabilities, SvmCapabilities, AtomicCapabilities);
decode!(u64: DeviceEnqueueCapabilities, IntegerDotProductCapabilities, AffinityDomain, MemFlags);
decode!(u64: CommandBufferCapabilities, FeatureCapabilitiesIntel, QueueProperties, TypeQualifier);

decode! {
    usize = fixed usize, usize::from;
    bool = fixed cl_bool, |truth| truth != CL_FALSE;
    Version = fixed cl_version, Version::from_code;
    // The timer resolutions that are a `size_t` have their own row type.
    Duration = fixed u64, Duration::from_nanos;
    Tick = fixed usize, |nanoseconds| Tick(Duration::from_nanos(nanoseconds as u64));
    [usize; 3] = fixed [usize; 3], |sizes| sizes;
    [u8; 8] = fixed [u8; 8], |bytes| bytes;
    Uuid = fixed [u8; 16], Uuid;
    Address = fixed Raw, Address;
    Option<NonNull<c_void>> = fixed Raw, NonNull::new;
    ImageFormat = fixed cl_image_format, ImageFormat::from;
    PciBusInfo = fixed cl_device_pci_bus_info_khr, PciBusInfo::from;
    DotProductAcceleration = fixed cl_device_integer_dot_product_acceleration_properties, Into::into;
    Vec<u8> = list u8, |list| list;
    Vec<u32> = list u32, |list| list;
    Vec<usize> = list usize, |list| list;
    Vec<isize> = list isize, |list| list.into_iter().take_while(|&entry| entry != 0).collect();
    Vec<(u64, u64)> = list u64, |list| pairs(&list).collect();
    Vec<(ContextProperty, isize)> = list isize, |list| pairs(&list).map(|(key, value)| (key.into(), value)).collect();
    Vec<PartitionProperty> = list isize, |list| list.into_iter().filter(|&way| way != 0).map(Into::into).collect();
    Option<Partition> = list isize, |list| Partition::from_properties(&list);
    Vec<NameVersion> = list cl_name_version, |list| list.iter().map(NameVersion::from).collect();
    Vec<String> = list u8, |bytes| names(&bytes);
    Extensions = list u8, |bytes| Extensions(names(&bytes));
    VersionText = list u8, |bytes| VersionText(text(&bytes).trim_end().into());
}

/// A `Duration` that C gives as a `size_t`.
pub(crate) struct Tick(pub Duration);

/// A time in a command's profile, which not every driver counts in nanoseconds.
pub(crate) struct ProfilingTime(pub Duration);

impl Decode for ProfilingTime {
    fn decode(source: &Source, query: &Query) -> Result<Self> {
        let count = source.fixed(query)?;
        if source.platform.driver().is_placeholder_time(count) {
            return Err(Error::Unsupported { query: query.name, feature: "a profiling clock" });
        }
        Ok(Self(source.platform.profiling_unit().times(count)))
    }
}

/// The keys and values of a property list, up to its closing zero.
fn pairs<T: Copy + Default + PartialEq>(list: &[T]) -> impl Iterator<Item = (T, T)> {
    list.chunks_exact(2).map(|pair| (pair[0], pair[1])).take_while(|(key, _)| *key != T::default())
}

/// A C string's text. A NUL inside it shows as U+FFFD, as a byte that is not UTF-8 does.
pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').replace('\0', "\u{FFFD}")
}

fn names(bytes: &[u8]) -> Vec<String> {
    text(bytes).split([' ', ';']).filter(|name| !name.is_empty()).map(String::from).collect()
}

impl Decode for String {
    fn decode(source: &Source, query: &Query) -> Result<Self> {
        let text = text(&source.list(query)?);
        Ok(match source.subject {
            // Drivers pad the names of their hardware. Sources and logs stay as they are.
            Subject::Platform | Subject::Device(_) => text.trim().into(),
            _ => text,
        })
    }
}

impl Decode for StaticNames {
    fn decode(source: &Source, query: &Query) -> Result<Self> {
        let names = source.list::<Raw>(query)?.into_iter().filter(|name| !name.is_null());
        // SAFETY: by this file's invariant, each is a C string that the driver keeps.
        Ok(Self(
            names.map(|name| text(unsafe { CStr::from_ptr(name.cast()) }.to_bytes())).collect(),
        ))
    }
}

impl Decode for Vec<Device> {
    fn decode(source: &Source, query: &Query) -> Result<Self> {
        // SAFETY: by this file's invariant these are devices, which the queried object keeps alive.
        let retain = |raw| unsafe { Device::retain_raw(source.platform, raw) };
        source.list::<Raw>(query)?.into_iter().filter(|raw| !raw.is_null()).map(retain).collect()
    }
}

macro_rules! decode_handles {
    ($($Handle:ty),+) => {$(
        impl Decode for Option<$Handle> {
            fn decode(source: &Source, query: &Query) -> Result<Self> {
                let Some(raw) = NonNull::new(source.fixed::<Raw>(query)?) else { return Ok(None) };
                // SAFETY: by this file's invariant it is of this kind, and the queried object keeps it alive.
                unsafe { <$Handle>::retain_raw(source.platform, raw.as_ptr()) }.map(Some)
            }
        }

        impl Decode for $Handle {
            fn decode(source: &Source, query: &Query) -> Result<Self> {
                Option::decode(source, query)?.ok_or_else(|| no_object(query))
            }
        }
    )+};
}
decode_handles!(Device, ContextHandle, QueueHandle, MemHandle, ProgramHandle);

fn no_object(query: &Query) -> Error {
    Error::misuse(ErrorCode::InvalidValue, format!("the driver answered {} with null", query.name))
}
