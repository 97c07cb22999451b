//! What a type's name stands for, whether a Rust type has that shape, and what to do if not.

use crate::types::{BUILTINS, FieldType, TypeInfo};

/// The compiler's answers have this many bits.
pub(super) const ANSWER_MASK: usize = 0xff_ffff;

// Numbers in an answer, beyond those of the built-in types.
pub(super) const VOID: usize = 100;
pub(super) const SAMPLER: usize = 101;
pub(super) const QUEUE: usize = 102;

/// The type that `FERROCL_BUILTIN` in `probe.cl` gives this number for.
pub(super) fn builtin_numbered(number: usize) -> Option<&'static TypeInfo> {
    BUILTINS.get(number.checked_sub(1)?).copied()
}

pub(super) fn number_of(info: &TypeInfo) -> usize {
    BUILTINS.iter().position(|builtin| builtin.name == info.name).map_or(0, |index| index + 1)
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub element: Element,
    /// The size of one element.
    pub size: usize,
    /// How many elements it has: 1 unless it is an array.
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    Builtin(&'static TypeInfo),
    Struct,
    Void,
    Sampler,
    Queue,
}

/// How an argument reaches the kernel.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passing {
    ByValue,
    /// Through an address that is known to be a multiple of this.
    Aligned(usize),
}

impl Passing {
    /// Refuses an address that the type `name` may not be at.
    pub(super) fn check_alignment(self, name: &str, needed: usize) -> Result<(), String> {
        match self {
            Self::Aligned(found) if found < needed => Err(format!(
                "{name} must be aligned to {needed} bytes, and this host memory is not; make the buffer with \
                 `from_slice`"
            )),
            _ => Ok(()),
        }
    }
}

impl Shape {
    pub fn builtin(info: &'static TypeInfo) -> Self {
        Self { element: Element::Builtin(info), size: info.size, count: 1 }
    }

    pub fn from_answer(numbers: &[usize]) -> Option<Self> {
        let &[number, size, count] = numbers else { return None };
        let element = match number {
            VOID => Element::Void,
            SAMPLER => Element::Sampler,
            QUEUE => Element::Queue,
            _ => builtin_numbered(number).map_or(Element::Struct, Element::Builtin),
        };
        Some(Self { element, size, count: count.max(1) })
    }

    /// Whether `info` suits this shape, which the kernel calls `name`. A struct is compared by size
    /// alone. The error follows a message that has already said what was passed.
    pub fn compare(
        &self,
        name: &str,
        info: &'static TypeInfo,
        passing: Passing,
    ) -> Result<(), String> {
        let given = info.as_field().element();
        match self.element {
            Element::Void => return Ok(()),
            Element::Sampler => return Err(format!("`{name}` is sampler_t; pass `&sampler`")),
            Element::Queue => return Err(format!("`{name}` is queue_t; pass `&device_queue`")),
            Element::Struct if !given.is_struct() => {
                return Err(format!(
                    "`{name}` is a struct; give a Rust one #[derive(ClType)], or wrap the argument in \
                     `Untyped(..)` if it holds that struct's bytes"
                ));
            }
            Element::Struct if given.size & ANSWER_MASK != self.size => {
                return Err(format!("it has {} bytes, but `{name}` has {}", given.size, self.size));
            }
            Element::Struct => {}
            Element::Builtin(wanted) => {
                if !(given.name == wanted.name && !given.is_struct() || holds_lanes(info, wanted)) {
                    let advice = advice(wanted, given, passing);
                    let is_alias = wanted.name != name;
                    return Err(if is_alias {
                        format!("`{name}` is {}; {advice}", self.in_c(wanted))
                    } else {
                        advice
                    });
                }
                passing.check_alignment(wanted.name, wanted.align)?;
            }
        }
        let element_size = if self.element == Element::Struct { given.size } else { self.size };
        let (wanted, given) = (self.count, info.size / element_size.max(1));
        let fits = match passing {
            Passing::ByValue => given == wanted,
            Passing::Aligned(_) => given.is_multiple_of(wanted) || wanted.is_multiple_of(given),
        };
        if fits {
            Ok(())
        } else {
            Err(format!("it has {given} elements where the kernel has {wanted}"))
        }
    }

    fn in_c(&self, element: &TypeInfo) -> String {
        match self.count {
            1 => element.name.to_owned(),
            count => format!("{}[{count}]", element.name),
        }
    }
}

/// Whether `info` is an array whose innermost dimension fills `vector`, as `[f32; 4]` does `float4`.
fn holds_lanes(info: &'static TypeInfo, vector: &TypeInfo) -> bool {
    let mut row = info.as_field();
    while let FieldType::Array(inner @ FieldType::Array(..), _) = row {
        row = *inner;
    }
    info.is_array() && row.size() == vector.size && row.element().name == scalar_of(vector)
}

fn scalar_of(info: &TypeInfo) -> &str {
    info.name.trim_end_matches(char::is_numeric)
}

fn advice(wanted: &TypeInfo, given: &TypeInfo, passing: Passing) -> String {
    let rust = wanted.rust_name;
    if passing == Passing::ByValue {
        return match rust {
            "f32" | "f64" => format!("write 2.0{rust} or `x as {rust}`"),
            _ if rust.starts_with(['i', 'u']) => format!("write 2{rust} or `x as {rust}`"),
            _ => format!("pass {rust}"),
        };
    }
    // A cast keeps the bits, so it is right only where they mean the same.
    let [wanted_scalar, given_scalar] =
        [wanted, given].map(|info| scalar_of(info).trim_start_matches('u'));
    match wanted_scalar == given_scalar || [wanted_scalar, given_scalar].contains(&"char") {
        true => format!(
            "pass elements of {rust}: `&buffer.cast::<{rust}>()?` and `&mut buffer.cast_mut::<{rust}>()?` \
             view the same memory as those"
        ),
        false => format!("pass elements of {rust}"),
    }
}
