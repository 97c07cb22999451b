use std::any::type_name;
use std::ffi::{c_char, c_void};
use std::marker::PhantomData;

use ferrocl_sys::*;

use crate::c;

/// One row of a function table.
struct Row {
    name: &'static str,
    since: &'static str,
    /// The types as written: the parameters, then the result.
    written: Vec<&'static str>,
    /// How each of those is passed.
    ours: Vec<&'static str>,
    /// The same by cl-sys, if it declares the function.
    theirs: Option<Vec<&'static str>>,
}

fn passed_as<T>(_: PhantomData<T>) -> &'static str {
    let name = type_name::<T>();
    if name.starts_with('*') || name.contains("fn(") { "pointer" } else { name }
}

/// Lets the compiler infer the types of a cl-sys function from a call that never runs.
macro_rules! in_cl_sys {
    (Api $since:ident clSetCommandQueueProperty $params:tt) => { None };
    (Api $since:ident clUnloadPlatformCompiler $params:tt) => { None };
    (Api V2_2 $($rest:tt)+) => { None };
    (Api V3_0 $($rest:tt)+) => { None };
    (Api V3_1 $($rest:tt)+) => { None };
    (Api $since:ident $name:ident($($param:ident),*)) => {{
        $(let $param = PhantomData;)*
        let result = PhantomData;
        // SAFETY: the closure is never called.
        let _ = || [value_of(result), unsafe { cl_sys::$name($(value_of($param)),*) }];
        Some(vec![$(passed_as($param),)* passed_as(result)])
    }};
    ($($other:tt)+) => { None };
}

fn value_of<T>(_: PhantomData<T>) -> T {
    unreachable!("only its type is used")
}

macro_rules! functions {
    (
        $(#[$meta:meta])* $Table:ident;
        $($(#[$doc:meta])* $since:ident fn $name:ident($($param:ident: $type:ty),*) -> $result:ty;)+
    ) => {
        #[allow(non_snake_case)]
        pub(super) fn $Table() -> Vec<Row> {
            vec![$(Row {
                name: stringify!($name),
                since: stringify!($since),
                written: vec![$(stringify!($type),)* stringify!($result)],
                ours: vec![$(passed_as::<$type>(PhantomData),)* passed_as::<$result>(PhantomData)],
                theirs: in_cl_sys!($Table $since $name($($param),*)),
            }),+]
        }
    };
}

#[path = "../../src/tables/command_buffer.rs"]
mod command_buffer;
#[path = "../../src/tables/core.rs"]
mod core;
#[path = "../../src/tables/external.rs"]
mod external;
#[path = "../../src/tables/gl.rs"]
mod gl;
#[path = "../../src/tables/promoted.rs"]
mod promoted;

/// The callback types in C, and the one typedef that older headers lack.
const TYPEDEFS: &str = "
typedef void (*ContextErrorCallback)(const char *, const void *, size_t, void *);
typedef void (*ContextCallback)(cl_context, void *);
typedef void (*MemCallback)(cl_mem, void *);
typedef void (*ProgramCallback)(cl_program, void *);
typedef void (*EventCallback)(cl_event, cl_int, void *);
typedef void (*SvmFreeCallback)(cl_command_queue, cl_uint, void **, void *);
typedef void (*NativeKernel)(void *);
typedef cl_properties cl_command_properties_khr;
";

fn in_c(rust: &str) -> String {
    if let Some(pointee) = rust.strip_prefix("*const ") {
        return format!("{} const *", in_c(pointee));
    } else if let Some(pointee) = rust.strip_prefix("*mut ") {
        return format!("{} *", in_c(pointee));
    }
    let name = match rust {
        "()" | "c_void" => "void",
        "c_char" => "char",
        "u8" => "unsigned char",
        "usize" => "size_t",
        name => name.trim_start_matches("Option<").trim_end_matches('>'),
    };
    name.into()
}

#[test]
fn every_function_that_the_headers_declare_has_their_signature() {
    let known = c::known_names();
    let is_current = known.contains("cl_command_properties_khr");
    let tables = [
        core::Api(),
        external::ExternalMemoryApi(),
        external::SemaphoreApi(),
        gl::GlSharingApi(),
        promoted::IlProgramApi(),
        promoted::SubGroupsApi(),
        promoted::SuggestedLocalWorkSizeApi(),
        command_buffer::CommandBufferApi(),
        if is_current { command_buffer::RecordApi() } else { command_buffer::LegacyRecordApi() },
    ];
    let mut checks = Vec::new();
    for row in tables.iter().flatten() {
        let names = [row.name.to_string(), format!("{}KHR", row.name)];
        let Some(name) = names.iter().find(|name| known.contains(*name)) else { continue };
        let mut types: Vec<_> = row.written.iter().map(|rust| in_c(rust)).collect();
        let result = types.pop().unwrap();
        let params = if types.is_empty() { "void".into() } else { types.join(", ") };
        checks
            .push(format!("__builtin_types_compatible_p(__typeof__({name}), {result}({params}))"));
    }
    assert!(checks.len() >= 140, "only {} functions were found", checks.len());
    c::assert_all(TYPEDEFS, &checks);
}

#[test]
fn each_function_appears_in_the_headers_at_its_first_version() {
    let rows = core::Api();
    assert_eq!(rows.len(), 115);
    for version in ["V1_0", "V1_1", "V1_2", "V2_0", "V2_1", "V2_2", "V3_0"] {
        let declared = c::functions_of(&format!("{}0", version.replace(['V', '_'], "")));
        let ours = rows.iter().filter(|row| row.since <= version).map(|row| row.name.to_string());
        let differing: Vec<_> = (&declared ^ &ours.collect()).into_iter().collect();
        assert!(differing.is_empty(), "{version}: {differing:?}");
    }
}

#[test]
fn current_recording_functions_are_the_legacy_ones_with_properties() {
    for (current, mut legacy) in
        command_buffer::RecordApi().into_iter().zip(command_buffer::LegacyRecordApi())
    {
        legacy.written.insert(2, "*const cl_command_properties_khr");
        assert_eq!((current.name, current.written), (legacy.name, legacy.written));
    }
}

#[test]
fn cl_sys_passes_the_same_types_but_for_its_own_errors() {
    let declared: Vec<_> = core::Api().into_iter().filter(|row| row.theirs.is_some()).collect();
    let differing = declared.iter().filter(|row| row.theirs.as_ref() != Some(&row.ours));
    // It forgets that this function returns a pointer.
    assert_eq!(
        differing.map(|row| row.name).collect::<Vec<_>>(),
        ["clGetExtensionFunctionAddress"]
    );
    assert_eq!(declared.len(), 107);
}
