//! Reads the type names that drivers give for parameters.

/// Words that say where or how a value is held, and not what it is.
const QUALIFIERS: [&str; 9] =
    ["const", "volatile", "restrict", "global", "local", "constant", "private", "generic", "pipe"];

/// The type that an argument's values must have: `float` for `__global const float[4]*`.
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
    let is_qualifier = |word: &&str| QUALIFIERS.contains(&word.strip_prefix("__").unwrap_or(word));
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

pub(super) fn is_builtin(name: &str) -> bool {
    crate::types::builtin(name).is_some()
}
