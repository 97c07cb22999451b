//! A kernel's name and parameters, as its driver reports them.

use std::fmt;

use ferrocl_info::KernelHandle;
use ferrocl_info::constants::{AccessQualifier, AddressQualifier, MemObjectType, TypeQualifier};

use super::check::type_name::split_arrays;
use super::codec::{Reader, Writer};

/// OpenCL C's image types. Stored answers about typedefs count places in this list.
pub(super) const IMAGE_TYPES: [(&str, MemObjectType); 8] = [
    ("image1d_t", MemObjectType::Image1d),
    ("image1d_array_t", MemObjectType::Image1dArray),
    ("image1d_buffer_t", MemObjectType::Image1dBuffer),
    ("image2d_t", MemObjectType::Image2d),
    ("image2d_array_t", MemObjectType::Image2dArray),
    ("image3d_t", MemObjectType::Image3d),
    ("image2d_depth_t", MemObjectType::Image2d),
    ("image2d_array_depth_t", MemObjectType::Image2dArray),
];

/// A kernel's name and parameters. It displays as `saxpy(float a, global float* y)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    name: String,
    len: usize,
    params: Option<Vec<Param>>,
}

impl Signature {
    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of parameters.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the kernel has no parameters.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The parameters, if the driver describes them. OpenCL 1.1 does not, and for a foreign binary
    /// or SPIR-V a driver need not.
    pub fn params(&self) -> Option<&[Param]> {
        self.params.as_deref()
    }

    pub(super) fn of(
        name: &str,
        kernel: &KernelHandle,
        has_arg_info: bool,
    ) -> ferrocl_info::Result<Self> {
        let len = kernel.num_args()?;
        let read = |index| Param::of(kernel, index);
        let params = match has_arg_info.then(|| (0..len).map(read).collect()) {
            Some(Ok(params)) => Some(params),
            // Going on after any other failure would silently switch the checks off.
            Some(Err(error)) if !is_absence(&error) => return Err(error),
            _ => None,
        };
        let params = params.filter(|params: &Vec<Param>| params.iter().all(Param::is_understood));
        Ok(Self { name: as_written(name).to_owned(), len: len as usize, params })
    }

    pub(super) fn write(&self, out: &mut Writer) {
        out.number(self.len);
        out.list(self.params().unwrap_or_default(), |param, out| {
            out.text(&param.name).text(&param.type_name).number(param.qualifiers.bits() as usize);
            out.number(param.address.code() as usize).number(param.access.code() as usize);
        });
    }

    pub(super) fn read(name: &str, bytes: &mut Reader<'_>) -> Option<Self> {
        let len = bytes.number()?;
        let params: Vec<_> = bytes.list(|bytes| {
            Some(Param {
                name: bytes.text()?,
                type_name: bytes.text()?,
                qualifiers: TypeQualifier::from_bits_retain(bytes.number()?),
                address: AddressQualifier::from_code(bytes.number()?)?,
                access: AccessQualifier::from_code(bytes.number()?)?,
            })
        })?;
        Some(Self {
            name: as_written(name).to_owned(),
            len,
            params: (params.len() == len).then_some(params),
        })
    }
}

fn is_absence(error: &ferrocl_info::Error) -> bool {
    use ferrocl_info::constants::ErrorCode::{InvalidOperation, KernelArgInfoNotAvailable};
    error.raw_code().is_none()
        || matches!(error.code(), Some(KernelArgInfoNotAvailable | InvalidOperation))
}

/// PoCL puts a prefix on every name that is also a built-in function's, such as `step`.
pub(crate) fn as_written(name: &str) -> &str {
    name.strip_prefix("_cl_").unwrap_or(name)
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = match &self.params {
            Some(params) => params.iter().map(Param::to_string).collect(),
            None => vec!["?".to_owned(); self.len],
        };
        write!(f, "{}({})", self.name(), params.join(", "))
    }
}

