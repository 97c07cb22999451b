//! The byte format of cache entries and exported binaries, and the digest that guards them.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use twox_hash::XxHash3_128;

const MAGIC: &[u8; 7] = b"ferrocl";
/// Raise it with any change to what is written. Exported binaries of every format must still load.
const FORMAT: u8 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Digest(u128);

impl Digest {
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self(XxHash3_128::oneshot(bytes))
    }

    /// A digest that no other process or call has, or can guess.
    pub(super) fn random() -> Self {
        let half = || u128::from(RandomState::new().hash_one(std::process::id()));
        Self(half() << 64 | half())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Writes values so that no two sequences of them give the same bytes.
#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn number(&mut self, number: usize) -> &mut Self {
        self.0.extend((number as u64).to_le_bytes());
        self
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len()).0.extend(bytes);
        self
    }

    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    pub(super) fn key(&mut self, digest: Digest) -> &mut Self {
        self.0.extend(digest.0.to_le_bytes());
        self
    }

    pub(super) fn digest_of(&mut self, bytes: &[u8]) -> &mut Self {
        self.key(Digest::of(bytes))
    }

    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl FnMut(T, &mut Self),
    ) -> &mut Self {
        let items = items.into_iter();
        self.number(items.len());
        items.for_each(|item| write(item, self));
        self
    }

    pub(super) fn digest(&self) -> Digest {
        Digest::of(&self.0)
    }

    /// What was written, behind a header with the format's version and a checksum.
    pub(super) fn seal(&self) -> Vec<u8> {
        [&MAGIC[..], &[FORMAT], &self.digest().0.to_le_bytes(), &self.0].concat()
    }
}

/// Reads what a [`Writer`] wrote. Every method gives `None` for bytes that do not fit.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Checks the header that [`Writer::seal`] wrote. The error completes "the bytes ...".
    pub(super) fn unseal(bytes: &'a [u8]) -> Result<Self, &'static str> {
        let mut reader = match bytes.strip_prefix(MAGIC) {
            Some([FORMAT, rest @ ..]) => Self(rest),
            Some([_, ..]) => return Err("were written by another version of ferrocl"),
            _ => return Err("were not written by ferrocl"),
        };
        let is_whole = reader.key().is_some_and(|checksum| checksum == Digest::of(reader.0));
        if is_whole { Ok(reader) } else { Err("are truncated or damaged") }
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        u64::from_le_bytes(self.array()?).try_into().ok()
    }

    pub(super) fn bytes(&mut self) -> Option<&'a [u8]> {
        let len: usize = self.number()?;
        self.0.split_off(..len)
    }

    pub(super) fn text(&mut self) -> Option<String> {
        str::from_utf8(self.bytes()?).ok().map(str::to_owned)
    }

    pub(super) fn key(&mut self) -> Option<Digest> {
        self.array().map(|bytes| Digest(u128::from_le_bytes(bytes)))
    }

    /// Nothing is reserved from the stated length, so a false one costs no memory.
    pub(super) fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        (0..self.number::<usize>()?).map(|_| read(self)).collect()
    }
}
