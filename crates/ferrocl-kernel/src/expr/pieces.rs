//! Structs as lists of scalars. Some compilers take minutes over a chain of copies of a struct, so
//! one is taken apart once, and put together only as a result.

use ferrocl_ir::{Builder, Op, Place, Step, Type, Value};

/// A value in one or both of its forms.
pub(super) struct Pieces {
    whole: Option<Value>,
    scalars: Option<Scalars>,
}

#[derive(Clone)]
pub(super) struct Scalars {
    ty: Type,
    /// Each with its offset in bytes.
    pub list: Vec<(usize, Value)>,
}

impl From<Value> for Pieces {
    fn from(whole: Value) -> Self {
        Self { whole: Some(whole), scalars: None }
    }
}

impl From<Scalars> for Pieces {
    fn from(scalars: Scalars) -> Self {
        Self { whole: None, scalars: Some(scalars) }
    }
}

impl Scalars {
    fn of(ty: Type, mut make: impl FnMut(ferrocl_ir::Scalar, usize) -> Value) -> Self {
        let mut list = Vec::new();
        ty.for_each_scalar(0, &mut |scalar, offset| list.push((offset, make(scalar, offset))));
        Self { ty, list }
    }

    /// Takes over those of `source` that fall on its own, when the offset `from` lies on `to`.
    pub fn overwrite(&mut self, to: usize, source: &Self, from: usize) {
        for (offset, value) in source.list.iter().filter(|scalar| scalar.0 >= from) {
            if let Ok(at) = self.list.binary_search_by_key(&(offset - from + to), |scalar| scalar.0)
            {
                self.list[at].1 = *value;
            }
        }
    }
}

impl Pieces {
    pub fn zero(code: &mut Builder, ty: Type) -> Self {
        Scalars::of(ty, |scalar, _| code.zero(scalar.into())).into()
    }

    pub fn is_struct(&self, code: &Builder) -> bool {
        let ty = self
            .whole
            .map(|whole| code.function().type_of(whole))
            .or(self.scalars.as_ref().map(|it| it.ty));
        matches!(ty, Some(Type::Struct(_)))
    }

    pub fn scalars(&mut self, code: &mut Builder) -> Scalars {
        let take_apart = || {
            let whole = self.whole.expect("it has one form");
            match code.function().type_of(whole) {
                ty @ Type::Scalar(_) => Scalars::of(ty, |_, _| whole),
                ty @ Type::Vector(..) => Scalars::of(ty, |lane, offset| {
                    code.apply(Op::Extract(offset / lane.size()), &[whole])
                }),
                ty => {
                    let variable = code.declare(whole);
                    Scalars::of(ty, |_, offset| code.load(scalar_at(variable.into(), ty, offset)))
                }
            }
        };
        self.scalars.get_or_insert_with(take_apart).clone()
    }

    pub fn whole(&mut self, code: &mut Builder) -> Value {
        *self.whole.get_or_insert_with(|| match self.scalars.as_ref().expect("it has one form") {
            Scalars { ty: Type::Scalar(_), list } => list[0].1,
            Scalars { ty: ty @ Type::Vector(..), list } => {
                code.apply(Op::Construct(*ty), &Vec::from_iter(list.iter().map(|lane| lane.1)))
            }
            Scalars { ty, list } => {
                let zero = code.zero(*ty);
                let variable = code.declare(zero);
                list.iter().for_each(|&(offset, value)| {
                    code.store(scalar_at(variable.into(), *ty, offset), value)
                });
                code.load(variable.into())
            }
        })
    }
}

/// The scalar that is `offset` bytes into `place`, which holds a `ty`.
fn scalar_at(place: Place, ty: Type, offset: usize) -> Place {
    match ty.parts().enumerate().take_while(|(_, part)| part.1 <= offset).last() {
        Some((index, (part, start))) => {
            scalar_at(place.then(Step::Part(index)), part, offset - start)
        }
        None => place,
    }
}
