//! An answer that may come later.

use std::sync::mpsc::{self, Sender, TryRecvError};
use std::task::Poll;

/// Dropping it abandons the request.
pub struct Reply<T>(Box<dyn FnMut() -> Poll<Option<T>> + Send>);

impl<T: Send + 'static> Reply<T> {
    pub fn ready(answer: T) -> Self {
        Self::when(|| true, answer)
    }

    /// An answer that is held back until `is_due`.
    pub fn when(is_due: impl Fn() -> bool + Send + 'static, answer: T) -> Self {
        let mut answer = Some(answer);
        Self(Box::new(move || if is_due() { Poll::Ready(answer.take()) } else { Poll::Pending }))
    }

    /// A reply, and the way to give its answer from anywhere.
    pub fn later() -> (Sender<T>, Self) {
        let (sender, receiver) = mpsc::channel();
        let poll = move || match receiver.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            answer => Poll::Ready(answer.ok()),
        };
        (sender, Self(Box::new(poll)))
    }

    /// Never blocks. `None` means that whoever was to answer has gone.
    pub fn poll(&mut self) -> Poll<Option<T>> {
        (self.0)()
    }
}
