//! The boxes under a line that explain a fault or the next instruction, or hold a long hint.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Color32, FontId, Galley, Rect, Role, Sense, Stroke, StrokeKind, TextFormat, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};

use super::marks::{Inset, InsetKind};
use super::paint::{Canvas, NOTE_FONT, NOTE_GAP, NOTE_PADDING};
use crate::ide::text::Buffer;
use crate::ide::theme::{self, CodeFont, icon};

const MARGIN: Vec2 = vec2(8.0, 5.0);
const PADDING: Vec2 = vec2(12.0, 8.0);
/// For the box that moves on with each step, and should move the text as little as it can.
const SLIM_PADDING: Vec2 = vec2(8.0, 2.0);

/// An [`Inset`], laid out.
pub(super) struct InsetBox {
    pub line: usize,
    pub is_hint: bool,
    colour: Color32,
    padding: Vec2,
    galley: Arc<Galley>,
    description: String,
}

impl InsetBox {
    /// `None` for a hint that has room beside its line, in a text that is `width` wide.
    pub fn new(
        ui: &Ui,
        inset: &Inset,
        buffer: &Buffer,
        font: CodeFont,
        width: f32,
    ) -> Option<Self> {
        let (palette, Inset { line, kind, text }) = (theme::palette(ui), inset);
        let format = |font, colour| TextFormat {
            line_height: Some(19.0),
            ..TextFormat::simple(font, colour)
        };
        let (heading, colour, name) = match kind {
            InsetKind::Fault { title } => {
                (format!("{}  {title}\n", icon::ERROR), palette.error, &**title)
            }
            InsetKind::Explanation { .. } => (String::new(), palette.current, "Explanation"),
            InsetKind::Hint => {
                let heading = format!("{}  ", icon::HINT);
                let note = ui.painter().layout_no_wrap(
                    format!("{heading}{text}"),
                    NOTE_FONT,
                    palette.warning,
                );
                let columns = buffer.column_of(buffer.line_range(*line).end) + NOTE_GAP;
                let end = columns as f32 * font.cell.x + note.size().x;
                if end + MARGIN.x + 2.0 * NOTE_PADDING.x <= width {
                    return None;
                }
                (heading, palette.warning, "Hint")
            }
        };
        let mut job = LayoutJob::default();
        job.append(&heading, 0.0, format(theme::bold_font(13.0), colour));
        job.append(text, 0.0, format(FontId::proportional(13.0), palette.text));
        let (mut description, mut padding) =
            (format!("{name} at line {}. {text}", line + 1), PADDING);
        if let InsetKind::Explanation { flags } = kind {
            padding = SLIM_PADDING;
            if !flags.is_empty() {
                job.append(
                    &format!("\n{flags}"),
                    0.0,
                    TextFormat::simple(NOTE_FONT, palette.muted),
                );
                description += &format!(". {flags}");
            }
        }
        job.wrap.max_width = (width - 3.0 * (MARGIN.x + padding.x)).clamp(120.0, 720.0);
        Some(Self {
            line: *line,
            is_hint: *kind == InsetKind::Hint,
            colour,
            galley: ui.painter().layout_job(job),
            padding,
            description,
        })
    }

    pub fn height(&self) -> f32 {
        (self.galley.size().y + 2.0 * (MARGIN.y + self.padding.y)).round()
    }

    /// The boxes of one line stand one under another.
    pub fn show_all(insets: &[Self], ui: &Ui, canvas: &Canvas) {
        let mut bottom = f32::NEG_INFINITY;
        for (index, inset) in insets.iter().enumerate() {
            let top = canvas.y_range(inset.line).max.max(bottom);
            bottom = top + inset.height();
            let corner = pos2(canvas.text_rect.left(), top) + MARGIN;
            let rect = Rect::from_min_size(corner, inset.galley.size() + 2.0 * inset.padding);
            let (fill, edge) = (inset.colour.gamma_multiply(0.08), Stroke::new(1.0, inset.colour));
            let painter = ui.painter_at(canvas.text_rect);
            painter.rect(rect, 6.0, fill, edge, StrokeKind::Inside);
            painter.galley(corner + inset.padding, inset.galley.clone(), Color32::PLACEHOLDER);
            ui.interact(rect, ui.scope_id().with(("inset", index)), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Label, true, &inset.description));
        }
    }
}
