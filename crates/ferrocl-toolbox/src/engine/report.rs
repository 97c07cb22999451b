//! How a kernel fails its own launch, which is then an error at the next wait or read.

use ferrocl_core::Assertions;
use ferrocl_kernel::target::reported;

/// `explain` words the three numbers that `report.cl` gives, in a report of kind 2. Kind 1 is that of
/// [`loop_limit`](super::loop_limit).
pub(super) fn assertions(
    primitive: &'static str,
    explain: impl Fn([u64; 3]) -> String + Send + Sync + 'static,
) -> Assertions {
    Assertions::new(move |words| {
        let cause = match words[0] {
            1 => "llvmpipe ends a work-item's loops after 65,535 turns, and this call needed more"
                .into(),
            _ => explain(std::array::from_fn(|k| reported(words, k))),
        };
        format!("`{primitive}` has no result: {cause}")
    })
}
