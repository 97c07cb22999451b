//! The smallest executor. It polls only when woken, so a lost wake-up shows.

use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::task::{Context, Poll, Wake, Waker};

use crate::PATIENCE;

struct Signal(Sender<()>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        // A wake-up may come after the future has finished.
        _ = self.0.send(());
    }
}

/// Runs `future` on this thread, and panics if it is left unwoken.
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    let (signal, woken) = mpsc::channel();
    let waker = Waker::from(Arc::new(Signal(signal)));
    let mut future = pin!(future.into_future());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return output;
        }
        woken.recv_timeout(PATIENCE).expect("the future was never woken");
    }
}
