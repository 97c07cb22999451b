use crate::{Run, command, ferrocl, with_vendors, without_library};

#[test]
fn the_default_device_is_marked_once() {
    let name = ferrocl_info::default_device().unwrap().name().unwrap();
    for args in [&["info"][..], &["info", "--all"]] {
        let run = ferrocl(args);
        let marked: Vec<_> =
            run.stdout.lines().filter(|line| line.ends_with("(default)")).collect();
        assert!(
            matches!(marked[..], [line] if line.contains(&name)),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn json_has_numbers_and_booleans_as_such() {
    let report = Run::of(command(&["info", "--json"]).env("FERROCL_DEVICE", "0")).json();
    let mut devices = report
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|platform| platform["devices"].as_array().unwrap());
    let first = devices.next().unwrap();
    assert_eq!(
        first["CL_DEVICE_MAX_COMPUTE_UNITS"],
        ferrocl_info::devices().unwrap()[0].max_compute_units().unwrap()
    );
    assert_eq!(first["CL_DEVICE_AVAILABLE"], true);
    assert_eq!((&first["index"], &first["default"]), (&0.into(), &true.into()));
}

#[test]
fn a_choice_that_matches_nothing_is_a_warning_that_lists_the_devices() {
    let run = Run::of(command(&["info"]).env("FERROCL_DEVICE", "abacus"));
    assert_eq!(run.status, Some(0));
    assert!(run.stdout.contains("Device 0") && !run.stdout.contains("(default)"));
    assert!(
        run.stderr.contains("FERROCL_DEVICE=\"abacus\"") && run.stderr.contains("\n  0: "),
        "{}",
        run.stderr
    );
}

#[test]
fn without_a_library_it_says_what_it_tried_and_what_to_install() {
    let run = without_library(&["info"]);
    assert_eq!(run.status, Some(1));
    assert!(
        run.stderr.contains("libNoSuchOpenCL.so") && run.stderr.contains("install"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_loader_without_drivers_gives_an_empty_list_and_says_what_to_install() {
    let run = with_vendors(&["info", "--json"], tempfile::tempdir().unwrap().path());
    assert_eq!((run.status, run.json()), (Some(1), serde_json::json!([])));
    assert!(
        run.stderr.contains("found no driver") && run.stderr.contains("install"),
        "{}",
        run.stderr
    );
}
