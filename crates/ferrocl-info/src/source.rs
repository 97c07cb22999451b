//! Makes a query: the checks before it, the driver call, and ask-the-size-then-fill.
//!
//! Invariant: a `Source` is made from live handles and used while they are borrowed.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;

use crate::constants::ErrorCode;
use crate::sys::*;
use crate::{Device, Error, Platform, Result, Version};

type Raw = *mut c_void;
type GetInfo = Function<unsafe extern "system" fn(Raw, u32, usize, Raw, *mut usize) -> cl_int>;
type GetInfoOnDevice =
    Function<unsafe extern "system" fn(Raw, Raw, u32, usize, Raw, *mut usize) -> cl_int>;

/// One query, and what a driver needs to answer it: the version or the extension.
#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub code: u32,
    pub name: &'static str,
    pub since: Option<Version>,
    pub extension: Option<&'static str>,
}

/// What is queried, and through which C function.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Platform,
    Device(&'a Device),
    Object(&'static GetInfo, Raw),
    OnDevice(&'static GetInfoOnDevice, Raw, &'a Device),
    Argument(cl_kernel, u32),
    SubGroups(cl_kernel, &'a Device, &'a [usize]),
}

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub platform: Platform,
    pub subject: Subject<'a>,
}

/// A C type that a driver may fill.
///
/// # Safety
///
/// Every bit pattern is a valid value.
pub(crate) unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($type:ty),+) => {$(
        // SAFETY: it is an integer, a raw pointer or a C struct of those.
        unsafe impl Plain for $type {}
    )+};
}
plain!(u8, i32, u32, u64, isize, usize, Raw, cl_image_format, cl_name_version);
plain!(cl_device_pci_bus_info_khr, cl_device_integer_dot_product_acceleration_properties);
// SAFETY: an array adds no bytes to its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

impl Source<'_> {
    /// Refuses a query that the driver does not know: some crash on those.
    pub fn check_offered(&self, query: &Query) -> Result<()> {
        match query.since {
            Some(since) if since <= self.platform.api_version() => Ok(()),
            _ => self.check_extension(query),
        }
    }

    fn check_extension(&self, query: &Query) -> Result<()> {
        if let Some(extension) = query.extension {
            let offered = match self.subject {
                Subject::Device(device) => device.extensions()?,
                _ => self.platform.extensions()?,
            };
            return match offered.contains(extension) {
                true => Ok(()),
                false => Err(Error::Unsupported { query: query.name, feature: extension }),
            };
        }
        Err(self.platform.too_old(query.name, query.since.unwrap_or(Version::V1_0)))
    }

    /// A value of fixed size. What the driver leaves unwritten is zero.
    pub fn fixed<T: Plain>(&self, query: &Query) -> Result<T> {
        // SAFETY: `T` is plain, and has room for its own size.
        unsafe {
            let mut value: T = std::mem::zeroed();
            self.call(query, size_of::<T>(), (&raw mut value).cast(), null_mut())?;
            Ok(value)
        }
    }

    /// A list whose length the driver tells first.
    pub fn list<T: Plain>(&self, query: &Query) -> Result<Vec<T>> {
        let mut size = 0;
        // SAFETY: only the size is asked for.
        unsafe { self.call(query, 0, null_mut(), &mut size)? };
        let mut list = zeroed::<T>(size.div_ceil(size_of::<T>()))?;
        if size != 0 {
            // SAFETY: the list has room for `size` bytes, of a plain type.
            unsafe { self.call(query, size, list.as_mut_ptr().cast(), &mut size)? };
        }
        list.truncate(size / size_of::<T>());
        Ok(list)
    }

    /// # Safety
    ///
    /// `value` is null or has room for `size` bytes, and holds what the query reads from it.
    /// `size_ret` is null or can be written.
    pub unsafe fn call(
        &self,
        query: &Query,
        size: usize,
        value: Raw,
        size_ret: *mut usize,
    ) -> Result<()> {
        let (platform, code) = (self.platform, query.code);
        let api = platform.api();
        let (function, object) = match self.subject {
            Subject::Platform => (&api.clGetPlatformInfo, platform.as_raw()),
            Subject::Device(device) => (&api.clGetDeviceInfo, device.as_raw()),
            Subject::Object(function, object) => (function, object),
            // SAFETY: the caller's promise is passed on.
            _ => return unsafe { self.call_with_input(query, size, value, size_ret) },
        };
        let (get, _guard) = platform.enter(function)?;
        // SAFETY: the object is live by this file's invariant; the caller vouches for the pointers.
        check(query, unsafe { get(object, code, size, value, size_ret) })
    }

    /// # Safety
    ///
    /// As for [`Self::call`].
    unsafe fn call_with_input(
        &self,
        query: &Query,
        size: usize,
        value: Raw,
        size_ret: *mut usize,
    ) -> Result<()> {
        let (platform, code) = (self.platform, query.code);
        // SAFETY: the objects are live by this file's invariant; the caller vouches for the pointers.
        let status = unsafe {
            match self.subject {
                Subject::OnDevice(function, object, device) => {
                    let (get, _guard) = platform.enter(function)?;
                    get(object, device.as_raw(), code, size, value, size_ret)
                }
                Subject::Argument(kernel, index) => invoke!(
                    platform,
                    clGetKernelArgInfo(kernel, index, code, size, value, size_ret)
                )?,
                Subject::SubGroups(kernel, device, input) => {
                    let function = if platform.api_version() >= Version::V2_1 {
                        platform.api().clGetKernelSubGroupInfo
                    } else {
                        platform.extension::<SubGroupsApi>().clGetKernelSubGroupInfoKHR
                    };
                    let (get, _guard) = platform.enter(&function)?;
                    let start = input.first().map_or(std::ptr::null(), |_| input.as_ptr().cast());
                    get(
                        kernel,
                        device.as_raw(),
                        code,
                        size_of_val(input),
                        start,
                        size,
                        value,
                        size_ret,
                    )
                }
                _ => ErrorCode::InvalidValue.code(),
            }
        };
        check(query, status)
    }
}

fn check(query: &Query, code: cl_int) -> Result<()> {
    if code == CL_SUCCESS { Ok(()) } else { Err(Error::Query { query: query.name, code }) }
}

/// Room for a driver's answer. An absurd length is an error, not an abort.
pub(crate) fn zeroed<T: Plain>(len: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    if list.try_reserve_exact(len).is_err() {
        return Err(Error::HostMemory { bytes: len.saturating_mul(size_of::<T>()) });
    }
    // SAFETY: `T` is plain.
    list.resize(len, unsafe { std::mem::zeroed() });
    Ok(list)
}

/// The list from a C function that takes room for some elements and tells how many it has.
pub(crate) fn counted_list<T: Plain>(
    mut fill: impl FnMut(cl_uint, *mut T, *mut cl_uint) -> Result<()>,
) -> Result<Vec<T>> {
    let mut count = 0;
    fill(0, null_mut(), &mut count)?;
    let mut list = zeroed(count as usize)?;
    if count != 0 {
        fill(count, list.as_mut_ptr(), &mut count)?;
    }
    list.truncate(count as usize);
    Ok(list)
}
