//! Oclgrind finds faults in kernels but exits with 0, so its standard error is read.

/// The slower checks, beyond the bounds checks that are always on.
pub const STRICT: [(&str, &str); 2] =
    [("OCLGRIND_DATA_RACES", "1"), ("OCLGRIND_UNINITIALIZED", "1")];

/// The tests that run under [`STRICT`].
pub const STRICT_TOPICS: [&str; 3] = ["rust_kernels", "toolbox", "tensors"];

/// The check of uninitialised values crashes when a second thread runs a context's kernels.
pub const NEVER_STRICT: [&str; 1] = ["fusion::threads_share_a_lazy_tensor"];

/// Whether `line` is part of a report; each report of a kernel's fault names the kernel.
pub fn reports_a_fault(line: &str) -> bool {
    line.starts_with("\tKernel: ") || line.contains("OCLGRIND FATAL ERROR")
}

#[cfg(test)]
mod tests {
    use super::reports_a_fault;

    #[test]
    fn a_report_is_told_from_compiler_output() {
        let report = "Invalid write of size 4 at global memory address 0x1000000000010\n\
                      \tKernel: overrun\n\tEntity: Global(4,0,0) Local(0,0,0) Group(4,0,0)";
        assert!(report.lines().any(reports_a_fault));
        assert!(!reports_a_fault("1 error generated."));
    }
}
