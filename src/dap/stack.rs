//! The call stack.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_debugger::CallFrame;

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
        let calls = self.call(|session| Ok(session.call_stack()))?;
        let program = self.program()?;
        let frame = |depth: usize| {
            let (pc, location) = match depth.checked_sub(1).map(|inner| calls[inner].call) {
                Some(call) => (call, program.locate(call)),
                None => (self.view.pc, self.view.location.clone()),
            };
            let name = match calls.get(depth) {
                Some(CallFrame { routine: Some(entry), .. }) => program.describe(*entry),
                Some(CallFrame { is_interrupt: true, .. }) => {
                    format!("{} (interrupt)", program.describe(pc))
                }
                _ => program.describe(pc),
            };
            let (source, line) = location.and_then(|at| self.sources.place(&program, &at)).unzip();
            json!({
                "id": depth + 1,
                "name": name,
                "source": source,
                "line": line.unwrap_or(0),
                "column": line.map_or(0, |_| self.sources.first_column()),
                "instructionPointerReference": reference_to(pc & program.processor().last_address()),
            })
        };
        let levels = wanted.levels.filter(|&levels| levels > 0).unwrap_or(usize::MAX);
        let depths = (0..=calls.len()).skip(wanted.start_frame.unwrap_or(0)).take(levels);
        let frames: Vec<_> = depths.map(frame).collect();
        Ok(json!({ "stackFrames": frames, "totalFrames": calls.len() + 1 }))
    }
}
