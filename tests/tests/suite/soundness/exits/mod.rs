//! A process ends cleanly, with its own status, whatever is pending.

mod program;

use std::process::Command;

use ferrocl_tests::pass_on;

use super::by_mode;

/// How the program ends, and the status that it should end with.
const ENDINGS: [(&str, i32); 6] =
    [("return", 0), ("error", 1), ("exit", 7), ("panic", 101), ("thread", 8), ("callback", 9)];

/// What holds the context, or is under way, at that time.
const STATES: [&str; 6] = ["scope", "default", "thread-local", "futures", "staged", "user-event"];

#[test]
fn exits_with_work_pending_are_clean() {
    let cache = tempfile::tempdir().unwrap();
    let mut unclean = Vec::new();
    for round in 0..by_mode(6, 216) {
        let ((ending, status), state) = (ENDINGS[(round + round / 6) % 6], STATES[round % 6]);
        let mut command = Command::new(std::env::current_exe().unwrap());
        // Should the runner start after all, it must not run this test again.
        command.arg("--list").env(program::VARIABLE, format!("{ending} {state}"));
        // PoCL compiles a kernel that it has not cached on its own thread, while the process ends.
        let cache = cache.path().join(by_mode(0, round / 5).to_string());
        let output = command.env("POCL_CACHE_DIR", cache).output().unwrap();
        pass_on(&String::from_utf8_lossy(&output.stderr));
        if output.status.code() != Some(status) || output.stdout != b"pending\n" {
            unclean.push(format!("{ending} {state}: {output:?}"));
        }
    }
    assert!(unclean.is_empty(), "{}", unclean.join("\n"));
}
