//! Names of arrays and generic structs, which are put together at compile time.

const CAPACITY: usize = 256;

/// A string that `const` code can add to.
pub struct Name {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Name {
    /// A name that starts with `text`.
    pub const fn of(text: &str) -> Self {
        Self { bytes: [0; CAPACITY], len: 0 }.text(text)
    }

    /// Appends `text`.
    pub const fn text(mut self, text: &str) -> Self {
        assert!(self.len + text.len() <= CAPACITY, "a ClType's name may have at most 256 bytes");
        let free = self.bytes.split_at_mut(self.len).1;
        free.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        self.len += text.len();
        self
    }

    /// Appends `number` in decimal.
    pub const fn number(self, number: u64) -> Self {
        let leading = if number < 10 { self } else { self.number(number / 10) };
        leading.text(["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][(number % 10) as usize])
    }

    /// The name so far.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}

/// `str::starts_with`, which is not `const`.
pub(super) const fn starts_with(text: &str, prefix: &str) -> bool {
    let (text, prefix, mut same) = (text.as_bytes(), prefix.as_bytes(), 0);
    while same < text.len() && same < prefix.len() && text[same] == prefix[same] {
        same += 1;
    }
    same == prefix.len()
}
