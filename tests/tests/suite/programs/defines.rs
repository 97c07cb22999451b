//! A number that is defined as a macro keeps its type.

use ferrocl::Program;
use ferrocl::program::ProgramBuilder;

use super::{build, run};

/// Checks that each of `claims` is true in a kernel, and each of `conditions` in an `#if`.
#[track_caller]
fn assert_all(claims: &[&str], conditions: &[&str], define: fn(ProgramBuilder) -> ProgramBuilder) {
    let mut source = String::new();
    for condition in conditions {
        source += &format!("#if !({condition})\n#error {condition}\n#endif\n");
    }
    source += "kernel void k(global int* out) { out[0] = -1;\n";
    for (index, claim) in claims.iter().enumerate() {
        source += &format!("if (!({claim})) out[0] = {index};\n");
    }
    let failed = run(&build(define(Program::source(source + "}"))).unwrap());
    assert_eq!(claims.get(failed as usize), None);
}

#[test]
fn wide_integers_compute_in_their_own_width() {
    let claims = [
        "SIDE * SIDE == 10000000000UL",
        "ONE << 40 == 0x10000000000UL",
        "MINUS * 0x7fffffff * 4 == -0x1fffffffcL",
        "ZERO - 1 > 0 && sizeof(ZERO) == 4",
        "sizeof(LEAST) == 4 && LEAST < 0 && 1 + LEAST == -2147483647",
        "sizeof(LEAST_LONG) == 8 && LEAST_LONG < 0",
        "sizeof(MOST) == 8 && MOST + 1 == 0",
    ];
    assert_all(&claims, &["SIDE == 100000", "MINUS < 0", "LEAST_LONG < LEAST"], |source| {
        let source = source.define("SIDE", 100_000u64).define("ONE", 1u64).define("MINUS", -1i64);
        let source = source.define("ZERO", 0u32).define("MOST", u64::MAX);
        source.define("LEAST", i32::MIN).define("LEAST_LONG", i64::MIN)
    });
}

#[test]
fn narrow_integers_keep_their_type_and_still_suit_the_preprocessor() {
    let claims = [
        "sizeof(BYTE) == 1 && min((uchar)255, BYTE) == 200",
        "sizeof(CHAR) == 1 && 1-CHAR == 129",
        "sizeof(SHORT) == 2 && sizeof(USHORT) == 2 && SHORT + USHORT == 65530",
    ];
    assert_all(&claims, &["BYTE == 200", "CHAR == -128", "SHORT * USHORT < 0"], |source| {
        let source = source.define("BYTE", 200u8).define("CHAR", i8::MIN);
        source.define("SHORT", -5i16).define("USHORT", u16::MAX)
    });
}

#[test]
fn a_usize_is_a_plain_number_that_mixes_with_ints_and_can_be_pasted() {
    let claims = ["clamp(-3, 0, WIDTH - 1) == 0", "-1 < WIDTH", "sizeof(JOIN(int, WIDTH)) == 16"];
    assert_all(&claims, &["WIDTH == 4"], |source| {
        source
            .define("WIDTH", 4usize)
            .define("PASTE(a, b)", "a##b")
            .define("JOIN(a, b)", "PASTE(a, b)")
    });
}
