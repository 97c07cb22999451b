//! Look-up, display and parsing, shared by every enum and flag set.

use core::fmt;

const LONGEST_NAME: usize = 63;

/// One constant: its code, names and description.
pub struct Entry {
    code: i64,
    c_names: &'static [&'static str],
    description: &'static str,
    name: [u8; LONGEST_NAME],
    name_len: u8,
}

static UNKNOWN: Entry = Entry::new(0, "", &["UNKNOWN"], "Not a value that has a name.");

impl Entry {
    pub(crate) const fn new(
        code: i64,
        prefix: &str,
        c_names: &'static [&'static str],
        description: &'static str,
    ) -> Self {
        let short = without_prefix(c_names[0], prefix);
        let len = short.len();
        let mut name = [0; LONGEST_NAME];
        let mut i = 0;
        while i < len {
            name[i] = kebab(short[i]);
            i += 1;
        }
        Self { code, c_names, description, name, name_len: len as u8 }
    }

    /// The number that stands for it in C.
    pub fn code(&self) -> i64 {
        self.code
    }

    /// Its name in C.
    pub fn c_name(&self) -> &'static str {
        self.c_names[0]
    }

    /// All its names in C: a few codes have two.
    pub fn c_names(&self) -> &'static [&'static str] {
        self.c_names
    }

    /// Its short kebab-case name.
    pub fn name(&self) -> &str {
        str::from_utf8(&self.name[..self.name_len.into()]).unwrap_or_default()
    }

    /// One line on what it means.
    pub fn description(&self) -> &'static str {
        self.description
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.c_name(), self.code)
    }
}

const fn kebab(byte: u8) -> u8 {
    match byte {
        b'_' => b'-',
        b'A'..=b'Z' => byte | 0x20,
        _ => byte,
    }
}

/// Drops the type's prefix, or only `CL_` from a stray such as `CL_DRIVER_VERSION`.
const fn without_prefix(c_name: &'static str, prefix: &str) -> &'static [u8] {
    let (name, prefix) = (c_name.as_bytes(), prefix.as_bytes());
    let (mut shared, shortest) = (0, if name.len() < prefix.len() { 0 } else { prefix.len() });
    while shared < shortest && name[shared] == prefix[shared] {
        shared += 1;
    }
    name.split_at(if shared == prefix.len() { shared } else { "CL_".len() }).1
}

/// The constants of one enum or flag set.
///
/// ```
/// let entry = ferrocl_constants::DeviceInfo::TABLE.entry(0x102A).unwrap();
/// assert_eq!(entry.c_names(), ["CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", "CL_DEVICE_QUEUE_PROPERTIES"]);
/// ```
#[derive(Debug)]
pub struct Table {
    type_name: &'static str,
    prefix: &'static str,
    entries: &'static [Entry],
}

impl Table {
    pub(crate) const fn new(
        type_name: &'static str,
        prefix: &'static str,
        entries: &'static [Entry],
    ) -> Self {
        Self { type_name, prefix, entries }
    }

    /// The name of the Rust type.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// Every constant of the type.
    pub fn entries(&self) -> &'static [Entry] {
        self.entries
    }

    /// The constant with this code.
    pub fn entry(&self, code: i64) -> Option<&'static Entry> {
        self.entries.iter().find(|entry| entry.code == code)
    }

    /// The named single bits that are set in `bits`, and the bits that have no name.
    pub fn split_bits(&self, bits: u64) -> (impl Iterator<Item = &'static Entry> + use<>, u64) {
        let is_set = move |entry: &&Entry| {
            (entry.code as u64).is_power_of_two() && bits & entry.code as u64 != 0
        };
        let named = self.entries.iter().filter(is_set);
        (named.clone(), named.fold(bits, |rest, entry| rest & !(entry.code as u64)))
    }

    pub(crate) fn entry_or_unknown(&self, code: i64) -> &'static Entry {
        self.entry(code).unwrap_or(&UNKNOWN)
    }

    pub(crate) fn position(&'static self, name: &str) -> Result<usize, ParseError> {
        let name = name.trim();
        let is = |known: &[u8]| known.iter().copied().map(kebab).eq(name.bytes().map(kebab));
        let names = |c_name: &&'static str| {
            is(c_name.as_bytes()) || is(without_prefix(c_name, self.prefix))
        };
        let found = self.entries.iter().position(|entry| entry.c_names.iter().any(names));
        found.ok_or(ParseError { table: Some(self) })
    }

    pub(crate) fn parse_bits(&'static self, names: &str) -> Result<u64, ParseError> {
        let mut bits = 0;
        for name in names.split(['|', ',']).map(str::trim) {
            let hex = name.strip_prefix("0x").and_then(|hex| u64::from_str_radix(hex, 16).ok());
            bits |= match hex {
                Some(unnamed) => unnamed,
                None if name == "0" => 0,
                None => self.entries[self.position(name)?].code as u64,
            };
        }
        Ok(bits)
    }

    pub(crate) fn write_code(&self, code: i64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entry(code) {
            Some(entry) => f.pad(entry.c_name()),
            None if code < 0 => write!(f, "{code}"),
            None => write!(f, "{code:#x}"),
        }
    }

    pub(crate) fn write_bits(&self, bits: u64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entry) = self.entry(bits as i64) {
            return f.pad(entry.c_name());
        }
        let (named, unnamed) = self.split_bits(bits);
        let mut separator = "";
        for entry in named {
            write!(f, "{separator}{}", entry.c_name())?;
            separator = " | ";
        }
        match (bits, unnamed) {
            (0, _) => f.pad("0"),
            (_, 0) => Ok(()),
            _ => write!(f, "{separator}{unnamed:#x}"),
        }
    }
}

/// Text that names no constant of the wanted type, or is no version.
#[derive(Clone, Copy)]
pub struct ParseError {
    table: Option<&'static Table>,
}

impl ParseError {
    pub(crate) const VERSION: Self = Self { table: None };
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        let Some(table) = self.table else {
            return f.write_str("not a version; expected one such as 1.2 or 0.9.5");
        };
        write!(f, "not a name of {}; expected", table.type_name)?;
        for (index, entry) in table.entries.iter().take(SHOWN).enumerate() {
            write!(f, "{} {}", if index == 0 { "" } else { "," }, entry.name())?;
        }
        match table.entries.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, " or one of {more} more"),
        }
    }
}

impl fmt::Debug for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ParseError({self})")
    }
}

impl PartialEq for ParseError {
    fn eq(&self, other: &Self) -> bool {
        self.table.map(Table::type_name) == other.table.map(Table::type_name)
    }
}

impl Eq for ParseError {}

impl core::error::Error for ParseError {}
