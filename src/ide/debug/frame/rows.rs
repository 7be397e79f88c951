//! The chart's rows: what each holds, and how it is drawn and described.

use std::ops::Range;

use egui::{Align2, Color32, FontId, Painter, Rect, pos2};
use trap15_debugger::{Cost, FrameChart, LoadedProgram, Span, SpanKind};
use trap15_machine::{Activity, ActivityKind, Ticks};

use super::axis::Axis;
use crate::ide::debug::value::grouped;
use crate::ide::theme::Palette;

/// Calls that lie deeper are listed among the routines, but not drawn.
const MOST_DEPTH: usize = 200;
/// A narrower piece only tints its column.
const NARROWEST_PIECE: f32 = 2.0;
const NARROWEST_NAMED: f32 = 22.0;

#[derive(Clone, Copy)]
pub enum Row<'a> {
    Processor,
    Calls(&'a [Span]),
    Chip(ActivityKind, &'a [Activity]),
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// The processor at work on its instructions.
    Own,
    Span(&'a Span),
    Activity(&'a Activity),
}

pub fn own_colour(palette: &Palette) -> Color32 {
    palette.accent
}

pub fn lost_colour(palette: &Palette) -> Color32 {
    palette.heat
}

pub fn waiting_colour(palette: &Palette) -> Color32 {
    palette.hover
}

fn activity_colour(kind: ActivityKind, palette: &Palette) -> Color32 {
    match kind {
        ActivityKind::Waiting | ActivityKind::WaitingInInterrupt => waiting_colour(palette),
        ActivityKind::AwaitingBlitter | ActivityKind::Held => lost_colour(palette),
        ActivityKind::Blitter => palette.success,
        ActivityKind::Copper => palette.current,
        ActivityKind::Bitplanes | ActivityKind::BadLine => palette.syntax.instruction,
        ActivityKind::Sprites => palette.syntax.directive,
        ActivityKind::Audio => palette.syntax.register,
        ActivityKind::Disk => palette.muted,
    }
}

/// A routine keeps its colour from frame to frame.
fn span_colour(span: &Span, palette: &Palette) -> Color32 {
    let syntax = palette.syntax;
    let choices =
        [syntax.instruction, syntax.directive, syntax.macro_call, syntax.string, syntax.label];
    let colour = match span.kind {
        SpanKind::Outermost => palette.faint,
        SpanKind::Interrupt => palette.error,
        SpanKind::Call => {
            choices[(span.routine.wrapping_mul(0x9E37_79B1) >> 16) as usize % choices.len()]
        }
    };
    palette.surface.lerp_to_gamma(colour, 0.42)
}

pub fn describe_cost(cost: Cost) -> String {
    let parts = [(cost.own, "own"), (cost.lost, "lost to the chips"), (cost.waiting, "waiting")];
    let parts = parts.into_iter().filter(|&(cycles, _)| cycles > 0);
    let parts: Vec<_> = parts.map(|(cycles, name)| format!("{} {name}", grouped(cycles))).collect();
    let total = format!("{} cycles", grouped(cost.total()));
    if cost.own == cost.total() { total } else { format!("{total}: {}", parts.join(", ")) }
}

/// Those of the items, which are in order and apart, that have a part in `wanted`.
fn within<'a, T>(items: &'a [T], ticks: fn(&T) -> &Range<Ticks>, wanted: &Range<Ticks>) -> &'a [T] {
    let items = &items[items.partition_point(|item| ticks(item).end <= wanted.start)..];
    &items[..items.partition_point(|item| ticks(item).start < wanted.end)]
}

impl<'a> Row<'a> {
    pub fn all(chart: &'a FrameChart) -> Vec<Self> {
        let calls = chart.rows.iter().take(MOST_DEPTH).map(|spans| Self::Calls(spans));
        let chips = chart.lanes.iter().map(|(&kind, activity)| Self::Chip(kind, activity));
        [Self::Processor].into_iter().chain(calls).chain(chips).collect()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Processor => "Processor",
            Self::Calls([Span { depth: 0, .. }, ..]) => "Routines",
            Self::Calls(_) => "",
            Self::Chip(kind, _) => kind.title(),
        }
    }

    /// The piece at `x`, or else one within a point or two of it.
    pub fn piece_at(self, axis: &Axis<'a>, x: f32) -> Option<Piece<'a>> {
        let around = |points: f32| axis.clock_at(x - points)..axis.clock_at(x + points) + 1;
        let find = |ticks: Range<Ticks>| match self {
            Self::Processor if !axis.chart.ticks.contains(&ticks.start) => None,
            Self::Processor => Some(
                within(&axis.chart.pauses, |it| &it.ticks, &ticks)
                    .first()
                    .map_or(Piece::Own, Piece::Activity),
            ),
            Self::Calls(spans) => within(spans, |it| &it.ticks, &ticks).first().map(Piece::Span),
            Self::Chip(_, activity) => {
                within(activity, |it| &it.ticks, &ticks).first().map(Piece::Activity)
            }
        };
        find(around(0.0)).or_else(|| find(around(NARROWEST_PIECE)))
    }

    pub fn paint(
        self,
        painter: &Painter,
        rect: Rect,
        axis: &Axis,
        program: &LoadedProgram,
        palette: &Palette,
    ) {
        let (chart, visible) = (axis.chart, axis.visible());
        let mut strip = Strip::new(painter, rect, axis);
        match self {
            Self::Processor => {
                strip.add(&chart.ticks, own_colour(palette));
                for pause in within(&chart.pauses, |it| &it.ticks, &visible) {
                    strip.add(&pause.ticks, activity_colour(pause.kind, palette));
                }
                strip.finish(0.0);
            }
            Self::Calls(spans) => {
                for span in within(spans, |it| &it.ticks, &visible) {
                    let Some(piece) = strip.add(&span.ticks, span_colour(span, palette)) else {
                        continue;
                    };
                    painter.vline(piece.right(), rect.y_range(), (1.0, palette.surface));
                    let piece = piece.intersect(rect).shrink2(egui::vec2(3.0, 0.0));
                    if piece.width() >= NARROWEST_NAMED {
                        let (name, font) =
                            (program.describe(span.routine), FontId::monospace(11.0));
                        let painter = painter.with_clip_rect(piece);
                        painter.text(
                            piece.left_center(),
                            Align2::LEFT_CENTER,
                            name,
                            font,
                            palette.text,
                        );
                    }
                }
                strip.finish(0.6);
            }
            Self::Chip(kind, activity) => {
                for activity in within(activity, |it| &it.ticks, &visible) {
                    strip.add(&activity.ticks, activity_colour(kind, palette));
                }
                strip.finish(0.3);
            }
        }
    }
}

/// Draws a row's pieces. A frame can have tens of thousands, so the narrow ones are gathered into
/// columns, each tinted by how much of it they cover.
struct Strip<'a> {
    painter: &'a Painter,
    rect: Rect,
    axis: &'a Axis<'a>,
    columns: Vec<(f32, Color32)>,
}

