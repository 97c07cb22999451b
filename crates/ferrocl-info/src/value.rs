//! The answer to any query, as a report holds it.

use std::ffi::c_void;
use std::fmt;
use std::ptr::NonNull;
use std::time::Duration;

use crate::constants::*;
use crate::decode::{Address, ProfilingTime, StaticNames, Tick};
use crate::*;

/// The answer to a query. An enum is its C name and a flag set is a list of them; a code or bit
/// with no name stays a number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// No object.
    Absent,
    /// Yes or no.
    Bool(bool),
    /// A count, size or code.
    Number(i128),
    /// A time.
    Duration(Duration),
    /// Text, a name, a version or an object's address.
    Text(String),
    /// Several values.
    List(Vec<Value>),
    /// A value with named parts.
    Record(Vec<(&'static str, Value)>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("none"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Duration(time) => write!(f, "{time:?}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) if items.is_empty() => f.write_str("none"),
            Self::List(items) => join(f, ", ", &mut items.iter()),
            Self::Record(parts) => join(f, " ", &mut parts.iter().map(|(_, value)| value)),
        }
    }
}

fn join(
    f: &mut fmt::Formatter<'_>,
    separator: &str,
    values: &mut dyn Iterator<Item = &Value>,
) -> fmt::Result {
    for (index, value) in values.enumerate() {
        write!(f, "{}{value}", if index == 0 { "" } else { separator })?;
    }
    Ok(())
}

fn named(table: &Table, code: i64) -> Value {
    table.entry(code).map_or(Value::Number(code.into()), |entry| Value::Text(entry.c_name().into()))
}

fn flags(table: &Table, bits: u64) -> Value {
    let (named, unnamed) = table.split_bits(bits);
    let mut list: Vec<_> = named.map(|entry| Value::Text(entry.c_name().into())).collect();
    if unnamed != 0 {
        list.push(unnamed.into());
    }
    Value::List(list)
}

fn address(object: *mut c_void) -> Value {
    if object.is_null() { Value::Absent } else { Value::Text(format!("{object:p}")) }
}

fn property(key: Value, value: Value) -> Value {
    Value::Record(vec![("key", key), ("value", value)])
}

macro_rules! convert {
    ($($($Type:ty),+ => |$value:ident| $convert:expr;)+) => {$($(
        impl From<$Type> for Value {
            fn from($value: $Type) -> Self {
                $convert
            }
        }
    )+)+};
}

macro_rules! convert_constants {
    ($helper:ident: $($Type:ty),+) => {
        convert!($($Type => |value| $helper(<$Type>::TABLE, value.code() as _);)+);
    };
}

convert_constants!(named: MemCacheType, LocalMemType, CommandType, MemObjectType, AddressingMode);
convert_constants!(named: FilterMode, ProgramBinaryType, AddressQualifier, AccessQualifier);
convert_constants!(named: BuildStatus, PartitionProperty, ContextProperty, ChannelOrder, ChannelType);
convert_constants!(flags: DeviceType, FpConfig, ExecCapabilities, SvmCapabilities, AtomicCapabilities);
convert_constants!(flags: DeviceEnqueueCapabilities, IntegerDotProductCapabilities, AffinityDomain);
convert_constants!(flags: CommandBufferCapabilities, FeatureCapabilitiesIntel, QueueProperties);
convert_constants!(flags: MemFlags, TypeQualifier);

convert! {
    bool => |truth| Value::Bool(truth);
    u8, u32, u64, usize, isize => |number| Value::Number(number as i128);
    Duration => |time| Value::Duration(time);
    String => |text| Value::Text(text);
    Version, VersionText, Uuid, PciBusInfo => |value| Value::Text(value.to_string());
    Tick, ProfilingTime, StaticNames, Extensions => |wrapper| wrapper.0.into();
    [usize; 3], [u8; 8] => |array| array.to_vec().into();
    Address => |object| address(object.0);
    NonNull<c_void> => |pointer| address(pointer.as_ptr());
    Device, ContextHandle, QueueHandle, MemHandle, ProgramHandle => |object| address(object.as_raw());
    (u64, u64), (ContextProperty, isize) => |pair| property(pair.0.into(), pair.1.into());
    ExecutionStatus => |status| match status {
        ExecutionStatus::Failed(code) => named(ErrorCode::TABLE, code.into()),
        stage => Value::Text(stage.c_name().into()),
    };
    NameVersion => |item| Value::Record(vec![("name", item.name.into()), ("version", item.version.into())]);
    ImageFormat => |format| {
        Value::Record(vec![("order", format.order.into()), ("channel_type", format.channel_type.into())])
    };
    Partition => |partition| match partition {
        Partition::Equally(units) => property(PartitionProperty::Equally.into(), units.into()),
        Partition::ByCounts(counts) => property(PartitionProperty::ByCounts.into(), counts.into()),
        Partition::ByAffinityDomain(domain) => property(PartitionProperty::ByAffinityDomain.into(), domain.into()),
        Partition::Other(list) => list.into(),
    };
    DotProductAcceleration => |fast| {
        let kinds = [
            (fast.signed, "signed"),
            (fast.unsigned, "unsigned"),
            (fast.mixed, "mixed"),
            (fast.saturating_signed, "saturating-signed"),
            (fast.saturating_unsigned, "saturating-unsigned"),
            (fast.saturating_mixed, "saturating-mixed"),
        ];
        Value::List(kinds.iter().filter(|kind| kind.0).map(|kind| Value::Text(kind.1.into())).collect())
    };
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        // A plain loop compiles much faster than `collect`, and there is one for each `T`.
        let mut list = Vec::with_capacity(items.len());
        for item in items {
            list.push(item.into());
        }
        Self::List(list)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(item: Option<T>) -> Self {
        item.map_or(Self::Absent, T::into)
    }
}
