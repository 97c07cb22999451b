//! Seeded fuzzing of the parsers.
