//! A sound: its wave, and playing it as the target will.

use std::sync::Arc;
use std::time::Duration;

use egui::{Rect, Sense, Stroke, Ui, lerp, vec2};
use trap15_assets::{Converted, Preview, Recipe, Samples};

use super::conversion::{Choice, copy_rule_button};
use super::file::AssetFile;
use super::{ViewContext, player};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;

const MOST_PEAKS: usize = 2048;
const TALLEST: f32 = 220.0;
const REDRAW_AFTER: Duration = Duration::from_millis(33);

pub struct SoundView {
    original: Arc<Samples>,
    /// What the target gets. It is the original where nothing converts it.
    heard: Arc<Samples>,
    /// The lowest and highest level of each stretch of it.
    peaks: Vec<[i16; 2]>,
    conversion: Option<Result<Converted, String>>,
    /// For a conversion that has no rule, with the file's name.
    suggestion: Option<(Recipe, String)>,
}

impl SoundView {
    pub fn new(file: &AssetFile, samples: Samples, choices: &[Choice]) -> Self {
        let convert = |choice: &Choice| choice.recipe.convert(&file.name, &|name| file.read(name));
        let conversion = choices.first().map(|it| convert(it).map_err(|why| why.to_string()));
        let original = Arc::new(samples);
        let heard = match &conversion {
            Some(Ok(Converted { preview: Preview::Sound(samples), .. })) => {
                Arc::new(samples.clone())
            }
            _ => original.clone(),
        };
        let range = |levels: &[i16]| {
            levels.iter().fold([0, 0], |[low, high], &level| [level.min(low), level.max(high)])
        };
        let peaks =
            heard.levels.chunks(heard.levels.len().div_ceil(MOST_PEAKS)).map(range).collect();
        let unruled = choices.first().filter(|choice| !choice.is_rule);
        let suggestion = unruled.map(|choice| (choice.recipe.clone(), file.name.clone()));
        Self { original, heard, peaks, conversion, suggestion }
    }

    pub fn show(&self, ui: &mut Ui, context: &mut ViewContext) {
        let palette = theme::palette(ui);
        ui.horizontal_wrapped(|ui| {
            context.play_button(ui, || player::of_samples(self.heard.clone()));
            if !Arc::ptr_eq(&self.heard, &self.original) && ui.button("Play the original").clicked()
            {
                context.play(player::of_samples(self.original.clone()));
            }
            if let Some((recipe, from)) = &self.suggestion {
                copy_rule_button(ui, recipe, from);
            }
        });
        ui.weak(describe(&self.original));
        match &self.conversion {
            Some(Ok(converted)) => {
                let size = widgets::count(converted.bytes.len(), "byte");
                let period = converted.value("PERIOD").unwrap_or_default();
                ui.weak(format!("Becomes {size} at {} Hz, period {period}", self.heard.rate));
                for warning in &converted.warnings {
                    ui.colored_label(palette.warning, format!("{}  {warning}", icon::WARNING));
                }
            }
            Some(Err(why)) => _ = ui.colored_label(palette.error, why),
            None => {}
        }
        self.show_wave(ui, context.time_played());
    }

    fn show_wave(&self, ui: &mut Ui, played: Option<Duration>) {
        let size = vec2(ui.available_width(), ui.available_height().min(TALLEST));
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let (palette, painter) = (theme::palette(ui), ui.painter_at(rect));
        let x_of = |sample: f32| lerp(rect.x_range(), sample / self.heard.levels.len() as f32);
        let y_of = |level: i16| rect.center().y - f32::from(level) / 65536.0 * rect.height();
        painter.rect_filled(rect, 4.0, palette.sunken);
        if let Some(repeat) = &self.heard.repeat {
            let span = x_of(repeat.start as f32)..=x_of(repeat.end as f32);
            let band = Rect::from_x_y_ranges(span, rect.y_range());
            painter.rect_filled(band, 0.0, theme::tint(palette.success));
        }
        let step = rect.width() / self.peaks.len() as f32;
        for (index, &[low, high]) in self.peaks.iter().enumerate() {
            let stroke = Stroke::new(step.max(1.0), palette.accent);
            let x = rect.left() + (index as f32 + 0.5) * step;
            painter.vline(x, y_of(high) - 0.5..=y_of(low) + 0.5, stroke);
        }
        if let Some(played) = played {
            let x = x_of(played.as_secs_f32() * self.heard.rate as f32);
            painter.vline(x, rect.y_range(), Stroke::new(1.5, palette.current));
            ui.ctx().request_repaint_after(REDRAW_AFTER);
        }
    }
}

fn describe(Samples { levels, rate, repeat }: &Samples) -> String {
    let seconds = levels.len() as f64 / f64::from(*rate);
    let repeat = repeat.as_ref().map(|it| format!(", of which {} repeat", it.len()));
    let samples = widgets::count(levels.len(), "sample");
    format!("{seconds:.2} s at {rate} Hz: {samples}{}", repeat.unwrap_or_default())
}
