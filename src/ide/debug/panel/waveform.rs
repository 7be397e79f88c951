//! A voice's waveform, with its buttons to mute it or hear it alone.

use egui::{Button, Label, Pos2, Rect, RichText, Shape, Stroke, Ui, lerp, pos2, vec2};
use trap15_debugger::Command;
use trap15_machine::{Hidden, Waveform};

use super::gallery::TITLE_HEIGHT;
use crate::ide::debug::DebugContext;
use crate::ide::theme::{self, icon};

pub(super) fn show(ui: &mut Ui, context: &DebugContext, waveform: &Waveform) {
    let (palette, hidden) = (theme::palette(ui), context.view.hidden);
    let stage = ui.max_rect().with_min_y(ui.max_rect().top() + TITLE_HEIGHT + 2.0);
    let own = 1 << waveform.voice;
    let others = ((1 << context.project.target.description().voices.len()) - 1) & !own;
    let (is_muted, is_alone) = (hidden.voices & own != 0, hidden.voices == others);
    let buttons = [
        (if is_muted { icon::MUTED } else { icon::SOUND }, "Mute", is_muted, hidden.voices ^ own),
        (icon::HEADPHONES, "Solo", is_alone, if is_alone { 0 } else { others }),
    ];
    ui.spacing_mut().interact_size.y = TITLE_HEIGHT;
    ui.spacing_mut().button_padding = vec2(4.0, 0.0);
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.horizontal(|ui| {
        for (symbol, verb, is_on, voices) in buttons {
            let name = format!("{verb} {}", waveform.title);
            let button = ui.add(Button::selectable(is_on, symbol)).accessible_name(&name);
            if button.on_hover_text(verb).clicked() {
                context.runner.send(Command::Hide(Hidden { voices, ..hidden }));
            }
        }
        let title = format!("{}{}", waveform.title, if is_muted { " (muted)" } else { "" });
        ui.add(Label::new(RichText::new(title).size(12.0)).truncate());
    });
    if !stage.is_positive() {
        return;
    }

    let painter = ui.painter_at(stage);
    painter.rect_filled(stage, 3.0, palette.sunken);
    painter.hline(stage.x_range(), stage.center().y, (1.0, palette.border));
    let colour = if is_muted { palette.faint } else { palette.success };
    let plot = stage.shrink(3.0);
    if waveform.samples.len() > 4 * plot.width() as usize {
        painter.extend(
            envelope(&waveform.samples, plot).map(|ends| Shape::line_segment(ends, (1.0, colour))),
        );
    } else {
        painter.add(Shape::line(trace(&waveform.samples, plot), Stroke::new(1.2, colour)));
    }
    if let Some(cursor) = waveform.cursor {
        let x = lerp(plot.x_range(), cursor as f32 / waveform.samples.len() as f32);
        painter.vline(x, stage.y_range(), (1.0, palette.current));
    }
}

fn height_of(level: f32, plot: Rect) -> f32 {
    plot.center().y - level * plot.height() / 2.0
}

fn trace(samples: &[f32], plot: Rect) -> Vec<Pos2> {
    let step = plot.width() / (samples.len().max(2) - 1) as f32;
    let point = |(index, &level): (usize, &f32)| {
        pos2(plot.left() + step * index as f32, height_of(level, plot))
    };
    samples.iter().enumerate().map(point).collect()
}

/// For more samples than can be told apart: a stroke from the lowest to the highest in each column.
fn envelope(samples: &[f32], plot: Rect) -> impl Iterator<Item = [Pos2; 2]> {
    let columns = plot.width().max(0.0) as usize;
    (0..columns).map(move |column| {
        let own =
            &samples[column * samples.len() / columns..(column + 1) * samples.len() / columns];
        let (low, high) =
            own.iter().fold((1.0_f32, -1.0_f32), |all, &it| (all.0.min(it), all.1.max(it)));
        let x = plot.left() + column as f32;
        [pos2(x, height_of(low, plot) + 0.5), pos2(x, height_of(high, plot) - 0.5)]
    })
}
