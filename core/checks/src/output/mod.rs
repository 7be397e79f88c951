//! Reports as text: for teachers and students, for grading platforms and build servers, for
//! spreadsheets and for the record.
//!
//! Names and messages may hold whatever a student's program printed, so each format escapes them.

mod class;
mod feedback;
pub mod html;
mod junit;
mod platforms;
mod record;
mod summary;
mod table;

pub use class::ClassSummary;
pub use feedback::Feedback;
pub use junit::junit;
pub use record::record;
pub use summary::{explain, grade_line, passed_over_line, points_line, summary, totals};
pub use table::csv;

use std::collections::HashMap;

use super::Report;

/// A report and what to call it: the script's name, or the submission's.
pub type Named<'a> = (&'a str, &'a Report);

/// Control characters, which could steer a terminal or spoil a file, written as escapes.
pub fn plain(text: &str) -> String {
    let is_special = |it: char| it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    if !text.contains(is_special) {
        return text.to_owned();
    }
    let show = |it: char| if is_special(it) { it.escape_default().to_string() } else { it.into() };
    text.chars().map(show).collect()
}

/// With no more than two decimals.
pub fn points(points: f64) -> String {
    ((points * 100.0).round() / 100.0 + 0.0).to_string()
}

/// Numbers repeated names, as in "sorts (2)", for readers that keep only one entry of each name.
#[derive(Default)]
pub struct UniqueNames {
    /// Each name given out, and the last number that was tried after it.
    taken: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn claim(&mut self, name: &str) -> String {
        let mut unique = name.to_owned();
        while self.taken.contains_key(&unique) {
            let number = self.taken.entry(name.to_owned()).and_modify(|it| *it += 1).or_default();
            unique = format!("{name} ({number})");
        }
        self.taken.insert(unique.clone(), 1);
        unique
    }
}
