//! The course's exercises, on the start page.

use egui::{Ui, vec2};
use trap15_teaching::Exercise;

use crate::ide::theme::{self, icon};
use crate::ide::widgets::ListRow;

const NARROWEST_COLUMN: f32 = 220.0;
const MOST_COLUMNS: usize = 4;

/// Gives the exercise that was chosen.
pub(super) fn show(ui: &mut Ui) -> Option<Exercise> {
    ui.add_space(6.0);
    ui.heading("Learn 68000 assembly");
    let (exercises, mut chosen) = (Exercise::all(), None);
    let count = ((ui.available_width() / NARROWEST_COLUMN) as usize).clamp(1, MOST_COLUMNS);
    ui.columns(count, |columns| {
        for (ui, part) in columns.iter_mut().zip(exercises.chunks(exercises.len().div_ceil(count)))
        {
            ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
            for &exercise in part {
                let row =
                    ListRow::new(exercise.title()).icon(icon::CHECKS, theme::palette(ui).accent);
                chosen = row.height(26.0).show(ui).clicked().then_some(exercise).or(chosen);
            }
        }
    });
    chosen
}
