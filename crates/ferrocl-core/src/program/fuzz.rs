//! Seeded fuzzing of the byte format, the log reader and the type name reader.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::binary::Executable;
use super::build_log::parse_log;
use super::check::{Prober, type_name::element_type};
use super::codec::{Reader, Writer};
use super::spirv::words;
use super::{Diagnostic, Location, Severity};

/// So many repeats that a parser which is quadratic in them would not end.
pub(super) const HUGE: usize = 400_000;

/// Numbers below a bound, the same for each seed.
pub(super) fn dice(seed: usize) -> impl FnMut(usize) -> usize {
    let mut state = DefaultHasher::new();
    move |bound| {
        seed.hash(&mut state);
        state.finish() as usize % bound
    }
}

/// Random sequences of `pieces`.
pub(super) fn soups(pieces: &[&str]) -> impl Iterator<Item = String> {
    (0..5000).map(move |seed| {
        let mut roll = dice(seed);
        (0..roll(24)).map(|_| pieces[roll(pieces.len())]).collect()
    })
}

fn entry() -> Writer {
    let mut out = Writer::default();
    out.list(["device"], |name, out| _ = out.text(name).bytes(b"code")).text("-w");
    out.number(1).text("kernel").number(1).number(1);
    out.number(1).text("x").text("float*").number(1).number(0x119B).number(0x11A3);
    out
}

#[test]
fn an_entry_is_read_back_as_it_was_written() {
    let sealed = entry().seal();
    let executable = Executable::read(&mut Reader::unseal(&sealed).unwrap()).unwrap();
    assert!(format!("{:?}", executable.kernels).contains(r#"name: "x", type_name: "float*""#));
    assert_eq!(executable.write(&mut Writer::default()).seal(), sealed);
}

#[test]
fn every_truncation_and_flipped_bit_of_an_entry_is_refused() {
    let sealed = entry().seal();
    for bit in 0..sealed.len() * 8 {
        let mut damaged = sealed.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Reader::unseal(&damaged).is_err(), "bit {bit}");
        assert!(Reader::unseal(&sealed[..bit / 8]).is_err(), "length {}", bit / 8);
    }
}

#[test]
fn nonsense_behind_a_right_checksum_is_refused_or_reads_as_something_writable() {
    let mut read = 0;
    for seed in 0..20_000 {
        let (mut roll, mut out) = (dice(seed), Writer::default());
        for _ in 0..roll(20) {
            match roll(8) {
                0 => out.number(usize::MAX >> roll(40)),
                1 => out.bytes(&[roll(256) as u8; 3]),
                _ => out.number(roll(3)),
            };
        }
        let sealed = out.seal();
        Prober::read(&mut Reader::unseal(&sealed).unwrap());
        if let Some(executable) = Executable::read(&mut Reader::unseal(&sealed).unwrap()) {
            let again = executable.write(&mut Writer::default()).seal();
            assert_eq!(Executable::read(&mut Reader::unseal(&again).unwrap()), Some(executable));
            read += 1;
        }
    }
    assert!(read > 100, "only {read} inputs got past the first fields");
}

fn parse(log: &str) -> Vec<Diagnostic> {
    let text = "first\n\tsécond line\n".as_bytes();
    parse_log(log, |at| Location::new(at.file.to_owned(), text, at.line, at.column))
}

#[test]
fn each_drivers_log_format_gives_the_same_diagnostic() {
    for (log, is_main) in [
        ("error: /home/a b/pocl/tempfile_x1.cl:2:10: bad: very", true),
        ("error: /k/tempfile_x1.cl:2:10 <Spelling=/k/renames.h:182:24>: bad: very", true),
        ("Compilation started\n1:2:10: error: bad: very\nCompilation failed", true),
        ("input.cl:2:10: error: bad: very\n  f(\"a:1:1: error: quoted\");\n    ^~~\n", true),
        ("<kernel>:2:10: error: bad: very\r\n", true),
        ("In file included from <kernel>:1:\nC:\\a:b\\c.h:2:10: fatal error: bad: very", false),
    ] {
        let [Diagnostic { severity, message, location: Some(at) }] = &parse(log)[..] else {
            panic!("{log}: {:?}", parse(log));
        };
        assert_eq!(
            (*severity, &**message, at.line, at.column),
            (Severity::Error, "bad: very", 2, 9)
        );
        parse_log(log, |position| {
            assert_eq!(position.is_in_main_text(), is_main, "{log}");
            position.unresolved()
        });
    }
}

#[test]
fn any_log_gives_at_most_a_short_diagnostic_a_line() {
    let pieces = [
        "error: ",
        "note: ",
        "fatal ",
        ": ",
        ":",
        ":1:1",
        ":2:4",
        ":0:0",
        ":2:18446744073709551615",
        ":99999999999999999999:1",
        " <Spelling=",
        ">",
        "é",
        "\n",
        "^",
        "a.h",
    ];
    for log in soups(&pieces) {
        let diagnostics = parse(&log);
        assert!(diagnostics.len() <= log.lines().count(), "{log:?}");
        assert!(diagnostics.iter().all(|each| each.to_string().len() < 1000), "{log:?}");
    }
}

#[test]
fn huge_logs_are_read_in_one_pass() {
    for piece in [":1", ":1:1", ":1:1 <Spelling=", "1", "^\n"] {
        assert_eq!(parse(&piece.repeat(HUGE)), []);
    }
    assert_eq!(parse(&"a:1:1: error: x\n".repeat(HUGE)).len(), 1);
    let distinct: String = (0..HUGE).map(|line| format!("a:{line}:1: error: x\n")).collect();
    assert_eq!(parse(&distinct).len(), 100);
}

#[test]
fn type_names_are_reduced_to_their_element() {
    for (name, element) in [
        ("float*", Some("float")),
        ("unsigned int *", Some("uint")),
        ("signed char", Some("char")),
        ("const __global struct Point*", Some("struct Point")),
        ("__constant float[4]*", Some("float")),
        ("float (*)[4]", Some("float")),
        ("float __attribute__((ext_vector_type(4)))*", Some("float4")),
        ("_Atomic(unsigned int)*", Some("uint")),
        ("atomic_int*", Some("int")),
        ("atomic_counter*", Some("atomic_counter")),
        ("struct (unnamed at /a.cl:1:2)*", None),
        ("", None),
    ] {
        assert_eq!(element_type(name).as_deref(), element, "{name}");
    }
}

#[test]
fn no_type_name_puts_anything_but_words_into_a_probe() {
    let pieces = [
        "unsigned ",
        "int",
        " ",
        "*",
        "[",
        "(",
        ")",
        ";",
        "\n",
        "é",
        "_Atomic(",
        "const ",
        "4",
        "__attribute__((ext_vector_type(",
    ];
    let huge = pieces.iter().map(|piece| piece.repeat(HUGE));
    for element in soups(&pieces).chain(huge).filter_map(|name| element_type(&name)) {
        assert!(
            element.bytes().all(|b| b.is_ascii_alphanumeric() || b"_ ".contains(&b)),
            "{element}"
        );
    }
}

#[test]
fn a_spirv_module_is_taken_in_either_byte_order_but_only_whole() {
    let module: [u32; 9] = [0x0723_0203, 0x1_0000, 0, 9, 0, 4 << 16 | 21, 1, 32, 0];
    for bytes in [module.map(u32::to_le_bytes), module.map(u32::to_be_bytes)] {
        let bytes = bytes.as_flattened();
        assert_eq!(words(bytes).unwrap(), module);
        assert!((0..bytes.len()).all(|len| words(&bytes[..len]).is_err()));
    }
}
