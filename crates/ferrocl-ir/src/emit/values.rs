//! Values and places as expressions.

use super::operations::plain_template;
use super::types::literal;
use super::{Body, list};
use crate::statement::walk;
use crate::{
    Definition, Op, Place, Sampling, Scalar, Space, Statement, Step, Storage, Struct, Type, Value,
    Variable,
};

impl Body<'_> {
    pub(super) fn narrowed_variables(&self) -> Vec<bool> {
        let is_wide = |it: &Storage| {
            it.space == Space::Private && matches!(it.ty, Type::Scalar(Scalar::U64 | Scalar::I64))
        };
        let mut narrowed: Vec<_> = self.function.variables.iter().map(is_wide).collect();
        walk(&self.function.body, &mut |statement| {
            if let Statement::Declare(variable, value)
            | Statement::Store(Place { variable, .. }, value) = statement
            {
                narrowed[variable.0] &= self.int(*value).is_some();
            }
        });
        narrowed
    }

    /// The type that the value is kept in.
    pub(super) fn kept_as(&mut self, value: Value) -> String {
        self.module.type_name(self.function.kept_as(value))
    }

    /// The value as an `int`, if it is at hand as one.
    pub(super) fn int(&self, value: Value) -> Option<String> {
        match self.function.integer(value) {
            Some(number) => Some(literal(Scalar::I32, i32::try_from(number).ok()? as u64)),
            None => (self.function.kept_as(value) == Scalar::I32.into())
                .then(|| format!("v{}", value.0)),
        }
    }

    /// The value, in its own type.
    pub(super) fn value(&mut self, value: Value) -> String {
        let ty = self.function.type_of(value);
        let name = self.module.type_name(ty);
        match (self.function.definition(value), ty) {
            (Definition::Constant(bits), Type::Scalar(scalar))
                if literal(scalar, *bits).contains("NAN") =>
            {
                format!("as_{name}({})", literal(scalar.unsigned(), *bits))
            }
            (Definition::Constant(bits), Type::Scalar(scalar)) => literal(scalar, *bits),
            (Definition::Constant(_), Type::Vector(lane, _)) => {
                format!("(({name})({}))", literal(lane, 0))
            }
            (Definition::Constant(_), _) => format!("(({name}){{0}})"),
            _ if self.function.is_narrowed(value) => format!("(({name})v{})", value.0),
            _ => format!("v{}", value.0),
        }
    }

    pub(super) fn values(&mut self, values: &[Value]) -> Vec<String> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub(super) fn variable(&self, variable: Variable) -> String {
        match self.function.storage(variable).space {
            Space::Constant(_) => format!("{}_table{}", self.name, variable.0),
            _ if self.is_kept(variable) => format!("all_m{}[item]", variable.0),
            _ => format!("m{}", variable.0),
        }
    }

    pub(super) fn is_kept(&self, variable: Variable) -> bool {
        self.serial.as_ref().is_some_and(|serial| serial.keeps(variable))
    }

    /// The type that a private variable is kept in.
    pub(super) fn variable_type(&mut self, variable: Variable) -> String {
        match self.narrowed[variable.0] {
            true => "int".into(),
            false => self.module.type_name(self.function.storage(variable).ty),
        }
    }

    fn space(&self, variable: Variable) -> &'static str {
        match self.function.storage(variable).space {
            Space::Private => "private",
            Space::Local => "local",
            Space::Constant(_) => "constant",
            Space::Global { .. } | Space::Image(_) => "global",
        }
    }

    pub(super) fn place(&mut self, place: &Place) -> String {
        let storage = self.function.storage(place.variable);
        let (mut text, mut ty) = (self.variable(place.variable), storage.ty);
        let (mut is_buffer, mut is_declared) =
            (matches!(storage.space, Space::Global { .. }), false);
        for step in &place.path {
            let (part, index) = match *step {
                Step::Part(part) => (part, part.to_string()),
                Step::Index(index) => (0, self.int(index).unwrap_or_else(|| self.value(index))),
            };
            if std::mem::take(&mut is_buffer) {
                text += &format!("[{index}]");
                continue;
            }
            is_declared |= matches!(ty, Type::Struct(Struct { declared_as: Some(_), .. }));
            text = match (ty, step) {
                (Type::Vector(lane, _), Step::Index(_)) => {
                    format!("(({} {}*)&{text})[{index}]", self.space(place.variable), lane.name())
                }
                (Type::Array(_), _) if is_declared => format!("{text}[{index}]"),
                (Type::Array(_), _) => format!("{text}.e[{index}]"),
                _ => text + &member(ty, part),
            };
            ty = ty.part(part).map_or(ty, |part| part.0);
        }
        text
    }

    /// A struct goes to shared memory field by field, so that its padding, which was never set, does not.
    /// An array goes whole, as it may be long. No kernel can read the padding of its elements.
    pub(super) fn store(&mut self, place: &Place, value: Value) -> String {
        fn members(ty: Type) -> Vec<String> {
            let Type::Struct(Struct { declared_as: None, .. }) = ty else {
                return vec![String::new()];
            };
            let of_field =
                |(k, (field, _))| members(field).into_iter().map(move |rest| member(ty, k) + &rest);
            ty.parts().enumerate().flat_map(of_field).collect()
        }
        let (ty, target, source) =
            (self.function.type_of(value), self.place(place), self.value(value));
        if self.function.storage(place.variable).space == Space::Private {
            let source =
                self.int(value).filter(|_| self.narrowed[place.variable.0]).unwrap_or(source);
            return format!("{target} = {source};");
        }
        list(members(ty).iter().map(|member| format!("{target}{member} = {source}{member}"))) + ";"
    }

    /// An expression that computes the value.
    pub(super) fn definition(&mut self, value: Value) -> String {
        let ty = self.function.type_of(value);
        match self.function.definition(value) {
            Definition::Apply(op, operands) => self
                .on_ints(value, *op, operands)
                .unwrap_or_else(|| self.application(*op, operands, ty)),
            Definition::Load(place) => self.place(place),
            Definition::Atomic(op, place, operands) => {
                let (pointer, operands) =
                    (format!("&{}", self.place(place)), self.values(operands));
                let (number, space) =
                    (ty.scalar().unwrap_or(Scalar::U32), self.space(place.variable));
                self.module.atomic(*op, number, space, &pointer, &operands)
            }
            Definition::Sample(image, sampling, coordinates) => {
                let settings = match sampling {
                    Sampling::Nearest => "FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST",
                    Sampling::Linear => "FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR",
                    Sampling::LinearRepeating => "TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR",
                };
                self.module.declare(format!(
                    "constant sampler_t {sampling:?} = CLK_NORMALIZED_COORDS_{settings};\n"
                ));
                let suffix = match ty.lane() {
                    Some(Scalar::I32) => "i",
                    Some(Scalar::U32) => "ui",
                    _ => "f",
                };
                format!(
                    "read_image{suffix}(m{}, {sampling:?}, {})",
                    image.0,
                    self.value(*coordinates)
                )
            }
            Definition::Param | Definition::Constant(_) | Definition::Counter => self.value(value),
        }
    }

    /// The operation in `int`, if that is known to give its result.
    fn on_ints(&mut self, value: Value, op: Op, operands: &[Value]) -> Option<String> {
        let function = self.function;
        let result = function.whole_number(value)?;
        let ty = function.whole_number(*operands.first()?).filter(|ty| ty.is_integer())?;
        plain_template(op)
            .filter(|_| result == Scalar::Bool || function.small.get(value.0) == Some(&true))?;
        let ints = operands.iter().map(|&operand| self.int(operand)).collect::<Option<Vec<_>>>()?;
        Some(match op {
            // Unsigned division is the quicker.
            Op::Div | Op::Rem if !ty.is_signed() => {
                format!(
                    "(uint){} {} (uint){}",
                    ints[0],
                    if op == Op::Div { '/' } else { '%' },
                    ints[1]
                )
            }
            Op::Cast(_) => ints[0].clone(),
            // The templates of `U32` have no casts.
            _ => self.module.operation(op, Scalar::U32, result, &ints),
        })
    }

    fn application(&mut self, op: Op, operands: &[Value], result: Type) -> String {
        let (texts, name) = (self.values(operands), self.module.type_name(result));
        let first = operands.first().map_or(result, |&first| self.function.type_of(first));
        match (op, first, result) {
            (Op::GlobalId(axis), ..) if let Some(it) = &self.serial => it.global_id(axis.into()),
            (Op::LocalId(axis), ..) if let Some(it) = &self.serial => it.local_id(axis.into()),
            (Op::GlobalId(axis), ..) => format!("get_global_id({axis})"),
            (Op::LocalId(axis), ..) => format!("get_local_id({axis})"),
            (Op::GroupId(axis), ..) => format!("get_group_id({axis})"),
            (Op::Select, ..) => {
                let [a, b] = [1, 2].map(|k| self.module.promoted(result, &texts[k]));
                format!("{} ? {a} : {b}", texts[0])
            }
            (Op::Extract(index), ..) => format!("{}{}", texts[0], member(first, index)),
            (Op::Construct(_), _, Type::Vector(..)) => format!("({name})({})", list(texts)),
            (Op::Construct(_), _, Type::Array(_)) => format!("{{{{{}}}}}", list(texts)),
            (Op::Construct(_), ..) => format!("{{{}}}", list(texts)),
            (_, Type::Scalar(ty), Type::Scalar(result)) => {
                self.module.operation(op, ty, result, &texts)
            }
            (
                Op::Add | Op::Sub | Op::Mul | Op::Div | Op::TotalDiv | Op::Neg | Op::MulAdd,
                Type::Vector(ty, _),
                _,
            ) if ty.is_float() => self.module.operation(op, ty, ty, &texts),
            (_, Type::Vector(ty, lanes), Type::Vector(result, _)) => {
                let lanes = (0..lanes.into()).map(|lane| {
                    let texts: Vec<_> =
                        texts.iter().map(|text| format!("{text}{}", member(first, lane))).collect();
                    format!(
                        "({})({})",
                        result.name(),
                        self.module.operation(op, ty, result, &texts)
                    )
                });
                format!("({name})({})", list(lanes))
            }
            _ => unreachable!("a valid function has no {op:?} of {first:?}"),
        }
    }
}

fn member(whole: Type, index: usize) -> String {
    match whole {
        Type::Struct(Struct { declared_as: Some(_), fields, .. }) => {
            format!(".{}", fields[index].name)
        }
        Type::Struct(_) => format!(".f{index}"),
        Type::Array(_) => format!(".e[{index}]"),
        _ => format!(".s{index:x}"),
    }
}
