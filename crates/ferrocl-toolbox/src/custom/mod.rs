//! Help for users' own kernels.

mod in_place;
mod reduction;

pub use self::reduction::KernelReduction;

/// The name that kernels include [`GROUP_HEADER`] by.
pub const GROUP_HEADER_NAME: &str = "ferrocl_group.h";

/// An OpenCL C 1.2 header of work-group reduce and scan, for groups of any size and shape.
///
/// `FERROCL_GROUP_FUNCTIONS(name, type, combine)` defines three functions, whose `scratch` holds one
/// element for each work-item. The whole group must reach each call.
///
/// ```c
/// type name_reduce(type value, local type* scratch);
/// type name_scan_inclusive(type value, local type* scratch);
/// type name_scan_exclusive(type value, type identity, local type* scratch);
/// ```
///
/// `combine` is a function or macro of two values, such as `max` or the header's `FERROCL_ADD`. It
/// must be associative, and need not commute. [`KernelReduction`] has an example.
pub const GROUP_HEADER: &str = include_str!("ferrocl_group.h");
