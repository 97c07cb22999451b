use ferrocl::prelude::*;
use ferrocl_tests::device;
use serde_json::{from_str, json, to_value};

#[test]
fn a_vector_is_an_array_of_its_lanes() {
    let vector = Float3::new(1.0, 2.5, -3.0);
    assert_eq!(to_value(vector).unwrap(), json!([1.0, 2.5, -3.0]));
    assert_eq!(from_str::<Float3>("[1, 2.5, -3]").unwrap(), vector);
    assert!(from_str::<Float3>("[1, 2.5]").is_err());
}

#[test]
fn a_report_is_a_map_by_c_name() {
    let report = to_value(device().report()).unwrap();
    assert_eq!(report["CL_DEVICE_NAME"], device().name().unwrap());
    assert_eq!(report["CL_DEVICE_MAX_COMPUTE_UNITS"], device().max_compute_units().unwrap());
}
