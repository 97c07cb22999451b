//! Our declarations against two independent ones: the installed Khronos headers, and cl-sys.

mod c;
mod layouts;
mod signatures;
mod values;
