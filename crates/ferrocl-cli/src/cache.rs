//! `ferrocl cache`: shows and clears the program cache.

use std::io::Write;
use std::process::ExitCode;

use ferrocl::program::ProgramCache;
use serde_json::json;

use crate::Outcome;
use crate::output::{Output, bytes};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value = "show")]
    action: Action,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Print its folder, contents and limit
    Show,
    /// Remove everything in it
    Clear,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let Some(cache) = ProgramCache::from_env()? else {
        match out.wants_json {
            true => out.json(&json!({ "path": null }))?,
            false => writeln!(out, "The cache is off. Set FERROCL_CACHE to a folder to use one.")?,
        }
        return Ok(ExitCode::SUCCESS);
    };
    let clears = args.action == Action::Clear;
    let usage = if clears { cache.clear()? } else { cache.usage()? };
    let (path, programs, size) =
        (cache.path().to_string_lossy(), usage.programs, bytes(usage.bytes));
    if out.wants_json {
        let (bytes, limit) = (usage.bytes, cache.limit());
        out.json(&json!({ "path": path, "programs": programs, "bytes": bytes, "limit": limit, "cleared": clears }))?;
    } else if clears {
        let plural = if programs == 1 { "" } else { "s" };
        writeln!(out, "Removed {programs} program{plural} ({size}) from {path}")?;
    } else {
        let limit = bytes(cache.limit());
        writeln!(out, "Folder    {path}\nPrograms  {programs}\nSize      {size} of {limit}")?;
    }
    Ok(ExitCode::SUCCESS)
}
