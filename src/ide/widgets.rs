//! Small widgets that every pane shares.

use egui::{Button, Color32, Response, RichText, TextEdit, Ui, vec2};

use super::theme::{self, icon};

/// A flat button that shows only an icon. `name` is its tooltip and its name for screen readers.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let button = Button::new(RichText::new(icon).size(15.0)).frame_when_inactive(false);
    ui.add(button).accessible_name(name).on_hover_text(name)
}

/// The button for what a dialog or page mainly offers.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = theme::palette(ui);
    let text = theme::bold(text).color(palette.on_accent);
    ui.add(Button::new(text).fill(palette.accent).min_size(vec2(72.0, 0.0)))
}

/// A one-line field whose hint is also its name for screen readers.
pub fn text_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let field = TextEdit::singleline(text).hint_text(hint.to_owned()).margin(vec2(6.0, 3.0));
    ui.add(field.desired_width(width)).accessible_name(hint)
}

/// A [`text_field`] that fills the row, marked as a filter.
pub fn search_field(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let field = TextEdit::singleline(text).hint_text(hint.to_owned()).margin(vec2(6.0, 3.0));
    let prefix = RichText::new(icon::SEARCH).weak();
    ui.add(field.prefix(prefix).desired_width(f32::INFINITY)).accessible_name(hint)
}

/// Whether Enter was just pressed in this text field.
pub fn submitted(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// What a pane shows while it has nothing to show.
pub fn placeholder(ui: &mut Ui, icon: &str, text: &str) {
    let faint = theme::palette(ui).faint;
    let height = ui.available_height();
    ui.vertical_centered(|ui| {
        ui.add_space((height / 2.0 - 34.0).clamp(0.0, 400.0));
        ui.label(RichText::new(icon).size(26.0).color(faint));
        ui.weak(text);
    });
}

/// A short word on a wash of its colour.
pub fn badge(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let frame = egui::Frame::new().fill(theme::tint(colour)).corner_radius(4);
    let text = RichText::new(text).small().color(colour);
    frame.inner_margin(vec2(6.0, 2.0)).show(ui, |ui| ui.label(text)).inner
}

/// Gives a text field the keyboard, with its `text` selected so that typing replaces it.
pub fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let end = egui::text::CCursor::new(text.chars().count());
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(<_>::default(), end)));
    state.store(&field.ctx, field.id);
}
