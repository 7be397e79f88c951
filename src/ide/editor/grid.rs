//! Places in the text area.

use std::ops::Range;
use std::rc::Rc;

use egui::{Rect, Vec2, vec2};

use super::folds::HiddenLines;

/// Between the gutter and the first column, and above the first line.
pub(super) const PADDING: Vec2 = vec2(8.0, 4.0);

/// Where lines and columns are, measured from the top left of the text.
#[derive(Clone)]
pub(super) struct TextGrid {
    pub cell: Vec2,
    /// The line that the inset follows, and the inset's height.
    pub inset: Option<(usize, f32)>,
    pub hidden: Rc<HiddenLines>,
}

impl TextGrid {
    pub fn top_of(&self, line: usize) -> f32 {
        let gap = self.inset.filter(|&(above, _)| line > above).map_or(0.0, |(_, height)| height);
        PADDING.y + self.hidden.row_of(line) as f32 * self.cell.y + gap
    }

    pub fn line_at(&self, y: f32) -> usize {
        let line = |y: f32| self.hidden.line_in(((y - PADDING.y) / self.cell.y) as usize);
        match self.inset {
            Some((above, height)) if line(y) > above => line(y - height).max(above),
            _ => line(y),
        }
    }
}

/// What the pointer rests on.
pub struct Pointed {
    pub line: usize,
    pub part: Part,
    pub rect: Rect,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Token(Range<usize>),
    /// The note after the end of the line.
    Note,
    Listing,
}
