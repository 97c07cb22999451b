//! Names, codes, parsing and display. ferrocl-sys checks the values against the C headers.

use std::collections::HashSet;

use ferrocl_constants::*;

#[test]
fn errors_go_from_code_to_name_and_back() {
    assert_eq!(decode_error(-54), "CL_INVALID_WORK_GROUP_SIZE");
    assert_eq!(decode_error(12345), "UNKNOWN OpenCL ERROR!");
    assert_eq!(ErrorCode::OutOfResources.code(), -5);
    for error in <ErrorCode as strum::IntoEnumIterator>::iter() {
        assert_eq!(ErrorCode::from_code(error.code()), Some(error));
        for name in [error.c_name(), error.name()] {
            assert_eq!(name.to_lowercase().parse(), Ok(error));
            assert_eq!(name.to_uppercase().parse(), Ok(error));
        }
    }
}

#[test]
fn within_a_type_codes_and_names_are_unique_and_described() {
    for table in TABLES {
        let (mut codes, mut names) = (HashSet::new(), HashSet::new());
        for entry in table.entries() {
            assert!(codes.insert(entry.code()) && names.insert(entry.name()), "{entry:?}");
            assert!(
                entry.c_name().to_lowercase().replace('_', "-").ends_with(entry.name()),
                "{entry:?}"
            );
            assert!(
                !entry.name().starts_with(['-', '_']) && entry.description().ends_with('.'),
                "{entry:?}"
            );
        }
    }
}

#[test]
fn short_names_drop_the_prefix_of_their_type() {
    assert_eq!(MemFlags::READ_ONLY.name(), "read-only");
    assert_eq!(MemObjectType::Image2dArray.name(), "image2d-array");
    assert_eq!(DeviceInfo::MaxComputeUnits.name(), "max-compute-units");
    assert_eq!(DeviceInfo::DriverVersion.name(), "driver-version");
    assert_eq!((ChannelOrder::Srgba.c_name(), ChannelOrder::Srgba.name()), ("CL_sRGBA", "srgba"));
}

#[test]
fn a_code_with_two_names_parses_from_both() {
    assert_eq!("CL_DEVICE_QUEUE_PROPERTIES".parse(), Ok(DeviceInfo::QueueOnHostProperties));
    assert_eq!("max-work-group-sizes".parse(), Ok(DeviceInfo::MaxWorkItemSizes));
}

#[test]
fn unknown_codes_and_bits_are_kept() {
    assert_eq!(ChannelOrder::from_code(0x4076), None);
    let order = ChannelOrder::from(0x4076);
    assert_eq!(
        (order.code(), order.to_string(), order.name()),
        (0x4076, "0x4076".into(), "unknown")
    );
    assert_eq!(ExecutionStatus::from(-5), ExecutionStatus::Failed(-5));

    let flags = MemFlags::from(1 << 2 | 1 << 63);
    assert_eq!(flags.to_string(), "CL_MEM_READ_ONLY | 0x8000000000000000");
    assert_eq!(MemFlags::from_code(flags.code()), None);
}

#[test]
fn flag_sets_parse_what_they_display() {
    for bits in (0..1 << 13).chain([u64::MAX]) {
        assert_eq!(MemFlags::from(bits).to_string().parse(), Ok(MemFlags::from(bits)));
    }
    assert_eq!(DeviceType::ALL.to_string(), "CL_DEVICE_TYPE_ALL");
    assert_eq!("GPU, cpu".parse(), Ok(DeviceType::GPU | DeviceType::CPU));
}

#[test]
fn a_wrong_name_is_an_error_that_lists_the_right_ones() {
    let error: Box<dyn std::error::Error> = "cubic".parse::<FilterMode>().unwrap_err().into();
    assert_eq!(error.to_string(), "not a name of FilterMode; expected nearest, linear");
    for text in ["", "read-only |", "rëad-only", "0xZZ"] {
        assert!(text.parse::<MemFlags>().is_err(), "{text:?}");
    }
}

#[test]
fn versions_are_ordered_by_number_and_packed_as_in_c() {
    assert!(Version::new(0, 9, 10) > Version::new(0, 9, 5) && Version::V1_2 < Version::V2_0);
    assert_eq!(
        (Version::V3_1.code(), Version::from_code(0x9006).to_string()),
        (0xc01000, "0.9.6".into())
    );
    for text in ["", "3", "1.2.3.4", "1.x", "1024.0", "-1.2"] {
        assert!(text.parse::<Version>().is_err(), "{text:?}");
    }
}

#[test]
fn a_version_is_found_in_a_drivers_text() {
    assert_eq!(Version::find("OpenCL 1.2 (Oclgrind 21.10)"), Some(Version::V1_2));
    assert_eq!(Version::find("OpenCL C 3.1 "), Some(Version::V3_1));
    assert_eq!(Version::find("OpenCL 2.1.AMD-APP\0"), Some(Version::V2_1));
    for text in ["", "OpenCL", "OpenCL 3", "..", "OpenCL 99999999999.1"] {
        assert_eq!(Version::find(text), None, "{text:?}");
    }
}

#[test]
fn any_text_gives_no_version_or_one_that_it_holds() {
    const PIECES: [&str; 8] = ["", "3", "1023", "99999999999", ".", " ", "-", "é\0"];
    let mut found = 0;
    for choice in 0..PIECES.len().pow(5) {
        let piece = |place| PIECES[choice / PIECES.len().pow(place) % PIECES.len()];
        let text: String = (0..5).map(piece).collect();
        if let Some(version) = Version::find(&text) {
            assert!(text.contains(&version.to_string()), "{version} in {text:?}");
            found += 1;
        }
        if let Ok(version) = text.parse::<Version>() {
            assert_eq!(version.to_string(), text.trim());
        }
    }
    assert!(found > 0);
    let long = "9".repeat(1 << 20) + &". ".repeat(1 << 19) + "3.1";
    assert_eq!(Version::find(&long), Some(Version::V3_1));
}
