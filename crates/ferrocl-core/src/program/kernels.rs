//! A program's kernels: their names at once, and each one's signature when it is first needed.
//!
//! A signature can be read only from a kernel object, and making one costs rusticl a compilation.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};

use ferrocl_info::constants::{ErrorCode, Version};
use ferrocl_info::{KernelHandle, ProgramHandle, call, create};

use super::codec::{Reader, Writer};
use super::signature::as_written;
use super::target::c_string;
use super::{Built, Program, Signature};
use crate::error::Attempt;
use crate::{Error, Result};

/// Sorted by name.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct KernelTable(Vec<Entry>);

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    driver_name: String,
    signature: OnceLock<Arc<Signature>>,
}

impl KernelTable {
    pub(super) fn of(program: &ProgramHandle) -> Result<Self> {
        let mut names = names(program).attempting(|| "list the program's kernels".into())?;
        names.sort_by(|a, b| as_written(a).cmp(as_written(b)));
        let entry = |driver_name| Entry { driver_name, signature: OnceLock::new() };
        Ok(Self(names.into_iter().map(entry).collect()))
    }

    pub(super) fn driver_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|entry| entry.driver_name.as_str())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn write<'a>(&self, out: &'a mut Writer) -> &'a mut Writer {
        out.list(&self.0, |entry, out| {
            out.text(&entry.driver_name).list(entry.signature.get(), |known, out| known.write(out));
        })
    }

    pub(super) fn read(bytes: &mut Reader<'_>) -> Option<Self> {
        let entries = bytes.list(|bytes| {
            let driver_name = bytes.text()?;
            let mut known: Vec<_> = bytes.list(|bytes| Signature::read(&driver_name, bytes))?;
            let signature = known.pop().map(Arc::new).map(OnceLock::from).unwrap_or_default();
            Some(Entry { driver_name, signature })
        });
        entries.map(Self)
    }
}

impl Built {
    pub(super) fn signatures(&self) -> Result<Vec<&Arc<Signature>>> {
        self.kernels.0.iter().map(|entry| self.signature(entry, None)).collect()
    }

    /// Reads a kernel's signature from `other`, the same kernel in another program.
    pub(super) fn learn_signature(&self, driver_name: &str, other: &KernelHandle) -> Result<()> {
        let mut entries = self.kernels.0.iter().filter(|entry| entry.driver_name == driver_name);
        entries.try_for_each(|entry| self.signature(entry, Some(other)).map(drop))
    }

    fn signature<'a>(
        &self,
        entry: &'a Entry,
        kernel: Option<&KernelHandle>,
    ) -> Result<&'a Arc<Signature>> {
        if let Some(known) = entry.signature.get() {
            return Ok(known);
        }
        let name = &entry.driver_name;
        let kernel = kernel.cloned().map_or_else(|| create_kernel(&self.handle, name), Ok)?;
        let signature = Signature::of(name, &kernel, self.target.has_arg_info)
            .attempting(|| format!("read the parameters of kernel `{name}`"))?;
        Ok(entry.signature.get_or_init(|| Arc::new(signature)))
    }
}

impl Program {
    /// The names of its kernels, sorted.
    #[doc(alias = "CL_PROGRAM_KERNEL_NAMES")]
    pub fn kernel_names(&self) -> Vec<&str> {
        self.0.kernels.0.iter().map(|entry| as_written(&entry.driver_name)).collect()
    }

    /// The signature of the kernel called `name`.
    pub fn signature(&self, name: &str) -> Result<&Signature> {
        Ok(self.0.signature(self.entry(name)?, None)?)
    }

    /// The signatures of all its kernels, sorted by name.
    pub fn signatures(&self) -> Result<Vec<&Signature>> {
        Ok(self.0.signatures()?.into_iter().map(Arc::as_ref).collect())
    }

    /// A new driver object for the kernel called `name`, and its signature.
    pub(crate) fn create_kernel(&self, name: &str) -> Result<(KernelHandle, Arc<Signature>)> {
        let entry = self.entry(name)?;
        let handle = create_kernel(self, &entry.driver_name)?;
        let signature = self.0.signature(entry, Some(&handle))?.clone();
        Ok((handle, signature))
    }

    fn entry(&self, name: &str) -> Result<&Entry> {
        self.0.kernels.0.iter().find(|entry| as_written(&entry.driver_name) == name).ok_or_else(
            || {
                let known = match &self.kernel_names()[..] {
                    [] => "it has none; a kernel starts with `kernel void`".to_owned(),
                    names => format!("its kernels are `{}`", names.join("`, `")),
                };
                let message = format!("the program has no kernel `{name}`: {known}");
                Error::misuse(ErrorCode::InvalidKernelName, message)
            },
        )
    }
}

pub(super) fn create_kernel(program: &ProgramHandle, name: &str) -> Result<KernelHandle> {
    let (platform, text) = (program.platform(), c_string(name)?);
    // SAFETY: the name ends in a NUL, and the new reference goes to the handle.
    unsafe {
        create!(platform, clCreateKernel(program.as_raw(), text.as_ptr()))
            .map(|raw| KernelHandle::from_raw(platform, raw))
            .attempting(|| format!("create kernel `{name}`"))
    }
}

fn names(program: &ProgramHandle) -> ferrocl_info::Result<Vec<String>> {
    let (platform, raw, mut count) = (program.platform(), program.as_raw(), 0);
    // SAFETY: this only asks for the number.
    unsafe { call!(platform, clCreateKernelsInProgram(raw, 0, null_mut(), &mut count))? };
    if count == 0 {
        return Ok(Vec::new());
    } else if platform.api_version() >= Version::V1_2 {
        return program.kernel_names();
    }
    let mut kernels = vec![null_mut(); count as usize];
    // SAFETY: `kernels` has room for `count`, and each new reference goes to a handle.
    let kernels: Vec<_> = unsafe {
        call!(platform, clCreateKernelsInProgram(raw, count, kernels.as_mut_ptr(), null_mut()))?;
        kernels.into_iter().map(|kernel| KernelHandle::from_raw(platform, kernel)).collect()
    };
    kernels.iter().map(KernelHandle::function_name).collect()
}
