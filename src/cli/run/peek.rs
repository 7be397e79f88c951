//! `--peek`: what a run left in memory.

use serde_json::{Map, Value, json};

use crate::cli::UsageError;
use trap15_debugger::{Expression, Session, Shape};

/// The most members and items that one C expression gives.
const MOST_PARTS: u32 = 65_536;
/// A damaged file may have a struct hold itself.
const DEEPEST_PART: usize = 32;

/// A misspelt place should not cost a whole run. A ROM gives names their addresses only later, and
/// which C variables there are depends on where the run ends.
pub fn check_peeks(session: &mut Session, places: &[String]) -> Result<(), UsageError> {
    let program = session.program().clone();
    let is_known = |place: &&String| !program.info.awaits_loader() && !program.reads_as_c(place);
    places.iter().filter(is_known).try_for_each(|place| peek(session, place).map(drop))
}

pub fn peeks(session: &mut Session, places: &[String]) -> Result<Map<String, Value>, UsageError> {
    places.iter().map(|place| Ok((place.clone(), peek(session, place)?))).collect()
}

fn peek(session: &mut Session, place: &str) -> Result<Value, UsageError> {
    let wrong = |why: &dyn std::fmt::Display| UsageError(format!("--peek {place}: {why}"));
    if session.program().reads_as_c(place) {
        let value = session.evaluate_in(0, place).map_err(|error| wrong(&error))?;
        let too_large = || wrong(&format!("it has more than {MOST_PARTS} parts"));
        return to_json(session, &value, 0, &mut { MOST_PARTS }).ok_or_else(too_large);
    }
    match session.program().parse(place).map_err(|error| wrong(&error))? {
        memory @ Expression::Memory { .. } => Ok(json!(memory.evaluate(session.machine()))),
        _ => Err(wrong(&"write a symbol or $address with .b, .w or .l")),
    }
}

/// A pointer is its address, and what is not available is null. `None` once `parts_left` runs out.
fn to_json(
    session: &mut Session,
    value: &trap15_debugger::Value,
    depth: usize,
    parts_left: &mut u32,
) -> Option<Value> {
    if !matches!(value.shape, Shape::Array | Shape::Record) || !value.is_available {
        let whole = value.number.and_then(serde_json::Number::from_i128);
        return Some(json!(whole.or_else(|| value.text.parse().ok())));
    }
    *parts_left = parts_left.checked_sub(value.children).filter(|_| depth < DEEPEST_PART)?;
    let (mut items, mut members) = (Vec::new(), Map::new());
    for part in session.children(value, 0..value.children) {
        match to_json(session, &part, depth + 1, parts_left)? {
            item if value.shape == Shape::Array => items.push(item),
            // The members of an unnamed struct or union count as its parent's.
            Value::Object(inner) if part.expression == value.expression => members.extend(inner),
            member => _ = members.insert(part.name, member),
        }
    }
    Some(if value.shape == Shape::Array { items.into() } else { members.into() })
}
