use crate::ferrocl;

#[test]
fn json_has_every_figure_with_the_work_and_time_behind_it() {
    let device = ferrocl_info::select_device("0").unwrap();
    let run = ferrocl(&["bench", "--json", "--device", "0"]);
    let report = run.json();
    assert_eq!((run.status, &report["device"]), (Some(0), &device.name().unwrap().into()));
    assert!(!run.stderr.contains(['\r', '\x1b']), "a pipe gets no progress bar");

    let results = report["results"].as_object().unwrap();
    assert_eq!(results.len(), 9);
    assert_eq!(results["f64"].is_object(), device.has_extension("cl_khr_fp64"));
    for (name, result) in
        results.iter().filter(|(name, result)| *name != "f64" || !result.is_null())
    {
        let number = |key: &str| result[key].as_f64().unwrap();
        let a_second = number("work") / number("seconds");
        let expected = if result["unit"] == "µs" { 1e6 / a_second } else { a_second / 1e9 };
        assert!((number("value") / expected - 1.0).abs() < 1e-9, "{name}: {result}");
    }
}

#[test]
fn a_device_that_does_not_exist_is_an_error() {
    let run = ferrocl(&["bench", "--device", "abacus"]);
    assert!(run.status == Some(1) && run.stderr.contains("abacus"), "{}", run.stderr);
}

/// util-linux's `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar() {
    let mut script = std::process::Command::new("script");
    script.args(["--quiet", "--return", "--command", "\"$FERROCL\" bench", "/dev/null"]);
    script.env("FERROCL", env!("CARGO_BIN_EXE_ferrocl")).env("TERM", "xterm");
    let run = crate::Run::of(&mut script);
    assert_eq!(run.status, Some(0), "{}", run.stdout);
    assert!(run.stdout.contains('░') && run.stdout.contains("/9 "), "{}", run.stdout);
}
