//! The query tables. One row makes a getter, its search alias and its line in a report.
//!
//! A row reads `getter: Type = Constant "C_NAME", since VERSION, with "extension";`, where either
//! the version or the extension offers the query. `Type as Wrapper` decodes through a wrapper. A
//! row named `_` is only reported.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::time::Duration;

use crate::constants::*;
use crate::decode::{Address, Decode, ProfilingTime, StaticNames, Tick};
use crate::source::{Query, Source};
use crate::*;

/// A query as a report makes it.
pub(crate) struct Row {
    pub query: Query,
    pub read: fn(&Source, &Query) -> Result<Value>,
}

impl Source<'_> {
    pub(crate) fn get<T: Decode>(&self, query: &Query) -> Result<T> {
        self.check_offered(query)?;
        T::decode(self, query)
    }
}

fn read<T: Decode + Into<Value>>(source: &Source, query: &Query) -> Result<Value> {
    T::decode(source, query).map(T::into)
}

/// A `&'static Query`.
macro_rules! query {
    (@some) => { None };
    (@some $value:expr) => { Some($value) };
    ($constant:expr, $name:literal $(, since $since:ident)? $(, with $extension:literal)?) => {
        &const {
            $crate::source::Query {
                code: $constant.code(),
                name: $name,
                since: $crate::queries::query!(@some $($crate::Version::$since)?),
                extension: $crate::queries::query!(@some $($extension)?),
            }
        }
    };
}
pub(crate) use query;

macro_rules! getter {
    ($(#[$meta:meta])* _ $($rest:tt)*) => {};
    (
        $(#[$meta:meta])* $getter:ident $source:ident($($param:ident: $Param:ty)?)
        $Type:ty $(as $Wrapper:ty)?, $query:expr
    ) => {
        $(#[$meta])*
        pub fn $getter(&self $(, $param: $Param)?) -> Result<$Type> {
            self.$source($($param)?)?.get($query) $(.map(|wrapper: $Wrapper| wrapper.0))?
        }
    };
}

macro_rules! reader {
    ($Type:ty) => {
        read::<$Type>
    };
    ($Type:ty as $Wrapper:ty) => {
        read::<$Wrapper>
    };
}

macro_rules! queries {
    (
        $ROWS:ident: $Constants:ident for $Handle:ident::$source:ident $params:tt;
        $(
            $(#[doc = $doc:literal])+
            $getter:tt: $Type:ty $(as $Wrapper:ty)? = $Constant:ident $name:literal $(| $alias:literal)?
            $(, since $since:ident)? $(, with $extension:literal)?;
        )+
    ) => {
        impl $Handle {
            $(getter! {
                $(#[doc = $doc])+
                $(#[doc = concat!("\n Core from [`Version::", stringify!($since), "`].")])?
                $(#[doc = concat!("\n Offered by `", $extension, "`.")])?
                #[doc(alias = $name $(, alias = $alias)?)]
                $getter $source $params $Type $(as $Wrapper)?,
                query!($Constants::$Constant, $name $(, since $since)? $(, with $extension)?)
            })+
        }

        pub(crate) static $ROWS: &[Row] = &[$(Row {
            query: *query!($Constants::$Constant, $name $(, since $since)? $(, with $extension)?),
            read: reader!($Type $(as $Wrapper)?),
        }),+];
    };
}

pub(crate) mod device;
pub(crate) mod device_data;
pub(crate) mod device_extensions;
pub(crate) mod execution;
pub(crate) mod memory;
pub(crate) mod platform;
pub(crate) mod program;
