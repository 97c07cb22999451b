//! Makes each page the documentation of an item, so that rustdoc tests its snippets.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// This package links to the pages, so that `cargo package` takes them along.
const ROOT: &str = ".";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ROOT}/README.md\ncargo::rerun-if-changed={ROOT}/docs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    let mut pages = vec![Path::new(ROOT).join("README.md")];
    for entry in fs::read_dir(Path::new(ROOT).join("docs"))? {
        pages.push(entry?.path());
    }
    let mut items = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|kind| kind == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
        let mut text = complete_fragments(&fs::read_to_string(page)?);
        let mut only_when = "#[cfg(doctest)]";
        if name == "lookup" {
            (text, only_when) = (text.lines().map(link_second_column).collect(), "");
        }
        fs::write(out.join(format!("{name}.md")), text)?;
        items += &format!("{only_when} #[doc = include_str!(\"{name}.md\")] pub mod {name} {{}}\n");
    }
    Ok(fs::write(out.join("pages.rs"), items)?)
}

/// A snippet that imports nothing of ours runs inside `with_default`, with the prelude.
fn complete_fragments(page: &str) -> String {
    let complete = |block: &str| match block.strip_prefix("rust\n") {
        Some(code) if !code.contains("use ferrocl") => {
            format!(
                "rust\nuse ferrocl::prelude::*;\nwith_default(|| {{\n{code}Ok(())\n}}).unwrap();\n"
            )
        }
        _ => block.to_owned(),
    };
    page.split("```").map(complete).collect::<Vec<_>>().join("```")
}

/// Turns the code in a table's second column into links, which rustdoc must resolve.
fn link_second_column(line: &str) -> String {
    let mut cells: Vec<String> = line.split('|').map(str::to_owned).collect();
    if let Some(cell) = cells.get_mut(2) {
        let link = |(index, part)| if index % 2 == 1 { format!("[`{part}`]") } else { part };
        *cell = cell.split('`').map(str::to_owned).enumerate().map(link).collect();
    }
    cells.join("|") + "\n"
}
