//! `ferrocl info --json` against `clinfo --raw`, which shares no code with it.

use std::collections::BTreeSet;
use std::process::Command;

use ferrocl_info::Version;
use ferrocl_info::constants::{DeviceInfo, TABLES};
use serde_json::Value;

use crate::{Run, ferrocl};

/// One platform's or device's lines, as C name and text.
type Lines = Vec<(String, String)>;

#[test]
fn every_core_query_agrees_with_clinfo() {
    let report = ferrocl(&["info", "--json"]).json();
    let (their_platforms, their_devices) = clinfo();
    let platforms = report.as_array().unwrap();
    let devices: Vec<_> =
        platforms.iter().flat_map(|platform| platform["devices"].as_array().unwrap()).collect();
    assert_eq!((platforms.len(), devices.len()), (their_platforms.len(), their_devices.len()));
    assert!(!devices.is_empty(), "there is no OpenCL device");

    let (mut compared, mut differences) = (0, Vec::new());
    for (ours, lines) in
        platforms.iter().chain(devices).zip(their_platforms.iter().chain(&their_devices))
    {
        for (name, theirs) in lines.iter().filter(|(_, text)| !text.starts_with('<')) {
            let Some(key) = our_key(name) else { continue };
            compared += 1;
            if !agrees(key, &ours[key], theirs) {
                differences.push(format!("{name}: we say {}, clinfo says {theirs}", ours[key]));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared > 70, "only {compared} queries were compared");
    println!("{compared} queries agree");
}

fn clinfo() -> (Vec<Lines>, Vec<Lines>) {
    Command::new("clinfo")
        .arg("--version")
        .output()
        .expect("this test needs clinfo (Debian: clinfo)");
    let (mut platforms, mut devices) = (Vec::<Lines>::new(), Vec::<Lines>::new());
    for line in Run::of(Command::new("clinfo").arg("--raw")).stdout.lines() {
        let (objects, line) = match line.split_once(']').filter(|_| line.starts_with('[')) {
            Some((owner, _)) if owner.ends_with('*') => continue,
            Some((_, rest)) => (&mut devices, rest),
            None => (&mut platforms, line),
        };
        let (name, text) = line.trim_start().split_once(' ').unwrap_or_default();
        if matches!(name, "CL_PLATFORM_NAME" | "CL_DEVICE_NAME") {
            objects.push(Vec::new());
        }
        if let Some(lines) = objects.last_mut() {
            lines.push((name.into(), text.trim().into()));
        }
    }
    (platforms, devices)
}

/// Our name for a query of clinfo's, which may use an alias or an extension's suffix.
fn our_key(name: &str) -> Option<&'static str> {
    let known = |name: &str| {
        let tables = TABLES
            .iter()
            .filter(|table| matches!(table.type_name(), "PlatformInfo" | "DeviceInfo"));
        tables.flat_map(|table| table.entries()).find(|entry| entry.c_names().contains(&name))
    };
    let key = known(name).or_else(|| known(name.strip_suffix("_KHR")?))?.c_name();
    // clinfo prints these in forms of its own.
    let incomparable = [DeviceInfo::Luid, DeviceInfo::GlobalFreeMemoryAmd].map(DeviceInfo::c_name);
    (!incomparable.contains(&key) && !key.contains("ACCELERATION_PROPERTIES")).then_some(key)
}

fn agrees(key: &str, ours: &Value, theirs: &str) -> bool {
    match ours {
        Value::Bool(truth) => theirs == if *truth { "CL_TRUE" } else { "CL_FALSE" },
        Value::Number(ours) => ours.as_u64() == number(theirs),
        Value::String(ours) if key.ends_with("NUMERIC_VERSION") => {
            Some(packed(ours)) == number(theirs)
        }
        Value::String(ours) if key.ends_with("UUID") => {
            ours.replace('-', "") == theirs.replace('-', "")
        }
        Value::String(ours) if key.contains("PCI_BUS") => theirs.ends_with(ours),
        Value::String(ours) => ours == theirs,
        Value::Array(items) => lists_agree(key, items, theirs),
        Value::Null | Value::Object(_) => false,
    }
}

fn lists_agree(key: &str, items: &[Value], theirs: &str) -> bool {
    let words = |text: &str| {
        let words = text.split([' ', '|', ';']).filter(|word| !matches!(*word, "" | "CL_NONE"));
        words.map(String::from).collect::<Vec<_>>()
    };
    let word = |item: &Value| match item {
        Value::String(name) => name.clone(),
        Value::Object(named) => {
            format!(
                "{}:{:#x}",
                named["name"].as_str().unwrap(),
                packed(named["version"].as_str().unwrap())
            )
        }
        number => number.to_string(),
    };
    let (ours, theirs) =
        (words(&items.iter().map(word).collect::<Vec<_>>().join(" ")), words(theirs));
    if ours.iter().chain(&theirs).any(|word| word.starts_with("CL_")) {
        return comparable_flags(key, ours) == comparable_flags(key, theirs);
    }
    ours == theirs
}

/// Either side may name a vendor's code that the other gives as a number, and clinfo prints the
/// flag for rounded division only where the specification defines it.
fn comparable_flags(key: &str, flags: Vec<String>) -> BTreeSet<String> {
    let is_named = |flag: &String| {
        TABLES.iter().flat_map(|table| table.entries()).any(|entry| entry.c_name() == flag)
    };
    let is_printed =
        |flag: &String| key == "CL_DEVICE_SINGLE_FP_CONFIG" || !flag.ends_with("DIVIDE_SQRT");
    flags.into_iter().filter(is_named).filter(is_printed).collect()
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or(text.parse(), |hex| u64::from_str_radix(hex, 16)).ok()
}

fn packed(version: &str) -> u64 {
    version.parse::<Version>().unwrap().code().into()
}
