//! Keeps the programs that were built, for other compilers to try.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::Role;

/// Names the folder under which [`saving_sources`] writes.
const FOLDER: &str = "FERROCL_TEST_SOURCES";

/// Saves each program that builds in the folder `device` of `FERROCL_TEST_SOURCES`, if that is set.
///
/// A file's first line is a comment that holds the build options.
pub fn saving_sources(device: &str) -> Role {
    let folder = std::env::var_os(FOLDER).map(|root| PathBuf::from(root).join(device));
    let sources = Mutex::new(HashMap::new());
    Arc::new(move |call| {
        let folder = folder.as_ref()?;
        match call.name {
            "clCreateProgramWithSource" => {
                let (source, program) = (call.source(), call.forward());
                sources.lock().unwrap().insert(program, source);
                Some(program)
            }
            "clBuildProgram" => {
                let source = sources.lock().unwrap().remove(&call.word("program"))?;
                let text = format!("// {}\n{source}", call.text("options"));
                let status = call.forward();
                if call.succeeded(status) {
                    let mut hasher = DefaultHasher::new();
                    text.hash(&mut hasher);
                    fs::create_dir_all(folder).unwrap();
                    fs::write(folder.join(format!("{:016x}.cl", hasher.finish())), text).unwrap();
                }
                Some(status)
            }
            // The address may come back for a program that has no source.
            "clReleaseProgram" => sources.lock().unwrap().remove(&call.word("program")).and(None),
            _ => None,
        }
    })
}
