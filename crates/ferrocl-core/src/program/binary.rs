//! Programs as bytes: for the cache, and for shipping without source.
#![allow(unsafe_code)]

use std::ptr::null_mut;

use ferrocl_info::constants::ErrorCode;
use ferrocl_info::{Device, ProgramHandle, create};

use super::check::Prober;
use super::codec::{Reader, Writer};
use super::kernels::KernelTable;
use super::target::Target;
use super::{Built, Object, Program};
use crate::error::device_name;
use crate::{Context, Error, Result};

/// A driver's binaries, each with the name of its device.
#[derive(Debug, PartialEq)]
pub(super) struct Binaries(pub(super) Vec<(String, Vec<u8>)>);

impl Binaries {
    fn of(handle: &ProgramHandle, target: &Target) -> Result<Self> {
        let binaries = target.binaries_of(handle)?.into_iter();
        // By name: a driver may list a sub-device's parent, and like devices share a binary.
        let mut all: Vec<_> =
            binaries.map(|(device, bytes)| (device_name(&device), bytes)).collect();
        all.retain(|(_, binary)| !binary.is_empty());
        all.dedup_by(|a, b| a.0 == b.0);
        let all = Self(all);
        target.require("giving out this program as a binary", |device| {
            Ok(all.get(device).is_some())
        })?;
        Ok(all)
    }

    fn get(&self, device: &Device) -> Option<&[u8]> {
        let name = device_name(device);
        self.0.iter().find(|(made_for, _)| *made_for == name).map(|(_, binary)| &binary[..])
    }

    /// The devices of `context` that there is a binary for.
    fn target(&self, context: &Context) -> Result<Target> {
        let devices = context.devices().iter().filter(|device| self.get(device).is_some());
        let devices: Vec<_> = devices.cloned().collect();
        if devices.is_empty() {
            let wanted: Vec<_> = self.0.iter().map(|(name, _)| name.as_str()).collect();
            let found: Vec<_> = context.devices().iter().map(device_name).collect();
            let (wanted, found) = (wanted.join("`, `"), found.join("`, `"));
            return Err(invalid(format!("it is for `{wanted}`, and the context has `{found}`")));
        }
        Target::new(context, Some(&devices))
    }

    /// # Safety
    ///
    /// The driver of `target` made the binaries.
    unsafe fn load(&self, target: &Target) -> Result<ProgramHandle> {
        let binaries = target.devices.iter().map(|device| self.get(device).unwrap_or_default());
        // SAFETY: the caller vouches for them.
        unsafe { load(target, &binaries.collect::<Vec<_>>()) }
    }

    fn write<'a>(&self, out: &'a mut Writer) -> &'a mut Writer {
        out.list(&self.0, |(device, binary), out| _ = out.text(device).bytes(binary))
    }

    fn read(bytes: &mut Reader<'_>) -> Option<Self> {
        bytes.list(|bytes| Some((bytes.text()?, bytes.bytes()?.to_vec()))).map(Self)
    }
}

/// All that is needed to make a program again. Some drivers' binaries lose the signatures.
#[derive(Debug, PartialEq)]
pub(super) struct Executable {
    pub(super) binaries: Binaries,
    pub(super) flags: String,
    pub(super) kernels: KernelTable,
}

impl Executable {
    pub(super) fn of(built: &Built) -> Result<Self> {
        if !built.target.workarounds().binaries_keep_arg_info {
            built.signatures()?;
        }
        let binaries = Binaries::of(&built.handle, &built.target)?;
        Ok(Self { binaries, flags: built.flags.clone(), kernels: built.kernels.clone() })
    }

    /// # Safety
    ///
    /// The driver of `target` made the binaries, and the signatures are theirs.
    pub(super) unsafe fn build(self, target: Target) -> Result<Built> {
        // SAFETY: the caller vouches for the binaries.
        let handle = unsafe { self.binaries.load(&target)? };
        target.finish(&handle, &self.flags, "the binary")?;
        Ok(Built { flags: self.flags, ..Built::new(handle, target, self.kernels) })
    }

    pub(super) fn write<'a>(&self, out: &'a mut Writer) -> &'a mut Writer {
        self.kernels.write(self.binaries.write(out).text(&self.flags))
    }

    pub(super) fn read(bytes: &mut Reader<'_>) -> Option<Self> {
        Some(Self {
            binaries: Binaries::read(bytes)?,
            flags: bytes.text()?,
            kernels: KernelTable::read(bytes)?,
        })
    }
}

