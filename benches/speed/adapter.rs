//! The debug adapter, through its pipes. These are wall times, since an editor waits for all of them.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::measure::{in_repository, trap15};
use crate::table::{Line, Table};

const PROGRAMS: [(&str, &str, &str); 3] = [
    ("EASy68K", "examples/bullseye/bullseye.X68", "advance_game"),
    ("Amiga", "examples/bullseye/bullseye-amiga.s", "advance_game"),
    ("C64", "examples/c64/raster-bars/raster-bars.a", "draw_bars"),
];
/// About a minute of play comes first.
const FRAMES: u32 = 3000;
const STEPS: usize = 100;
const MOST_MILLISECONDS: f64 = 30.0;

struct Editor {
    adapter: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn start() -> Result<Self> {
        let mut adapter =
            trap15().arg("dap").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(adapter.stdout.take().context("no pipe")?);
        Ok(Self { adapter, output })
    }

    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let mut header = String::new();
            self.output.read_line(&mut header)?;
            let length = header.split_once(':').context("the adapter has left")?.1.trim();
            let mut body = vec![0; "\r\n".len() + length.parse::<usize>()?];
            self.output.read_exact(&mut body)?;
            let message: Value = serde_json::from_slice(&body)?;
            ensure!(message["success"] != false, "{message}");
            if is_wanted(&message) {
                return Ok(message);
            }
        }
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Result<Value> {
        let request =
            json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments });
        let (body, pipe) = (request.to_string(), self.adapter.stdin.as_mut().context("no pipe")?);
        pipe.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
        Ok(self.receive(|message| message["type"] == "response")?["body"].take())
    }

    /// Moves the program, and then asks what an editor does at each stop. Gives the place.
    fn go(&mut self, command: &str) -> Result<Value> {
        self.ask(command, json!({ "threadId": 1 }))?;
        self.receive(|message| message["event"] == "stopped")?;
        let frame = self.ask("stackTrace", json!({ "threadId": 1 }))?["stackFrames"][0].take();
        let scope = self.ask("scopes", json!({ "frameId": frame["id"] }))?["scopes"][0].take();
        self.ask("variables", scope)?;
        Ok(frame["instructionPointerReference"].clone())
    }
}

/// In order, from the quickest.
fn milliseconds_of_steps_back(program: &str, each_frame: &str) -> Result<Vec<f64>> {
    let mut editor = Editor::start()?;
    editor.ask("initialize", json!({ "adapterID": "trap15" }))?;
    let program = in_repository(program);
    let launch = json!({ "program": program, "screen": "none", "sound": "none", "speed": "turbo" });
    editor.ask("launch", launch)?;
    let breakpoint = json!({ "name": each_frame, "hitCondition": FRAMES.to_string() });
    editor.ask("setFunctionBreakpoints", json!({ "breakpoints": [breakpoint] }))?;
    let latest = editor.go("configurationDone")?;
    let (mut times, mut has_moved) = (Vec::new(), false);
    for _ in 0..STEPS {
        let start = Instant::now();
        has_moved |= editor.go("stepBack")? != latest;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    ensure!(has_moved, "the steps led nowhere");
    editor.ask("disconnect", Value::Null)?;
    editor.adapter.wait()?;
    times.sort_by(f64::total_cmp);
    Ok(times)
}

pub fn row(table: &mut Table) -> Result<()> {
    for (machine, program, each_frame) in PROGRAMS {
        let times = milliseconds_of_steps_back(program, each_frame)?;
        let (median, slowest) = (times[STEPS / 2], times[STEPS - 1]);
        table.add(Line {
            work: format!(
                "A step back through the adapter, {machine}: median / slowest of {STEPS}"
            ),
            ours: format!("{median:.1} / {slowest:.1} ms"),
            target: format!("under {MOST_MILLISECONDS} ms"),
            is_met: slowest < MOST_MILLISECONDS,
            ..Line::default()
        });
    }
    Ok(())
}
