//! The disk cache: it is used when it may be, and never changes a result.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ferrocl::program::{ProgramBuilder, ProgramCache};
use ferrocl::{Context, Partition, PartitionDevice, Program};
use ferrocl_tests::{
    Capability, Driver, device, devices, in_child, is_long, queue, require, start_child,
};
use tempfile::tempdir;

use super::type_checks::pass;
use super::{assert_refused, build, run, storing, write};

/// Whether the program came from the cache, and what it computes.
fn precompiled(builder: ProgramBuilder, cache: &ProgramCache) -> (bool, i32) {
    let program = build(builder.cache(cache.clone()).precompile()).unwrap();
    (program.is_from_cache(), run(&program))
}

fn entries(folder: &Path, kind: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_string_lossy().ends_with(kind)).collect()
}

#[test]
fn a_later_process_loads_what_was_built_with_no_setup() {
    let folder = tempdir().unwrap();
    let env = [("FERROCL_CACHE", folder.path().to_str().unwrap())];
    let builds_needed =
        if matches!(Driver::current(), Driver::Pocl3 | Driver::Pocl7) { 2 } else { 1 };
    for earlier in 0..=builds_needed {
        in_child(&env, || {
            let program = build(Program::source(storing("6 * 7"))).unwrap();
            assert_eq!((program.is_from_cache(), run(&program)), (earlier == builds_needed, 42));
            assert_eq!(program.signature("k").unwrap().to_string(), "k(global int* out)");
        });
    }
    in_child(&[env[0], ("POCL_EXTRA_BUILD_FLAGS", "-DANYTHING")], || {
        assert!(!build(Program::source(storing("6 * 7"))).unwrap().is_from_cache());
    });
}

#[test]
fn programs_for_several_devices_or_for_a_sub_device_are_cached() {
    require!(Capability::SubDevices);
    let parts = device().partition(Partition::Equally(1)).unwrap();
    let folder = tempdir().unwrap();
    for devices in [devices(), parts[..1].to_vec(), parts] {
        let context = Context::new(&devices).unwrap();
        let builder = || Program::source(storing("42")).cache(ProgramCache::new(folder.path()));
        builder().precompile().build_in(&context).unwrap();
        let program = builder().build_in(&context).unwrap();
        assert_eq!(
            (program.is_from_cache(), program.devices(), run(&program)),
            (true, &devices[..], 42)
        );
    }
}

#[test]
fn the_environment_can_switch_the_cache_off_or_limit_it() {
    in_child(&[("FERROCL_CACHE", "off")], || {
        assert_eq!(ProgramCache::from_env().unwrap(), None);
        assert_refused(build(Program::source(storing("1")).precompile()), "no cache folder");
    });
    in_child(&[("FERROCL_CACHE", "somewhere"), ("FERROCL_CACHE_LIMIT", "3")], || {
        assert_eq!(
            ProgramCache::from_env().unwrap(),
            Some(ProgramCache::new("somewhere").with_limit(3 << 20))
        );
    });
    in_child(&[("FERROCL_CACHE", "somewhere"), ("FERROCL_CACHE_LIMIT", "3 GB")], || {
        assert_refused(ProgramCache::from_env(), "whole number of MiB");
    });
}

#[test]
fn an_edited_or_shadowed_include_or_another_macro_rebuilds() {
    in_child(&[], || {
        let root = tempdir().unwrap();
        env::set_current_dir(root.path()).unwrap();
        let cache = ProgramCache::new("cache");
        let outcome = |extra: i32| {
            let source =
                Program::source(format!("#include <outer.h>\n{}", storing("VALUE + EXTRA")));
            precompiled(
                source.include_dir("first").include_dir("second").define("EXTRA", extra),
                &cache,
            )
        };
        write(root.path(), "second/outer.h", "#include <value.h>");
        for (value, path) in (1..).zip(["second/value.h", "second/value.h", "first/value.h"]) {
            write(root.path(), path, format!("#define VALUE {value}"));
            assert_eq!(outcome(0), (false, value), "{path}");
        }
        assert_eq!(outcome(0), (true, 3));
        assert_eq!(outcome(10), (false, 13));
        // Whether the working directory shadows `-I` is the driver's choice.
        write(root.path(), "value.h", "#define VALUE 4");
        assert!(matches!(outcome(0), (false, 3 | 4)));
    });
}

#[test]
fn a_source_with_unknowable_inputs_is_always_compiled() {
    let folder = tempdir().unwrap();
    let cache = ProgramCache::new(folder.path().join("cache"));
    let main = write(folder.path(), "main.cl", format!("#include NAME\n{}", storing("VALUE")));
    let builder = || Program::file(&main).define("NAME", "\"value.h\"").cache(cache.clone());
    for value in [1, 2] {
        write(folder.path(), "value.h", format!("#define VALUE {value}"));
        assert_eq!(run(&build(builder()).unwrap()), value);
    }
    assert_refused(build(builder().precompile()), "an #include of a macro");
    assert_eq!(cache.usage().unwrap().programs, 0);
}

