//! `repr(transparent)` structs, which OpenCL C knows as what they hold.

use ferrocl::prelude::*;
use ferrocl_tests::scoped;

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(transparent)]
struct Metres {
    value: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(C)]
struct Pair(Metres, Metres);

/// Its field has the name of one of the pair's.
#[derive(Clone, Copy, Debug, PartialEq, ClType)]
#[repr(transparent)]
struct Span(Pair);

fn span(from: f32, to: f32) -> Span {
    Span(Pair(Metres { value: from }, Metres { value: to }))
}

#[test]
fn a_wrappers_field_is_not_taken_for_one_of_the_same_name_inside() {
    #[kernel]
    fn turn(by: Metres, other: Span, span: &mut Span) {
        let Span(Pair(from, to)) = *span;
        let ends = [Metres { value: to.value + by.value }, from];
        *span = Span(Pair(ends[index() % 2], span.0.0));
        span.0.1.value += other.0.1.value;
    }

    let found = scoped(|| {
        let mut spans = Buffer::from_slice(&[span(1.0, 2.0), span(3.0, 4.0)])?;
        turn(Metres { value: 10.0 }, span(100.0, 200.0), &mut spans)?;
        spans.to_vec()
    });
    assert_eq!(found, [span(12.0, 201.0), span(3.0, 203.0)]);
}
