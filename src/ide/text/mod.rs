//! Text and the ways of editing it, free of any window. Lines end in `\n` alone, positions count
//! characters, and lines count from 0.

mod buffer;
mod commands;
mod history;
mod line_states;
mod lines;
mod motion;
mod search;
mod selection;

pub use buffer::{Buffer, Edit, Revision, Vertical};
pub use commands::Indent;
pub use motion::{Motion, is_word_character};
pub use search::{Finder, Query};
pub use selection::Selection;
pub use trap15_analysis::TabStops;
