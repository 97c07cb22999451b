//! Finding what is wrong: the user's own errors inside scopes, and a look at a buffer.

use std::num::ParseIntError;

use ferrocl::prelude::*;
use ferrocl_tests::{device, queue};

#[test]
fn each_scope_has_a_form_for_the_users_error_type() {
    let body = |text: &str| -> anyhow::Result<usize> {
        let buffer = Buffer::<u8>::zeros(text.parse()?)?;
        anyhow::ensure!(!buffer.is_empty(), "nothing to do");
        buffer.slice(..2)?;
        Ok(buffer.len())
    };
    let queue = queue();
    assert_eq!(try_with_default(|| body("3")).unwrap(), 3);
    let error = try_with_platform(&device().platform(), || body("x")).unwrap_err();
    assert!(error.is::<ParseIntError>());
    let error = try_with_context(queue.context(), || body("0")).unwrap_err();
    assert_eq!(error.to_string(), "nothing to do");
    let error = try_with_queue(&queue, || body("1")).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(ferrocl::Error::Misuse { .. })));
}

#[test]
fn a_wrapped_error_stays_in_anyhows_chain() {
    let parse = || with_queue(&queue(), || "x".parse::<u8>().map_err(ferrocl::Error::other));
    let error = anyhow::Error::from(parse().unwrap_err());
    assert!(error.chain().any(|cause| cause.is::<ParseIntError>()));
}

#[test]
fn a_preview_shows_both_ends_and_debug_reads_nothing() {
    let queue = queue();
    let numbers = queue.upload(&Vec::from_iter(0..100u8)).unwrap();
    let shown = |len| format!("{:?}", numbers.slice(..len).unwrap().preview().unwrap());
    assert_eq!(shown(100), "[0, 1, 2, .., 97, 98, 99] (100 of u8)");
    assert_eq!(shown(6), "[0, 1, 2, 3, 4, 5] (6 of u8)");
    assert_eq!(shown(0), "[] (0 of u8)");
    assert_eq!(format!("{numbers:?}"), "[u8; 100] on the device");
}
