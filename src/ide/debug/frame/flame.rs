//! The chart itself: its rows under a scale, and what the pointer does there.

use egui::{
    Align2, FontId, Pos2, Rangef, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2,
};
use trap15_debugger::{FrameChart, LoadedProgram, SpanKind, Travel};
use trap15_machine::{Activity, Ticks};

use super::axis::{Axis, Zoom};
use super::rows::{Piece, Row, describe_cost};
use crate::ide::debug::DebugContext;
use crate::ide::debug::value::{code, grouped};
use crate::ide::theme;

const TITLES_WIDTH: f32 = 62.0;
const SCALE_HEIGHT: f32 = 15.0;
/// Rows shrink to fit the pane, but no further than their text allows.
const ROW_HEIGHTS: Rangef = Rangef { min: 13.0, max: 20.0 };
/// The points of the wheel's travel that magnify by a factor of e.
const WHEEL_PER_ZOOM: f32 = 120.0;

pub fn show(
    ui: &mut Ui,
    context: &DebugContext,
    program: &LoadedProgram,
    chart: &FrameChart,
    zoom: &mut Zoom,
) {
    let (palette, rows) = (theme::palette(ui), Row::all(chart));
    ui.spacing_mut().item_spacing.y = 0.0;
    let (scale, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), SCALE_HEIGHT), Sense::hover());
    let across = Rangef::new(
        (scale.left() + TITLES_WIDTH).round(),
        scale.right().max(scale.left() + 2.0 * TITLES_WIDTH),
    );
    let mut axis = Axis { chart, zoom: *zoom, across };
    let title = |ui: &Ui, rect: Rect, text: &str| {
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(11.0),
            palette.muted,
        );
    };
    let room = ui.available_height();
    let height = ROW_HEIGHTS.clamp((room / rows.len() as f32).floor());
    ScrollArea::vertical().id_salt("flame chart").auto_shrink(false).min_scrolled_height(0.0).show(
        ui,
        |ui| {
            let size = vec2(scale.width(), room.max(height * rows.len() as f32));
            let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "Flame chart"));
            follow_pointer(ui, &response, &mut axis);

            let painter = ui.painter_at(Rect::from_x_y_ranges(across, rect.y_range()));
            axis.paint_grid(&painter, rect.y_range(), palette);
            for (index, row) in rows.iter().enumerate() {
                let line = Rect::from_min_size(
                    rect.min + vec2(0.0, height * index as f32),
                    vec2(size.x, height - 1.0),
                );
                if ui.is_rect_visible(line) {
                    title(ui, line, row.title());
                    row.paint(
                        &painter,
                        Rect::from_x_y_ranges(across, line.y_range()),
                        &axis,
                        program,
                        palette,
                    );
                }
            }
            let now = context.view.progress.clock;
            if chart.ticks.contains(&now) && !context.view.is_running() {
                painter.vline(axis.x_of(now), rect.y_range(), (1.5, palette.current));
            }

            let pointed = |pointer: Pos2| {
                let row = rows.get(((pointer.y - rect.top()) / height) as usize)?;
                let piece =
                    row.piece_at(&axis, pointer.x).filter(|_| across.contains(pointer.x))?;
                Some((piece, axis.clock_at(pointer.x)))
            };
            let Some((piece, clock)) = response.hover_pos().and_then(pointed) else { return };
            if response.double_clicked() {
                match piece {
                    Piece::Span(span) => axis.fit(&span.ticks),
                    Piece::Activity(activity) => axis.fit(&activity.ticks),
                    Piece::Own => {}
                }
            } else if response.clicked() {
                context.travel(way_to(piece, clock, chart));
            } else if !response.dragged() {
                response.on_hover_ui_at_pointer(|ui| describe(ui, piece, clock, &axis, program));
            }
        },
    );
    title(ui, scale, if chart.raster.is_some() { "Line" } else { "ms" });
    let labels = Rect::from_min_max(pos2(across.min, scale.top()), scale.max);
    axis.paint_scale(&ui.painter_at(labels), labels, palette);
    *zoom = axis.zoom;
}

/// The wheel zooms, and a drag moves the chart.
fn follow_pointer(ui: &Ui, response: &Response, axis: &mut Axis) {
    let dragged = response.drag_delta();
    if dragged.y != 0.0 {
        ui.scroll_with_delta_animation(vec2(0.0, dragged.y), egui::style::ScrollAnimation::none());
    }
    if let Some(pointer) = response.hover_pos() {
        let (wheel, pinch) =
            ui.input_mut(|it| (std::mem::take(&mut it.smooth_scroll_delta), it.zoom_delta()));
        axis.adjust(pointer.x, pinch * (wheel.y / WHEEL_PER_ZOOM).exp(), wheel.x + dragged.x);
    }
}

/// To the moment of a piece that was clicked at `clock`, and so to its line.
fn way_to(piece: Piece, clock: Ticks, chart: &FrameChart) -> Travel {
    match piece {
        Piece::Span(span) => Travel::To(span.ticks.start),
        Piece::Activity(&Activity { kind, ref ticks, source, .. }) if !kind.is_processors() => {
            // A blit begins during the instruction that starts it, or just after.
            let earlier = |(start, _): &(Ticks, u32)| chart.instruction_at(start.checked_sub(1)?);
            let mut latest =
                std::iter::successors(chart.instruction_at(ticks.start), earlier).take(2);
            match (latest.find(|&(_, pc)| Some(pc) == source), source) {
                (Some((start, _)), _) => Travel::To(start.max(chart.ticks.start)),
                (None, Some(address)) => Travel::ToChip { clock: ticks.start, address },
                (None, None) => Travel::To(ticks.start),
            }
        }
        Piece::Own | Piece::Activity(_) => Travel::To(
            chart.instruction_at(clock).map_or(clock, |(start, _)| start.max(chart.ticks.start)),
        ),
    }
}

fn describe(ui: &mut Ui, piece: Piece, clock: Ticks, axis: &Axis, program: &LoadedProgram) {
    let (palette, chart) = (theme::palette(ui), axis.chart);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let running = chart.instruction_at(clock).map(|(_, pc)| pc);
    let (title, cycles, ticks, source) = match piece {
        Piece::Own => ("Running instructions".into(), None, None, running),
        Piece::Span(span) => {
            let aside = if span.kind == SpanKind::Interrupt { " (interrupt)" } else { "" };
            let title = format!("{}{aside}", program.describe(span.routine));
            (title, Some(describe_cost(span.cost)), Some(&span.ticks), Some(span.routine))
        }
        Piece::Activity(activity) => {
            let cycles =
                (activity.cycles > 0).then(|| format!("{} cycles", grouped(activity.cycles)));
            let source = if activity.kind.is_processors() { running } else { activity.source };
            (activity.kind.title().into(), cycles, Some(&activity.ticks), source)
        }
    };
    ui.label(theme::bold(title));
    cycles.into_iter().for_each(|text| drop(ui.label(text)));
    ui.weak(match ticks {
        Some(ticks) => {
            format!("From {} to {}", axis.describe(ticks.start), axis.describe(ticks.end - 1))
        }
        None => format!("At {}", axis.describe(clock)),
    });
    if let Some(address) = source {
        let line = program
            .line_of(address)
            .map(|it| format!("{}  {}", program.location(it), program.line_summary(it)));
        ui.label(code(line.unwrap_or_else(|| program.describe(address)), palette.muted));
    }
}
