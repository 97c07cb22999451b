//! Flags and properties of new memory.

use ferrocl_info::Version;
use ferrocl_info::constants::MemFlags;

use crate::{Context, Error, Result};

const KERNEL_ACCESS: MemFlags =
    MemFlags::READ_WRITE.union(MemFlags::READ_ONLY).union(MemFlags::WRITE_ONLY);
const HOST_ACCESS: MemFlags =
    MemFlags::HOST_READ_ONLY.union(MemFlags::HOST_WRITE_ONLY).union(MemFlags::HOST_NO_ACCESS);

/// Flags and properties for a new buffer or image. Access that the flags forbid is an error.
///
/// ```
/// use ferrocl_core::{Buffer, MemOptions, constants::MemFlags, with_default};
///
/// with_default(|| {
///     let options = MemOptions::new(MemFlags::READ_ONLY | MemFlags::HOST_NO_ACCESS);
///     let table = Buffer::from_slice_with(&[1u8, 2, 3], &options)?;
///     assert!(table.to_vec().is_err());
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MemOptions {
    flags: MemFlags,
    /// Pairs, then 0.
    properties: Option<Vec<u64>>,
}

impl MemOptions {
    /// At most one flag for kernels' access and one for the host's, and `ALLOC_HOST_PTR` if wanted.
    /// The other flags follow from the constructor that is used.
    pub fn new(flags: MemFlags) -> Self {
        Self { flags, properties: None }
    }

    /// Adds OpenCL 3.0 memory properties, as names and values. Only extensions define any.
    ///
    /// # Safety
    ///
    /// Each value is what its extension asks for, and memory that it imports is used by nothing else.
    #[allow(unsafe_code)]
    #[doc(alias("clCreateBufferWithProperties", "clCreateImageWithProperties"))]
    #[must_use]
    pub unsafe fn with_properties(self, properties: &[(u64, u64)]) -> Self {
        let list = properties.iter().flat_map(|&(name, value)| [name, value]).chain([0]);
        Self { properties: Some(list.collect()), ..self }
    }

    /// The flags and the property list, once the context is known to take them.
    pub(crate) fn checked(&self, context: &Context) -> Result<(MemFlags, Option<&[u64]>)> {
        let flags = self.flags;
        let others = flags - KERNEL_ACCESS - HOST_ACCESS - MemFlags::ALLOC_HOST_PTR;
        if !others.is_empty() {
            return Err(Error::invalid(format!(
                "the flag {others} comes with a constructor: `from_slice` copies, `from_vec` uses \
                 host memory, and `svm` shares it"
            )));
        }
        for group in [flags & KERNEL_ACCESS, flags & HOST_ACCESS] {
            if group.bits().count_ones() > 1 {
                return Err(Error::invalid(format!("the flags {group} exclude each other")));
            }
        }
        let version = context.platform().api_version();
        if self.properties.is_some() {
            context.require("memory properties (OpenCL 3.0)", |_| Ok(version >= Version::V3_0))?;
        }
        if flags.intersects(HOST_ACCESS) {
            context.require("host access flags (OpenCL 1.2)", |_| Ok(version >= Version::V1_2))?;
        }
        Ok((flags, self.properties.as_deref()))
    }
}

impl Default for MemOptions {
    fn default() -> Self {
        Self::new(MemFlags::READ_WRITE)
    }
}
