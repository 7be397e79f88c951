//! A table whose cells wrap, so that it can be read in a narrow pane.

use egui::{Rect, ScrollArea, Stroke, Ui, UiBuilder, Vec2, pos2, vec2};
use pulldown_cmark::Alignment;

use super::document::Text;
use super::text::{self, Lettering};
use crate::ide::theme;

const PADDING: Vec2 = vec2(6.0, 4.0);
/// Rather than make a column narrower than this, the table scrolls sideways.
const NARROWEST_COLUMN: f32 = 84.0;

pub struct TableOutput {
    pub clicked: Option<String>,
    /// Where each row is.
    pub rows: Vec<Rect>,
}

pub fn show(ui: &mut Ui, alignments: &[Alignment], rows: &[Vec<Text>]) -> TableOutput {
    let lettering = |row: usize| Lettering { is_bold: row == 0, ..Lettering::BODY };
    let mut wanted = vec![0.0_f32; alignments.len()];
    for (index, row) in rows.iter().enumerate() {
        for (width, cell) in wanted.iter_mut().zip(row) {
            let unwrapped = lettering(index).lay_out(ui, cell, f32::INFINITY).size().x;
            *width = width.max(unwrapped.ceil() + 2.0 * PADDING.x + 1.0);
        }
    }
    let widths = share_width(&wanted, ui.available_width());
    let mut output = TableOutput { clicked: None, rows: Vec::new() };
    ScrollArea::horizontal().show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, row) in rows.iter().enumerate() {
            let lay_out = |(cell, width): (&Text, &f32)| {
                lettering(index).lay_out(ui, cell, width - 2.0 * PADDING.x)
            };
            let galleys: Vec<_> = row.iter().zip(&widths).map(lay_out).collect();
            let height = galleys.iter().map(|galley| galley.size().y).fold(0.0, f32::max);
            let (_, rect) = ui.allocate_space(vec2(widths.iter().sum(), height + 2.0 * PADDING.y));
            let rule = Stroke::new(1.0, theme::palette(ui).border);
            ui.painter().hline(rect.x_range(), rect.bottom(), rule);
            let mut left = rect.left();
            for (column, galley) in galleys.into_iter().enumerate() {
                let spare = widths[column] - 2.0 * PADDING.x - galley.size().x;
                let indent = match alignments[column] {
                    Alignment::Right => spare,
                    Alignment::Center => spare / 2.0,
                    Alignment::Left | Alignment::None => 0.0,
                };
                let corner = pos2(left + indent, rect.top()) + PADDING;
                let place = UiBuilder::new().max_rect(Rect::from_min_size(corner, galley.size()));
                let clicked = text::show(&mut ui.new_child(place), &row[column], galley);
                output.clicked = output.clicked.take().or(clicked);
                left += widths[column];
            }
            output.rows.push(rect);
        }
    });
    output
}

/// Narrow columns get the width that they want. The others share the rest, the fuller getting more.
fn share_width(wanted: &[f32], available: f32) -> Vec<f32> {
    let mut order: Vec<_> = (0..wanted.len()).collect();
    order.sort_by(|&one, &other| wanted[one].total_cmp(&wanted[other]));
    let (mut widths, mut left) = (wanted.to_vec(), available);
    let mut weights: f32 = wanted.iter().map(|width| width.sqrt()).sum();
    for column in order {
        let weight = wanted[column].sqrt();
        widths[column] =
            wanted[column].min((left * weight / weights).max(NARROWEST_COLUMN)).floor();
        (left, weights) = (left - widths[column], weights - weight);
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_columns_are_whole_and_wide_ones_share_the_rest() {
        assert_eq!(share_width(&[40.0, 100.0], 400.0), [40.0, 100.0]);
        assert_eq!(share_width(&[400.0, 25.0, 1600.0], 325.0), [100.0, 25.0, 200.0]);
    }
}
