//! Shows part of a picture that is too large for its pane, since text cannot shrink and stay sharp.

use egui::{Rect, Ui, Vec2, vec2};
use trap15_debugger::{Frame, View};

use crate::ide::theme;

/// How near to the edge of a pane a program may draw before its whole picture is shown.
const BLANK_EDGE: f32 = 4.0;
/// In pixels. Lines of a console are about this high, or less.
const LINE_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct Crop {
    /// How far right and down the run has drawn.
    reach: Vec2,
    /// The time up to which that is known.
    clock: u64,
    /// How many rows of pixels the user has scrolled up from the last line.
    scrolled_back: f32,
}

impl Crop {
    /// Where the picture lies at its own size, if `stage` then hides only its blank background or
    /// the earlier lines of a console.
    pub fn place(&mut self, ui: &Ui, stage: Rect, view: &View) -> Option<Rect> {
        if view.progress.clock < self.clock {
            *self = Self::default();
        }
        self.clock = view.progress.clock;
        let (frame, density) = (&view.frame, ui.pixels_per_point());
        let room = stage.size() * density - Vec2::splat(BLANK_EDGE);
        // A game is better small than cut off. It prints few lines, or draws across the whole width.
        let has_many_lines = view.console.lines().nth((room.y / LINE_HEIGHT) as usize).is_some();
        let fits = |reach: Vec2| reach.x <= room.x && (reach.y <= room.y || has_many_lines);
        if frame.pixel_aspect != 1.0 || !fits(self.reach) {
            return None;
        }
        let drawn = drawn_extent(frame);
        self.reach = self.reach.max(drawn);

        let excess = (drawn.y - room.y).max(0.0);
        if ui.rect_contains_pointer(stage) {
            self.scrolled_back += ui.input(|input| input.smooth_scroll_delta().y) * density;
        }
        self.scrolled_back = self.scrolled_back.clamp(0.0, excess);
        let corner = stage.min - vec2(0.0, excess - self.scrolled_back) / density;
        let size = vec2(frame.width as f32, frame.height as f32) / density;
        fits(self.reach).then(|| Rect::from_min_size(corner, size))
    }

    /// Shows which part of a console is in view, if some lines are not.
    pub fn paint_scroll_bar(&self, ui: &Ui, stage: Rect, picture: Rect) {
        let above = stage.top() - picture.top();
        let whole = above + stage.height() + self.scrolled_back / ui.pixels_per_point();
        if whole > stage.height() + 1.0 {
            let scale = stage.height() / whole;
            let corner = stage.right_top() + vec2(-5.0, above * scale);
            let bar = Rect::from_min_size(corner, vec2(4.0, stage.height() * scale));
            ui.painter().rect_filled(bar, 2.0, theme::palette(ui).faint);
        }
    }
}

/// The last column and the last row that differ from the bottom right corner.
fn drawn_extent(frame: &Frame) -> Vec2 {
    let background = frame.pixels.last();
    let ends = frame.pixels.chunks(frame.width as usize).enumerate().filter_map(|(y, row)| {
        let x = row.iter().rposition(|pixel| Some(pixel) != background)?;
        Some(vec2(x as f32, y as f32))
    });
    ends.fold(Vec2::ZERO, Vec2::max)
}
