//! The two macros that turn rows of (variant, code, C names, description) into types.
//!
//! They expand to as little as they can: the work is done once, by [`Table`](crate::Table).

/// The table of a type's rows, and what every type derives from it.
macro_rules! table {
    ($Type:ident, $prefix:literal, $($value:expr, $code:expr, [$($c_name:literal),+], $doc:literal;)+) => {
        impl $Type {
            /// The code, names and description of every value.
            pub const TABLE: &'static $crate::Table = {
                static ENTRIES: &[$crate::Entry] =
                    &[$($crate::Entry::new($code, $prefix, &[$($c_name),+], $doc)),+];
                &$crate::Table::new(stringify!($Type), $prefix, ENTRIES)
            };

            /// Every named value.
            pub const VALUES: &'static [Self] = &[$($value),+];

            /// Iterates over every named value.
            #[inline]
            pub fn values() -> core::iter::Copied<core::slice::Iter<'static, Self>> {
                Self::VALUES.iter().copied()
            }

            /// The name in C, or `"UNKNOWN"` if this is not one named value.
            #[inline]
            pub fn c_name(self) -> &'static str {
                Self::TABLE.entry_or_unknown(self.code() as i64).c_name()
            }

            /// The short kebab-case name, or `"unknown"` if this is not one named value.
            #[inline]
            pub fn name(self) -> &'static str {
                Self::TABLE.entry_or_unknown(self.code() as i64).name()
            }

            /// One line on what this value means.
            #[inline]
            pub fn description(self) -> &'static str {
                Self::TABLE.entry_or_unknown(self.code() as i64).description()
            }
        }

        impl strum::VariantArray for $Type {
            const VARIANTS: &'static [Self] = Self::VALUES;
        }
    };
}

/// An enum. `else Variant` adds a variant that keeps any other code.
macro_rules! codes {
    (
        $(#[$meta:meta])*
        $Type:ident: $Code:ty, prefix $prefix:literal $(, else $Other:ident)?;
        $($Variant:ident = $code:literal, $($c_name:literal)|+, $doc:literal;)+
    ) => {
        $(#[$meta])*
        ///
        /// It displays as its C name, and parses from that or its short name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $Type {
            $(#[doc = $doc] $(#[doc(alias = $c_name)])+ $Variant,)+
            $(#[doc = "Any other code, as the driver gave it."] $Other($Code),)?
        }

        table!($Type, $prefix, $(Self::$Variant, $code, [$($c_name),+], $doc;)+);

        impl $Type {
            /// The number that stands for this value in C.
            #[inline]
            pub const fn code(self) -> $Code {
                match self {
                    $(Self::$Variant => $code,)+
                    $(Self::$Other(code) => code,)?
                }
            }

            /// The named value with this code.
            #[inline]
            pub const fn from_code(code: $Code) -> Option<Self> {
                match code {
                    $($code => Some(Self::$Variant),)+
                    _ => None,
                }
            }

            /// Iterates over every named value.
            #[inline]
            pub fn iter() -> core::iter::Copied<core::slice::Iter<'static, Self>> {
                Self::values()
            }
        }

        $(impl From<$Code> for $Type {
            #[inline]
            fn from(code: $Code) -> Self {
                Self::from_code(code).unwrap_or(Self::$Other(code))
            }
        })?

        impl strum::IntoEnumIterator for $Type {
            type Iterator = core::iter::Copied<core::slice::Iter<'static, Self>>;

            #[inline]
            fn iter() -> Self::Iterator {
                Self::values()
            }
        }

        impl core::fmt::Display for $Type {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                Self::TABLE.write_code(self.code() as i64, f)
            }
        }

        impl core::str::FromStr for $Type {
            type Err = $crate::ParseError;

            #[inline]
            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Ok(Self::VALUES[Self::TABLE.position(name)?])
            }
        }
    };
}

/// A flag set over `cl_bitfield`.
macro_rules! flags {
    (
        $(#[$meta:meta])*
        $Type:ident, prefix $prefix:literal;
        $($FLAG:ident = $bits:expr, $c_name:literal, $doc:literal;)+
    ) => {
        $(#[$meta])*
        ///
        /// It displays as C names joined by `|`, and parses from those or the short names.
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $Type(u64);

        bitflags::bitflags! {
            impl $Type: u64 {
                $(#[doc = $doc] #[doc(alias = $c_name)] const $FLAG = $bits;)+
            }
        }

        table!($Type, $prefix, $(Self::$FLAG, $bits, [$c_name], $doc;)+);

        impl $Type {
            /// The bits, as C takes them.
            #[inline]
            pub const fn code(self) -> u64 {
                self.0
            }

            /// The set with these bits, if all are named. `From<u64>` keeps unknown bits.
            #[inline]
            pub const fn from_code(bits: u64) -> Option<Self> {
                Self::from_bits(bits)
            }
        }

        impl From<u64> for $Type {
            #[inline]
            fn from(bits: u64) -> Self {
                Self(bits)
            }
        }

        impl core::fmt::Display for $Type {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                Self::TABLE.write_bits(self.0, f)
            }
        }

        impl core::fmt::Debug for $Type {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                Self::TABLE.write_bits(self.0, f)
            }
        }

        impl core::str::FromStr for $Type {
            type Err = $crate::ParseError;

            #[inline]
            fn from_str(names: &str) -> Result<Self, Self::Err> {
                Self::TABLE.parse_bits(names).map(Self)
            }
        }
    };
}
