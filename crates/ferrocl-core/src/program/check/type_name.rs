//! Reads the type names that drivers give for parameters.

/// Words that say where or how a value is held, and not what it is.
const QUALIFIERS: [&str; 9] =
    ["const", "volatile", "restrict", "global", "local", "constant", "private", "generic", "pipe"];

/// The type that an argument's values must have, or `None` if any will do. A pointer to pointers
/// takes addresses.
pub(super) fn pointee(type_name: &str) -> Option<String> {
    match type_name.matches('*').count() {
        ..2 => element_type(type_name).filter(|name| name != "void"),
        _ => Some("uintptr_t".to_owned()),
    }
}

/// How many elements a pointer's target has: 6 for `float[2][3]*`, and 1 for `float*`.
pub(super) fn array_len(type_name: &str) -> usize {
    let lengths =
        type_name.split('[').skip(1).filter_map(|rest| rest.split(']').next()?.parse().ok());
    lengths.fold(1, usize::saturating_mul).max(1)
}

/// Splits a pointer's type into its element without qualifiers, and its array dimensions.
pub(in crate::program) fn split_arrays(type_name: &str) -> Option<(String, &str)> {
    let (start, end) = (type_name.find('[')?, type_name.rfind(']')?);
    let words = type_name[..start].trim_end_matches(['(', '*', ')', ' ']).split_whitespace();
    let element: Vec<_> = words.filter(|word| !is_qualifier(word)).collect();
    Some((element.join(" "), type_name.get(start..=end)?))
}

fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.contains(&word.strip_prefix("__").unwrap_or(word))
}

/// The innermost type: `float` for `__global const float[4]*`.
///
/// Built-in types come out under their usual names. The result goes into source text, so it is
/// `None` unless it is made of identifiers alone, which an unnamed struct's name is not.
pub(in crate::program) fn element_type(type_name: &str) -> Option<String> {
    let (name, lanes) = match type_name.split_once("__attribute__((ext_vector_type(") {
        Some((scalar, rest)) => (scalar, rest.split(')').next()?),
        None => (type_name, ""),
    };
    let name = name.split(['*', '[']).next()?.trim_end_matches([' ', '(']);
    let name =
        name.strip_prefix("_Atomic(").and_then(|name| name.strip_suffix(')')).unwrap_or(name);
    if !name.bytes().chain(lanes.bytes()).all(|b| b.is_ascii_alphanumeric() || b"_ ".contains(&b)) {
        return None;
    }
    let words: Vec<_> = name.split_whitespace().filter(|word| !is_qualifier(word)).collect();
    let scalar = match words[..] {
        [] => return None,
        ["unsigned"] => "uint".to_owned(),
        ["unsigned", name] | ["unsigned", name, "int"] => format!("u{name}"),
        ["signed" | "atomic_flag"] => "int".to_owned(),
        ["signed", name] | [name @ ("short" | "long"), "int"] => name.to_owned(),
        ["bool"] => "uchar".to_owned(),
        [name] => {
            name.strip_prefix("atomic_").filter(|name| is_builtin(name)).unwrap_or(name).to_owned()
        }
        _ => words.join(" "),
    };
    Some(scalar + lanes)
}

fn is_builtin(name: &str) -> bool {
    crate::types::builtin(name).is_some()
}
