//! `ferrocl build`: compiles kernel files, and prints their signatures or their errors.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ferrocl::program::{Diagnostic, Severity, Signature};
use ferrocl::{Context, Error, Program};
use serde_json::{Value, json};

use crate::Outcome;
use crate::device::DeviceChoice;
use crate::output::{self, BAD, HEADING, Output, WARNING};

#[derive(clap::Args)]
pub struct Args {
    /// OpenCL C files, each a program of its own
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Seek includes in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Further compiler options, such as "-cl-std=CL2.0 -Werror"
    #[arg(long, allow_hyphen_values = true)]
    options: Vec<String>,
    #[command(flatten)]
    device: DeviceChoice,
    /// Put the programs in the cache, and fail if that is not possible
    #[arg(long)]
    precompile: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let context = Context::new(&[args.device.find()?])?;
    let (mut reports, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for file in &args.files {
        let report = Report::of(file, build(args, file, &context));
        if report.error.is_some() {
            status = ExitCode::FAILURE;
        }
        if out.wants_json {
            reports.push(report.to_json());
        } else {
            report.print(out)?;
        }
    }
    if out.wants_json {
        out.json(&reports)?;
    }
    Ok(status)
}

fn build(args: &Args, file: &Path, context: &Context) -> ferrocl::Result<Program> {
    let mut builder = Program::file(file);
    for folder in &args.include_dirs {
        builder = builder.include_dir(folder);
    }
    for define in &args.defines {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        builder = builder.define(name, value);
    }
    builder = builder.option(args.options.join(" "));
    if args.precompile { builder.precompile() } else { builder }.build_in(context)
}

/// How one file fared.
struct Report<'a> {
    file: &'a Path,
    kernels: Vec<Signature>,
    diagnostics: Vec<Diagnostic>,
    error: Option<String>,
}

impl<'a> Report<'a> {
    fn of(file: &'a Path, built: ferrocl::Result<Program>) -> Self {
        let mut report = Self { file, kernels: Vec::new(), diagnostics: Vec::new(), error: None };
        let listed = built.and_then(|program| {
            report.diagnostics = program.warnings().to_vec();
            Ok(program.signatures()?.into_iter().cloned().collect())
        });
        match listed {
            Ok(kernels) => report.kernels = kernels,
            Err(Error::Build(error)) if error.first_error().is_some() => {
                report.diagnostics = error.diagnostics().to_vec();
                report.error = Some(error.summary());
            }
            Err(error) => report.error = Some(error.to_string()),
        }
        report
    }

    fn print(&self, out: &mut Output) -> io::Result<()> {
        self.diagnostics.iter().for_each(print_diagnostic);
        if let Some(error) = &self.error {
            output::error(error);
            return Ok(());
        }
        let none = if self.kernels.is_empty() { " no kernels" } else { "" };
        writeln!(out, "{HEADING}{}:{HEADING:#}{none}", self.file.display())?;
        self.kernels.iter().try_for_each(|kernel| writeln!(out, "  {kernel}"))
    }

    fn to_json(&self) -> Value {
        json!({
            "file": self.file.to_string_lossy(),
            "error": self.error,
            "kernels": self.kernels.iter().map(kernel_json).collect::<Value>(),
            "diagnostics": self.diagnostics.iter().map(diagnostic_json).collect::<Value>(),
        })
    }
}

fn print_diagnostic(diagnostic: &Diagnostic) {
    let style = match diagnostic.severity {
        Severity::Error => BAD,
        Severity::Warning => WARNING,
        Severity::Note => HEADING,
    };
    let text = diagnostic.to_string();
    let (label, rest) = text.split_at(diagnostic.severity.name().len() + 1);
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{rest}\n");
}

fn kernel_json(kernel: &Signature) -> Value {
    let params = kernel.params().map(|params| {
        let each = params.iter().map(|param| {
            json!({ "name": param.name, "type": param.type_name, "address": param.address.name() })
        });
        each.collect::<Value>()
    });
    json!({ "name": kernel.name(), "signature": kernel.to_string(), "params": params })
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let location = diagnostic.location.as_ref().map(|at| {
        json!({ "file": at.file, "line": at.line, "column": at.column, "source_line": at.source_line })
    });
    json!({ "severity": diagnostic.severity.name(), "message": diagnostic.message, "location": location })
}
