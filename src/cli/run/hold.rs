//! `--hold`: inputs held over a range of frames.

use std::ops::Range;
use std::str::FromStr;

use trap15_machine::{Button, Event};

#[derive(Clone, Debug)]
pub struct Hold {
    button: Button,
    frames: Range<u64>,
}

impl FromStr for Hold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.rsplit_once('@').and_then(|(name, range)| {
            let (from, to) = range.split_once("..")?;
            Some((name, from.parse().ok()?..to.parse().ok()?))
        });
        let (name, frames): (_, Range<u64>) =
            parts.ok_or("write it as INPUT@FROM..TO, such as space@10..20")?;
        let button = name.parse().map_err(|error| format!("{error}"))?;
        if frames.is_empty() {
            Err("TO must be above FROM".into())
        } else {
            Ok(Self { button, frames })
        }
    }
}

/// The events of all holds, each with its frame, in order. Holds of one input that touch or overlap
/// act as one.
pub fn schedule(holds: &[Hold]) -> Vec<(u64, Event)> {
    let is_held = |button: Button, frame: Option<u64>| {
        holds
            .iter()
            .any(|hold| hold.button == button && frame.is_some_and(|f| hold.frames.contains(&f)))
    };
    let mut edges: Vec<(u64, bool, Button)> = Vec::new();
    for hold in holds {
        for (frame, down) in [(hold.frames.start, true), (hold.frames.end, false)] {
            let is_edge =
                is_held(hold.button, Some(frame)) != is_held(hold.button, frame.checked_sub(1));
            if is_edge && !edges.contains(&(frame, down, hold.button)) {
                edges.push((frame, down, hold.button));
            }
        }
    }
    edges.sort_by_key(|&(frame, down, _)| (frame, down));
    let events =
        |(frame, down, button): (u64, bool, Button)| button.events(down).map(move |e| (frame, e));
    edges.into_iter().flat_map(events).collect()
}
