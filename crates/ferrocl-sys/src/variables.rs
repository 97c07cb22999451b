//! Every `FERROCL_` environment variable, and the one rule by which they are read.
//!
//! Space around a value is dropped, and an empty value counts as unset. Words are understood in any
//! letter case. Any other value is an error that names the variable and what it takes.

use std::ffi::OsString;

/// An environment variable of the library.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Its name.
    pub name: &'static str,
    /// Its valid values, to complete "give ...".
    takes: &'static str,
}

macro_rules! variables {
    ($($constant:ident = $name:literal takes $takes:literal;)+) => {
        $(
            #[doc = concat!("`", $name, "`: ", $takes, ".")]
            pub const $constant: Variable = Variable { name: $name, takes: $takes };
        )+
        /// All of them.
        pub const ALL: &[Variable] = &[$($constant),+];
    };
}

variables! {
    LIBRARY = "FERROCL_LIBRARY" takes "the name or path of an OpenCL library";
    DEVICE = "FERROCL_DEVICE" takes "a device's type, index or part of its name";
    CACHE = "FERROCL_CACHE" takes "a folder, or `off`";
    CACHE_LIMIT = "FERROCL_CACHE_LIMIT" takes "a whole number of MiB, such as 512";
    POOL = "FERROCL_POOL" takes "a whole number of MiB, or `off`";
    TRANSFER = "FERROCL_TRANSFER" takes "`auto`, `plain` or `staged`";
    TOOLBOX = "FERROCL_TOOLBOX" takes
        "any of `nvidia`, `portable` or `cpu`, `group=N` (1 or more), `no-sub-groups` and `no-shuffles`, with commas between them";
    TRACE = "FERROCL_TRACE" takes "the path of a file to write";
}

/// A variable holds a value that is not understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is `{value}`; give {takes}")]
pub struct InvalidValue {
    name: &'static str,
    value: String,
    takes: &'static str,
}

impl Variable {
    /// The value with its letter case kept, for a path or a name.
    pub fn get(self) -> Option<OsString> {
        let value = std::env::var_os(self.name)?;
        let value = value.into_string().map_or_else(|bytes| bytes, |text| text.trim().into());
        (!value.is_empty()).then_some(value)
    }

    /// What `parse` makes of the value in lower case. It returns `None` to refuse it.
    pub fn parse<T>(
        self,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, InvalidValue> {
        let Some(value) = self.get() else { return Ok(None) };
        let value = value.to_string_lossy().into_owned();
        match parse(&value.to_lowercase()) {
            None => Err(InvalidValue { name: self.name, value, takes: self.takes }),
            parsed => Ok(parsed),
        }
    }
}
