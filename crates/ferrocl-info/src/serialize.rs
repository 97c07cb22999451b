//! Reports as serde's data.

use serde::{Serialize, Serializer};

use crate::{Field, Report, Value};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Absent => serializer.serialize_none(),
            Self::Bool(truth) => truth.serialize(serializer),
            Self::Number(number) => serialize_integer(*number, serializer),
            Self::Duration(time) => serialize_integer(time.as_nanos() as i128, serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Record(parts) => {
                serializer.collect_map(parts.iter().map(|(name, value)| (name, value)))
            }
        }
    }
}

/// Many formats have no 128-bit integers.
fn serialize_integer<S: Serializer>(number: i128, serializer: S) -> Result<S::Ok, S::Error> {
    match (u64::try_from(number), i64::try_from(number)) {
        (Ok(unsigned), _) => unsigned.serialize(serializer),
        (_, Ok(signed)) => signed.serialize(serializer),
        _ => number.serialize(serializer),
    }
}

/// A field is its value, or `{"error": "why"}`.
impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Ok(value) => value.serialize(serializer),
            Err(error) => serializer.collect_map([("error", error.to_string())]),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields().iter().map(|field| (field.name, field)))
    }
}
