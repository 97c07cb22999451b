//! The user's say in which kernels a device gets.

use std::str::FromStr;

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Context, Error, Result};

use super::programs::Registry;

const VARIABLE: &str = ferrocl_core::sys::variables::TOOLBOX.name;

/// A way of laying work out on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Path {
    /// Warp instructions and single-pass scans. It runs in groups of 32 or more on NVIDIA GPUs, and
    /// for tests, slowly, on Intel's CPU driver.
    Nvidia,
    /// Work-groups that never wait for one another. It runs on any device.
    Portable,
    /// Groups of one work-item, each with a contiguous run that the compiler vectorises. It runs on
    /// any device.
    Cpu,
}

/// Overrides of how primitives run, for a driver that mishandles the default or to compare paths.
///
/// Only the rounding of float reductions and scans depends on it. The environment variable
/// `FERROCL_TOOLBOX` sets it for every context, in the form that [`parse`](str::parse) takes: any of
/// `nvidia`, `portable` or `cpu`, `group=N`, `no-sub-groups` and `no-shuffles`, with commas between
/// them.
///
/// ```
/// use ferrocl_toolbox::{Path, Tuning};
///
/// let tuning = Tuning::default().path(Path::Portable).max_group_size(16);
/// assert_eq!(tuning, "portable,group=16".parse()?);
/// # use ferrocl_core::{Context, with_default};
/// # let context = Context::new(with_default(Context::current)?.devices())?;
/// tuning.apply(&context);
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Tuning {
    pub(super) path: Option<Path>,
    pub(super) max_group_size: Option<usize>,
    pub(super) without_sub_groups: bool,
    pub(super) without_shuffles: bool,
}

impl Tuning {
    /// Takes this path, and not the one that suits the device.
    pub fn path(self, path: Path) -> Self {
        Self { path: Some(path), ..self }
    }

    /// Keeps work-groups to this size, as on a device with that limit. Groups of one take
    /// [`Path::Cpu`].
    pub fn max_group_size(self, size: usize) -> Self {
        Self { max_group_size: Some(size), ..self }
    }

    /// Keeps [`Path::Portable`] from using the device's sub-groups.
    pub fn without_sub_groups(self) -> Self {
        Self { without_sub_groups: true, ..self }
    }

    /// Has [`Path::Portable`] use sub-groups for sums alone, as on a device that lacks shuffles.
    pub fn without_shuffles(self) -> Self {
        Self { without_shuffles: true, ..self }
    }

    /// Makes this the tuning of later primitives in `context`, in place of `FERROCL_TOOLBOX`.
    pub fn apply(self, context: &Context) {
        context.local::<Registry>().retune(self);
    }

    pub(super) fn from_environment() -> Result<Self> {
        Ok(ferrocl_core::sys::variables::TOOLBOX
            .parse(|text| text.parse().ok())?
            .unwrap_or_default())
    }

    fn with_setting(self, setting: &str) -> Option<Self> {
        Some(match setting {
            "" => self,
            "nvidia" => self.path(Path::Nvidia),
            "portable" => self.path(Path::Portable),
            "cpu" => self.path(Path::Cpu),
            "no-sub-groups" => self.without_sub_groups(),
            "no-shuffles" => self.without_shuffles(),
            _ => self
                .max_group_size(setting.strip_prefix("group=")?.parse().ok().filter(|&n| n > 0)?),
        })
    }
}

impl FromStr for Tuning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split(',').map(str::trim).try_fold(Self::default(), |tuning, setting| {
            tuning.with_setting(&setting.to_ascii_lowercase()).ok_or_else(|| {
                let message = format!(
                    "`{setting}` is no toolbox tuning; {VARIABLE} takes nvidia, portable or cpu, \
                     group=N with N of 1 or more, no-sub-groups and no-shuffles, with commas \
                     between them"
                );
                Error::misuse(ErrorCode::InvalidValue, message)
            })
        })
    }
}
