//! The error of a failed build, compilation or link.

use ferrocl_info::constants::ErrorCode;

use super::diagnostic::{Diagnostic, Severity};

/// The compiler or linker refused a program. `Display` shows its messages as rustc would.
///
/// ```
/// use ferrocl_core::{Error, Program, with_default};
///
/// let source = "kernel void f(global int* x) {\n    x[0] = y;\n}";
/// let Err(Error::Build(error)) = with_default(|| Program::build(source)) else { panic!() };
/// let location = error.diagnostics()[0].location.as_ref().unwrap();
/// assert_eq!((location.line, location.column), (2, 12));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{}", self.summary(), self.messages())]
pub struct BuildError {
    /// Completes "could not ...".
    pub(crate) attempt: String,
    pub(crate) code: ErrorCode,
    pub(crate) log: String,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl BuildError {
    /// The driver's error code.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// The messages that could be read from the log, up to 100 of each severity, with the user's
    /// files and lines.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The log as the driver wrote it.
    #[doc(alias = "CL_PROGRAM_BUILD_LOG")]
    pub fn log(&self) -> &str {
        &self.log
    }

    /// What failed, in one line and without the compiler's messages.
    pub fn summary(&self) -> String {
        format!("could not {} ({})", self.attempt, self.code.c_name())
    }

    /// The first error. There is none if the [`log`](Self::log) is in no format that we know.
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// What follows the summary.
    fn messages(&self) -> String {
        if self.first_error().is_some() {
            self.diagnostics.iter().map(|diagnostic| format!("\n\n{diagnostic}")).collect()
        } else if self.log.trim().is_empty() {
            String::new()
        } else {
            // Linkers and code generators have no common format.
            format!("\n\n{}", self.log.trim())
        }
    }
}
