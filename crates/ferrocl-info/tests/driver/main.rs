//! Every kind of handle, on the installed driver.

mod devices;
mod fixture;
mod objects;
mod programs;
mod threads;
