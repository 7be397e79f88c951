//! How a run ended, and what it left in the registers.

use serde_json::{Map, Value, json};
use trap15_debugger::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    Halt,
    Frames,
    Fault,
    Limit,
    Input,
}

pub fn report(session: &mut Session, end: End, peeks: Map<String, Value>) -> Value {
    let names =
        session.machine().processor().registers().iter().map(|register| register.name.to_owned());
    let registers: Map<_, _> =
        names.zip(session.registers().into_iter().map(Value::from)).collect();
    let progress = session.progress();
    json!({
        "stop": end,
        "instructions": progress.instructions,
        "cycles": progress.cycles,
        "frames": progress.frames,
        "registers": registers,
        "peek": peeks,
    })
}
