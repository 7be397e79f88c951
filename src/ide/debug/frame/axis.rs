//! Time across the chart: the part of the frame on show, and its scale.

use std::ops::Range;

use egui::{Align2, FontId, Painter, Rangef, Rect, pos2};
use trap15_debugger::FrameChart;
use trap15_machine::{BeamPosition, Ticks};

use crate::ide::theme::Palette;

/// The chart zooms in until it shows this many ticks.
const FEWEST_TICKS: f64 = 32.0;
const LABEL_SPACING: f64 = 56.0;

/// The part of a frame on show, in fractions of it, so that it holds from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    from: f64,
    length: f64,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { from: 0.0, length: 1.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Axis<'a> {
    pub chart: &'a FrameChart,
    pub zoom: Zoom,
    pub across: Rangef,
}

impl Axis<'_> {
    /// An unfinished frame fills only part of the chart.
    fn whole(&self) -> f64 {
        (self.chart.ticks.end - self.chart.ticks.start).max(self.chart.ticks_per_frame) as f64
    }

    fn ticks_per_point(&self) -> f64 {
        self.whole() * self.zoom.length / f64::from(self.across.span().max(1.0))
    }

    /// Far outside the chart, it is only as far as can be drawn exactly.
    pub fn x_of(&self, clock: Ticks) -> f32 {
        let ticks = clock as f64 - self.chart.ticks.start as f64 - self.zoom.from * self.whole();
        self.across.expand(8.0).clamp(self.across.min + (ticks / self.ticks_per_point()) as f32)
    }

    pub fn clock_at(&self, x: f32) -> Ticks {
        let ticks = f64::from(x - self.across.min) * self.ticks_per_point();
        self.chart.ticks.start + (self.zoom.from * self.whole() + ticks) as Ticks
    }

    pub fn visible(&self) -> Range<Ticks> {
        self.clock_at(self.across.min)..self.clock_at(self.across.max) + 1
    }

    /// Magnifies by `factor` around `x`, and then moves the content right by so many points.
    pub fn adjust(&mut self, x: f32, factor: f32, moved: f32) {
        let part = |points: f32| f64::from(points / self.across.span().max(1.0));
        let Zoom { from, length: old } = self.zoom;
        let length = (old / f64::from(factor)).max(FEWEST_TICKS / self.whole()).min(1.0);
        let from = from + part(x - self.across.min) * (old - length) - part(moved) * length;
        self.zoom = Zoom { from: from.clamp(0.0, 1.0 - length), length };
    }

    pub fn fit(&mut self, ticks: &Range<Ticks>) {
        let [start, end] =
            [ticks.start, ticks.end].map(|it| (it - self.chart.ticks.start) as f64 / self.whole());
        self.zoom = Zoom { from: start, length: end - start };
        self.adjust(self.across.center(), 0.9, 0.0);
    }

    /// A moment as the beam's position, or as the time since the frame began.
    pub fn describe(&self, clock: Ticks) -> String {
        let ticks = clock.saturating_sub(self.chart.ticks.start);
        match self.chart.raster.map(|raster| raster.position(ticks)) {
            Some(BeamPosition { line, column }) => format!("line {line}, cycle {column}"),
            None => format!("{:.4} ms", self.milliseconds(ticks)),
        }
    }

    fn milliseconds(&self, ticks: Ticks) -> f64 {
        ticks as f64 * 1e3 / self.chart.ticks_per_second as f64
    }

    /// The marks of the scale, by the ticks since the frame began.
    fn marks(&self) -> Vec<(Ticks, String)> {
        let least = LABEL_SPACING * self.ticks_per_point();
        let round = |unit: Ticks| {
            let mut steps =
                (0..8).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power) * unit));
            steps.find(|&step| step as f64 >= least).unwrap_or(Ticks::MAX)
        };
        let Range { start, end } = self.visible();
        let (start, end) = (start - self.chart.ticks.start, end - self.chart.ticks.start);
        let every = |step: Ticks| (start / step..=end / step).map(move |count| count * step);
        let Some(raster) = self.chart.raster else {
            let step = round((self.chart.ticks_per_second / 10_000_000).max(1));
            let decimals = (-self.milliseconds(step).log10() - 1e-6).ceil().max(0.0) as usize;
            return every(step)
                .map(|at| (at, format!("{:.decimals$}", self.milliseconds(at))))
                .collect();
        };
        let (line, step) = (raster.ticks_per_line, round(raster.ticks_per_column));
        if 2 * step > line {
            return every(round(line))
                .map(|at| (at, raster.position(at).line.to_string()))
                .collect();
        }
        let in_line = |first: Ticks| (first..first + line - step / 2).step_by(step as usize);
        let label = |BeamPosition { line, column }| format!("{line}:{column}");
        every(line).flat_map(in_line).map(|at| (at, label(raster.position(at)))).collect()
    }

    pub fn paint_grid(&self, painter: &Painter, down: Rangef, palette: &Palette) {
        for (ticks, _) in self.marks() {
            painter.vline(self.x_of(self.chart.ticks.start + ticks), down, (1.0, palette.border));
        }
    }

    pub fn paint_scale(&self, painter: &Painter, rect: Rect, palette: &Palette) {
        for (ticks, label) in self.marks() {
            let x = self.x_of(self.chart.ticks.start + ticks);
            if self.across.expand(0.5).contains(x) {
                painter.vline(x, rect.y_range(), (1.0, palette.border));
                let place = pos2(x + 3.0, rect.center().y);
                painter.text(
                    place,
                    Align2::LEFT_CENTER,
                    label,
                    FontId::monospace(10.0),
                    palette.muted,
                );
            }
        }
    }
}
