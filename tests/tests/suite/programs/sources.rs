//! Files, includes, macros and options.

use std::{env, fs};

use ferrocl::program::{MAX_INCLUDE_DEPTH, MAX_SOURCE_BYTES};
use ferrocl::{Context, Program};
use ferrocl_tests::{Capability, devices, in_child, require};
use tempfile::tempdir;

use super::{assert_refused, build, run, storing, write};

#[test]
fn spaces_quotes_and_accents_in_paths_change_nothing() {
    let root = tempdir().unwrap();
    let odd = if cfg!(unix) { "l'été \"chaud\" $HOME" } else { "l'été chaud" };
    let (kernels, library) = (root.path().join(odd), root.path().join("mes fichiers"));
    let includes = "#include \"près d'ici.h\"\n#include <sub/far.h>\n";
    let main = write(&kernels, "ma source.cl", format!("{includes}{}", storing("NEAR + FAR + UP")));
    write(&kernels, "près d'ici.h", "#define NEAR 1");
    write(&library, "sub/far.h", "#include \"../../up.h\"\n#define FAR 20");
    write(root.path(), "up.h", "#define UP 300");

    assert_eq!(run(&build(Program::file(&main).include_dir(&library)).unwrap()), 321);
    let by_option = Program::file(&main).option(format!("-I \"{}\"", library.display()));
    assert_eq!(run(&build(by_option.cache(None)).unwrap()), 321);
}

#[test]
fn a_file_is_the_same_program_however_it_was_saved() {
    let folder = tempdir().unwrap();
    write(folder.path(), "saved.h", b"\xef\xbb\xbf#define A \\\r\n 40 // caf\xe9\r\n");
    let text = format!("#include \"saved.h\"\n// café\n{}", storing("A + B + __LINE__"));
    let with_bom = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let forms: [Vec<u8>; 2] =
        [with_bom.clone().into_bytes(), text.chars().map(|latin_1| latin_1 as u8).collect()];
    let from_files = forms.map(|bytes| Program::file(write(folder.path(), "main.cl", bytes)));
    let from_string = Program::source(&with_bom).include_dir(folder.path());
    for builder in from_files.into_iter().chain([from_string]) {
        assert_eq!(run(&build(builder.define("B", 2)).unwrap()), 45);
    }
}

#[test]
fn a_file_in_utf_16_is_refused_as_such() {
    let (folder, text) = (tempdir().unwrap(), "\u{feff}constant char NAME[] = \"café\";");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
        let refused = build(Program::file(write(folder.path(), "main.cl", bytes)));
        assert_refused(refused, "as UTF-16 does; save the source as UTF-8");
    }
}

#[test]
fn a_string_that_is_not_utf_8_is_refused_and_not_altered() {
    let folder = tempdir().unwrap();
    let path =
        write(folder.path(), "main.cl", b"// \"caf\xe9\"\nconstant char NAME[] = \"caf\xe9\";");
    assert_refused(build(Program::file(path)), "line 2 has a string that is not UTF-8");
}

#[test]
fn macro_values_stay_as_they_were_written() {
    let builder =
        Program::source(storing("(SUM) + sizeof(TEXT) + TWICE(ON) + 7 / HALVER * 2 + (OLD)"))
            .define("SUM", "40 + 2")
            .define("TEXT", "\"é -D 'x' \\\" /*\"")
            .define("TWICE(x)", "(2 * (x))")
            .define("HALVER", 2.0f32)
            .option("-DON -D OLD=1 -Werror -D OLD=\"50 + 50\"");
    assert_eq!(run(&build(builder).unwrap()), 42 + 15 + 2 + 7 + 100);
}

