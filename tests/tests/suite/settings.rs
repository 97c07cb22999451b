//! Every `FERROCL_` variable is read by the same rule.

use ferrocl::Error;
use ferrocl::prelude::*;
use ferrocl::program::ProgramCache;
use ferrocl::sys::variables;
use ferrocl_tests::in_child;

#[test]
fn space_is_dropped_and_words_have_any_case() {
    let values = [
        ("FERROCL_TRANSFER", " Plain\n"),
        ("FERROCL_POOL", " 3 "),
        ("FERROCL_CACHE", "OFF "),
        ("FERROCL_TOOLBOX", " Portable "),
        ("FERROCL_TRACE", " "),
    ];
    in_child(&values, || {
        let context = Context::builder().build().unwrap();
        assert_eq!(context.pool_stats().cap, 3 << 20);
        assert_eq!(ProgramCache::from_env().unwrap(), None);
        assert_eq!(variables::TOOLBOX.get().unwrap(), "Portable");
        assert_eq!(variables::TRACE.get(), None);
    });
}

#[test]
fn a_bad_value_is_refused_with_the_variables_name_and_the_valid_values() {
    for (name, valid) in [
        ("FERROCL_TRANSFER", "`staged`"),
        ("FERROCL_POOL", "number of MiB"),
        ("FERROCL_CACHE_LIMIT", "number of MiB"),
        ("FERROCL_TOOLBOX", "`portable`"),
    ] {
        in_child(&[(name, "Lots")], || {
            let error = with_default(|| Buffer::<u32>::iota(3)).unwrap_err();
            assert!(matches!(error, Error::Misuse { .. }));
            let message = error.to_string();
            assert!(message.starts_with(&format!("{name} is `Lots`; give ")), "{message}");
            assert!(message.contains(valid), "{message}");
        });
    }
}
