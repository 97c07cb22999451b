use ferrocl::prelude::*;

#[kernel] fn scatter(all: &[u32]) { all[index() / 2] = 1; } //~ E0594 behind a `&` reference
#[kernel] fn tile(x: &u32) { group::share(*x)[0] = 1; } //~ E0594 cannot assign
#[kernel] fn grid(all: View2<u32>) { all[[0, 0]] = 1; } //~ E0594 cannot assign
#[kernel] fn unset(x: &mut u32) { let y: u32; *x = y; } //~ E0381 isn't initialized
#[kernel] fn shift(all: &[u32], own: &mut u32) { *own = all[index() + 1]; }
#[kernel] fn count(key: &u32, counts: &[Atomic<u32>]) { counts[*key as usize].fetch_add(1); }

fn launches(mut buffer: Buffer<u32>) {
    shift(&buffer, &mut buffer); //~ E0502 also borrowed as immutable
    count(&buffer, &mut buffer); //~ E0502 also borrowed as immutable
}
