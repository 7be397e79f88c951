//! JSON-RPC messages on standard input and output.
//!
//! lsp-server's own transport gives up at the first malformed message. It also writes only trees of
//! JSON values, which for the outline of a long file take many times as long to build as the text.

use std::io;
use std::sync::mpsc::{self, Receiver};

use lsp_server::ErrorCode;
use serde::Serialize;
use serde_json::{Value, json};

use crate::framing::{read_body, write_body};

/// A value as JSON text.
pub struct Json(String);

impl Json {
    pub fn of(value: impl Serialize) -> Self {
        Self(serde_json::to_string(&value).expect("the protocol's types are plain data"))
    }
}

/// Why a request has no answer. The editor shows the words to its user.
pub struct RequestError(pub ErrorCode, pub String);

pub enum Incoming {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// To a request of ours, none of which needs its answer.
    Response,
    /// With a null `id` if it has none that can be read.
    Invalid {
        id: Value,
        error: RequestError,
    },
}

/// The editor's messages as they arrive, until it closes the pipe.
pub fn incoming() -> Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let mut bodies = std::iter::from_fn(|| read_body(&mut input));
        bodies.try_for_each(|body| sender.send(parse(&body))).ok()
    });
    receiver
}

fn parse(body: &[u8]) -> Incoming {
    let invalid = |id, code, why| Incoming::Invalid { id, error: RequestError(code, why) };
    let mut message = match serde_json::from_slice(body) {
        Ok(Value::Object(message)) => message,
        Ok(_) => serde_json::Map::new(),
        Err(error) => return invalid(Value::Null, ErrorCode::ParseError, error.to_string()),
    };
    let params = message.remove("params").unwrap_or_default();
    match (message.remove("method"), message.remove("id")) {
        (Some(Value::String(method)), Some(id)) => Incoming::Request { id, method, params },
        (Some(Value::String(method)), None) => Incoming::Notification { method, params },
        _ if message.contains_key("result") || message.contains_key("error") => Incoming::Response,
        (_, id) => {
            let why = "a message must be an object with a method".into();
            invalid(id.unwrap_or_default(), ErrorCode::InvalidRequest, why)
        }
    }
}

pub fn respond(id: &Value, answer: Result<Json, RequestError>) -> io::Result<()> {
    let outcome = match answer {
        Ok(result) => ("result", result),
        Err(RequestError(code, why)) => {
            ("error", Json::of(json!({ "code": code as i32, "message": why })))
        }
    };
    send(&[("id", Json::of(id)), outcome])
}

pub fn notify(method: &str, params: impl Serialize) -> io::Result<()> {
    send(&[("method", Json::of(method)), ("params", Json::of(params))])
}

/// For a request that is made only once, so that its method can serve as its id.
pub fn request(method: &str, params: impl Serialize) -> io::Result<()> {
    send(&[("id", Json::of(method)), ("method", Json::of(method)), ("params", Json::of(params))])
}

fn send(members: &[(&str, Json)]) -> io::Result<()> {
    let mut body = String::from(r#"{"jsonrpc":"2.0""#);
    for (key, Json(value)) in members {
        body.extend([",\"", key, "\":", value]);
    }
    write_body(&(body + "}"))
}