impl<'a> Strip<'a> {
    fn new(painter: &'a Painter, rect: Rect, axis: &'a Axis) -> Self {
        let columns = vec![(0.0, Color32::TRANSPARENT); rect.width().ceil() as usize];
        Self { painter, rect, axis, columns }
    }

    /// Gives the place of a piece that is wide enough to be drawn by itself.
    fn add(&mut self, ticks: &Range<Ticks>, colour: Color32) -> Option<Rect> {
        let (left, right) = (self.axis.x_of(ticks.start), self.axis.x_of(ticks.end));
        if right - left >= NARROWEST_PIECE {
            let piece = Rect::from_x_y_ranges(left..=right, self.rect.y_range());
            self.painter.rect_filled(piece, 0, colour);
            return Some(piece);
        }
        let (left, right) = (left - self.rect.left(), right - self.rect.left());
        for (index, column) in
            self.columns.iter_mut().enumerate().take(right as usize + 1).skip(left as usize)
        {
            let covered = right.min(index as f32 + 1.0) - left.max(index as f32);
            *column = (column.0 + covered.max(f32::EPSILON), colour);
        }
        None
    }

    /// Any column that has something gets at least the `faintest` tint.
    fn finish(self, faintest: f32) {
        for (index, &(covered, colour)) in
            self.columns.iter().enumerate().filter(|(_, it)| it.0 > 0.0)
        {
            let x = self.rect.left() + index as f32;
            let column =
                Rect::from_min_max(pos2(x, self.rect.top()), pos2(x + 1.0, self.rect.bottom()));
            let strength = egui::lerp(faintest..=1.0, covered.min(1.0));
            self.painter.rect_filled(column, 0, colour.gamma_multiply(strength));
        }
    }
}
