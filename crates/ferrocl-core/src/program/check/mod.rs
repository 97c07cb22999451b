//! Checks an argument's type against a kernel's parameter.
//!
//! We parse no C. A built-in type is known by its name. For a typedef or a struct the compiler is
//! asked, when a launch first needs it.

mod layout;
mod outline;
mod probe;
mod question;
mod released;
mod shape;
mod source;
pub(super) mod type_name;

use ferrocl_info::constants::MemObjectType;

use self::layout::{Layout, field_names};
pub(super) use self::probe::Prober;
use self::question::{Answer, Question, Topic, is_always_known};
pub(crate) use self::shape::Passing;
use self::shape::{ANSWER_MASK, Element, Shape};
pub(super) use self::source::KeptSource;
use self::type_name::{array_len, element_type, pointee};
use super::codec::Writer;
use super::signature::IMAGE_TYPES;
use super::{Param, ParamKind, Program, Signature};
use crate::types::{TypeInfo, builtin};
use crate::{Error, Result};

/// What was passed, as far as its type goes.
#[derive(Clone, Copy)]
pub(crate) enum Given {
    /// A value, or the elements of some memory.
    Typed(&'static TypeInfo, Passing),
    /// An untyped value of this size.
    Bytes(usize),
    Sampler,
    Queue,
    Image {
        kind: MemObjectType,
        is_depth: bool,
    },
}

/// Why an argument does not suit a parameter, if it does not.
type Verdict = Result<(), String>;

impl Program {
    /// Has the compiler answer all that is needed to check these arguments, in one go.
    pub(crate) fn prepare_checks<'a>(
        &self,
        signature: &Signature,
        arguments: impl Iterator<Item = (&'a Param, Given)>,
    ) -> Result<()> {
        let (prober, kernel) = (&self.0.prober, signature.name());
        let mut questions: Vec<_> = arguments
            .flat_map(|(param, given)| self.open_questions(kernel, param, given))
            .collect();
        if questions.is_empty() {
            return Ok(());
        }
        // While the compiler is at it, it can spare the other kernels a compilation.
        let signatures = if prober.per_kernel { vec![signature] } else { self.signatures()? };
        questions.extend(signatures.into_iter().flat_map(names_in));
        prober.learn(&self.0.target, kernel, &questions)
    }

    /// Whether [`check_type`](Self::check_type) must be prepared for.
    pub(crate) fn needs_compiler(&self, kernel: &str, param: &Param, given: Given) -> bool {
        !self.open_questions(kernel, param, given).is_empty()
    }

    /// Checks an argument of the right kind. What cannot be known, for want of source or a
    /// compiler, passes.
    pub(crate) fn check_type(&self, kernel: &str, param: &Param, given: Given) -> Result<Verdict> {
        if self.0.prober.skips_types && matches!(given, Given::Typed(..) | Given::Bytes(_)) {
            return Ok(Ok(()));
        }
        let Some(name) = pointee(&param.type_name) else { return Ok(Ok(())) };
        let workarounds = self.0.target.workarounds();
        let misread = match given {
            Given::Image { .. } => workarounds.misreads_image_typedefs,
            Given::Sampler => workarounds.misreads_sampler_typedefs && builtin(&name).is_none(),
            _ => false,
        };
        if misread {
            let feature = format!(
                "an image or sampler behind a typedef, as in `{param}` of kernel `{kernel}`; \
                 write the type itself, or make `{name}` a macro"
            );
            return Err(Error::unsupported(feature, &self.devices()[0]));
        }
        if let Given::Image { kind, is_depth } = given {
            return Ok(self.check_image(kernel, param, &name, kind, is_depth));
        }
        Ok(self.shapes(kernel, param, &name)?.into_iter().try_for_each(|shape| match given {
            Given::Typed(info, passing) => self.check_typed(kernel, &name, shape, info, passing),
            Given::Sampler if shape.element == Element::Sampler => Ok(()),
            Given::Queue if shape.element == Element::Queue => Ok(()),
            _ if shape.element == Element::Sampler => Err("it takes `&sampler`".to_owned()),
            _ if shape.element == Element::Queue => Err("it takes `&device_queue`".to_owned()),
            Given::Bytes(size) if size & ANSWER_MASK == shape.size => Ok(()),
            Given::Bytes(_) => Err(format!("`{name}` has {} bytes", shape.size)),
            _ => Err("it takes a value".to_owned()),
        }))
    }

