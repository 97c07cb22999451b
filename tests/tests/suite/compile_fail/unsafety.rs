use std::ptr::null_mut;

use ferrocl::prelude::*;
use ferrocl::{BoundKernel, MemOptions, Pipe, Recorder, info};

fn launch(queue: &Queue, kernel: &Kernel, bound: &BoundKernel, recorder: &mut Recorder) {
    queue.launch(kernel, 1, ()); //~ E0133 unsafe function
    kernel.launch(1, ()); //~ E0133 unsafe function
    kernel.launch_event(1, ()); //~ E0133 unsafe function
    bound.launch(1); //~ E0133 unsafe function
    bound.launch_on(queue, 1); //~ E0133 unsafe function
    recorder.launch(kernel, 1, ()); //~ E0133 unsafe function
}

fn trust_bytes(queue: &Queue, context: &Context) {
    queue.uninit::<u8>(1); //~ E0133 unsafe function
    Program::from_binary(context, &[]); //~ E0133 unsafe function
    Program::from_driver_binaries(context, &[]); //~ E0133 unsafe function
    Context::builder().property(1, 1); //~ E0133 unsafe function
    MemOptions::default().with_properties(&[]); //~ E0133 unsafe function
}

fn trust_handles(queue: &Queue, context: &Context, program: &Program) {
    Context::from_raw(queue.platform(), null_mut()); //~ E0133 unsafe function
    Queue::from_raw(context, null_mut()); //~ E0133 unsafe function
    Buffer::<u8>::from_raw(queue, null_mut()); //~ E0133 unsafe function
    Image::<u8>::from_raw(queue, null_mut()); //~ E0133 unsafe function
    Pipe::<u8>::from_raw(queue, null_mut()); //~ E0133 unsafe function
    Sampler::from_raw(context, null_mut()); //~ E0133 unsafe function
    Program::from_raw(context, null_mut()); //~ E0133 unsafe function
    Kernel::from_raw(program, null_mut()); //~ E0133 unsafe function
    Event::from_raw(context, null_mut()); //~ E0133 unsafe function
    Device::from_raw(queue.platform(), null_mut()); //~ E0133 unsafe function
    info::call!(queue.platform(), clFlush(null_mut())); //~ E0133 unsafe function
}
