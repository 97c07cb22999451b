//! The tests and examples that Cargo builds.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::Result;
use crate::shell::{Run, string};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    UnitTests,
    IntegrationTests,
    /// A program that checks its own answers.
    Example,
}

pub struct Executable {
    pub path: PathBuf,
    /// The name of the Cargo target.
    pub name: String,
    pub package_folder: PathBuf,
    pub kind: Kind,
}

impl Executable {
    pub fn is_test(&self) -> bool {
        self.kind != Kind::Example
    }

    /// The name of the package's folder.
    pub fn package(&self) -> String {
        self.package_folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether the target, or its package `ferrocl-TOPIC`, is named after `topic`.
    pub fn is_about(&self, topic: &str) -> bool {
        self.name == topic || self.package().strip_prefix("ferrocl-") == Some(topic)
    }

    fn from_message(message: &Value) -> Result<Option<Self>> {
        let Some(path) = message["executable"].as_str() else { return Ok(None) };
        let mut package_folder = PathBuf::from(string(&message["manifest_path"])?);
        package_folder.pop();
        let target = &message["target"];
        let kind = match (target["kind"][0].as_str(), message["profile"]["test"] == true) {
            (Some("test"), _) => Kind::IntegrationTests,
            (_, true) => Kind::UnitTests,
            (Some("example"), _) => Kind::Example,
            _ if package_folder.ends_with("examples") => Kind::Example,
            _ => return Ok(None),
        };
        Ok(Some(Self { path: path.into(), name: string(&target["name"])?, package_folder, kind }))
    }
}

pub fn build(cargo_build: &mut Command) -> Result<Vec<Executable>> {
    let messages = cargo_build.arg("--message-format=json-render-diagnostics").text()?;
    let mut executables = Vec::new();
    for line in messages.lines() {
        executables.extend(Executable::from_message(&line.parse()?)?);
    }
    executables.sort_by_key(|executable| (executable.package(), executable.name.clone()));
    Ok(executables)
}
