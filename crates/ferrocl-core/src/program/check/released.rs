//! Reads the answers in binaries that ferrocl 0.1.0 exported.
//!
//! It stored each under a digest of the C expressions that it had asked for. So those are written
//! out again here, and must never change.

use std::collections::BTreeSet;

use super::layout::{Aspect, Fact};
use super::probe::Prober;
use super::question::Answer;
use super::shape::{Shape, number_of};
use crate::program::codec::Writer;
use crate::types::{FieldType, TypeInfo};

impl Prober {
    /// What `name` stands for. It was asked about with all of the program's `names`, or else alone.
    pub(super) fn released_shapes(
        &self,
        kernel: &str,
        name: &str,
        names: BTreeSet<String>,
    ) -> Vec<Shape> {
        let shapes = |names: BTreeSet<String>| {
            let asked = names
                .iter()
                .flat_map(|n| [format!("FERROCL_BUILTIN({n})"), format!("sizeof({n})")]);
            let Answer::Values(devices) = self.released_answer(kernel, asked.collect())? else {
                return None;
            };
            let place = names.iter().position(|each| each == name)?;
            let pairs = devices.iter().filter_map(|values| values.as_chunks().0.get(place));
            pairs.map(|&[number, size]| Shape::from_answer(&[number, size, 1])).collect()
        };
        shapes(names).or_else(|| shapes([name.to_owned()].into())).unwrap_or_default()
    }

    /// How the struct `name` differs from `info`, if that was found before the export.
    pub(super) fn released_difference(
        &self,
        kernel: &str,
        name: &str,
        info: &'static TypeInfo,
    ) -> Option<String> {
        let mut facts = Facts { name, list: Vec::new() };
        facts.add("", Aspect::Size, format!("sizeof({name})"), info.size);
        facts.add_struct(info, "", 0);
        let mut answer = self.released_answer(kernel, facts.expressions())?;
        if let Answer::Refused(_) = answer {
            facts.list.retain(|(_, fact)| fact.aspect != Aspect::FieldCount);
            answer = self.released_answer(kernel, facts.expressions())?;
        }
        if let Answer::Refused(reason) = answer {
            return Some(reason);
        }
        answer.values().iter().find_map(|values| {
            let &[number, found] = &values[..] else { return None };
            Some(facts.list.get(number.checked_sub(1)?)?.1.difference(found))
        })
    }

    fn released_answer(&self, kernel: &str, expressions: Vec<String>) -> Option<Answer> {
        let mut key = Writer::default();
        key.text(self.scope(kernel)).list(&expressions, |text, out| _ = out.text(text));
        self.stored(key.digest())
    }
}

struct Facts<'a> {
    name: &'a str,
    list: Vec<(String, Fact)>,
}

impl Facts<'_> {
    /// The number of the first fact that fails, and the value found.
    fn expressions(&self) -> Vec<String> {
        let (mut number, mut found) = (String::new(), String::new());
        for ((expression, Fact { expected, .. }), index) in self.list.iter().zip(1..) {
            number += &format!("{expression} != {expected} ? {index} : ");
            found += &format!("{expression} != {expected} ? {expression} : ");
        }
        vec![number + "0", found + "0"]
    }

    fn add(&mut self, field: &str, aspect: Aspect, expression: String, expected: usize) {
        self.list.push((expression, Fact { field: field.to_owned(), aspect, expected }));
    }

    fn add_struct(&mut self, info: &TypeInfo, path: &str, start: usize) {
        for field in info.fields {
            let path = format!("{path}{}{}", if path.is_empty() { "" } else { "." }, field.name);
            let offset = format!("__builtin_offsetof({}, {path})", self.name);
            self.add(&path, Aspect::Offset, offset, start + field.offset);
            self.add_field(&field.ty, &path, start + field.offset);
        }
        if info.fields.iter().map(|field| field.ty.size()).sum::<usize>() < info.size {
            let ty = if path.is_empty() { self.name.to_owned() } else { self.type_of(path) };
            let zero = |ty: &FieldType| match ty {
                FieldType::Single(info) if !info.is_struct() => first_scalar(info),
                _ => format!("{{{}}}", first_scalar(ty.element())),
            };
            let zeros: Vec<_> = info.fields.iter().map(|field| zero(&field.ty)).collect();
            let (first, scalar) = (info.fields[0].name, first_scalar(info));
            let list = format!("({ty}[]){{[0].{first} = {}, {scalar}}}", zeros.join(", "));
            self.add(path, Aspect::FieldCount, format!("sizeof({list}) / sizeof({ty})"), 2);
        }
    }

    fn add_field(&mut self, ty: &FieldType, path: &str, start: usize) {
        let c_type = self.type_of(path);
        match ty {
            FieldType::Single(info) if !info.is_struct() => {
                return self.add(
                    path,
                    Aspect::Type,
                    format!("FERROCL_BUILTIN({c_type})"),
                    number_of(info),
                );
            }
            FieldType::Single(info) => self.add_struct(info, path, start),
            FieldType::Array(element, _) => self.add_field(element, &format!("{path}[0]"), start),
        }
        self.add(path, Aspect::Size, format!("sizeof({c_type})"), ty.size());
    }

    fn type_of(&self, path: &str) -> String {
        format!("__typeof__((({}*)0)->{path})", self.name)
    }
}

fn first_scalar(info: &TypeInfo) -> String {
    match info.fields.first() {
        Some(field) => first_scalar(field.ty.element()),
        None => format!("({})(0)", info.name),
    }
}