impl Program {
    /// The program as bytes for [`from_binary`](Self::from_binary), without its source.
    ///
    /// Beside the driver's binaries they hold a checksum, the signatures and what the typedefs
    /// stand for, so launches stay checked. [`ProgramHandle::binaries`] gives the driver's own.
    ///
    /// ```
    /// use ferrocl_core::{Program, with_default};
    ///
    /// with_default(|| {
    ///     let built = Program::build("kernel void clear(global int* x) { x[0] = 0; }")?;
    ///     let bytes = built.to_binary()?;
    ///     // SAFETY: this driver has just made the bytes.
    ///     unsafe { Program::from_binary(built.context(), &bytes)? }.kernel("clear")
    /// })?;
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn to_binary(&self) -> Result<Vec<u8>> {
        let mut out = Writer::default();
        Executable::of(&self.0)?.write(out.text("program"));
        self.export_answers(&mut out)?;
        Ok(out.seal())
    }

    /// Loads what [`to_binary`](Self::to_binary) made, for the devices of `context` that it suits.
    /// Bytes that are truncated, damaged or for another device are refused.
    ///
    /// # Safety
    ///
    /// The bytes must be from a source that you trust, made with a version of this driver. The
    /// checksum finds accidents, not forgeries, and a driver runs what it is given.
    #[doc(alias = "clCreateProgramWithBinary")]
    pub unsafe fn from_binary(context: &Context, bytes: &[u8]) -> Result<Self> {
        let (executable, prober) =
            unseal(bytes, "program", |r| Some((Executable::read(r)?, Prober::read(r)?)))?;
        let target = executable.binaries.target(context)?;
        // SAFETY: the caller vouches for the bytes.
        Ok(Built { prober, ..unsafe { executable.build(target)? } }.share())
    }

    /// Loads binaries in the driver's own format, one for each device that the program is for.
    ///
    /// # Safety
    ///
    /// Each must be whole, and from a source that you trust: several drivers crash on a truncated
    /// one. Launches are checked only as far as the driver still describes the parameters.
    pub unsafe fn from_driver_binaries(
        context: &Context,
        binaries: &[(&Device, &[u8])],
    ) -> Result<Self> {
        let devices: Vec<_> = binaries.iter().map(|&(device, _)| device.clone()).collect();
        let target = Target::new(context, Some(&devices))?;
        if target.devices.len() < devices.len() {
            return Err(invalid("a device is listed twice"));
        }
        let binary_for = |device| binaries.iter().find(|pair| pair.0 == device).map(|pair| pair.1);
        let binaries: Vec<_> = target.devices.iter().filter_map(binary_for).collect();
        // SAFETY: the caller vouches for the binaries.
        let handle = unsafe { load(&target, &binaries)? };
        target.finish(&handle, &target.with_arg_info(""), "the binary")?;
        Ok(Built::inspect(handle, target)?.share())
    }
}

impl Object {
    /// The object or library as bytes for [`from_binary`](Self::from_binary).
    pub fn to_binary(&self) -> Result<Vec<u8>> {
        let mut out = Writer::default();
        Ok(Binaries::of(self, self.target())?.write(out.text("object")).seal())
    }

    /// Loads what [`to_binary`](Self::to_binary) made, to link with.
    ///
    /// # Safety
    ///
    /// As for [`Program::from_binary`].
    pub unsafe fn from_binary(context: &Context, bytes: &[u8]) -> Result<Self> {
        let binaries = unseal(bytes, "object", Binaries::read)?;
        let target = binaries.target(context)?;
        target.require_linker()?;
        // SAFETY: the caller vouches for the bytes.
        Ok(Self::new(unsafe { binaries.load(&target)? }, target, None))
    }
}

/// # Safety
///
/// There is a binary for each device of `target`, in order, which its driver can take.
unsafe fn load(target: &Target, binaries: &[&[u8]]) -> Result<ProgramHandle> {
    if binaries.iter().any(|binary| binary.is_empty()) {
        return Err(invalid("it is empty"));
    }
    let lengths: Vec<_> = binaries.iter().map(|binary| binary.len()).collect();
    let mut starts: Vec<_> = binaries.iter().map(|binary| binary.as_ptr()).collect();
    let devices = target.raw_devices();
    // SAFETY: the three lists have one length, and the caller vouches for the content.
    unsafe {
        let created = create!(
            target.platform(),
            clCreateProgramWithBinary(
                target.context.as_raw(),
                devices.len() as u32,
                devices.as_ptr(),
                lengths.as_ptr(),
                starts.as_mut_ptr(),
                null_mut()
            )
        );
        target.adopt(created, "the binary")
    }
}

fn unseal<T>(
    bytes: &[u8],
    kind: &str,
    read: impl FnOnce(&mut Reader<'_>) -> Option<T>,
) -> Result<T> {
    let mut reader =
        Reader::unseal(bytes).map_err(|why| invalid(format!("its {} bytes {why}", bytes.len())))?;
    let content = reader.text().filter(|found| found == kind).and_then(|_| read(&mut reader));
    content.ok_or_else(|| invalid(format!("it holds no {kind}")))
}

fn invalid(why: impl AsRef<str>) -> Error {
    Error::misuse(ErrorCode::InvalidBinary, format!("cannot load the binary: {}", why.as_ref()))
}
