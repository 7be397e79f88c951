//! The scales above and to the left of a chart.

use egui::{Align2, FontId, Rangef, Rect, Ui, Vec2, pos2, vec2};
use trap15_machine::{Axis, Image, Notation};

use super::image::Placement;
use crate::ide::theme;

const TEXT_SIZE: f32 = 10.0;
const CHARACTER_WIDTH: f32 = TEXT_SIZE * theme::CODE_ADVANCE;
const TICK: f32 = 3.0;
const HEIGHT: f32 = 16.0;
/// The least room for each reading.
const SPACING: Vec2 = vec2(38.0, 22.0);

/// The room that they take.
pub(super) fn margin([across, down]: &[Axis; 2], image: &Image) -> Vec2 {
    let longest = down.notation.format(down.reading(image.height as i32 - 1)).len();
    let characters = longest.max(corner_text(across, down).chars().count());
    vec2(CHARACTER_WIDTH * characters as f32 + 2.0 * TICK, HEIGHT)
}

fn corner_text(across: &Axis, down: &Axis) -> String {
    if down.name.is_empty() { String::new() } else { format!("{}╲{}", down.name, across.name) }
}

/// The round readings within `shown`, each with the middle of its cell. The image begins at `start`.
fn ticks(axis: Axis, start: f32, pixel: f32, shown: Rangef, spacing: f32) -> Vec<(f32, String)> {
    let cell = pixel * axis.pixels as f32;
    let least = (spacing / cell).ceil().max(1.0) as u32;
    let every = match axis.notation {
        Notation::Decimal => {
            [1, 2, 5, 10, 20, 50, 100].into_iter().find(|&it| it >= least).unwrap_or(least)
        }
        Notation::Hex(_) | Notation::Both => least.next_power_of_two(),
    };
    let [first, last] = [shown.min, shown.max].map(|at| ((at - start) / cell) as i32);
    let tick = |index: i32| {
        let (middle, reading) =
            (start + (index as f32 + 0.5) * cell, axis.reading(index * axis.pixels));
        let is_round = (reading / axis.step).unsigned_abs().is_multiple_of(every);
        (is_round && shown.contains(middle)).then(|| (middle, axis.notation.format(reading)))
    };
    (first..=last).filter_map(tick).collect()
}

/// `room` holds the stage and the margin.
pub(super) fn paint(ui: &Ui, &[across, down]: &[Axis; 2], placement: Placement, room: Rect) {
    let Placement { whole, stage, pixel } = placement;
    let (painter, palette, font) =
        (ui.painter_at(room), theme::palette(ui), FontId::monospace(TEXT_SIZE));
    let write = |at, anchor, text: String, colour| {
        let galley = painter.layout_no_wrap(text, font.clone(), colour);
        let rect = Align2::anchor_size(anchor, at, galley.size());
        painter.galley(rect.min.min(room.max - rect.size()), galley, colour);
    };
    let corner = pos2(room.left(), room.top());
    write(corner, Align2::LEFT_TOP, corner_text(&across, &down), palette.faint);
    for (x, text) in ticks(across, whole.left(), pixel.x, stage.x_range(), SPACING.x) {
        painter.vline(x, stage.top() - TICK..=stage.top(), (1.0, palette.faint));
        let clear_of_corner = stage.left() + CHARACTER_WIDTH * text.len() as f32 / 2.0;
        write(pos2(x.max(clear_of_corner), room.top()), Align2::CENTER_TOP, text, palette.muted);
    }
    for (y, text) in ticks(down, whole.top(), pixel.y, stage.y_range(), SPACING.y) {
        painter.hline(stage.left() - TICK..=stage.left(), y, (1.0, palette.faint));
        let at = pos2(stage.left() - 2.0 * TICK, y.max(stage.top() + TEXT_SIZE / 2.0));
        write(at, Align2::RIGHT_CENTER, text, palette.muted);
    }
}
