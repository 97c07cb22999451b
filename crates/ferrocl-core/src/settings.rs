//! The library's settings from the environment, as typed values.

use std::path::PathBuf;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use ferrocl_info::sys::variables;

use crate::Result;

/// How a context moves large transfers. No choice changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TransferMode {
    /// Staged across a bus where that is faster, and copied by several threads on a CPU.
    #[default]
    Auto,
    /// Always one driver call.
    Plain,
    /// Through pinned staging whatever the size, on any device.
    Staged,
}

/// The transfer mode of a new context.
pub(crate) fn transfer_mode() -> Result<TransferMode> {
    let mode = variables::TRANSFER.parse(|word| match word {
        "auto" => Some(TransferMode::Auto),
        "plain" => Some(TransferMode::Plain),
        "staged" => Some(TransferMode::Staged),
        _ => None,
    })?;
    Ok(mode.unwrap_or_default())
}

/// The idle bytes that a pool may keep, if the user has said.
pub(crate) fn pool_cap() -> Result<Option<usize>> {
    let cap = variables::POOL.parse(|text| if text == "off" { Some(0) } else { bytes_of(text) })?;
    Ok(cap.map(|bytes| bytes.try_into().unwrap_or(usize::MAX)))
}

/// The folder of the program cache; `None` if it is off, or the user has no home.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    match variables::CACHE.get() {
        Some(word) if word.eq_ignore_ascii_case("off") => None,
        Some(path) => Some(path.into()),
        None => Some(choose_native_strategy().ok()?.cache_dir().join("ferrocl")),
    }
}

/// The most bytes that the program cache keeps, if the user has said.
pub(crate) fn cache_limit() -> Result<Option<u64>> {
    Ok(variables::CACHE_LIMIT.parse(bytes_of)?)
}

/// The file to which the whole process is traced.
pub(crate) fn trace_file() -> Option<PathBuf> {
    variables::TRACE.get().map(PathBuf::from)
}

fn bytes_of(mebibytes: &str) -> Option<u64> {
    Some(mebibytes.parse::<u64>().ok()?.saturating_mul(1 << 20))
}