/// One parameter of a kernel. It displays as `global const float* x`.
#[doc(alias = "clGetKernelArgInfo")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its type without qualifiers, such as `float*`. Macros are expanded, and typedefs are not.
    pub type_name: String,
    /// The address space that it points into, or `Private` for a value.
    pub address: AddressQualifier,
    /// How an image or a pipe is used.
    pub access: AccessQualifier,
    /// `const`, `restrict`, `volatile` and `pipe`.
    pub qualifiers: TypeQualifier,
}

/// What sort of argument a [`Param`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    /// A scalar, vector or struct, or a sampler behind a typedef.
    Value,
    /// Memory in [`Param::address`]'s space.
    Pointer,
    /// An image of this type, which is `Unknown` behind a typedef.
    Image(MemObjectType),
    /// A sampler.
    Sampler,
    /// A pipe.
    Pipe,
    /// A device-side queue.
    Queue,
}

impl Param {
    /// What sort of argument it takes.
    pub fn kind(&self) -> ParamKind {
        if self.qualifiers.contains(TypeQualifier::PIPE) {
            return ParamKind::Pipe;
        }
        let name = self.type_name.rsplit(' ').next().unwrap_or_default();
        match name {
            _ if let Some(&(_, kind)) = IMAGE_TYPES.iter().find(|(known, _)| *known == name) => {
                ParamKind::Image(kind)
            }
            "sampler_t" => ParamKind::Sampler,
            "queue_t" => ParamKind::Queue,
            _ if self.type_name.contains('*') && self.address != AddressQualifier::Private => {
                ParamKind::Pointer
            }
            // Beside pipes, only images have an access qualifier.
            _ if self.access != AccessQualifier::None => {
                ParamKind::Image(MemObjectType::Unknown(0))
            }
            _ if self.address == AddressQualifier::Private => ParamKind::Value,
            _ => ParamKind::Pointer,
        }
    }

    fn of(kernel: &KernelHandle, index: u32) -> ferrocl_info::Result<Self> {
        Ok(Self {
            name: as_written(&kernel.arg_name(index)?).to_owned(),
            type_name: kernel.arg_type_name(index)?,
            address: kernel.arg_address_qualifier(index)?,
            access: kernel.arg_access_qualifier(index)?,
            qualifiers: kernel.arg_type_qualifier(index)?,
        })
    }

    /// Checking against a description that makes no sense would refuse the right argument.
    fn is_understood(&self) -> bool {
        !self.type_name.is_empty()
            && (self.kind() != ParamKind::Pointer || self.type_name.contains('*'))
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has = |qualifier| self.qualifiers.contains(qualifier);
        let access = match self.access {
            AccessQualifier::WriteOnly => "write_only ",
            AccessQualifier::ReadWrite => "read_write ",
            _ => "read_only ",
        };
        let restrict = if has(TypeQualifier::RESTRICT) { " restrict" } else { "" };
        let Self { name, type_name, .. } = self;
        match self.kind() {
            ParamKind::Pointer => {}
            ParamKind::Image(_) => return write!(f, "{access}{type_name} {name}"),
            ParamKind::Pipe => return write!(f, "{access}pipe {type_name} {name}"),
            ParamKind::Value | ParamKind::Sampler | ParamKind::Queue => {
                return write!(f, "{type_name} {name}");
            }
        }
        let space = match self.address {
            AddressQualifier::Local => "local",
            AddressQualifier::Constant => "constant",
            _ if has(TypeQualifier::CONST) => "global const",
            _ => "global",
        };
        let volatile = if has(TypeQualifier::VOLATILE) { " volatile" } else { "" };
        // Drivers leave qualifiers in the name of an array's element, and of an inner pointer's target.
        let inner_pointer = type_name.strip_suffix('*').filter(|inner| inner.contains('*'));
        if let Some((element, dimensions)) = split_arrays(type_name) {
            let name = format!("{restrict} {name}");
            write!(f, "{space}{volatile} {element} (*{}){dimensions}", name.trim_start())
        } else if let Some(inner) = inner_pointer {
            let inner = inner.replace("__global", "global").replace(" *", "*");
            write!(f, "{inner} {space}{volatile}*{restrict} {name}")
        } else {
            write!(f, "{space}{volatile} {type_name}{restrict} {name}")
        }
    }
}
