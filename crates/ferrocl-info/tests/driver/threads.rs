use std::cell::RefCell;
use std::thread;

use ferrocl_info::MemHandle;

use crate::fixture::Fixture;

#[test]
fn threads_share_handles_without_losing_a_reference() {
    let fixture = Fixture::new();
    let buffer = fixture.buffer(64);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                assert!(!ferrocl_info::devices().unwrap().is_empty());
                for _ in 0..2000 {
                    assert_eq!(buffer.clone().context().unwrap().num_devices(), Ok(1));
                }
            });
        }
    });
    assert_eq!(buffer.reference_count(), Ok(1));
}

#[test]
fn a_handle_may_be_dropped_by_a_thread_local_destructor() {
    thread_local!(static KEPT: RefCell<Vec<MemHandle>> = const { RefCell::new(Vec::new()) });
    let buffer = Fixture::new().buffer(64);
    let shared = buffer.clone();
    // The thread-local is first used before the thread's first driver call, so it goes last.
    thread::spawn(move || KEPT.with_borrow_mut(|kept| kept.push(shared.clone()))).join().unwrap();
    let leaked = u32::from(!buffer.platform().is_thread_safe());
    assert_eq!(buffer.reference_count(), Ok(1 + leaked));
}
