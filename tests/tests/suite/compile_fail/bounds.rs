use std::cell::Cell;
use std::rc::Rc;

use ferrocl::prelude::*;
use ferrocl::{
    BoundKernel, CommandBuffer, EventFuture, PixelRows, PixelRowsMut, SliceMut, SliceRef,
};

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Padded {
    small: u8,
    large: u32,
}

fn send<T: Send>() {}
fn shared<T: Send + Sync>() {}

fn what_threads_may_share() {
    shared::<(Context, Queue, Scope, Program, Kernel, BoundKernel, CommandBuffer, Sampler)>();
    shared::<(Buffer<u8>, SliceRef<u8>, SliceMut<u8>, Image<u8>, Pinned<u8>)>();
    shared::<(Event, UserEvent, EventFuture, Pending<Vec<u8>>, ferrocl::Error)>();
    send::<PixelRows<u8>>(); //~ E0277 cannot be sent
    send::<PixelRowsMut<u8>>(); //~ E0277 cannot be sent
}

fn what_must_stay_on_its_thread(context: &Context, x: &mut Buffer<u8>, rc: Rc<[u8]>) {
    x.write_async(rc); //~ E0277 cannot be sent
    context.local::<Cell<u16>>(); //~ E0277 cannot be shared
}

// A closure's captures are checked only in a function that has no other error.
fn event_callback(event: &Event, rc: Rc<u8>) {
    event.on_complete(move |_| drop(rc)); //~ E0277 cannot be sent
}

fn destructor_callback(x: &Buffer<u8>, rc: Rc<u8>) {
    x.on_destroy(move || drop(rc)); //~ E0277 cannot be sent
}

fn native_kernel(queue: &Queue, rc: Rc<u8>) {
    queue.run_native((), move |()| drop(rc)); //~ E0277 cannot be sent
}

fn error_handler(cell: Cell<u8>) {
    Context::builder().on_error(move |_| cell.set(1)); //~ E0277 cannot be shared
}

fn elements_with_invalid_bit_patterns(queue: &Queue, kernel: &Kernel) {
    queue.zeros::<bool>(1); //~ E0277 no OpenCL C counterpart
    queue.zeros::<char>(1); //~ E0277 no OpenCL C counterpart
    queue.zeros::<&'static u8>(1); //~ E0277 no OpenCL C counterpart
    unsafe { kernel.launch(1, (1usize,)) }; //~ E0277 not a list of kernel arguments
}

fn see_padding(padded: &Buffer<Padded>, bytes: &mut Buffer<u8>, image: &mut Image<u8>) {
    padded.cast::<u8>(); //~ E0277 NoUninit
    bytes.cast_mut::<Padded>(); //~ E0277 NoUninit
    image.copy_from_buffer(.., padded); //~ E0277 NoUninit
}

fn make_a_second_owner(x: &mut Buffer<u8>, y: &mut Buffer<u8>, image: &Image<u8>) {
    std::mem::swap(&mut **x, &mut **y); //~ E0277 cannot be known at compilation time
    <Buffer<u8> as Clone>::clone(x); //~ E0277 Clone
    <SliceMut<u8> as Clone>::clone; //~ E0277 Clone
    <Image<u8> as Clone>::clone(image); //~ E0277 Clone
    <UserEvent as Clone>::clone; //~ E0277 Clone
}

fn read_into_shared_data(x: &Buffer<u8>, shared: std::sync::Arc<[u8]>) {
    x.read_async(shared); //~ E0277 AsMut
}

#[derive(Clone, Copy)]
struct Forged;

impl ferrocl::Arg for Forged {} //~ E0046 value
impl ferrocl::NativeArgs for Padded {} //~ error Sealed
