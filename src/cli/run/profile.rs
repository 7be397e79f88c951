//! `--profile`: a run's calls in Chrome's trace event format.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use annotate_snippets::Level;
use anyhow::{Context, Result};
use serde_json::json;
use trap15_debugger::{Session, SpanKind};
use trap15_files::Outputs;
use trap15_machine::Ticks;

use crate::cli::diagnostics;

pub fn save(session: &mut Session, path: &Path, outputs: &Outputs) -> Result<()> {
    let trace = session.call_trace.take().context("the run was not traced")?;
    let ticks_per_second = u128::from(session.machine().ticks_per_second());
    // In whole nanoseconds, a call ends exactly where the next begins.
    let nanoseconds = |clock: Ticks| u128::from(clock) * 1_000_000_000 / ticks_per_second;
    let microseconds = |nanoseconds: u128| nanoseconds as f64 / 1000.0;
    let (program, loads) = (session.program(), session.recording.frame_loads());

    let title = program.build.project.target.title();
    let process =
        json!({"name": "process_name", "ph": "M", "pid": 1, "tid": 1, "args": {"name": title}});
    let mut text = format!("{{\"traceEvents\":[\n{process}").into_bytes();
    let mut names = HashMap::new();
    for span in trace.spans() {
        let category = match span.kind {
            SpanKind::Outermost => continue,
            SpanKind::Call => "call",
            SpanKind::Interrupt => "interrupt",
        };
        let name =
            names.entry(span.routine).or_insert_with(|| json!(program.describe(span.routine)));
        let [start, end] = [span.ticks.start, span.ticks.end].map(nanoseconds);
        let (time, duration) = (microseconds(start), microseconds(end - start));
        // There can be millions, so they are not made into JSON values first.
        write!(
            text,
            ",\n{{\"name\":{name},\"cat\":\"{category}\",\"ph\":\"X\",\"ts\":{time},\"dur\":{duration},\
             \"pid\":1,\"tid\":1,\"args\":{{\"cycles\":{}",
            span.cost.total()
        )?;
        if span.cost.waiting > 0 {
            write!(text, ",\"waiting\":{}", span.cost.waiting)?;
        }
        text.extend(b"}}");
    }
    let frames = loads.complete().filter_map(|frame| loads.get(frame));
    for load in frames.take_while(|load| load.ticks.start < trace.end()) {
        let time = microseconds(nanoseconds(load.ticks.start));
        let counter = json!({"name": "Frame work", "ph": "C", "ts": time, "pid": 1, "tid": 1, "args": {"work": load.cycles}});
        write!(text, ",\n{counter}")?;
    }
    text.extend(b"\n]}\n");
    outputs.write(path, &text)?;

    if trace.is_full() {
        let frame = loads.frame_at(trace.end());
        let warning = format!(
            "{} is full, and ends in frame {frame}. To profile a later part, start from a --state",
            path.display()
        );
        diagnostics::print_message(Level::WARNING, &warning);
    }
    Ok(())
}