    /// Writes what all the program's type names stand for, for a binary that has no source to ask.
    pub(super) fn export_answers(&self, out: &mut Writer) -> Result<()> {
        let (prober, signatures) = (&self.0.prober, self.signatures()?);
        let together = if prober.per_kernel { 1 } else { signatures.len().max(1) };
        for group in signatures.chunks(together).filter(|_| !prober.skips_types) {
            let questions: Vec<_> = group.iter().copied().flat_map(names_in).collect();
            prober.learn(&self.0.target, group[0].name(), &questions)?;
        }
        prober.write(out);
        Ok(())
    }

    fn open_questions(&self, kernel: &str, param: &Param, given: Given) -> Vec<Question> {
        let Some(first) = question_about(param).filter(|_| !self.0.prober.skips_types) else {
            return Vec::new();
        };
        let structs = match given {
            Given::Typed(info, _) => vec![info.as_field().element(), info],
            _ => Vec::new(),
        };
        let mut questions: Vec<_> = (structs.into_iter())
            .filter(|info| {
                info.is_struct() && (!info.is_array() || self.declares(kernel, &first.name, info))
            })
            .map(|info| Question { name: first.name.clone(), topic: Topic::Layout(info) })
            .collect();
        questions.push(first);
        questions.retain(|question| self.0.prober.known(kernel, question).is_none());
        questions
    }

    /// Whether the program has the struct that `declare` puts around the array `info`.
    fn declares(&self, kernel: &str, name: &str, info: &TypeInfo) -> bool {
        let source = self.0.prober.source_of(kernel);
        name == info.name || source.is_some_and(|kept| kept.outline().mentions(info.name))
    }

    fn answer(&self, kernel: &str, name: &str, topic: Topic) -> Answer {
        let question = Question { name: name.to_owned(), topic };
        self.0.prober.known(kernel, &question).unwrap_or(Answer::Unavailable)
    }

    /// What `name` stands for on each kind of device; nothing if that cannot be known.
    fn shapes(&self, kernel: &str, param: &Param, name: &str) -> Result<Vec<Shape>> {
        let mut shapes = match builtin(name) {
            Some(info) => vec![Shape::builtin(info)],
            None => (self.answer(kernel, name, Topic::Pointee).values().iter())
                .filter_map(|numbers| Shape::from_answer(numbers))
                .collect(),
        };
        if shapes.is_empty() && self.0.prober.source_of(kernel).is_none() {
            let params =
                self.signatures()?.into_iter().flat_map(|each| each.params().unwrap_or_default());
            let names = params
                .filter(|param| {
                    matches!(param.kind(), ParamKind::Value | ParamKind::Pointer | ParamKind::Pipe)
                })
                .filter_map(|param| element_type(&param.type_name))
                .filter(|name| name != "void" && builtin(name).is_none());
            shapes = self.0.prober.released_shapes(kernel, name, names.collect());
        }
        let outer = array_len(&param.type_name);
        shapes.iter_mut().for_each(|shape| shape.count = shape.count.saturating_mul(outer));
        Ok(shapes)
    }

    fn check_typed(
        &self,
        kernel: &str,
        name: &str,
        shape: Shape,
        info: &'static TypeInfo,
        passing: Passing,
    ) -> Verdict {
        if shape.element == Element::Struct {
            let is_wrapped =
                info.is_array() && shape.size == info.size && self.declares(kernel, name, info);
            if is_wrapped && self.compare_fields(kernel, name, info).is_ok() {
                return self.check_alignment(kernel, name, info, passing);
            }
            let element = info.as_field().element();
            if element.is_struct() {
                self.compare_fields(kernel, name, element)?;
                self.check_alignment(kernel, name, element, passing)?;
            }
        }
        shape.compare(name, info, passing)
    }