#[test]
fn a_damaged_entry_or_header_is_replaced() {
    let folder = tempdir().unwrap();
    let cache = ProgramCache::new(folder.path());
    let source = format!("#include <v.h>\n{}", storing("V"));
    let outcome = || precompiled(Program::source(&source).header("v.h", "#define V 42"), &cache);
    assert_eq!(outcome(), (false, 42));
    let entry = entries(folder.path(), "program").remove(0);
    let bytes = fs::read(&entry).unwrap();
    write(&entries(folder.path(), "include")[0], "v.h", "#define V 4");
    for damaged in [&bytes[..bytes.len() / 2], &[]] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(outcome(), (false, 42));
    }
    assert_eq!(outcome(), (true, 42));
}

#[test]
fn a_folder_that_is_unusable_or_full_only_costs_a_compilation() {
    let folder = tempdir().unwrap();
    // Nobody can make a folder inside a file; a read-only folder would not stop root.
    let unusable = ProgramCache::new(write(folder.path(), "file", "").join("cache"));
    let full = ProgramCache::new(folder.path().join("full")).with_limit(0);
    let source = format!("#include <v.h>\n{}", storing("V"));
    for cache in [unusable, full] {
        let builder =
            || Program::source(&source).header("v.h", "#define V 42").cache(cache.clone());
        assert_eq!(run(&build(builder()).unwrap()), 42);
        assert_refused(build(builder().precompile()), cache.path().to_str().unwrap());
        assert!(!cache.path().exists());
    }
}

#[test]
fn the_entry_used_longest_ago_is_evicted_and_clearing_spares_other_files() {
    let folder = tempdir().unwrap();
    let other = write(folder.path(), "notes.txt", "mine");
    let is_hit = |value: i32, cache: &ProgramCache| {
        let builder = Program::source(storing(&value.to_string())).cache(cache.clone());
        build(builder.precompile()).unwrap().is_from_cache()
    };
    let cache = ProgramCache::new(folder.path());
    assert!(!is_hit(1, &cache) && !is_hit(2, &cache) && is_hit(1, &cache));
    let cache = cache.clone().with_limit(cache.usage().unwrap().bytes * 5 / 4);
    assert!(!is_hit(3, &cache));
    let usage = cache.usage().unwrap();
    assert!(usage.programs == 2 && usage.bytes <= cache.limit(), "{usage:?}");
    assert!(is_hit(1, &cache) && is_hit(3, &cache));

    assert_eq!(cache.clear().unwrap(), usage);
    assert_eq!(entries(folder.path(), ""), [other]);
}

#[test]
fn a_cached_program_keeps_its_warnings_and_its_type_checks() {
    let folder = tempdir().unwrap();
    let source = "typedef int real; kernel void k(global real* x) {}\n#warning mind this";
    let builder = || Program::source(source).cache(ProgramCache::new(folder.path())).precompile();
    let (first, second) = (build(builder()).unwrap(), build(builder()).unwrap());
    assert!(second.is_from_cache());
    assert_eq!(second.warnings(), first.warnings());
    // Not every driver logs warnings.
    let shown: Vec<_> = second.warnings().iter().map(ToString::to_string).collect();
    match &shown[..] {
        [] => assert_ne!(Driver::current(), Driver::Intel),
        [warning] => assert!(warning.contains("mind this\n --> <source>:2:2"), "{warning}"),
        several => panic!("{several:?}"),
    }
    assert_refused(pass::<u32>(&second, "k"), "`real` is int");
}

#[test]
fn processes_that_race_and_are_killed_leave_a_cache_that_works() {
    let folder = tempdir().unwrap();
    let source = format!("#include <v.h>\n{}", storing("V"));
    let builder = || Program::source(&source).header("v.h", "#define V 42");
    let start = |index: usize| {
        // PoCL's own cache does not survive such a race.
        let own = folder.path().join(format!("pocl-{index}"));
        let shared = folder.path().join("cache");
        let env = [
            ("FERROCL_CACHE", shared.to_str().unwrap()),
            ("POCL_CACHE_DIR", own.to_str().unwrap()),
        ];
        start_child(&env, || {
            assert_eq!(run(&build(builder().precompile()).unwrap()), 42);
            // Those that are to be killed remove the entry and write it again until then.
            let (cache, queue) = (ProgramCache::from_env().unwrap().unwrap(), queue());
            if index.is_multiple_of(4) {
                loop {
                    entries(cache.path(), "program")
                        .iter()
                        .for_each(|entry| drop(fs::remove_file(entry)));
                    builder().precompile().build_in(queue.context()).unwrap();
                }
            }
        })
    };
    let children: Vec<_> = (0..if is_long() { 16 } else { 6 }).map(start).collect();
    let (doomed, others): (Vec<_>, Vec<_>) =
        children.into_iter().flatten().enumerate().partition(|(index, _)| index.is_multiple_of(4));
    let mut doomed = doomed.into_iter();
    for (_, child) in others {
        child.wait().assert_success();
        drop(doomed.next());
    }
    let cache = ProgramCache::new(folder.path().join("cache"));
    assert_eq!(precompiled(builder(), &cache).1, 42);
    assert_eq!(precompiled(builder(), &cache), (true, 42));
}
