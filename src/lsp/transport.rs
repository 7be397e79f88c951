//! Messages on standard input and output.
//!
//! lsp-server reads them. It would write only a tree of JSON values, which for the outline of a long
//! file takes many times as long to build as the text does.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message, RequestId, Response};
use lsp_types::notification::Notification;
use serde::Serialize;

/// A value as JSON text.
pub struct Json(String);

impl Json {
    pub fn of(value: impl Serialize) -> Self {
        Self(serde_json::to_string(&value).expect("the protocol's types are plain data"))
    }
}

/// Why a request has no answer. The editor shows the words to its user.
pub struct Refusal(pub ErrorCode, pub String);

/// The editor's messages as they arrive, until it closes the pipe.
pub fn incoming() -> Receiver<io::Result<Message>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| Message::read(&mut input).transpose())
            .try_for_each(|message| sender.send(message))
            .ok()
    });
    receiver
}

pub fn respond(id: RequestId, answer: Result<Json, Refusal>) -> io::Result<()> {
    match answer {
        Ok(result) => send(("id", Json::of(id)), ("result", result)),
        Err(Refusal(code, why)) => {
            Message::from(Response::new_err(id, code as i32, why)).write(&mut io::stdout())
        }
    }
}

pub fn notify<N: Notification>(parameters: N::Params) -> io::Result<()> {
    send(("method", Json::of(N::METHOD)), ("params", Json::of(parameters)))
}

fn send((key, Json(value)): (&str, Json), (body_key, Json(body)): (&str, Json)) -> io::Result<()> {
    let start = format!(r#"{{"jsonrpc":"2.0","{key}":{value},"{body_key}":"#);
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{start}{body}}}", start.len() + body.len() + 1)?;
    output.flush()
}
