use ferrocl::prelude::*;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Span {
    data: usize,
}

fn mistakes(kernel: &Kernel, x: &Buffer<u8>) {
    unsafe { kernel.launch(1, (x, x.len())) };
    Queue::current().unwrap().zeros::<std::cmp::Ordering>(1);
}
