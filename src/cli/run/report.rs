//! How a run ended, and what it left in memory and the registers.

use serde_json::{Map, Value, json};

use crate::cli::UsageError;
use trap15_debugger::{Expression, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    Halt,
    Frames,
    Fault,
    Limit,
    Input,
}

pub fn peeks(session: &mut Session, places: &[String]) -> Result<Map<String, Value>, UsageError> {
    let mut peek = |place: &String| {
        let wrong = |why: &dyn std::fmt::Display| UsageError(format!("--peek {place}: {why}"));
        match session.program().parse(place).map_err(|error| wrong(&error))? {
            memory @ Expression::Memory { .. } => {
                Ok((place.clone(), json!(memory.evaluate(session.machine()))))
            }
            _ => Err(wrong(&"write a symbol or $address with .b, .w or .l")),
        }
    };
    places.iter().map(&mut peek).collect()
}

pub fn report(session: &mut Session, end: End, peeks: Map<String, Value>) -> String {
    let names =
        session.machine().processor().registers().iter().map(|register| register.name.to_owned());
    let registers: Map<_, _> =
        names.zip(session.registers().into_iter().map(Value::from)).collect();
    let progress = session.progress();
    let report = json!({
        "stop": end,
        "instructions": progress.instructions,
        "cycles": progress.cycles,
        "frames": progress.frames,
        "registers": registers,
        "peek": peeks,
    });
    format!("{report:#}\n")
}
