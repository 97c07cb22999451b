//! Noticing that llvmpipe has cut a loop short.
//!
//! It gives all the loops of a work-item 65,535 turns together. After that each loop ends at its
//! first turn, and nothing says so. Our own loops stay far below the limit on all but extreme input,
//! such as millions of empty segments in a row, and the math functions in a user's closure may loop
//! too. So every kernel ends with one more loop, and reports a failure if that one is cut short.

/// The count of turns comes from memory, so that no compiler can remove the loop.
const CHECK: &str = "
static void check_loops(volatile global uint* words) {
    uint turns = 0;
    while (turns < 4 + words[7]) turns++;
    if (turns != 4) atomic_cmpxchg(words, 0, 1);
}
";

/// The program with the check wherever a kernel returns. Each has the parameters of a report.
/// A kernel starts a line with `KERNEL`, and ends at the next line that is just `}`.
pub(super) fn with_checks(text: &str) -> String {
    let mut parts = text.split("\nKERNEL ");
    let mut checked = format!("{CHECK}{}", parts.next().unwrap_or_default());
    for part in parts {
        let (kernel, rest) = part.split_once("\n}").unwrap_or((part, ""));
        let kernel = kernel.replace("return;", "{ check_loops(reports + report); return; }");
        checked += &format!("\nKERNEL {kernel}\n    check_loops(reports + report);\n}}{rest}");
    }
    checked
}
