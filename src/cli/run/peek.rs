//! `--peek`: what a run left in memory.

use serde_json::{Map, Value, json};

use crate::cli::UsageError;
use trap15_debugger::{Expression, Session};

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
