//! Checking one argument's kind and type against its parameter.

use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrocl_info::constants::{AccessQualifier, AddressQualifier, ErrorCode, MemObjectType};
use parking_lot::Mutex;

use super::Kernel;
use super::value::{Kind, Role, UNTYPED, Value};
use crate::Result;
use crate::program::{Given, Param, ParamKind, Passing};
use crate::types::TypeInfo;

/// The [`type_key`](Value::type_key)s of the arguments that one parameter was found to take.
#[derive(Default)]
pub(super) struct AcceptedTypes {
    /// What a launch looks at first, with no lock.
    latest: AtomicU64,
    /// One type can have several keys, since each crate may have its own copy of a `TypeInfo`.
    all: Mutex<Vec<u64>>,
}

impl AcceptedTypes {
    #[inline]
    pub fn is_latest(&self, value: &Value<'_>) -> bool {
        self.latest.load(Ordering::Relaxed) == value.type_key()
    }

    fn contains(&self, value: &Value<'_>) -> bool {
        self.is_latest(value) || self.all.lock().contains(&value.type_key())
    }

    fn insert(&self, value: &Value<'_>) {
        if !self.contains(value) {
            self.all.lock().push(value.type_key());
        }
        self.latest.store(value.type_key(), Ordering::Relaxed);
    }
}

impl Kernel {
    /// Has the compiler answer, in one go, what [`check_type`](Self::check_type) will need for these.
    pub(super) fn prepare_type_checks<'a>(
        &self,
        values: impl Iterator<Item = (usize, Value<'a>)>,
    ) -> Result<()> {
        let open = values.filter_map(|(index, value)| self.open_check(index, &value));
        self.program().prepare_checks(self.signature(), open)
    }

    pub(super) fn needs_compiler(&self, index: usize, value: &Value<'_>) -> bool {
        let open = self.open_check(index, value);
        open.is_some_and(|(param, given)| self.program().needs_compiler(self.name(), param, given))
    }

    /// The check must have been prepared, unless it needs no compiler.
    pub(super) fn check_type(&self, index: usize, value: &Value<'_>) -> Result<()> {
        if let Some(params) =
            self.signature().params().filter(|_| !self.passed_before(index, value))
        {
            let param = &params[index];
            let verdict = match match_kind(param, value) {
                Ok(Some(given)) => self.program().check_type(self.name(), param, given)?,
                Ok(None) => Ok(()),
                Err(wanted) => Err(format!("it takes {wanted}, as `{}` shows", self.signature())),
            };
            verdict.map_err(|why| self.refuse(index, value, ErrorCode::InvalidArgValue, &why))?;
        }
        self.0.accepted[index].insert(value);
        Ok(())
    }

    fn open_check(&self, index: usize, value: &Value<'_>) -> Option<(&Param, Given)> {
        let param =
            &self.signature().params().filter(|_| !self.passed_before(index, value))?[index];
        Some((param, match_kind(param, value).ok()??))
    }

    fn passed_before(&self, index: usize, value: &Value<'_>) -> bool {
        // Arrays and complex numbers, also in structs, pass for vectors, which need more alignment.
        let may_be_misaligned = match value.0 {
            Kind::Memory { view, role: Role::Buffer(ty) | Role::FromStart(ty), .. } => {
                ty.align < ty.size && view.allocation.alignment < ty.size.min(MAX_VECTOR_ALIGNMENT)
            }
            _ => false,
        };
        !may_be_misaligned && self.0.accepted[index].contains(value)
    }
}

const MAX_VECTOR_ALIGNMENT: usize = 128;

/// If the argument is of the parameter's kind, what is left to check; if not, what it should be.
fn match_kind(param: &Param, value: &Value<'_>) -> Result<Option<Given>, &'static str> {
    let is_local = param.address == AddressQualifier::Local;
    let elements = |ty: &'static TypeInfo, alignment| {
        (!ptr::eq(ty, &UNTYPED)).then_some(Given::Typed(ty, Passing::Aligned(alignment)))
    };
    Ok(match (param.kind(), value.0) {
        (ParamKind::Value, Kind::Data { ty, bytes }) if ptr::eq(ty, &UNTYPED) => {
            Some(Given::Bytes(bytes.len()))
        }
        (ParamKind::Value, Kind::Data { ty, .. }) => Some(Given::Typed(ty, Passing::ByValue)),
        (ParamKind::Value, Kind::Sampler(_)) => Some(Given::Sampler),
        (ParamKind::Value, Kind::Queue(_)) => Some(Given::Queue),
        (ParamKind::Value, _) => return Err("a value"),

        (ParamKind::Pointer, Kind::Local { ty, .. }) if is_local => {
            elements(ty, MAX_VECTOR_ALIGNMENT)
        }
        (ParamKind::Pointer, _) if is_local => return Err("`Local::new(len)`"),
        (
            ParamKind::Pointer,
            Kind::Memory { view, role: Role::Buffer(ty) | Role::FromStart(ty), .. },
        ) => elements(ty, view.allocation.alignment),
        (ParamKind::Pointer, Kind::Null) => None,
        (ParamKind::Pointer, _) => return Err("`&buffer` or `&mut buffer`"),

        (ParamKind::Image(_), Kind::Memory { role: Role::Image { .. }, mode, .. })
            if !mode.writes() && param.access != AccessQualifier::ReadOnly =>
        {
            return Err("`&mut image`");
        }
        (
            ParamKind::Image(MemObjectType::Unknown(_)),
            Kind::Memory { role: Role::Image { kind, is_depth }, .. },
        ) => Some(Given::Image { kind, is_depth }),
        (ParamKind::Image(wanted), Kind::Memory { role: Role::Image { kind, is_depth }, .. })
            if wanted == kind && is_depth == param.type_name.contains("depth") =>
        {
            None
        }
        (ParamKind::Image(_), _) => return Err("an image of that type"),

        (ParamKind::Pipe, Kind::Memory { role: Role::Pipe(ty), .. }) => {
            elements(ty, MAX_VECTOR_ALIGNMENT)
        }
        (ParamKind::Pipe, _) => return Err("`&mut pipe`"),
        (ParamKind::Sampler, Kind::Sampler(_)) | (ParamKind::Queue, Kind::Queue(_)) => None,
        (ParamKind::Sampler, _) => return Err("`&sampler`"),
        (ParamKind::Queue, _) => return Err("`&device_queue`"),
    })
}
