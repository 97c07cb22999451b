//! Checks that each module of ferrocl-core names only those that its `lib.rs` declares earlier.
//!
//! That also rules out circles. Code under `#[cfg(test)]` is free, and so are method calls, whose
//! module only the compiler knows.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, Macro, UseTree};

use crate::Result;
use crate::shell::root;

pub fn check() -> Result {
    match upward_imports(&root().join("crates/ferrocl-core/src"))?.join("\n  ") {
        none if none.is_empty() => Ok(()),
        list => Err(format!("a module may use only those above it in lib.rs:\n  {list}").into()),
    }
}

fn upward_imports(source: &Path) -> Result<Vec<String>> {
    let library = parse(&source.join("lib.rs"))?;
    let modules: Vec<&ItemMod> = (library.items.iter())
        .filter_map(|item| if let Item::Mod(module) = item { Some(module) } else { None })
        .collect();
    // Each name of the crate's root, with the index of the module that it is or comes from.
    let mut homes: HashMap<String, usize> = modules
        .iter()
        .enumerate()
        .map(|(index, module)| (module.ident.to_string(), index))
        .collect();
    for item in &library.items {
        let Item::Use(import) = item else { continue };
        for (path, name) in flatten(&import.tree) {
            let module = path.iter().find(|segment| !matches!(&segment[..], "self" | "crate"));
            if let Some(&home) = module.and_then(|module| homes.get(module)) {
                if name == "*" {
                    return Err("lib.rs must name what it re-exports, and use no `*`".into());
                }
                homes.entry(name).or_insert(home);
            }
        }
    }
    let mut upward = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let (folder, file) = (source.to_owned(), source.join("lib.rs"));
        let mut names = RootNames { folder, file, depth: 0, found: BTreeSet::new(), error: None };
        names.visit_item_mod(module);
        names.error.map_or(Ok(()), Err)?;
        for (file, name) in names.found {
            let home =
                if name == "*" { Some(modules.len() - 1) } else { homes.get(&name).copied() };
            if let Some(home) = home.filter(|&home| home > index) {
                let file = file.strip_prefix(source)?.display();
                upward.push(format!("{file} uses `{name}`, of `{}`", modules[home].ident));
            }
        }
    }
    Ok(upward)
}

fn parse(file: &Path) -> Result<syn::File> {
    let parsed = fs::read_to_string(file).map_err(|error| error.to_string());
    let parsed = parsed.and_then(|text| syn::parse_file(&text).map_err(|error| error.to_string()));
    Ok(parsed.map_err(|error| format!("{}: {error}", file.display()))?)
}

/// Each path that `tree` imports, and the name that it gets.
fn flatten(tree: &UseTree) -> Vec<(Vec<String>, String)> {
    let leaf = |original: String, name| vec![(vec![original], name)];
    match tree {
        UseTree::Name(item) => leaf(item.ident.to_string(), item.ident.to_string()),
        UseTree::Rename(item) => leaf(item.ident.to_string(), item.rename.to_string()),
        UseTree::Glob(_) => leaf("*".into(), "*".into()),
        UseTree::Group(group) => group.items.iter().flat_map(flatten).collect(),
        UseTree::Path(step) => {
            let mut imports = flatten(&step.tree);
            imports.iter_mut().for_each(|(path, _)| path.insert(0, step.ident.to_string()));
            imports
        }
    }
}

/// Collects the names of the crate's root that a module and its sub-modules mention.
struct RootNames {
    /// Where the sub-modules of the module being visited are.
    folder: PathBuf,
    file: PathBuf,
    /// How many `super`s lead from that module to the root.
    depth: usize,
    found: BTreeSet<(PathBuf, String)>,
    error: Option<Box<dyn std::error::Error>>,
}

impl RootNames {
    fn note(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|segment| *segment == "super").count();
        let name = match path {
            [first, name, ..] if first == "crate" => Some(name),
            _ => path.get(supers).filter(|_| supers == self.depth),
        };
        self.found.extend(name.map(|name| (self.file.clone(), name.clone())));
    }

    /// A macro's arguments have no syntax tree, so each run of names joined by `::` counts.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.note(&std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.scan(group.stream()),
                _ => {}
            }
        }
        self.note(&path);
    }
}

impl<'ast> Visit<'ast> for RootNames {
    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        if is_for_tests(&module.attrs) {
            return;
        }
        let outer_file = self.file.clone();
        self.folder.push(module.ident.to_string());
        self.depth += 1;
        if module.content.is_some() {
            visit::visit_item_mod(self, module);
        } else {
            let beside = self.folder.with_extension("rs");
            self.file = if beside.exists() { beside } else { self.folder.join("mod.rs") };
            match parse(&self.file) {
                Ok(file) if is_for_tests(&file.attrs) => {}
                Ok(file) => self.visit_file(&file),
                Err(error) => self.error = Some(error),
            }
        }
        self.depth -= 1;
        self.folder.pop();
        self.file = outer_file;
    }

    fn visit_item_use(&mut self, import: &'ast ItemUse) {
        if !is_for_tests(&import.attrs) {
            flatten(&import.tree).iter().for_each(|(path, _)| self.note(path));
        }
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.note(&Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &'ast Macro) {
        self.scan(call.tokens.clone());
        visit::visit_macro(self, call);
    }
}

/// Whether there is a `cfg(test)` or a `cfg(all(test, ..))`.
fn is_for_tests(attributes: &[Attribute]) -> bool {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.filter_map(|attribute| attribute.meta.require_list().ok()).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        condition == "test" || condition.starts_with("all(test,")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is found in a crate whose module `low::inner` is `code`.
    fn found_in(code: &str) -> Vec<String> {
        let source = tempfile::tempdir().unwrap();
        fs::create_dir(source.path().join("low")).unwrap();
        for (file, text) in [
            ("lib.rs", "mod low; mod high; pub use self::{high::Own as Top, low::Base};"),
            ("low/mod.rs", "mod inner;"),
            ("low/inner.rs", code),
            ("high.rs", "use crate::{Base, low};"),
        ] {
            fs::write(source.path().join(file), text).unwrap();
        }
        upward_imports(source.path()).unwrap()
    }

    #[test]
    fn every_way_to_name_a_later_module_is_found() {
        assert_eq!(found_in("use crate::{Base, Top};"), ["low/inner.rs uses `Top`, of `high`"]);
        for code in [
            "use crate::high::Own;",
            "use crate::*;",
            "use super::super::high;",
            "fn f(_: Vec<crate::Top>) {}",
            "mod deeper { fn f() { super::super::super::high::g() } }",
            "fn f() { assert!(ok(crate::high::g())) }",
            "macro_rules! m { () => { $crate::Top } }",
        ] {
            assert_eq!(found_in(code).len(), 1, "{code}");
        }
    }

    #[test]
    fn earlier_modules_namesakes_links_and_tests_are_allowed() {
        let code = "use crate::{Base, low}; use super::high; use other::Top;
            /// See [`crate::Top`].
            #[cfg(test)] mod tests { use crate::Top; }";
        assert_eq!(found_in(code), [""; 0]);
    }
}
