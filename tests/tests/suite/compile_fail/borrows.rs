use ferrocl::prelude::*;
use ferrocl::{FromStart, PixelRows, Result};

fn write_through_a_shared_borrow(queue: &Queue, x: &Buffer<u8>, image: &Image<u8>) -> Result<()> {
    x.write(&[1])?; //~ E0596 as mutable
    x.with_mapped_mut(|_| ())?; //~ E0596 as mutable
    x.slice(..)?.fill(1)?; //~ E0596 as mutable
    x.cast::<i8>()?.fill(1)?; //~ E0596 as mutable
    image.write(.., &[1]) //~ E0596 as mutable
}

fn overlap(queue: &Queue, kernel: &Kernel, mut x: Buffer<u8>) -> Result<()> {
    queue.copy(&x, &mut x)?; //~ E0502 also borrowed as immutable
    unsafe { kernel.launch(1, (&x, &mut x))? }; //~ E0502 also borrowed as immutable
    unsafe { kernel.launch(1, (FromStart(&mut x), &mut x))? }; //~ E0499 more than once
    queue.run_native((&mut x, &mut x), |_| ())?; //~ E0499 more than once
    let (mut front, _) = x.split_at_mut(1)?;
    x.slice_mut(..1)?; //~ E0499 more than once
    front.fill(1)
}

fn outlive_the_buffer(x: Buffer<u8>) -> Result<u8> {
    let slice = x.slice(..)?;
    drop(x); //~ E0505 because it is borrowed
    slice.get(0)
}

fn use_while_mapped(mut x: Buffer<u8>, mut image: Image<u8>) {
    x.with_mapped(|_| x.fill(1)); //~ E0502 also borrowed as immutable
    x.with_mapped_mut(|_| x.to_vec()); //~ E0502 also borrowed as mutable
    image.with_mapped(.., |_| image.write(.., &[1])); //~ E0502 also borrowed as immutable
    x.with_mapped(|_| drop(x)); //~ E0505 because it is borrowed
}

fn keep_what_was_mapped(queue: &Queue, x: &Buffer<u8>, image: &Image<u8>) {
    x.with_mapped(|elements| elements); //~ error lifetime may not live long enough
    let mut kept: Option<PixelRows<u8>> = None;
    image.with_mapped(.., |rows| kept = Some(rows)); //~ E0521 escapes outside of closure
    let (sender, _) = std::sync::mpsc::channel::<&'static [u8]>();
    queue.run_native(x, move |elements| drop(sender.send(elements))); //~ E0521 escapes outside
}

fn lend_the_stack_to_the_device(x: &mut Buffer<u8>) {
    let (data, mut out) = ([1u8], [0u8]);
    x.write_async(&data); //~ E0597 does not live long enough
    x.read_async(&mut out); //~ E0597 does not live long enough
}

fn touch_what_is_lent(x: &Buffer<u8>, out: Vec<u8>) -> u8 {
    let _pending = x.read_async(out);
    out[0] //~ E0382 moved value
}

fn borrow_in_what_runs_later(queue: &Queue, event: &Event, x: &Buffer<u8>) {
    let local = String::new();
    event.on_complete(|_| drop(&local)); //~ E0373 may outlive
    x.on_destroy(|| drop(&local)); //~ E0373 may outlive
    queue.run_native((), |()| drop(&local)); //~ E0373 may outlive
    Context::builder().on_error(|_| drop(&local)); //~ E0373 may outlive
}

fn set_twice(go: UserEvent) {
    go.complete();
    go.fail(-1); //~ E0382 moved value
}

fn keep_a_buffer_that_became_an_image(mut x: Buffer<u8>) {
    let _image = Image::from_buffer(x, Format::R8);
    x.fill(1); //~ E0382 moved value
}

fn use_a_buffer_while_it_is_passed_in_place(kernel: &Kernel, x: &mut Buffer<u8>) {
    let both = InPlace::new(x);
    x.to_vec(); //~ E0502 cannot borrow
    unsafe { kernel.launch(1, (both, both)) };
}

fn keep_acquired_memory(queue: &Queue, shared: &mut ferrocl::sharing::Shared<Buffer<u8>>) {
    queue.with_acquired(shared, |lent| Ok(lent)); //~ error lifetime may not live long enough
}
