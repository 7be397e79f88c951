//! The whole run as a graph of each frame's work: drag it to see any moment.

use egui::{Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use trap15_machine::{Button, Event, Ticks};

use super::value::{character_width, code, grouped};
use super::{DebugContext, DebugPane, DebugRequest};
use crate::ide::theme::{self, Palette};
use trap15_debugger::{FrameLoad, Session, Travel};

/// Marks closer together than one part in this many are drawn as one.
const MARK_RESOLUTION: Ticks = 1000;
const HEIGHT: f32 = 28.0;
const COLUMN_WIDTH: f32 = 2.0;
/// A click this many columns from an overrun goes to it.
const REACH: usize = 3;

/// The frames that one column of the graph stands for.
struct Column {
    heaviest: FrameLoad,
    /// Its work, as a part of a frame's time.
    share: f32,
    /// A moment in the longest overrun.
    overrun: Option<Ticks>,
}

fn columns(session: &mut Session, count: u64) -> Vec<Column> {
    let (recording, loads) = (&session.recording, session.recording.frame_loads());
    let (start, span) = (recording.start().clock, recording.head().clock - recording.start().clock);
    let edge = |column: u64| start + (span as f64 * column as f64 / count as f64) as Ticks;
    let column = |column| {
        let ticks = edge(column)..edge(column + 1).max(edge(column) + 1);
        let heaviest =
            loads.heaviest(loads.frame_at(ticks.start)..=loads.frame_at(ticks.end - 1))?;
        let share = (heaviest.work as f32 / loads.ticks_per_frame() as f32).min(1.0);
        Some(Column { heaviest, share, overrun: loads.worst_overrun(ticks) })
    };
    (0..count).map_while(column).collect()
}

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

fn paint_columns(ui: &Ui, graph: Rect, columns: &[Column], thumb: f32, palette: &Palette) {
    let width = graph.width() / columns.len() as f32;
    for (index, column) in columns.iter().enumerate() {
        let left = graph.left() + width * index as f32;
        let (share, colour) = match column.overrun {
            Some(_) => (1.0, palette.error),
            None if left <= thumb => (column.share, palette.accent.gamma_multiply(0.75)),
            None => (column.share, palette.faint),
        };
        let top = graph.bottom() - (graph.height() * share).max(1.0);
        let bar = Rect::from_min_max(pos2(left, top), pos2(left + width, graph.bottom()));
        ui.painter().rect_filled(bar, 0, colour);
        if column.overrun.is_some() {
            let tip = bar.center_top();
            let flag = vec![tip + vec2(-3.5, -4.0), tip + vec2(3.5, -4.0), tip + vec2(0.0, 1.0)];
            ui.painter().add(Shape::convex_polygon(flag, colour, Stroke::NONE));
        }
    }
}

/// The column at `x`, or one nearby that has an overrun.
fn column_near(columns: &[Column], graph: Rect, x: f32) -> Option<&Column> {
    let pointed = (((x - graph.left()) / graph.width() * columns.len() as f32) as usize)
        .min(columns.len().checked_sub(1)?);
    let nearby = pointed.saturating_sub(REACH)..columns.len().min(pointed + REACH + 1);
    let overrun = nearby
        .filter(|&index| columns[index].overrun.is_some())
        .min_by_key(|index| index.abs_diff(pointed));
    Some(&columns[overrun.unwrap_or(pointed)])
}

/// It is one row high, so it fits a toolbar as well as a pane.
pub(super) fn show(ui: &mut Ui, context: &mut DebugContext) {
    let (view, palette) = (context.view, theme::palette(ui));
    let (start, span) = (view.start.clock, view.head.clock.saturating_sub(view.start.clock));
    let seconds = |clock: Ticks| clock as f64 / view.ticks_per_second.max(1) as f64;
    ui.horizontal(|ui| {
        let width = (ui.available_width() - character_width(ui) * 11.0).max(40.0);
        let sense = if span > 0 { Sense::click_and_drag() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), sense);
        response.widget_info(|| WidgetInfo::slider(span > 0, seconds(view.progress.clock), "Timeline"));
        let graph = rect.shrink2(vec2(6.0, 4.0));
        let x_of = |clock: Ticks| {
            graph.left() + graph.width() * (clock.saturating_sub(start) as f64 / span.max(1) as f64) as f32
        };
        let clock_at = |x: f32| {
            start + (f64::from((x - graph.left()) / graph.width()).clamp(0.0, 1.0) * span as f64) as Ticks
        };

        ui.painter().rect_filled(graph, 2, palette.control.gamma_multiply(0.7));
        if view.program.is_none() {
            return;
        }
        let count = (graph.width() / COLUMN_WIDTH) as u64;
        let columns = context.runner.ask(count, move |session| columns(session, count)).unwrap_or_default();
        let pointed = response.interact_pointer_pos().map(|pointer| clock_at(pointer.x));
        let thumb = x_of(pointed.unwrap_or(view.progress.clock));
        paint_columns(ui, graph, &columns, thumb, palette);
        let painter = ui.painter();
        for &(clock, is_change) in context.runner.ask((), marks).iter().flat_map(|marks| marks.iter()) {
            let (rows, colour) = match is_change {
                true => (rect.top()..=graph.top(), palette.changed),
                false => (graph.bottom() + 1.0..=rect.bottom(), palette.faint),
            };
            painter.vline(x_of(clock), rows, (1.0, colour));
        }
        let colour = if view.is_in_the_past() { palette.changed } else { palette.text };
        painter.vline(thumb, graph.y_range(), (1.5, colour));
        painter.circle(pos2(thumb, graph.bottom()), 3.5, colour, (1.0, palette.chrome));

        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let column = pointer.and_then(|pointer| column_near(&columns, graph, pointer.x));
        match (pointed, column) {
            (Some(_), Some(&Column { overrun: Some(clock), .. })) if response.clicked() => {
                context.travel(Travel::To(clock));
                context.requests.push(DebugRequest::ShowPane(DebugPane::Frame(Default::default())));
            }
            // Of the frames in a column, the one that is drawn is the one that is meant.
            (Some(clock), Some(Column { heaviest, .. })) if response.clicked() && clock > start && clock < view.head.clock => {
                context.travel(Travel::To(if heaviest.ticks.contains(&clock) { clock } else { heaviest.ticks.start }));
            }
            (Some(clock), _) if response.clicked() || response.drag_started() || response.drag_delta().x != 0.0 => {
                context.travel(Travel::To(clock));
            }
            _ => {}
        }
        response.on_hover_ui_at_pointer(|ui| {
            if let Some(Column { heaviest, share, overrun }) = column {
                let (frame, cycles) = (grouped(heaviest.frame), grouped(heaviest.cycles));
                ui.label(format!("Frame {frame}: {cycles} cycles of work, {:.0}% of its time", share * 100.0));
                if overrun.is_some() {
                    ui.colored_label(palette.error, "It overran. Click to see why.");
                }
            }
            ui.weak("Drag to go back in time. Ticks below are your presses; above, changes to the program.");
        });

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
