//! One OpenCL call, with its arguments as machine words, looked up by name.
//!
//! Invariant: a `Call` exists only while its caller waits, so its pointers are as valid as OpenCL
//! demands that they be.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::ptr;

use ferrocl_sys::constants::{ErrorCode, Version};

use crate::Role;

pub(crate) struct Argument {
    pub name: &'static str,
    pub type_name: &'static str,
    pub word: u64,
}

/// A call that is on its way to the real library. Results are words too.
pub struct Call<'a> {
    /// The C function.
    pub name: &'static str,
    /// The first version that has it.
    pub since: Version,
    pub(crate) result_type: &'static str,
    pub(crate) arguments: &'a mut [Argument],
    /// The roles that have not seen the call yet.
    pub(crate) roles: std::vec::IntoIter<Role>,
    pub(crate) real: fn(&[Argument]) -> u64,
}

impl Call<'_> {
    /// The argument for the parameter `name` in ferrocl-sys's table, if there is one.
    pub fn get(&self, name: &str) -> Option<u64> {
        self.arguments.iter().find(|argument| argument.name == name).map(|argument| argument.word)
    }

    /// The argument for the parameter `name`.
    pub fn word(&self, name: &str) -> u64 {
        self.get(name).unwrap_or_else(|| panic!("{} has no parameter {name}", self.name))
    }

    /// What is asked, if this is a call of the query function `function`.
    pub fn query(&self, function: &str) -> Option<u32> {
        (self.name == function).then(|| self.word("name") as u32)
    }

    /// Lets the later roles answer, or else the real library.
    pub fn forward(&mut self) -> u64 {
        while let Some(role) = self.roles.next() {
            if let Some(result) = role(self) {
                return result;
            }
        }
        (self.real)(self.arguments)
    }

    /// Whether `result` is how this function reports success.
    pub fn succeeded(&self, result: u64) -> bool {
        self.returns_status() == (result == 0)
    }

    /// Reports `code` in the way of this function.
    pub fn fail(&self, code: i32) -> u64 {
        self.store("errcode_ret", &[code]);
        if self.returns_status() { to_word(code) } else { 0 }
    }

    /// Answers a query with `value`.
    pub fn answer(&self, value: &[u8]) -> u64 {
        if self.word("value") != 0 && self.word("size") < value.len() as u64 {
            return self.fail(ErrorCode::InvalidValue.code());
        }
        self.store("value", value);
        self.store("size_ret", &[value.len()]);
        0
    }

    /// Answers a call that lists `items` into the parameter `list` and counts them into `count`.
    pub fn list<T: Copy>(&self, list: &str, count: &str, items: &[T]) -> u64 {
        self.store(list, &items[..items.len().min(self.word("num_entries") as usize)]);
        self.store(count, &[items.len() as u32]);
        0
    }

    pub(crate) fn returns_status(&self) -> bool {
        self.result_type == "cl_int"
    }

    /// Changes an argument, if the function has that parameter.
    pub fn set(&mut self, name: &str, word: u64) {
        self.arguments
            .iter_mut()
            .filter(|each| each.name == name)
            .for_each(|each| each.word = word);
    }

    /// The `len` elements that the parameter `name` points to; none if it is absent or null.
    pub(crate) fn load<T: Copy>(&self, name: &str, len: u64) -> Vec<T> {
        let Some(start) = self.pointer::<T>(name) else { return Vec::new() };
        // SAFETY: by the invariant; this crate's callers give the parameter's type and length.
        (0..len as usize).map(|index| unsafe { start.add(index).read_unaligned() }).collect()
    }

    /// The numbers, `len` of them, that the parameter `name` points to: sizes, times or handles.
    pub fn words(&self, name: &str, len: u64) -> Vec<u64> {
        self.load(name, len)
    }

    /// The value of `key` in the list of pairs, ended by 0, that the parameter `name` points to.
    pub(crate) fn property(&self, name: &str, key: u64) -> Option<u64> {
        let keys = (0..).step_by(2).map_while(|index| self.words(name, index + 1).pop());
        let pair = keys.take_while(|&each| each != 0).position(|each| each == key)?;
        self.words(name, 2 * pair as u64 + 2).pop()
    }

    /// The events that the call waits for.
    pub(crate) fn awaited(&self) -> Vec<u64> {
        // In a recording, `waits` lists sync points.
        if self.get("sync_point").is_some() {
            return Vec::new();
        }
        let lists = [("waits", "num_waits"), ("event_list", "num_events")];
        lists.iter().flat_map(|(list, len)| self.words(list, self.get(len).unwrap_or(0))).collect()
    }

    /// The whole text of a `clCreateProgramWithSource`.
    pub fn source(&self) -> String {
        let count = self.word("count");
        let lengths = self.load::<usize>("lengths", count);
        let pieces = self.load::<*const u8>("strings", count).into_iter().enumerate();
        // SAFETY: by the invariant: a piece has the given length, or else ends in a NUL.
        let bytes = pieces.flat_map(|(index, start)| unsafe {
            match lengths.get(index) {
                None | Some(0) => CStr::from_ptr(start.cast()).to_bytes(),
                Some(&len) => std::slice::from_raw_parts(start, len),
            }
        });
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<u8>>()).into_owned()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        // SAFETY: by the invariant; this crate's callers name a C string.
        let text = self.pointer(name).map(|start| unsafe { CStr::from_ptr(start) });
        text.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn store<T: Copy>(&self, name: &str, values: &[T]) {
        if let Some(start) = self.pointer::<u8>(name) {
            // SAFETY: by the invariant; this crate's callers have checked the room.
            unsafe { start.copy_from(values.as_ptr().cast(), size_of_val(values)) }
        }
    }

    fn pointer<T>(&self, name: &str) -> Option<*mut T> {
        let address = self.get(name).filter(|&address| address != 0)?;
        Some(ptr::with_exposed_provenance_mut(address as usize))
    }
}

/// Every OpenCL parameter and result is an integer or a pointer of at most 64 bits.
pub(crate) fn to_word<T: Copy>(value: T) -> u64 {
    const { assert!(size_of::<T>() <= 8 && cfg!(target_endian = "little")) };
    let mut word = 0;
    // SAFETY: the value fits, and such types have no padding.
    unsafe { (&raw mut word).cast::<T>().write(value) };
    word
}

/// # Safety
///
/// The word's low bytes are a valid `T`.
pub(crate) unsafe fn from_word<T: Copy>(word: u64) -> T {
    // SAFETY: the caller vouches for the value, and `transmute_copy` checks the size.
    unsafe { std::mem::transmute_copy(&word) }
}
