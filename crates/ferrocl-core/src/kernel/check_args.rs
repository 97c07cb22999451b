//! Checking arguments against a kernel's parameters. Drivers crash on most of these mistakes.

use std::sync::atomic::Ordering;

use ferrocl_info::constants::{AccessQualifier, AddressQualifier, ErrorCode, MemFlags};

use super::value::{Kind, Role, Value};
use super::{GroupLimits, Kernel, KnownParam};
use crate::memory::View;
use crate::program::{Param, ParamKind};
use crate::types::TypeInfo;
use crate::{Error, Result};

impl Kernel {
    /// Checks a whole launch's arguments, and that its local memory fits.
    pub(super) fn check_args(&self, values: &[Value<'_>], limits: &GroupLimits) -> Result<()> {
        let known = &self.0.known;
        let is_routine = |(value, known): (&Value<'_>, &KnownParam)| {
            self.routine_of(value) == Some(known.routine.load(Ordering::Relaxed))
        };
        if values.len() == known.len()
            && values.iter().zip(known).all(is_routine)
            && limits.own_local_memory <= limits.local_memory
        {
            return Ok(());
        }
        self.check_each_arg(values, limits)?;
        let params = self.signature().params().unwrap_or_default();
        for ((value, known), param) in
            values.iter().filter(|value| value.indirect().is_none()).zip(known).zip(params)
        {
            // A `constant` argument's size matters too.
            if let Some(key) =
                self.routine_of(value).filter(|_| param.address != AddressQualifier::Constant)
            {
                known.routine.store(key, Ordering::Relaxed);
            }
        }
        Ok(())
    }

    /// For the commonest arguments, a value or a whole unrestricted buffer of this context, a number
    /// that stands for everything that the checks depend on. It is never 0.
    fn routine_of(&self, value: &Value<'_>) -> Option<usize> {
        match value.0 {
            Kind::Data { ty, .. } => Some(std::ptr::from_ref(ty).addr()),
            Kind::Memory {
                view, role: role @ (Role::Buffer(ty) | Role::FromStart(ty)), ..
            } if (view.is_whole || matches!(role, Role::FromStart(_)))
                && !view
                    .allocation
                    .flags
                    .intersects(MemFlags::READ_ONLY | MemFlags::WRITE_ONLY)
                && view.allocation.home.context() == self.context() =>
            {
                Some(std::ptr::from_ref(ty).addr() | 1)
            }
            _ => None,
        }
    }

    #[cold]
    fn check_each_arg(&self, values: &[Value<'_>], limits: &GroupLimits) -> Result<()> {
        self.check_count(values)?;
        let (mut index, mut local) = (0, limits.own_local_memory);
        for value in values {
            if let Some(view) = value.indirect() {
                self.check_indirect(view)?;
                continue;
            }
            self.check_arg(index, value)?;
            match value.0 {
                Kind::Local { ty, len } => {
                    local = local.next_multiple_of(ty.align as u128)
                        + ty.size as u128 * len.max(1) as u128;
                }
                Kind::Memory { view, .. } if view.size > limits.constant_memory => {
                    self.check_not_constant(index, view, limits)?;
                }
                _ => {}
            }
            index += 1;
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

    pub(super) fn check_count(&self, values: &[Value<'_>]) -> Result<()> {
        let (given, signature) =
            (values.iter().filter(|v| v.indirect().is_none()).count(), self.signature());
        if given == signature.len() {
            return Ok(());
        }
        let problem =
            format_args!("got {given} arguments for the {} of `{signature}`", signature.len());
        Err(self.misuse(ErrorCode::InvalidKernelArgs, problem))
    }

    pub(super) fn check_indirect(&self, view: &View) -> Result<()> {
        if view.address().is_some() && view.allocation.home.context() == self.context() {
            return Ok(());
        }
        let problem =
            format_args!("`Indirect` takes shared virtual memory of the kernel's context");
        Err(self.misuse(ErrorCode::InvalidArgValue, problem))
    }

    pub(super) fn check_arg(&self, index: usize, value: &Value<'_>) -> Result<()> {
        if value.context().is_some_and(|context| context != self.context()) {
            return Err(self.refuse(
                index,
                value,
                ErrorCode::InvalidContext,
                "it belongs to another context",
            ));
        }
        if let Some(params) = self.signature().params() {
            self.check_against(index, &params[index], value)?;
        }
        let Kind::Memory { view, role, writes } = value.0 else { return Ok(()) };
        let forbidden = if writes { MemFlags::READ_ONLY } else { MemFlags::WRITE_ONLY };
        if view.allocation.flags.contains(forbidden) {
            let hint = format!("it was made with {forbidden}, and `&` reads where `&mut` writes");
            return Err(self.refuse(index, value, ErrorCode::InvalidArgValue, &hint));
        }
        if !matches!(role, Role::Buffer(_)) || view.address().is_some() {
            return Ok(());
        }
        // A sub-buffer is made here, where its error can be worded, and not under the lock.
        view.object().map(drop).map_err(|error| match error {
            Error::Misuse { message, code } => self.refuse(index, value, code, &message),
            other => other,
        })
    }

    fn check_against(&self, index: usize, param: &Param, value: &Value<'_>) -> Result<()> {
        let (known, is_local) = (&self.0.known[index], param.address == AddressQualifier::Local);
        let ty = match (known.kind.unwrap_or_else(|| param.kind()), value.0) {
            (ParamKind::Value, Kind::Data { ty, .. }) => ty,
            (ParamKind::Pointer, Kind::Local { ty, .. }) if is_local => ty,
            (
                ParamKind::Pointer,
                Kind::Memory { role: Role::Buffer(ty) | Role::FromStart(ty), .. },
            ) if !is_local => ty,
            (ParamKind::Pipe, Kind::Memory { role: Role::Pipe(ty), .. }) => ty,
            (ParamKind::Pointer, Kind::Null) if !is_local => return Ok(()),
            (ParamKind::Sampler, Kind::Sampler(_)) | (ParamKind::Queue, Kind::Queue(_)) => {
                return Ok(());
            }
            (
                ParamKind::Image(wanted),
                Kind::Memory { role: Role::Image { kind, is_depth }, writes, .. },
            ) if wanted == kind && is_depth == param.type_name.contains("depth") => {
                if writes || param.access == AccessQualifier::ReadOnly {
                    return Ok(());
                }
                return Err(self.refuse(
                    index,
                    value,
                    ErrorCode::InvalidArgValue,
                    "pass `&mut image`",
                ));
            }
            _ => {
                let hint = format!("it takes {}, as `{}` shows", wanted(param), self.signature());
                return Err(self.refuse(index, value, ErrorCode::InvalidArgValue, &hint));
            }
        };
        match known.accepted.get() {
            Some(&known) if std::ptr::eq(known, ty) || known == ty => Ok(()),
            _ => self.check_new_type(index, value, ty),
        }
    }

    #[cold]
    fn check_new_type(&self, index: usize, value: &Value<'_>, ty: &'static TypeInfo) -> Result<()> {
        let verdict = self.program().check_type(self.signature(), index, ty)?;
        verdict.map_err(|why| self.refuse(index, value, ErrorCode::InvalidArgValue, &why))?;
        self.0.known[index].accepted.get_or_init(|| ty);
        Ok(())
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

    #[cold]
    fn refuse(&self, index: usize, value: &Value<'_>, code: ErrorCode, hint: &str) -> Error {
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

fn wanted(param: &Param) -> &'static str {
    match param.kind() {
        ParamKind::Value => "a value",
        ParamKind::Pointer if param.address == AddressQualifier::Local => "`Local::new(len)`",
        ParamKind::Pointer => "`&buffer` or `&mut buffer`",
        ParamKind::Image(_) => "an image of that type",
        ParamKind::Sampler => "`&sampler`",
        ParamKind::Pipe => "`&mut pipe`",
        ParamKind::Queue => "`&device_queue`",
    }
}
