//! The macros through which every driver call goes.

/// Calls a C function on a platform, and returns whatever it returns.
///
/// It is an error, with no call, if the platform is older than the function or the library lacks
/// it. On a driver that is not thread-safe the call holds a lock. `table.clName(..)` calls a
/// function of an [extension's table](crate::Platform::extension). Use it inside `unsafe`: the
/// arguments must be what the C function requires, and belong to this platform.
///
/// ```
/// let platform = ferrocl_info::default_device()?.platform();
/// let name = c"clNoSuchFunction".as_ptr();
/// // SAFETY: the platform is valid and the name ends in a NUL.
/// let address = unsafe {
///     ferrocl_info::invoke!(platform, clGetExtensionFunctionAddressForPlatform(platform.as_raw(), name))?
/// };
/// assert!(address.is_null());
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
#[macro_export]
macro_rules! invoke {
    ($platform:expr, $function:ident($($argument:expr),* $(,)?) $(,)?) => {{
        let platform: &$crate::Platform = &$platform;
        let api = platform.api();
        $crate::invoke!(platform, api.$function($($argument),*))
    }};
    ($platform:expr, $table:ident.$function:ident($($argument:expr),* $(,)?) $(,)?) => {
        match $platform.enter(&$table.$function) {
            Ok((function, _guard)) => $crate::Result::<_>::Ok(function($($argument),*)),
            Err(error) => Err(error),
        }
    };
}

/// Calls a C function that returns a status, as [`invoke!`] does, and gives a `Result<()>`.
///
/// ```
/// let platform = ferrocl_info::default_device()?.platform();
/// // SAFETY: the platform is valid.
/// unsafe { ferrocl_info::call!(platform, clUnloadPlatformCompiler(platform.as_raw()))? };
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
#[macro_export]
macro_rules! call {
    (@finish $function:ident, $outcome:expr) => {
        match $outcome {
            Ok(status) => $crate::Error::check(stringify!($function), status),
            Err(error) => Err(error),
        }
    };
    ($platform:expr, $function:ident $arguments:tt $(,)?) => {
        $crate::call!(@finish $function, $crate::invoke!($platform, $function $arguments))
    };
    ($platform:expr, $table:ident.$function:ident $arguments:tt $(,)?) => {
        $crate::call!(@finish $function, $crate::invoke!($platform, $table.$function $arguments))
    };
}

/// Calls a C function whose last parameter is `errcode_ret`, as [`invoke!`] does. It supplies that
/// parameter, and gives the function's value if the status is success.
///
/// ```
/// use ferrocl_info::{ContextHandle, create};
/// use std::ptr::{null, null_mut};
///
/// let device = ferrocl_info::default_device()?;
/// let platform = device.platform();
/// // SAFETY: the list holds one live device, and the handle adopts the new context's reference.
/// let context = unsafe {
///     let raw = create!(platform, clCreateContext(null(), 1, &device.as_raw(), None, null_mut()))?;
///     ContextHandle::from_raw(platform, raw)
/// };
/// assert_eq!(context.devices()?, [device]);
/// # Ok::<(), ferrocl_info::Error>(())
/// ```
#[macro_export]
macro_rules! create {
    (@run $platform:expr, [$($table:ident)?] $function:ident($($argument:expr),* $(,)?)) => {{
        let mut status = $crate::sys::CL_SUCCESS;
        match $crate::invoke!($platform, $($table.)?$function($($argument,)* &raw mut status)) {
            Ok(value) => $crate::Error::check(stringify!($function), status).map(|()| value),
            Err(error) => Err(error),
        }
    }};
    ($platform:expr, $function:ident $arguments:tt $(,)?) => {
        $crate::create!(@run $platform, [] $function $arguments)
    };
    ($platform:expr, $table:ident.$function:ident $arguments:tt $(,)?) => {
        $crate::create!(@run $platform, [$table] $function $arguments)
    };
}
