//! The protocol's messages, to and from the editor.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::mpsc::Sender;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::adapter::Incoming;
use crate::framing::{read_body, write_body};

#[derive(Deserialize)]
pub struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

/// Passes on the editor's requests as they arrive, until it closes the pipe.
pub fn read_requests(inbox: Sender<Incoming>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let messages = std::iter::from_fn(|| read_body(&mut input)).map(|body| {
            serde_json::from_slice(&body).map_or_else(Incoming::Unreadable, Incoming::Request)
        });
        messages.chain([Incoming::EditorLeft]).try_for_each(|message| inbox.send(message)).ok()
    });
}

/// Where an editor shows a piece of output.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    /// What the program prints.
    Stdout,
    /// Errors, warnings and hints.
    Stderr,
    /// The debugger's own remarks.
    Console,
}

/// The way to the editor. Clones number their messages together.
#[derive(Clone, Default)]
pub struct Client {
    sent: Rc<Cell<i64>>,
}

impl Client {
    pub fn respond(&self, request: &Request, answer: Result<Value>) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": answer.is_ok(),
        });
        match answer {
            Ok(body) => response["body"] = body,
            Err(error) => {
                let text = format!("{error:#}");
                response["body"] = json!({ "error": { "id": 1, "format": text } });
                response["message"] = text.into();
            }
        }
        self.send(response);
    }

    pub fn event(&self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    /// One line of the debugger's own.
    pub fn say(&self, category: Category, text: &str) {
        self.event("output", json!({ "category": category, "output": format!("{text}\n") }));
    }

    fn send(&self, mut message: Value) {
        self.sent.set(self.sent.get() + 1);
        message["seq"] = self.sent.get().into();
        drop_nulls(&mut message);
        // An editor that no longer reads has closed our input too, which ends the adapter.
        let _ = write_body(&message.to_string());
    }
}

/// The protocol has optional members, not null ones, and Neovim tells the two apart.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            // Only a `dataId` means something by being null.
            members.retain(|key, member| !member.is_null() || key == "dataId");
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
