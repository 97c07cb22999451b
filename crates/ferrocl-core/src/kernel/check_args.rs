//! Checking a launch's arguments. Drivers crash on most of these mistakes.

use std::sync::Arc;

use ferrocl_info::constants::{AddressQualifier, ErrorCode, MemFlags};

use super::value::{Kind, Role, Value};
use super::{GroupLimits, Kernel};
use crate::memory::View;
use crate::types::TypeInfo;
use crate::{Error, Result};

impl Kernel {
    /// Checks a whole launch's arguments, and that its local memory fits.
    #[inline]
    pub(super) fn check_args(&self, values: &[Value<'_>], limits: &GroupLimits) -> Result<()> {
        let accepted = &self.0.accepted;
        let mut is_as_before = values.len() == accepted.len();
        let mut has_local_memory = limits.own_local_memory > 0;
        for (value, accepted) in values.iter().zip(accepted) {
            is_as_before &= match value.0 {
                Kind::Data { .. } | Kind::Null => accepted.is_latest(value),
                Kind::Local { .. } => {
                    has_local_memory = true;
                    accepted.is_latest(value)
                }
                Kind::Memory { view, role: Role::Buffer(ty), .. } if view.is_whole => {
                    self.is_unrestricted(view, ty, limits) && accepted.is_latest(value)
                }
                Kind::Memory { view, role: Role::FromStart(ty), .. } => {
                    self.is_unrestricted(view, ty, limits) && accepted.is_latest(value)
                }
                _ => false,
            };
        }
        if !is_as_before {
            self.check_each_arg(values, limits)?;
        }
        if has_local_memory || !is_as_before {
            self.check_local_memory(values, limits)
        } else {
            Ok(())
        }
    }

    /// Whether a buffer needs only its type checked.
    #[inline]
    fn is_unrestricted(&self, view: &View, ty: &TypeInfo, limits: &GroupLimits) -> bool {
        let allocation = &view.allocation;
        !allocation.flags.intersects(MemFlags::READ_ONLY | MemFlags::WRITE_ONLY)
            && allocation.alignment >= ty.size
            && view.size <= limits.constant_memory
            && allocation.home.context() == self.context()
    }

    #[cold]
    fn check_each_arg(&self, values: &[Value<'_>], limits: &GroupLimits) -> Result<()> {
        self.check_all(values)?;
        direct(values).try_for_each(|(index, value)| match value.0 {
            Kind::Memory { view, .. } if view.size > limits.constant_memory => {
                self.check_not_constant(index, view, limits)
            }
            _ => Ok(()),
        })
    }

    fn check_local_memory(&self, values: &[Value<'_>], limits: &GroupLimits) -> Result<()> {
        let mut local = limits.own_local_memory;
        for value in values {
            if let Kind::Local { ty, len } = value.0 {
                local =
                    local.next_multiple_of(ty.align as u128) + ty.size as u128 * len.max(1) as u128;
            }
        }
        if local > limits.local_memory {
            let problem = format_args!(
                "it needs {local} bytes of local memory, {} of them for its own variables, and the \
                 device has {}",
                limits.own_local_memory, limits.local_memory
            );
            return Err(self.misuse(ErrorCode::OutOfResources, problem));
        }
        Ok(())
    }

    /// The checks that hold on any device.
    pub(super) fn check_all(&self, values: &[Value<'_>]) -> Result<()> {
        let (given, signature) = (direct(values).count(), self.signature());
        if given != signature.len() {
            let problem =
                format_args!("got {given} arguments for the {} of `{signature}`", signature.len());
            return Err(self.misuse(ErrorCode::InvalidKernelArgs, problem));
        }
        let is_new =
            |(index, value): &(usize, Value<'_>)| !self.0.accepted[*index].is_latest(value);
        if direct(values).any(|each| is_new(&each)) {
            self.prepare_type_checks(direct(values))?;
        }
        for (index, value) in direct(values) {
            self.check_context(index, &value)?;
            self.check_type(index, &value)?;
            self.check_memory(index, &value)?;
            self.check_beside_others(index, &value, values)?;
        }
        values.iter().filter_map(Value::indirect).try_for_each(|view| self.check_indirect(view))
    }

    fn check_indirect(&self, view: &View) -> Result<()> {
        if view.address().is_some() && view.allocation.home.context() == self.context() {
            return Ok(());
        }
        let problem =
            format_args!("`Indirect` takes shared virtual memory of the kernel's context");
        Err(self.misuse(ErrorCode::InvalidArgValue, problem))
    }

    pub(super) fn check_context(&self, index: usize, value: &Value<'_>) -> Result<()> {
        if value.context().is_none_or(|context| context == self.context()) {
            return Ok(());
        }
        Err(self.refuse(index, value, ErrorCode::InvalidContext, "it belongs to another context"))
    }

    pub(super) fn check_memory(&self, index: usize, value: &Value<'_>) -> Result<()> {
        let Kind::Memory { view, role, mode } = value.0 else { return Ok(()) };
        let forbidden = if mode.writes() { MemFlags::READ_ONLY } else { MemFlags::WRITE_ONLY };
        if view.allocation.flags.contains(forbidden) {
            let hint = format!("it was made with {forbidden}, and `&` reads where `&mut` writes");
            return Err(self.refuse(index, value, ErrorCode::InvalidArgValue, &hint));
        }
        if !matches!(role, Role::Buffer(_)) || view.address().is_some() {
            return Ok(());
        }
        // A sub-buffer is made here, where its error can be worded, and not under the lock.
        view.object().map(drop).map_err(|error| match error {
            Error::Misuse { message, code, .. } => self.refuse(index, value, code, &message),
            other => other,
        })
    }

    /// OpenCL leaves it undefined to write through one memory object while the same command uses
    /// another that overlaps it, even if the two touch different bytes.
    fn check_beside_others(
        &self,
        index: usize,
        value: &Value<'_>,
        all: &[Value<'_>],
    ) -> Result<()> {
        let Some((view, true, writes)) = buffer_object(value) else { return Ok(()) };
        let conflicts = |(_, other): &(usize, Value<'_>)| {
            buffer_object(other).is_some_and(|(other, is_sub_buffer, other_writes)| {
                let overlaps = other.offset < view.offset + view.size
                    && view.offset < other.offset + other.size;
                let is_same_range = (other.offset, other.size) == (view.offset, view.size);
                Arc::ptr_eq(&view.allocation, &other.allocation)
                    && (writes || other_writes)
                    && (!is_sub_buffer || overlaps && !is_same_range)
            })
        };
        let Some((other, _)) = direct(all).find(conflicts) else { return Ok(()) };
        let hint = format!(
            "it is a sub-buffer, parameter {other} gets another object over the same buffer, and one \
             of them is written, which OpenCL leaves undefined; pass both as separate slices, or both \
             with `FromStart`"
        );
        Err(self.refuse(index, value, ErrorCode::InvalidArgValue, &hint))
    }

    fn check_not_constant(&self, index: usize, view: &View, limits: &GroupLimits) -> Result<()> {
        match self.signature().params().map(|params| &params[index]) {
            Some(param) if param.address == AddressQualifier::Constant => {
                let problem = format_args!(
                    "`{param}` got {} bytes, and the device's limit for `constant` is {}; use `global const`",
                    view.size, limits.constant_memory
                );
                Err(self.misuse(ErrorCode::InvalidArgSize, problem))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn refuse(
        &self,
        index: usize,
        value: &Value<'_>,
        code: ErrorCode,
        hint: &str,
    ) -> Error {
        let param = self
            .signature()
            .params()
            .map_or(String::new(), |params| format!(" `{}`", params[index]));
        Error::misuse(
            code,
            format!("kernel `{}`, parameter {index}{param}: got {value}; {hint}", self.name()),
        )
    }
}

/// The arguments that fill a parameter, with its index.
fn direct<'a>(values: &[Value<'a>]) -> impl Iterator<Item = (usize, Value<'a>)> {
    values.iter().copied().filter(|value| value.indirect().is_none()).enumerate()
}

/// For elements that the driver gets as a buffer object: their view, whether the object is a
/// sub-buffer, and whether they are written.
fn buffer_object<'a>(value: &Value<'a>) -> Option<(&'a View, bool, bool)> {
    let Kind::Memory { view, role, mode } = value.0 else { return None };
    let is_sub_buffer = match role {
        Role::Buffer(_) => !view.is_whole,
        Role::FromStart(_) => false,
        _ => return None,
    };
    (view.size > 0 && view.address().is_none()).then_some((view, is_sub_buffer, mode.writes()))
}
