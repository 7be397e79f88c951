//! The whole run as a bar: drag it to see any moment.

use egui::{Rect, Sense, Ui, WidgetInfo, pos2, vec2};
use trap15_machine::{Button, Event, Ticks};

use super::DebugContext;
use super::value::{character_width, code, grouped};
use crate::ide::theme;
use trap15_debugger::{Session, Travel};

/// Marks closer together than one part in this many are drawn as one.
const MARK_RESOLUTION: Ticks = 1000;

/// The moments of the user's presses (`false`) and of changes to the program (`true`).
fn marks(session: &mut Session) -> Vec<(Ticks, bool)> {
    let recording = &session.recording;
    let step = (recording.head().clock - recording.start().clock) / MARK_RESOLUTION + 1;
    let mut marks: Vec<_> = (recording.all_events().iter())
        .filter_map(|stamped| match &stamped.event {
            Event::Poke { .. } | Event::SetRegister { .. } => Some((stamped.clock, true)),
            event => Button::of(event).filter(|&(_, down)| down).map(|_| (stamped.clock, false)),
        })
        .collect();
    marks.dedup_by_key(|&mut (clock, is_change)| (clock / step, is_change));
    marks
}

fn time(seconds: f64) -> String {
    match seconds {
        ..0.001 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{}:{:05.2}", (seconds / 60.0) as u64, seconds % 60.0),
    }
}

/// It is one row high, so it fits a toolbar as well as a pane.
pub(super) fn show(ui: &mut Ui, context: &mut DebugContext) {
    let (view, palette) = (context.view, theme::palette(ui));
    let (start, span) = (view.start.clock, view.head.clock.saturating_sub(view.start.clock));
    let seconds = |clock: Ticks| clock as f64 / view.ticks_per_second.max(1) as f64;
    let colour = if view.is_in_the_past() { palette.changed } else { palette.accent };
    ui.horizontal(|ui| {
        let width = (ui.available_width() - character_width(ui) * 11.0).max(40.0);
        let sense = if span > 0 { Sense::click_and_drag() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(width, 20.0), sense);
        response
            .widget_info(|| WidgetInfo::slider(span > 0, seconds(view.progress.clock), "Timeline"));
        let track = Rect::from_center_size(rect.center(), vec2(rect.width() - 12.0, 4.0));
        let x_of = |clock: Ticks| {
            track.left()
                + track.width() * (clock.saturating_sub(start) as f64 / span.max(1) as f64) as f32
        };
        let clock_at = |x: f32| {
            start
                + (f64::from((x - track.left()) / track.width()).clamp(0.0, 1.0) * span as f64)
                    as Ticks
        };

        let painter = ui.painter();
        painter.rect_filled(track, 2, palette.control);
        if view.program.is_none() {
            return;
        }
        let pointed = response.interact_pointer_pos().map(|pointer| clock_at(pointer.x));
        let thumb = x_of(pointed.unwrap_or(view.progress.clock));
        painter.rect_filled(track.with_max_x(thumb), 2, colour);
        for &(clock, is_change) in
            context.runner.ask((), marks).iter().flat_map(|marks| marks.iter())
        {
            let (rows, colour) = match is_change {
                true => (rect.top()..=track.top() - 1.0, palette.changed),
                false => (track.bottom() + 2.0..=rect.bottom() - 2.0, palette.faint),
            };
            painter.vline(x_of(clock), rows, (1.0, colour));
        }
        painter.circle(pos2(thumb, track.center().y), 5.5, colour, (1.5, palette.surface));
        if let Some(clock) = pointed.filter(|_| {
            response.clicked() || response.drag_started() || response.drag_delta().x != 0.0
        }) {
            context.travel(Travel::To(clock));
        }
        response.on_hover_text_at_pointer(
            "Drag to go back in time. Ticks below are your presses; above, changes to the program.",
        );

        let details = format!(
            "Frame {} of {}\nThe history takes {} MB",
            grouped(view.progress.frames),
            grouped(view.head.frames),
            view.history_size.div_ceil(1 << 20),
        );
        let text_colour = if view.is_in_the_past() { palette.changed } else { palette.muted };
        ui.label(code(time(seconds(view.progress.clock)), text_colour)).on_hover_text(details);
    });
}
