//! The editor's side of the protocol.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::Folder;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub folder: Folder,
    pub adapter: Child,
    messages: Receiver<Value>,
    /// Those that no test has waited for yet.
    pub events: VecDeque<Value>,
    /// The bodies of all `output` events so far.
    pub output: Vec<Value>,
    sent: u64,
}

impl Editor {
    pub fn new(folder: Folder, options: &str, initialize: Value) -> Self {
        let mut command = folder.trap15(&format!("dap {options}"));
        let mut adapter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stream = BufReader::new(adapter.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while stream.read_line(&mut header).unwrap() > 0 {
                let length: usize = header["Content-Length:".len()..].trim().parse().unwrap();
                let mut body = vec![0; length + 2];
                stream.read_exact(&mut body).unwrap();
                sender.send(serde_json::from_slice(&body).unwrap()).ok();
                header.clear();
            }
        });
        let (events, output) = Default::default();
        let mut editor = Self { folder, adapter, messages, events, output, sent: 0 };
        editor.ask("initialize", initialize);
        editor.event("initialized");
        editor
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::new(Folder::with(files), "", json!({ "adapterID": "trap15" }))
    }

    /// The program is launched, and waits for [`Self::begin`].
    pub fn launched(name: &str, text: &str) -> Self {
        let mut editor = Self::with(&[(name, text)]);
        editor.launch(name, json!({})).unwrap();
        editor
    }

    pub fn launch(&mut self, name: &str, mut options: Value) -> Result<Value, String> {
        options["program"] = json!(self.folder.path(name));
        (options["screen"], options["sound"]) = ("none".into(), "none".into());
        self.try_ask("launch", options)
    }

    pub fn begin(&mut self) {
        self.ask("configurationDone", Value::Null);
    }

    pub fn send_raw(&mut self, body: &str) {
        let stream = self.adapter.stdin.as_mut().unwrap();
        write!(stream, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// Does not wait for the response.
    pub fn send(&mut self, command: &str, arguments: Value) -> u64 {
        self.sent += 1;
        let request = json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments });
        self.send_raw(&request.to_string());
        self.sent
    }

    pub fn response(&mut self, seq: u64) -> Result<Value, String> {
        loop {
            let message = self.receive();
            match message["success"].as_bool() {
                _ if message["request_seq"] != seq => {}
                Some(true) => return Ok(message["body"].clone()),
                _ => return Err(message["message"].as_str().unwrap().into()),
            }
        }
    }

    pub fn try_ask(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        let seq = self.send(command, arguments);
        self.response(seq)
    }

    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.try_ask(command, arguments).unwrap_or_else(|why| panic!("{command}: {why}"))
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE);
        let message =
            message.unwrap_or_else(|why| panic!("{why}: {:?}", (&self.output, &self.events)));
        match message["event"].as_str() {
            Some("output") => self.output.push(message["body"].clone()),
            Some(_) => self.events.push_back(message.clone()),
            None => {}
        }
        message
    }

    /// The body of the oldest such event.
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            if let Some(at) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(at).unwrap()["body"].take();
            }
            let has_ended = self.events.iter().any(|event| event["event"] == "terminated");
            assert!(!has_ended, "it ended before `{name}`: {:?}", self.output);
            self.receive();
        }
    }

    pub fn said(&self, category: &str) -> String {
        let pieces = self.output.iter().filter(|it| it["category"] == category);
        pieces.map(|it| it["output"].as_str().unwrap()).collect()
    }

    pub fn wait_until_said(&mut self, category: &str, text: &str) {
        while !self.said(category).contains(text) {
            self.receive();
        }
    }

    pub fn frames(&mut self) -> Vec<Value> {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].as_array().unwrap().clone()
    }

    /// Waits for a stop, and gives its reason and line.
    pub fn stop(&mut self) -> String {
        let reason = self.event("stopped")["reason"].take();
        format!("{} {}", reason.as_str().unwrap(), self.frames()[0]["line"])
    }

    /// Makes a request that moves the program, and waits for the stop.
    pub fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": 1 }));
        self.stop()
    }

    pub fn break_at(&mut self, name: &str, breakpoints: Value) -> Value {
        let source = json!({ "path": self.folder.path(name) });
        let arguments = json!({ "source": source, "breakpoints": breakpoints });
        self.ask("setBreakpoints", arguments)["breakpoints"].take()
    }

    pub fn value(&mut self, expression: &str) -> String {
        let answer = self.ask("evaluate", json!({ "expression": expression, "context": "watch" }));
        answer["result"].as_str().unwrap().into()
    }

    /// The `variablesReference` of a scope of the innermost frame.
    pub fn scope(&mut self, name: &str) -> Value {
        let frame = self.frames()[0]["id"].take();
        let scopes = self.ask("scopes", json!({ "frameId": frame }));
        named(&scopes["scopes"], name)["variablesReference"].take()
    }

    pub fn variable(&mut self, parent: &Value, name: &str) -> Value {
        named(&self.ask("variables", json!({ "variablesReference": parent }))["variables"], name)
    }
}

fn named(list: &Value, name: &str) -> Value {
    let found = list.as_array().unwrap().iter().find(|item| item["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {list}")).clone()
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.adapter.kill().ok();
        self.adapter.wait().ok();
    }
}
