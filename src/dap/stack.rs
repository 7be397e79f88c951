//! The call stack.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_debugger::StackFrame;

use super::adapter::Adapter;
use super::memory::reference_to;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    start_frame: Option<usize>,
    levels: Option<usize>,
}

impl Adapter {
    /// A frame's id is its depth, counted from 1.
    pub fn stack_trace(&mut self, wanted: StackTrace) -> Result<Value> {
        let all = self.call(|session| Ok(session.frames()))?;
        let program = self.program()?;
        let frame = |(depth, frame): (usize, &StackFrame)| {
            let location = if depth == 0 { &self.view.location } else { &frame.location };
            let (source, line) =
                location.as_ref().and_then(|at| self.sources.place(&program, at)).unzip();
            json!({
                "id": depth + 1,
                "name": frame.title(),
                "source": source,
                "line": line.unwrap_or(0),
                "column": line.map_or(0, |_| self.sources.first_column()),
                "instructionPointerReference": reference_to(program.processor().wrap(frame.pc)),
            })
        };
        let levels = wanted.levels.filter(|&levels| levels > 0).unwrap_or(usize::MAX);
        let depths = all.iter().enumerate().skip(wanted.start_frame.unwrap_or(0)).take(levels);
        let frames: Vec<_> = depths.map(frame).collect();
        Ok(json!({ "stackFrames": frames, "totalFrames": all.len() }))
    }
}
