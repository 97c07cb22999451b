use crate::{Run, command, ferrocl, with_vendors, without_library};

#[test]
fn a_working_setup_names_its_library_and_default_device() {
    let run = ferrocl(&["doctor", "--json"]);
    let report = run.json();
    assert_eq!((run.status, &report["ok"]), (Some(0), &true.into()));
    assert_eq!(report["default_device"], ferrocl_info::default_device().unwrap().name().unwrap());
    assert_eq!(report["libraries"].as_array().unwrap().last().unwrap()["ok"], true);
}

#[test]
fn a_wrong_library_is_named_with_the_variable_that_chose_it() {
    let run = without_library(&["doctor"]);
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("problem  libNoSuchOpenCL.so: "), "{}", run.stdout);
    assert!(run.stdout.contains("unset FERROCL_LIBRARY"), "{}", run.stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn each_broken_registration_is_explained() {
    let vendors = tempfile::tempdir().unwrap();
    let registrations = [
        ("a.icd", "libRemoved.so\n", "libRemoved.so: cannot open"),
        ("b.icd", "", "names no library"),
        ("c.icd", "libm.so.6\n", "not an OpenCL driver"),
    ];
    for (file, text, _) in registrations {
        std::fs::write(vendors.path().join(file), text).unwrap();
    }
    let run = with_vendors(&["doctor", "--json"], vendors.path());
    let report = run.json();
    assert_eq!(run.status, Some(1));
    for (index, (file, _, problem)) in registrations.into_iter().enumerate() {
        let driver = &report["drivers"][index];
        assert!(driver["name"].as_str().unwrap().ends_with(file), "{driver}");
        assert!(
            driver["ok"] == false && driver["detail"].as_str().unwrap().contains(problem),
            "{driver}"
        );
    }
    assert!(report["advice"].as_str().unwrap().contains("pocl-opencl-icd"));
}

#[test]
fn a_choice_that_matches_nothing_is_blamed() {
    let run = Run::of(command(&["doctor"]).env("FERROCL_DEVICE", "abacus"));
    assert_eq!(run.status, Some(1));
    assert!(
        run.stdout.contains("unset FERROCL_DEVICE, or make it name one of:\n  0: "),
        "{}",
        run.stdout
    );
}
