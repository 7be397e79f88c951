//! What every dialog is made of, and the simplest ones.

use std::task::Poll;

use egui::{Align, Context, Id, Key, Layout, Modal, Modifiers, Ui};

use crate::ide::widgets;

/// `Ready(None)` if the user backed out.
pub type Answer<T> = Poll<Option<T>>;

/// Acts on an answer, unless the user backed out.
pub fn on<T>(answer: Answer<T>, act: impl FnOnce(T)) -> Poll<()> {
    answer.map(|value| value.map_or((), act))
}

/// A dialog's frame and title. Escape backs out of it.
pub fn modal<T>(
    context: &Context,
    title: &str,
    width: f32,
    content: impl FnOnce(&mut Ui) -> Answer<T>,
) -> Answer<T> {
    let frame = egui::Frame::window(&context.global_style()).inner_margin(18);
    let shown = Modal::new(Id::unique(("dialog", title))).frame(frame).show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 60.0));
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 8.0);
        ui.heading(title);
        content(ui)
    });
    let escapes = shown.is_top_modal
        && !shown.any_popup_open
        && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    if escapes { Poll::Ready(None) } else { shown.inner }
}

/// The row that ends a dialog: the `choices`, of which Enter takes the first, and then `back`.
pub fn buttons<T: Copy>(ui: &mut Ui, choices: &[(&str, T)], back: Option<&str>) -> Answer<T> {
    ui.add_space(4.0);
    let row = Layout::right_to_left(Align::Center);
    let size = egui::vec2(ui.available_width(), 28.0);
    let shown = ui.allocate_ui_with_layout(size, row, |ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        let mut answer = Poll::Pending;
        for (index, &(title, value)) in choices.iter().enumerate() {
            let button =
                if index == 0 { widgets::primary_button(ui, title) } else { ui.button(title) };
            if button.clicked() {
                answer = Poll::Ready(Some(value));
            }
        }
        if back.is_some_and(|title| ui.button(title).clicked()) {
            answer = Poll::Ready(None);
        }
        answer
    });
    let enters = || ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    match (shown.inner, choices.first()) {
        (Poll::Pending, Some(&(_, value))) if enters() => Poll::Ready(Some(value)),
        (answer, _) => answer,
    }
}

/// Asks the user to choose.
pub fn ask<T: Copy>(
    context: &Context,
    title: &str,
    text: &str,
    choices: &[(&str, T)],
) -> Answer<T> {
    modal(context, title, 460.0, |ui| {
        ui.label(text);
        buttons(ui, choices, Some("Cancel"))
    })
}

/// Asks before something that is hard to undo. Enter takes the safe way, as Escape does.
pub fn confirm(context: &Context, title: &str, text: &str, safe: &str, risky: &str) -> Answer<()> {
    let answer = modal(context, title, 460.0, |ui| {
        ui.label(text);
        buttons(ui, &[(safe, None), (risky, Some(()))], None)
    });
    answer.map(Option::flatten)
}

/// Tells the user of something that must not be missed.
pub fn tell(context: &Context, title: &str, text: &str) -> Answer<()> {
    modal(context, title, 460.0, |ui| {
        let scroll = egui::ScrollArea::vertical().max_height(context.content_rect().height() / 2.0);
        scroll.show(ui, |ui| ui.add(egui::Label::new(text).selectable(true)));
        buttons(ui, &[("OK", ())], None)
    })
}

/// A text field that takes the keyboard when its dialog opens, with its text selected.
pub struct Field {
    pub text: String,
    is_new: bool,
}

impl Field {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_new: true }
    }

    pub fn show(&mut self, ui: &mut Ui, hint: &str) -> egui::Response {
        let field = widgets::text_field(ui, &mut self.text, hint, f32::INFINITY);
        if widgets::is_reachable(ui) && std::mem::take(&mut self.is_new) {
            widgets::focus_and_select(&field, &self.text);
        }
        field
    }
}
