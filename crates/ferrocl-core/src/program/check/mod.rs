//! Checks a Rust type against a kernel's parameter.
//!
//! We parse no C. A built-in type is known by its name. For a typedef or a struct the compiler is
//! asked, when a launch first needs it.

mod layout;
mod probe;
pub(super) mod type_name;

use std::collections::BTreeSet;

use self::layout::{Layout, builtin_numbered};
use self::probe::Answer;
pub(super) use self::probe::Prober;
use self::type_name::{element_type, is_builtin};
use super::codec::Writer;
use super::{Param, ParamKind, Program, Signature};
use crate::Result;
use crate::types::{TypeInfo, builtin};

/// Why a type does not suit a parameter, if it does not.
type Verdict = Result<(), String>;

/// What a type's name stands for.
struct Shape {
    builtin: Option<&'static TypeInfo>,
    size: usize,
}

/// The compiler's answers have this many bits.
const ANSWER_MASK: usize = 0xff_ffff;

impl Program {
    /// Whether `info` is the type of a parameter's value, of what it points to, or of its packets.
    /// What cannot be known, for want of source or a compiler, passes.
    pub(crate) fn check_type(
        &self,
        signature: &Signature,
        index: usize,
        info: &'static TypeInfo,
    ) -> Result<Verdict> {
        let param = signature.params().and_then(|params| params.get(index));
        let Some(param) = param.filter(|_| !self.0.prober.lacks_types) else { return Ok(Ok(())) };
        if param.type_name.trim_end_matches('*') == info.name && !info.is_struct() {
            return Ok(Ok(()));
        }
        let Some(name) = element_type(&param.type_name).filter(|name| name != "void") else {
            return Ok(Ok(()));
        };
        if let Some(wanted) = builtin(&name) {
            return Ok(compare(
                param,
                &name,
                &Shape { builtin: Some(wanted), size: wanted.size },
                info,
            ));
        }
        if info.is_struct() {
            return self.check_struct(signature, param, &name, info);
        }
        Ok(self
            .shapes(signature, &name)?
            .iter()
            .try_for_each(|shape| compare(param, &name, shape, info)))
    }

    fn check_struct(
        &self,
        signature: &Signature,
        param: &Param,
        name: &str,
        info: &'static TypeInfo,
    ) -> Result<Verdict> {
        let mut layout = Layout::new(name, info);
        let mut answer = self.ask(signature, &layout.question())?;
        if let Answer::Refused(_) = answer {
            layout = layout.without_field_counts();
            answer = self.ask(signature, &layout.question())?;
        }
        if let Answer::Values(devices) = &answer {
            return Ok(devices
                .iter()
                .find_map(|values| layout.difference(values))
                .map_or(Ok(()), Err));
        }
        let shapes = self.shapes(signature, name)?;
        Ok(shapes.iter().try_for_each(|shape| compare(param, name, shape, info)).and(
            match answer {
                // The compiler can describe the type, so it is the fields that it could not find.
                Answer::Refused(reason) if !shapes.is_empty() => Err(layout.mismatch(&reason)),
                _ => Ok(()),
            },
        ))
    }

    /// What `name` stands for on each kind of device; nothing if that cannot be known.
    fn shapes(&self, signature: &Signature, name: &str) -> Result<Vec<Shape>> {
        // One compilation serves all the program's types, unless one of them is incomplete.
        let all: BTreeSet<_> = self.signatures()?.into_iter().flat_map(named_types).collect();
        for names in [all, [name.to_owned()].into()] {
            let mut question = Vec::new();
            for name in &names {
                question.push(format!("FERROCL_BUILTIN({name})"));
                question.push(format!("sizeof({name})"));
            }
            if let Answer::Values(devices) = self.ask(signature, &question)? {
                let place = names.iter().position(|each| each == name);
                let shapes = devices.iter().filter_map(|values| values.as_chunks().0.get(place?));
                return Ok(shapes
                    .map(|&[number, size]| Shape { builtin: builtin_numbered(number), size })
                    .collect());
            }
        }
        Ok(Vec::new())
    }

    fn ask(&self, signature: &Signature, expressions: &[String]) -> Result<Answer> {
        self.0.prober.ask(&self.0.target, signature.name(), expressions)
    }

    /// Writes what all the program's type names stand for, for a binary that has no source to ask.
    pub(super) fn export_answers(&self, out: &mut Writer) -> Result<()> {
        for signature in self.signatures()? {
            named_types(signature).try_for_each(|name| self.shapes(signature, &name).map(drop))?;
        }
        self.0.prober.write(out);
        Ok(())
    }
}

/// The typedefs and structs among a kernel's parameters.
fn named_types(signature: &Signature) -> impl Iterator<Item = String> {
    let params = signature.params().unwrap_or_default().iter();
    params
        .filter(|param| {
            matches!(param.kind(), ParamKind::Value | ParamKind::Pointer | ParamKind::Pipe)
        })
        .filter_map(|param| element_type(&param.type_name))
        .filter(|name| name != "void" && !is_builtin(name))
}

/// The caller's message has already said what was passed.
fn compare(param: &Param, name: &str, shape: &Shape, info: &TypeInfo) -> Verdict {
    let Some(wanted) = shape.builtin else {
        return match info.is_struct() {
            true if info.size & ANSWER_MASK == shape.size => Ok(()),
            true => Err(format!("it has {} bytes, but `{name}` has {}", info.size, shape.size)),
            false => Err(format!("`{name}` is a struct; give a Rust one #[derive(ClType)]")),
        };
    };
    if wanted.name == info.name && !info.is_struct() {
        return Ok(());
    }
    let advice = match wanted.rust_name {
        rust if param.kind() != ParamKind::Value => format!("pass elements of {rust}"),
        rust @ ("f32" | "f64") => format!("write 2.0{rust} or `x as {rust}`"),
        rust if rust.starts_with(['i', 'u']) => format!("write 2{rust} or `x as {rust}`"),
        rust => format!("pass {rust}"),
    };
    Err(if wanted.name == name { advice } else { format!("`{name}` is {}; {advice}", wanted.name) })
}
