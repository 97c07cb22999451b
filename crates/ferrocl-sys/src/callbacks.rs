//! The functions that a driver calls back. The last `*mut c_void` of each is the user's data.

use std::ffi::{c_char, c_void};

use crate::{cl_command_queue, cl_context, cl_event, cl_int, cl_mem, cl_program, cl_uint};

/// Receives a context's error message, then the driver's private data and its size.
pub type ContextErrorCallback =
    unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);
/// Runs when a context is freed.
pub type ContextCallback = unsafe extern "system" fn(cl_context, *mut c_void);
/// Runs when a memory object is freed.
pub type MemCallback = unsafe extern "system" fn(cl_mem, *mut c_void);
/// Runs when a program has been built, or is freed.
pub type ProgramCallback = unsafe extern "system" fn(cl_program, *mut c_void);
/// Runs when a command reaches a stage, and receives its status.
pub type EventCallback = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);
/// Frees the listed shared virtual memory.
pub type SvmFreeCallback =
    unsafe extern "system" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void);
/// A host function that runs as a command, on the driver's copy of its arguments.
pub type NativeKernel = unsafe extern "system" fn(*mut c_void);
