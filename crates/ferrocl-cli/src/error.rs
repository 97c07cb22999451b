//! `ferrocl error`: what a status code means.

use std::io::Write;
use std::process::ExitCode;

use ferrocl_info::constants::ErrorCode;
use serde_json::{Value, json};

use crate::Outcome;
use crate::output::{HEADING, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A number such as -54, or a name such as CL_INVALID_VALUE or invalid-value; without one, lists all
    #[arg(allow_negative_numbers = true, value_name = "CODE")]
    code: Option<String>,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let chosen = args.code.as_deref().map(find).transpose()?;
    match chosen {
        Some(code) if out.wants_json => out.json(&to_json(code))?,
        Some(code) => print(out, code)?,
        None if out.wants_json => out.json(&ErrorCode::iter().map(to_json).collect::<Vec<_>>())?,
        None => ErrorCode::iter().try_for_each(|code| print(out, code))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn find(text: &str) -> Result<ErrorCode, String> {
    let found = match number(text.trim()) {
        Some(number) => ErrorCode::from_code(number),
        None => text.parse().ok(),
    };
    found.ok_or_else(|| {
        let part = text.trim().to_lowercase().replace('_', "-");
        let similar =
            ErrorCode::iter().filter(|code| code.name().contains(part.trim_start_matches("cl-")));
        let similar: Vec<_> = similar.map(ErrorCode::c_name).take(5).collect();
        match &similar[..] {
            [] => format!("{text:?} is no known OpenCL status; `ferrocl error` lists them"),
            names => {
                format!("{text:?} is no known OpenCL status; did you mean {}?", names.join(" or "))
            }
        }
    })
}

/// Reads a status as logs print it: signed, without its sign, or as an unsigned 32-bit number.
fn number(text: &str) -> Option<i32> {
    let number = match text.strip_prefix("0x") {
        Some(hex) => i64::from_str_radix(hex, 16).ok()?,
        None => text.parse().ok()?,
    };
    let status = i32::try_from(number).ok().or(u32::try_from(number).ok().map(u32::cast_signed))?;
    Some(if status > 0 { -status } else { status })
}

fn print(out: &mut Output, code: ErrorCode) -> std::io::Result<()> {
    writeln!(out, "{HEADING}{code}{HEADING:#} ({}): {}", code.code(), code.description())
}

fn to_json(code: ErrorCode) -> Value {
    json!({ "code": code.code(), "name": code.c_name(), "description": code.description() })
}
