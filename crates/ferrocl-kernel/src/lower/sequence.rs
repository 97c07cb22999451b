//! The methods of slices, arrays and vectors.

use ferrocl_ir::Op;

use super::iterator::{Iter, Source};
use super::value::{Location, Range, Slice, Val};
use super::{Flow, Lowerer};

impl Lowerer {
    pub(super) fn sequence_method(
        &mut self,
        name: &str,
        receiver: Location,
        arguments: &[Val],
    ) -> Flow {
        let (slice, zero) = (self.as_slice(receiver.clone())?, self.size(0));
        match (name, arguments) {
            ("len", []) => Ok(slice.len.into()),
            ("is_empty", []) => Ok(self.op(Op::Eq, [slice.len, zero]).into()),
            ("as_slice" | "as_mut_slice", []) => Ok(Location::Slice(slice).borrowed()),
            ("to_array", []) => self.read(Location::Slice(slice)),
            ("x" | "y" | "z" | "w", []) => {
                let lane = self.size("xyzw".find(name).unwrap_or(0));
                self.checked_element(&slice, lane.into())
                    .and_then(|place| self.load(place))
                    .map(Val::Data)
            }
            ("iter" | "iter_mut", []) => {
                Ok(Iter { len: slice.len, source: Source::Elements(slice) }.into())
            }
            ("chunks_exact" | "chunks_exact_mut", [size]) => {
                let size = self.usize(size.clone())?;
                self.check_divisor(
                    slice.len,
                    size,
                    "chunks of a slice of length {} must not have the size 0",
                );
                Ok(Iter {
                    len: self.op(Op::Div, [slice.len, size]),
                    source: Source::Chunks(slice, size),
                }
                .into())
            }
            ("split_at" | "split_at_mut", [middle]) => {
                let middle = Some(self.usize(middle.clone())?);
                let front = self.checked_part(
                    &slice,
                    Range { start: None, end: middle, is_inclusive: false },
                )?;
                let back = self.checked_part(
                    &slice,
                    Range { start: middle, end: None, is_inclusive: false },
                )?;
                Ok(Val::pair(Location::Slice(front).borrowed(), Location::Slice(back).borrowed()))
            }
            ("swap", [a, b]) => {
                let (a, b) = (
                    self.checked_element(&slice, a.clone())?,
                    self.checked_element(&slice, b.clone())?,
                );
                self.swap(Location::Place(a), Location::Place(b))
            }
            ("contains", [wanted]) => {
                let no = self.truth(false);
                let found = self.code.declare(no);
                self.count(None, zero, slice.len, |this, index| {
                    let element = Location::Place(this.element(&slice, index));
                    let is_it = this.equal(element.borrowed(), wanted.clone())?;
                    this.code.store(found.into(), is_it);
                    let goes_on = this.op(Op::Not, [is_it]);
                    this.break_unless(goes_on)
                })?;
                Ok(self.code.load(found.into()).into())
            }
            ("fill", [value]) => self.fill(&slice, value.clone()).map(|()| Val::UNIT),
            ("copy_from_slice", [source]) => {
                let source = self.as_slice(Location::Fixed(source.clone()))?;
                let is_as_long = self.op(Op::Eq, [source.len, slice.len]);
                let message =
                    "source slice length ({}) does not match destination slice length ({})";
                self.check(is_as_long, message, &[source.len, slice.len]);
                self.count(None, zero, slice.len, |this, index| {
                    let (from, to) = (this.element(&source, index), this.element(&slice, index));
                    this.load(from).and_then(|value| this.write(Location::Place(to), value.into()))
                })?;
                Ok(Val::UNIT)
            }
            ("map", [function]) => {
                let array = self.read(receiver).and_then(|val| self.data(val))?;
                let results = (0..self.ty(array).part_count().min(super::MOST_VALUES)).map(|k| {
                    let element = self.op(Op::Extract(k), [array]);
                    self.call_closure(function, vec![element.into()])
                });
                let results = results.collect::<Flow<_>>()?;
                self.array(results).map(Val::Data)
            }
            _ => self.unsupported(format_args!("`{name}` of a slice, array or vector")),
        }
    }

    pub(super) fn fill(&mut self, slice: &Slice, val: Val) -> Flow<()> {
        let zero = self.size(0);
        self.count(None, zero, slice.len, |this, index| {
            let element = this.element(slice, index);
            this.write(Location::Place(element), val)
        })
    }
}
