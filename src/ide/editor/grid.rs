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
    /// The line that each inset follows, in order, and the inset's height.
    pub insets: Vec<(usize, f32)>,
    pub hidden: Rc<HiddenLines>,
}

impl TextGrid {
    pub fn top_of(&self, line: usize) -> f32 {
        let above = self.insets.iter().filter(|&&(above, _)| line > above);
        let gap: f32 = above.map(|(_, height)| height).sum();
        PADDING.y + self.hidden.row_of(line) as f32 * self.cell.y + gap
    }

    /// An inset counts as part of the line that it follows.
    pub fn line_at(&self, mut y: f32) -> usize {
        let line = |y: f32| self.hidden.line_in(((y - PADDING.y) / self.cell.y) as usize);
        for &(above, height) in &self.insets {
            if line(y) <= above {
                break;
            }
            y -= height;
            if line(y) <= above {
                return above;
            }
        }
        line(y)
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
