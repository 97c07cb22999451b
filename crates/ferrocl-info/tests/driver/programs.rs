use ferrocl_info::constants::*;
use ferrocl_info::*;

use crate::fixture::{Fixture, assert_answered, make};

const SOURCE: &str = include_str!("scale.cl");

#[test]
fn a_built_program_describes_its_kernels_and_their_parameters() {
    let fixture = Fixture::new();
    let (device, program) = (&fixture.device, fixture.unbuilt_program(SOURCE));
    fixture.build(&program).unwrap();
    let mut names = program.kernel_names().unwrap();
    names.sort();
    assert_eq!(names, ["idle", "scale"]);
    assert_eq!(
        (program.source().unwrap(), program.build_status(device)),
        (SOURCE.into(), Ok(BuildStatus::Success))
    );
    let binaries = program.binaries().unwrap();
    assert_eq!(binaries.iter().map(Vec::len).collect::<Vec<_>>(), program.binary_sizes().unwrap());
    assert!(binaries[0].iter().any(|&byte| byte != 0));
    assert_answered(&program.report(), &[]);
    assert_answered(&program.build_report(device), &[]);

    let kernel = |name: &std::ffi::CStr| {
        make!(KernelHandle, fixture.platform, clCreateKernel(program.as_raw(), name.as_ptr()))
    };
    check_scale(&kernel(c"scale"), device);
    check_sub_groups(&kernel(c"idle"), device);
    assert_eq!(kernel(c"idle").program().as_ref(), Ok(&program));
}

fn check_scale(kernel: &KernelHandle, device: &Device) {
    assert_eq!(
        (kernel.arg_name(0).unwrap(), kernel.arg_type_name(0).unwrap()),
        ("input".into(), "float*".into())
    );
    assert_eq!(kernel.arg_type_qualifier(0), Ok(TypeQualifier::CONST | TypeQualifier::RESTRICT));
    assert_eq!(kernel.arg_address_qualifier(1), Ok(AddressQualifier::Local));
    assert_eq!(
        kernel.arg_name(3).unwrap_err().to_string(),
        "kernel `scale` has 3 parameters, so none at index 3"
    );
    assert_eq!(kernel.compile_work_group_size(device), Ok([4, 2, 1]));
    assert_answered(&kernel.report(), &[]);
    assert_answered(&kernel.arg_report(2), &[]);
    assert_answered(&kernel.work_group_report(device), &["CL_KERNEL_GLOBAL_WORK_SIZE"]);
}

fn check_sub_groups(kernel: &KernelHandle, device: &Device) {
    let size = kernel.max_sub_group_size_for_ndrange(device, &[64]);
    if !device.has_sub_groups() {
        return assert!(matches!(size, Err(Error::Unsupported { feature: "sub-groups", .. })));
    }
    assert_eq!(
        kernel.sub_group_count_for_ndrange(device, &[64]),
        Ok(64usize.div_ceil(size.unwrap()))
    );
    let local = kernel.local_size_for_sub_group_count(device, 1, 2).unwrap().unwrap();
    assert_eq!((local.len(), kernel.sub_group_count_for_ndrange(device, &local)), (2, Ok(1)));
    assert_eq!(kernel.local_size_for_sub_group_count(device, usize::MAX, 1), Ok(None));
    for local in [&[][..], &[0], &[1; 4], &[usize::MAX, 2]] {
        assert!(matches!(
            kernel.sub_group_count_for_ndrange(device, local),
            Err(Error::Misuse { .. })
        ));
    }
}

#[test]
fn a_program_that_is_unbuilt_or_broken_has_a_report_but_no_binary() {
    let fixture = Fixture::new();
    let program = fixture.unbuilt_program("kernel void broken(void) { undeclared = 1; }");
    let check = |status| {
        assert_eq!(program.build_status(&fixture.device), Ok(status));
        assert!(program.binaries().unwrap_or_default().iter().all(Vec::is_empty));
        assert_eq!(program.report().get("CL_PROGRAM_NUM_DEVICES"), Some(&Ok(Value::Number(1))));
    };
    check(BuildStatus::None);
    assert_eq!(fixture.build(&program).unwrap_err().code(), Some(ErrorCode::BuildProgramFailure));
    check(BuildStatus::Error);
    assert!(program.build_log(&fixture.device).unwrap().contains("undeclared"));
}