    /// The C struct may have a vector where the Rust one has an array, which needs less alignment.
    fn check_alignment(
        &self,
        kernel: &str,
        name: &str,
        info: &'static TypeInfo,
        passing: Passing,
    ) -> Verdict {
        let answer = self.answer(kernel, name, Topic::Layout(info));
        let needed = answer.values().iter().filter_map(|numbers| numbers.get(2).copied()).max();
        passing.check_alignment(name, needed.unwrap_or(1))
    }

    fn compare_fields(&self, kernel: &str, name: &str, info: &'static TypeInfo) -> Verdict {
        let difference = match self.answer(kernel, name, Topic::Layout(info)) {
            Answer::Values(devices) => {
                let layout = Layout::new("", info, true);
                devices.iter().find_map(|numbers| layout.difference(numbers))
            }
            // Only a missing field fails on every compiler. For any other reason, the size must do.
            Answer::Refused(reason) if !reason.contains("member") => None,
            Answer::Refused(reason) => {
                Some(format!("{reason}{}", self.renaming_advice(kernel, info, &reason)))
            }
            Answer::Unavailable => self.0.prober.released_difference(kernel, name, info),
        };
        let rust_name = info.rust_name;
        difference.map_or(Ok(()), |difference| {
            Err(format!(
                "{rust_name} differs from the kernel's `{name}`: {difference}; \
                 `declare::<{rust_name}>()` on the program's builder declares a struct that matches"
            ))
        })
    }

    fn renaming_advice(&self, kernel: &str, info: &TypeInfo, reason: &str) -> String {
        let missing =
            field_names(info).into_iter().find(|name| reason.contains(&format!("'{name}'")));
        let source = self.0.prober.source_of(kernel);
        let spelling =
            missing.zip(source).and_then(|(name, kept)| kept.outline().other_spelling(name));
        format!(
            "; #[cl(name = \"{}\")] gives a field the kernel's spelling",
            spelling.unwrap_or("..")
        )
    }

    fn check_image(
        &self,
        kernel: &str,
        param: &Param,
        name: &str,
        kind: MemObjectType,
        is_depth: bool,
    ) -> Verdict {
        let given = IMAGE_TYPES
            .iter()
            .position(|each| each.1 == kind && each.0.contains("depth") == is_depth);
        let was_asked_for =
            given.is_some_and(|place| is_always_known(IMAGE_TYPES[place].0, kind, param.access));
        let answer = self.answer(kernel, name, Topic::Image(param.access));
        answer.values().iter().flatten().try_for_each(|number| {
            let wanted = number.checked_sub(1).filter(|place| *place < IMAGE_TYPES.len());
            match wanted {
                Some(place) if wanted != given => {
                    Err(format!("`{name}` is {}", IMAGE_TYPES[place].0))
                }
                None if was_asked_for => Err(format!("`{name}` is another type of image")),
                _ => Ok(()),
            }
        })
    }
}

/// The question of what a parameter's type stands for, unless its name says so.
fn question_about(param: &Param) -> Option<Question> {
    let topic = match param.kind() {
        ParamKind::Value => Topic::Value,
        ParamKind::Pointer | ParamKind::Pipe => Topic::Pointee,
        ParamKind::Image(MemObjectType::Unknown(_)) => Topic::Image(param.access),
        ParamKind::Image(_) | ParamKind::Sampler | ParamKind::Queue => return None,
    };
    let name = pointee(&param.type_name).filter(|name| builtin(name).is_none())?;
    Some(Question { name, topic })
}

fn names_in(signature: &Signature) -> impl Iterator<Item = Question> {
    signature.params().unwrap_or_default().iter().filter_map(question_about)
}
