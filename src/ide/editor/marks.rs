//! What the text area draws around the text. It knows nothing of where the marks come from.

use std::ops::Range;

use egui::Color32;
use trap15_analysis::Swatch;

use super::folds::FoldMark;

#[derive(Clone, Debug, Default)]
pub struct RowMarks {
    pub breakpoint: Option<BreakpointMark>,
    /// An arrow in the gutter and a wash over the row.
    pub arrow: Option<Color32>,
    /// From 0 to 1, for the line that takes most time.
    pub heat: f32,
    pub listing: Option<Listing>,
    pub fold: Option<FoldMark>,
    /// Bytes of the line.
    pub squiggles: Vec<(Range<usize>, Color32)>,
    pub swatches: Vec<(Swatch, Color32)>,
    /// Shown after the end of the line.
    pub note: Option<(String, Color32)>,
}

/// Where a line's hint goes, if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintPlace {
    Beside,
    /// In an [`Inset`], which leaves the room beside the line to another note.
    Under,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakpointMark {
    Plain,
    /// It has a condition or a hit count.
    Conditional,
    /// It prints a message and goes on.
    Logging,
    Disabled,
}

/// What a line assembled to.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub address: String,
    pub bytes: String,
    pub cycles: String,
}

/// A message that opens a gap under a line.
#[derive(Clone, Debug)]
pub struct Inset {
    pub line: usize,
    pub kind: InsetKind,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InsetKind {
    Fault {
        title: String,
    },
    /// It is left out if the hint has room beside its line.
    Hint,
    /// What the line's instruction is about to do.
    Explanation {
        /// What the instruction before it has done to the flags. It may be empty.
        flags: String,
    },
}
