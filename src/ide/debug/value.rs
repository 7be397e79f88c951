//! Numbers on show: in the chosen radix, marked when changed, and editable in place.

use egui::text::{CCursor, CCursorRange};
use egui::{Color32, Label, Response, RichText, Sense, TextEdit, Ui, vec2};

use crate::ide::{theme, widgets};
use trap15_debugger::{LoadedProgram, Radix, interpretations};

pub(super) fn radix_picker(ui: &mut Ui, chosen: &mut Radix) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for radix in Radix::ALL {
        ui.selectable_value(chosen, radix, RichText::new(radix.title()).small());
    }
}

pub(super) fn code(text: impl Into<String>, colour: Color32) -> RichText {
    RichText::new(text).monospace().color(colour)
}

pub(super) fn character_width(ui: &Ui) -> f32 {
    let font = egui::TextStyle::Monospace.resolve(ui.style());
    ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'))
}

/// A count with its digits in threes.
pub(super) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// A value in every radix, for a tooltip.
pub(super) fn explain(ui: &mut Ui, value: u32, bits: u8, program: Option<&LoadedProgram>) {
    let palette = theme::palette(ui);
    egui::Grid::new("radixes").show(ui, |ui| {
        for (title, text) in interpretations(value, bits, program) {
            ui.weak(title);
            ui.label(code(text, palette.text));
            ui.end_row();
        }
    });
}

/// Shows a value that a click turns into a field. Gives what was typed, once Enter is pressed.
pub(super) fn editable(ui: &mut Ui, name: &str, shown: RichText) -> (Response, Option<String>) {
    let id = ui.make_persistent_id(("editing", name));
    let Some(mut text) = ui.data(|data| data.get_temp::<String>(id)) else {
        let current = shown.text().trim().to_owned();
        let label = Label::new(shown).sense(Sense::click()).extend();
        let response = ui.add(label);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name} = {current}"))
        });
        if response.clicked() {
            ui.data_mut(|data| data.insert_temp(id, current));
            ui.data_mut(|data| data.insert_temp(id, NeedsFocus));
        }
        return (response.on_hover_cursor(egui::CursorIcon::Text), None);
    };
    let is_new = ui.data_mut(|data| data.remove_temp::<NeedsFocus>(id)).is_some();
    if is_new {
        // A field without the focus drops its selection, so the focus comes first.
        ui.memory_mut(|memory| memory.request_focus(id.with("field")));
        let mut state = egui::text_edit::TextEditState::default();
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        state.cursor.set_char_range(Some(all));
        state.store(ui.ctx(), id.with("field"));
    }
    let width = character_width(ui) * shown.text().len().max(4) as f32;
    let field =
        TextEdit::singleline(&mut text).id(id.with("field")).font(egui::TextStyle::Monospace);
    let response = ui.add(field.margin(vec2(0.0, 0.0)).desired_width(width)).accessible_name(name);
    if !is_new && !response.has_focus() {
        ui.data_mut(|data| data.remove::<String>(id));
        let typed = widgets::submitted(&response).then_some(text);
        return (response, typed);
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    (response, None)
}

#[derive(Clone, Default)]
struct NeedsFocus;

/// Remembers what something was at the stop before, so that changes can be marked. While the
/// program runs, "before" is the picture before.
#[derive(Clone, Debug, Default)]
pub(super) struct Previous<T> {
    moment: Option<u64>,
    latest: T,
    before: T,
}

impl<T: Clone> Previous<T> {
    /// Notes that it is `now` at this moment, and gives what it was before.
    pub fn update(&mut self, moment: u64, now: &T) -> &T {
        if self.moment != Some(moment) {
            self.before = if self.moment.is_some() { self.latest.clone() } else { now.clone() };
            self.moment = Some(moment);
        }
        self.latest.clone_from(now);
        &self.before
    }
}
