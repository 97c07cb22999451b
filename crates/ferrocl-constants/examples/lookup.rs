//! Finds constants by number or name, with no OpenCL on the machine.
//!
//! `cargo run -p ferrocl-constants --example lookup -- -54 0x1002 read-only`

use ferrocl_constants::TABLES;

fn main() {
    let mut wanted: Vec<String> = std::env::args().skip(1).collect();
    if wanted.is_empty() {
        wanted = ["-54", "0x1002", "read-only"].map(String::from).into();
    }
    for word in &wanted {
        println!("{word}:");
        let number =
            word.strip_prefix("0x").map_or(word.parse(), |hex| i64::from_str_radix(hex, 16));
        for table in TABLES {
            for entry in table.entries() {
                if number == Ok(entry.code())
                    || entry.name() == word
                    || entry.c_names().contains(&&**word)
                {
                    println!("  {entry:?} ({}): {}", table.type_name(), entry.description());
                }
            }
        }
    }
}
