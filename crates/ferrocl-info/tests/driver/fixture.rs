//! Makes objects through the C functions, since this crate only queries them.

use std::ptr::{null, null_mut};

use ferrocl_info::constants::{MemFlags, QueueProperties};
use ferrocl_info::*;

/// Makes an object with a C function, and adopts it. Only for arguments that are valid.
macro_rules! make {
    ($Handle:ident, $platform:expr, $function:ident $arguments:tt) => {
        // SAFETY: the tests pass live objects, and pointers to what the function reads.
        unsafe { $Handle::from_raw($platform, ferrocl_info::create!($platform, $function $arguments).unwrap()) }
    };
}
pub(crate) use make;

pub struct Fixture {
    pub platform: Platform,
    pub device: Device,
    pub context: ContextHandle,
}

impl Fixture {
    pub fn new() -> Self {
        Self::on(default_device().unwrap())
    }

    pub fn on(device: Device) -> Self {
        let (platform, raw) = (device.platform(), device.as_raw());
        let properties =
            [constants::ContextProperty::Platform.code(), platform.as_raw() as isize, 0];
        let context = make!(
            ContextHandle,
            platform,
            clCreateContext(properties.as_ptr(), 1, &raw, None, null_mut())
        );
        Self { platform, device, context }
    }

    pub fn queue(&self) -> QueueHandle {
        let (context, device, flags) =
            (self.context.as_raw(), self.device.as_raw(), QueueProperties::PROFILING_ENABLE);
        make!(QueueHandle, self.platform, clCreateCommandQueue(context, device, flags.bits()))
    }

    pub fn buffer(&self, size: usize) -> MemHandle {
        let (context, flags) = (self.context.as_raw(), MemFlags::READ_ONLY.bits());
        make!(MemHandle, self.platform, clCreateBuffer(context, flags, size, null_mut()))
    }

    pub fn unbuilt_program(&self, source: &str) -> ProgramHandle {
        let (context, mut text) = (self.context.as_raw(), source.as_ptr().cast());
        make!(
            ProgramHandle,
            self.platform,
            clCreateProgramWithSource(context, 1, &mut text, &source.len())
        )
    }

    pub fn build(&self, program: &ProgramHandle) -> Result<()> {
        let options = c"-cl-kernel-arg-info".as_ptr();
        // SAFETY: the program is live and used by this thread alone; the options end in a NUL.
        unsafe {
            call!(
                self.platform,
                clBuildProgram(program.as_raw(), 0, null(), options, None, null_mut())
            )
        }
    }
}

/// Checks that every query of a report was answered, or is too new or in `may_fail`.
pub fn assert_answered(report: &Report, may_fail: &[&str]) {
    assert!(!report.fields().is_empty());
    for Field { name, value } in report.fields() {
        let is_excused = matches!(value, Err(Error::TooOld { .. } | Error::Unsupported { .. }));
        assert!(value.is_ok() || is_excused || may_fail.contains(name), "{name}: {value:?}");
    }
}

pub fn skip(lacking: &str) {
    eprintln!("skipped: the device lacks {lacking}");
}
