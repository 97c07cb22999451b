//! Kernels written in Rust.

/// Makes a function of two numbers a device function, and checks that a kernel gives the host's
/// result for each pair of `values`. NaNs count as equal, and zeros of either sign do not.
macro_rules! assert_agrees {
    ($values:expr, |$a:ident: $ty:ty, $b:ident| -> $result:ty $body:block) => {{
        #[device]
        fn function($a: $ty, $b: $ty) -> $result $body

        #[kernel]
        fn pairs(values: &[$ty], result: &mut [$result]) {
            result[0] = function(values[index() / values.len()], values[index() % values.len()]);
        }

        let values: &[$ty] = &$values;
        let found = ferrocl_tests::scoped(|| {
            let mut results = Buffer::zeros(values.len().pow(2))?;
            pairs::launch(results.len(), &Buffer::from_slice(values)?, &mut results)?;
            results.to_vec()
        });
        for ((a, b), found) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))).zip(found) {
            assert_eq!(format!("{found:?}"), format!("{:?}", function(*a, *b)), "for {a:?} and {b:?}");
        }
    }};
}

mod abstraction;
mod borrows;
mod control;
mod failures;
mod groups;
mod launches;
mod numbers;
mod parameters;
mod proofs;
mod random;
mod wrappers;

/// Checks that `result` is an error that says all of `parts`.
#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: ferrocl::Result<T>, parts: &[&str]) {
    let message = result.expect_err("it should fail").to_string();
    parts.iter().for_each(|part| assert!(message.contains(part), "no {part:?} in: {message}"));
}
