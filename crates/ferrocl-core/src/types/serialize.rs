//! Serde support: a vector is written as the array of its lanes, and a half as an `f32`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Half, Lanes, Vector};

impl<T: Lanes<N>, const N: usize> Serialize for Vector<T, N>
where
    [T; N]: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_array().serialize(serializer)
    }
}

impl<'de, T: Lanes<N>, const N: usize> Deserialize<'de> for Vector<T, N>
where
    [T; N]: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <[T; N]>::deserialize(deserializer).map(Self::from_array)
    }
}

impl Serialize for Half {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f32(self.to_f32())
    }
}

impl<'de> Deserialize<'de> for Half {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f32::deserialize(deserializer).map(Self::from_f32)
    }
}
