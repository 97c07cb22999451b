use crate::{ferrocl, without_library};

#[test]
fn a_code_is_found_by_number_or_name_without_opencl() {
    for code in [
        "-54",
        "54",
        "0xffffffca",
        "4294967242",
        "CL_INVALID_WORK_GROUP_SIZE",
        "Invalid-Work-Group-Size",
    ] {
        let run = without_library(&["error", code]);
        assert_eq!(run.status, Some(0), "{code}: {}", run.stderr);
        assert!(
            run.stdout.starts_with("CL_INVALID_WORK_GROUP_SIZE (-54): The local size"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn json_gives_one_code_or_all() {
    let one = ferrocl(&["error", "-1001", "--json"]).json();
    assert_eq!(
        (&one["code"], &one["name"]),
        (&(-1001).into(), &"CL_PLATFORM_NOT_FOUND_KHR".into())
    );
    assert!(ferrocl(&["--json", "error"]).json().as_array().unwrap().contains(&one));
}

#[test]
fn an_unknown_code_fails_and_suggests_similar_names() {
    for code in ["-12345", "-2147483648", "99999999999999999999", "nonsense"] {
        let run = ferrocl(&["error", code]);
        assert_eq!((run.status, &*run.stdout), (Some(1), ""));
        assert!(run.stderr.contains(code), "{}", run.stderr);
    }
    assert!(
        ferrocl(&["error", "work_group"])
            .stderr
            .contains("did you mean CL_INVALID_WORK_GROUP_SIZE?")
    );
}
