//! Arguments that stay set between launches.

use std::fmt;
use std::mem::MaybeUninit;

use ferrocl_info::constants::ErrorCode;

use super::arg_lists::with_slice;
use super::value::{Kind, Role, Value};
use super::{Arg, Args, Kernel};
use crate::memory::View;
use crate::order::Mode;
use crate::types::TypeInfo;
use crate::{DeviceQueue, Result, Sampler};

/// A kernel with arguments that stay set until they are replaced.
///
/// Each is checked as it is set. A check that needs the compiler waits until no argument is missing,
/// so that one compilation serves them all.
///
/// It keeps its buffers alive but does not borrow them, so they can be read between launches.
///
/// ```
/// use ferrocl_core::{Buffer, Program, with_default};
///
/// with_default(|| {
///     let source = "kernel void add(global int* x, int amount) { x[get_global_id(0)] += amount; }";
///     let mut numbers = Buffer::<i32>::zeros(2)?;
///     let mut add = Program::build(source)?.kernel("add")?.bind((&mut numbers, 1))?;
///     // SAFETY: each work-item changes its own element.
///     unsafe { add.launch(2)? };
///     assert_eq!(numbers.to_vec()?, [1, 1]);
///     // SAFETY: as above.
///     unsafe { add.set("amount", 10)?.launch(2)? };
///     assert_eq!(numbers.to_vec()?, [11, 11]);
///     Ok(())
/// })?;
/// # Ok::<(), ferrocl_core::Error>(())
/// ```
#[derive(Clone)]
pub struct BoundKernel {
    kernel: Kernel,
    args: Vec<Option<OwnedValue>>,
    indirect: Vec<OwnedValue>,
}

/// A parameter's index or name.
pub trait ParamKey: fmt::Display {
    #[doc(hidden)]
    fn index_in(&self, kernel: &Kernel) -> Option<usize>;
}

/// A [`Value`] that owns what it refers to.
#[derive(Clone)]
pub(crate) enum OwnedValue {
    Data(&'static TypeInfo, Box<[MaybeUninit<u8>]>),
    Memory(View, Role, Mode),
    Sampler(Sampler),
    Queue(DeviceQueue),
    Plain(Value<'static>),
}

impl OwnedValue {
    pub fn of(value: &Value<'_>) -> Self {
        match value.0 {
            Kind::Data { ty, bytes } => Self::Data(ty, bytes.into()),
            Kind::Memory { view, role, mode } => Self::Memory(view.clone(), role, mode),
            Kind::Sampler(sampler) => Self::Sampler(sampler.clone()),
            Kind::Queue(queue) => Self::Queue(queue.clone()),
            Kind::Local { ty, len } => Self::Plain(Value(Kind::Local { ty, len })),
            Kind::Null => Self::Plain(Value(Kind::Null)),
        }
    }

    pub fn value(&self) -> Value<'_> {
        Value(match self {
            Self::Data(ty, bytes) => Kind::Data { ty, bytes },
            Self::Memory(view, role, mode) => Kind::Memory { view, role: *role, mode: *mode },
            Self::Sampler(sampler) => Kind::Sampler(sampler),
            Self::Queue(queue) => Kind::Queue(queue),
            Self::Plain(value) => value.0,
        })
    }
}

impl Kernel {
    /// The kernel with all its arguments set.
    #[doc(alias = "set-args!")]
    pub fn bind(&self, args: impl Args) -> Result<BoundKernel> {
        let mut bound = self.unbound();
        bound.set_all(args)?;
        Ok(bound)
    }

    /// The kernel with no arguments yet, to [`set`](BoundKernel::set) one by one.
    pub fn unbound(&self) -> BoundKernel {
        BoundKernel {
            kernel: self.clone(),
            args: vec![None; self.signature().len()],
            indirect: Vec::new(),
        }
    }
}

impl BoundKernel {
    /// Sets one argument, by its parameter's index or name.
    #[doc(alias = "set-arg!")]
    pub fn set(&mut self, param: impl ParamKey, arg: impl Arg) -> Result<&mut Self> {
        let (kernel, value) = (&self.kernel, arg.value());
        let Some(index) = param.index_in(kernel).filter(|index| *index < self.args.len()) else {
            let problem = format_args!("`{}` has no parameter `{param}`", kernel.signature());
            return Err(kernel.misuse(ErrorCode::InvalidArgIndex, problem));
        };
        if value.indirect().is_some() {
            let problem = format_args!("`Indirect` fills no parameter; pass it to `set_all`");
            return Err(kernel.misuse(ErrorCode::InvalidArgValue, problem));
        }
        kernel.check_context(index, &value)?;
        let others = self.args.iter().enumerate().filter(|(other, _)| *other != index);
        if others.clone().all(|(_, arg)| arg.is_some()) {
            let others = others.filter_map(|(other, arg)| Some((other, arg.as_ref()?.value())));
            kernel.prepare_type_checks(others.chain([(index, value)]))?;
        }
        if !kernel.needs_compiler(index, &value) {
            kernel.check_type(index, &value)?;
        }
        kernel.check_memory(index, &value)?;
        self.args[index] = Some(OwnedValue::of(&value));
        Ok(self)
    }

    /// Sets all the arguments. After an error, none has changed.
    pub fn set_all(&mut self, args: impl Args) -> Result<&mut Self> {
        args.with_values(|values| {
            self.kernel.check_all(values)?;
            let (direct, indirect): (Vec<&Value<'_>>, _) =
                values.iter().partition(|value| value.indirect().is_none());
            self.args = direct.into_iter().map(|value| Some(OwnedValue::of(value))).collect();
            self.indirect = indirect.into_iter().map(OwnedValue::of).collect();
            Ok(self)
        })
    }

    /// The kernel itself.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Lends the arguments to `body`, if all are set and may be used now.
    pub(crate) fn with_values<T>(&self, body: impl FnOnce(&[Value<'_>]) -> Result<T>) -> Result<T> {
        let kernel = &self.kernel;
        if let Some(index) = self.args.iter().position(Option::is_none) {
            let problem = format_args!("parameter {index} of `{}` is not set", kernel.signature());
            return Err(kernel.misuse(ErrorCode::InvalidKernelArgs, problem));
        }
        let values = self.args.iter().flatten().chain(&self.indirect).map(OwnedValue::value);
        if values
            .clone()
            .filter_map(|value| value.memory())
            .any(|(view, _)| view.allocation.is_lent())
        {
            let problem = format_args!(
                "one of its arguments is mapped or not acquired; launch it after `with_mapped`, or inside `with_acquired`"
            );
            return Err(kernel.misuse(ErrorCode::InvalidOperation, problem));
        }
        with_slice(values, body)
    }
}

impl ParamKey for usize {
    fn index_in(&self, _: &Kernel) -> Option<usize> {
        Some(*self)
    }
}

impl ParamKey for &str {
    fn index_in(&self, kernel: &Kernel) -> Option<usize> {
        kernel.signature().params()?.iter().position(|param| param.name == *self)
    }
}

impl fmt::Debug for BoundKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args: Vec<_> =
            self.args.iter().map(|arg| arg.as_ref().map(|arg| arg.value().to_string())).collect();
        f.debug_struct("BoundKernel").field("kernel", &self.kernel).field("args", &args).finish()
    }
}
