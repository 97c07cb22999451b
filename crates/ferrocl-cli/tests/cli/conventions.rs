use crate::{Run, command, ferrocl, without_library};

#[test]
fn help_and_version_need_no_opencl() {
    let help = without_library(&["--help"]);
    assert_eq!(help.status, Some(0));
    assert!(["info", "error", "doctor", "--json"].iter().all(|word| help.stdout.contains(word)));
    assert_eq!(
        without_library(&["--version"]).stdout.trim(),
        concat!("ferrocl ", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn a_mistake_in_the_arguments_exits_with_2() {
    for args in [&[][..], &["nonsense"], &["info", "--nonsense"]] {
        let run = ferrocl(args);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{args:?}");
    }
}

#[test]
fn a_pipe_gets_no_colour_unless_forced() {
    assert!(!ferrocl(&["error", "-5"]).stdout.contains('\x1b'));
    let forced =
        Run::of(command(&["error", "-5"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
    assert!(forced.stdout.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for args in [&["error"][..], &["info", "--all"], &["info", "--json"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(command(args).stdout(writer));
        assert_eq!(run.status, Some(0), "{args:?}: {}", run.stderr);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = Run::of(command(&["error"]).stdout(full));
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("No space left"), "{}", run.stderr);
}
