//! The typed answer to one request.

use std::cell::Cell;
use std::sync::mpsc::{self, Receiver, SendError, Sender, TryRecvError};

use super::Notice;
use crate::Cancelled;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// By the user, or because a later request took its place.
    #[error("it was cancelled")]
    Cancelled,
    #[error("{0:#}")]
    Failed(anyhow::Error),
}

/// An answer that is on its way. It arrives in [`super::Runner::poll`], together with the view that
/// shows what the request did.
///
/// Drop it to have the outcome told to the user instead, as a [`Notice::Error`] or a
/// [`Notice::Message`].
pub struct Pending<T> {
    receiver: Receiver<Result<T, RequestError>>,
    is_taken: Cell<bool>,
}

impl<T> Pending<T> {
    /// Gives the answer once, when it has arrived.
    pub fn take(&self) -> Option<Result<T, RequestError>> {
        let answer = match self.receiver.try_recv() {
            Ok(answer) => answer,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(RequestError::Cancelled),
        };
        (!self.is_taken.replace(true)).then_some(answer)
    }
}

/// The engine's end of a [`Pending`]. Dropping it answers [`RequestError::Cancelled`].
pub(super) struct Responder<T> {
    sender: Sender<Result<T, RequestError>>,
    remark: Box<dyn FnOnce(T) -> Option<String> + Send>,
}

/// Hands an answer over, on the front end's side. It gives a notice if nobody waits for it.
pub(super) type Delivery = Box<dyn FnOnce() -> Option<Notice> + Send>;

/// `remark` says what to tell the user of an answer that nobody waits for.
pub(super) fn request<T>(
    remark: impl FnOnce(T) -> Option<String> + Send + 'static,
) -> (Responder<T>, Pending<T>) {
    let (sender, receiver) = mpsc::channel();
    (
        Responder { sender, remark: Box::new(remark) },
        Pending { receiver, is_taken: Cell::new(false) },
    )
}

impl<T: Send + 'static> Responder<T> {
    pub fn answer(self, result: anyhow::Result<T>) -> Delivery {
        let result = result.map_err(|error| match error.is::<Cancelled>() {
            true => RequestError::Cancelled,
            false => RequestError::Failed(error),
        });
        Box::new(move || match self.sender.send(result) {
            Ok(()) | Err(SendError(Err(RequestError::Cancelled))) => None,
            Err(SendError(Err(error))) => Some(Notice::Error(error.to_string())),
            Err(SendError(Ok(answer))) => (self.remark)(answer).map(Notice::Message),
        })
    }
}