#[test]
fn text_that_would_leak_into_the_source_is_refused() {
    let source = || Program::source(storing("1"));
    assert_refused(build(source().define("A", "1\n#include <x>")), "must be one line");
    assert_refused(build(source().define("A", "C:\\")), "backslash");
    assert_refused(build(source().define("A", "src/*.cl")), "opens a comment");
    assert_refused(build(source().define("A B", 1)), "must be an identifier");
    assert_refused(build(source().option("-D A=\"1")), "do not close");
    assert_refused(build(source().option("'-cl-std= 2'")), "may hold spaces");
    assert_refused(build(source().option("-I")), "needs a value");
    assert_refused(build(Program::source("#include <a>").header("../a", "")), "relative path");
    assert_refused(build(Program::source("a\nb\0c")), "line 2 has a NUL");
    assert_refused(build(Program::file("no such file.cl")), "no such file.cl");
}

#[test]
fn own_headers_win_over_the_working_directory() {
    in_child(&[], || {
        let root = tempdir().unwrap();
        env::set_current_dir(root.path()).unwrap();
        for decoy in ["beside.h", "memory/a.h"] {
            write(root.path(), decoy, "#error from the working directory");
        }
        write(root.path(), "kernels/beside.h", "#define BESIDE 1");
        let includes = "#include \"beside.h\"\n#include <memory/a.h>\n";
        write(root.path(), "kernels/main.cl", format!("{includes}{}", storing("BESIDE + B")));
        let builder = Program::file("kernels/main.cl")
            .header("memory/a.h", "#include \"../b.h\"")
            .header("b.h", "#define B 20");
        assert_eq!(run(&build(builder).unwrap()), 21);
    });
}

#[test]
fn sources_past_the_limits_are_refused() {
    let folder = tempdir().unwrap();
    let huge = folder.path().join("huge.h");
    fs::File::create(&huge).unwrap().set_len(MAX_SOURCE_BYTES as u64 + 1).unwrap();
    let including = |name| Program::source(format!("#include <{name}>")).include_dir(folder.path());
    assert_refused(build(Program::file(&huge)), "limit of 64 MiB");
    assert_refused(build(including("huge.h")), "limit of 64 MiB");
    assert_refused(build(Program::source(" ".repeat(MAX_SOURCE_BYTES + 1))), "limit of 64 MiB");

    for level in 0..=MAX_INCLUDE_DEPTH {
        write(folder.path(), &format!("{level}.h"), format!("#include \"{}.h\"", level + 1));
    }
    assert_refused(build(including("0.h")), "200.h is included more than 200 levels deep");
}

#[test]
fn a_program_lists_its_kernels_and_their_signatures() {
    let source = "kernel void b(constant uint4* step, local float* restrict t, sampler_t s) {}
                  kernel void a(global const volatile unsigned char* bytes, float x) {}";
    let program = build(Program::source(source)).unwrap();
    let signatures: Vec<_> =
        program.signatures().unwrap().iter().map(|each| each.to_string()).collect();
    assert_eq!(signatures[0], "a(global const volatile uchar* bytes, float x)");
    assert_eq!(signatures[1], "b(constant uint4* step, local float* restrict t, sampler_t s)");
    assert_eq!(program.kernels().unwrap().len(), 2);
    assert_refused(program.kernel("A"), "no kernel `A`: its kernels are `a`, `b`");
}

#[test]
fn an_empty_source_is_a_program_with_no_kernels() {
    assert_refused(build(Program::source("")).unwrap().kernel("k"), "it has none");
}

#[test]
fn a_program_is_built_for_all_devices_or_for_those_chosen() {
    require!(Capability::TwoDevices);
    let devices = devices();
    let context = Context::new(&devices).unwrap();
    let builder = || Program::source(storing("5"));
    assert_eq!(builder().build_in(&context).unwrap().devices(), devices);
    let second = builder().devices(&devices[1..2]).build_in(&context).unwrap();
    assert_eq!((second.devices(), run(&second)), (&devices[1..2], 5));
    assert_refused(builder().devices(&[]).build_in(&context), "at least one device");
    let other = Context::new(&devices[..1]).unwrap();
    assert_refused(builder().devices(&devices[1..]).build_in(&other), "not one of the context's");
}
