//! The process's first enumeration. It stands alone in this file so that nothing precedes it.

use std::sync::Barrier;
use std::thread;

#[test]
fn sixteen_threads_that_start_at_once_find_the_same_device() {
    let start = Barrier::new(16);
    let find = || {
        start.wait();
        ferrocl_info::default_device().unwrap()
    };
    let found = thread::scope(|scope| {
        [(); 16].map(|()| scope.spawn(find)).map(|thread| thread.join().unwrap())
    });
    assert!(found.iter().all(|device| *device == found[0]));
}
