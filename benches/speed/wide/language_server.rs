//! The language server, through its pipes. A request's time is what a session with several of them
//! takes beyond one that only opens the file.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use trap15_asm::Dialect;
use url::Url;
use wait4::Wait4;

use super::waits::Waits;
use crate::generated::{self, Style};
use crate::measure::{least, trap15};

const LINES: [usize; 2] = [1000, 100_000];
/// The end of `LIMIT`, in a line of the first routine. Every routine uses that name.
const USE_OF_LIMIT: (u32, u32) = (12, 22);

/// What is timed, how often in a session, and the request, or none for an edit.
const REQUESTS: [(&str, u32, Option<&str>); 7] = [
    ("diagnostics after a key", 3, None),
    ("completion", 20, Some("completion")),
    ("hover", 20, Some("hover")),
    ("references", 3, Some("references")),
    ("rename", 3, Some("rename")),
    ("outline", 3, Some("documentSymbol")),
    ("semantic tokens", 3, Some("semanticTokens/full")),
];

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    fn open(path: &Path) -> Result<Self> {
        let mut server =
            trap15().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(server.stdout.take().context("no pipe")?);
        let uri = Url::from_file_path(path).ok().context("not an absolute path")?.into();
        let mut editor = Self { server, output, uri };
        editor.ask("initialize", json!({ "capabilities": {} }))?;
        editor.tell("initialized", json!({}))?;
        let text = std::fs::read_to_string(path)?;
        let document =
            json!({ "uri": editor.uri, "languageId": "asm", "version": 1, "text": text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }))?;
        editor.receive()?;
        Ok(editor)
    }

    fn send(&mut self, message: Message) -> Result<()> {
        Ok(message.write(self.server.stdin.as_mut().context("no pipe")?)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has left")
    }

    fn tell(&mut self, method: &str, parameters: Value) -> Result<()> {
        self.send(Notification::new(method.into(), parameters).into())
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value> {
        self.send(Request::new(1.into(), method.into(), parameters).into())?;
        loop {
            if let Message::Response(response) = self.receive()? {
                return response
                    .response_result
                    .map_err(|error| anyhow!("{method}: {}", error.message));
            }
        }
    }

    /// Asks about `LIMIT`, or spoils it further and waits to be told so.
    fn act(&mut self, request: Option<&str>) -> Result<()> {
        let position = json!({ "line": USE_OF_LIMIT.0, "character": USE_OF_LIMIT.1 });
        let document = json!({ "uri": self.uri, "version": 2 });
        let Some(request) = request else {
            let change = json!({ "range": { "start": position, "end": position }, "text": "X" });
            let changes = json!({ "textDocument": document, "contentChanges": [change] });
            self.tell("textDocument/didChange", changes)?;
            return self.receive().map(drop);
        };
        let parameters =
            json!({ "textDocument": document, "position": position, "newName": "MOST" });
        let answer = self.ask(&format!("textDocument/{request}"), parameters)?;
        ensure!(!answer.is_null(), "{request} has no answer");
        Ok(())
    }

    /// The processor time of the whole session.
    fn close(mut self) -> Result<f64> {
        self.ask("shutdown", Value::Null)?;
        self.tell("exit", Value::Null)?;
        let usage = self.server.wait4()?.rusage;
        Ok((usage.utime + usage.stime).as_secs_f64())
    }
}

fn session(path: &Path, times: u32, request: Option<&str>) -> Result<f64> {
    least(|| {
        let mut editor = Editor::open(path)?;
        (0..times).try_for_each(|_| editor.act(request))?;
        editor.close()
    })
}

pub fn measure(waits: &mut Waits) -> Result<()> {
    let path = |waits: &Waits, lines: usize| waits.folder.join(format!("edited-{lines}.X68"));
    let mut openings = std::collections::HashMap::new();
    waits.add("Language server, opening", LINES, "lines", |waits, lines| {
        std::fs::write(
            path(waits, lines),
            generated::source(Dialect::Easy68k, Style::Plain, lines),
        )?;
        let seconds = session(&path(waits, lines), 0, None)?;
        openings.insert(lines, seconds);
        Ok(seconds)
    })?;
    for (work, times, request) in REQUESTS {
        waits.add(&format!("Language server, {work}"), LINES, "lines", |waits, lines| {
            let seconds = session(&path(waits, lines), times, request)? - openings[&lines];
            Ok(seconds.max(0.0) / f64::from(times))
        })?;
    }
    Ok(())
}
