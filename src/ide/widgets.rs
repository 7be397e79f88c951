//! Small widgets that every pane shares.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, Atom, AtomExt, Button, Color32, Context, EventFilter, FocusDirection, FontId, Id,
    Response, RichText, Role, ScrollArea, Sense, TextEdit, TextStyle, TextWrapMode, Ui, WidgetInfo,
    WidgetText, vec2,
};

use super::theme::{self, icon};

/// A flat button that shows only an icon. `name` is its tooltip and its name for screen readers.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let button = Button::new(RichText::new(icon).size(15.0)).frame_when_inactive(false);
    ui.add(button).accessible_name(name).on_hover_text(name)
}

/// An item of a menu, with room for an icon whether or not it has one.
pub fn menu_item<'a>(icon: &str, title: &str) -> Button<'a> {
    let icon = RichText::new(icon).size(14.0).weak().atom_size(vec2(18.0, 16.0));
    Button::new((icon, title.to_owned(), Atom::default().atom_size(vec2(14.0, 0.0))))
}

/// The button for what a dialog or page mainly offers.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = theme::palette(ui);
    let text = theme::bold(text).color(palette.on_accent);
    ui.add(Button::new(text).fill(palette.accent))
}

/// A one-line field whose hint is also its name for screen readers.
pub fn text_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let field =
        TextEdit::singleline(text).hint_text(RichText::new(hint).italics()).margin(vec2(6.0, 3.0));
    ui.add(field.desired_width(width)).accessible_name(hint)
}

/// A [`text_field`] that fills the row, marked as a filter.
pub fn search_field(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let field =
        TextEdit::singleline(text).hint_text(RichText::new(hint).italics()).margin(vec2(6.0, 3.0));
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
    let galley = ui.painter().layout_no_wrap(text.to_owned(), FontId::proportional(12.0), colour);
    let padding = vec2(8.0, 2.5);
    let (rect, response) = ui.allocate_exact_size(galley.size() + 2.0 * padding, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    ui.painter().rect_filled(rect, 5.0, theme::tint(colour));
    ui.painter().galley(rect.min + padding, galley, colour);
    response
}

/// Gives a text field the keyboard, with its `text` selected so that typing replaces it.
pub fn focus_and_select(field: &Response, text: &str) {
    focus(field, CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count())));
}

/// Gives a text field the keyboard, with the caret after its `text`.
pub fn focus_at_end(field: &Response, text: &str) {
    focus(field, CCursorRange::one(CCursor::new(text.chars().count())));
}

fn focus(field: &Response, selection: CCursorRange) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(selection));
    state.store(&field.ctx, field.id);
}

/// Whether a widget here could keep the keyboard: no dialog is over it, or was a frame ago, and it is
/// not merely being measured.
pub fn is_reachable(ui: &Ui) -> bool {
    !ui.is_sizing_pass() && ui.memory(|memory| memory.allows_interaction(ui.layer_id()))
}

/// Gives a widget the keyboard if it is `wanted`. That waits while a dialog is closing or there is a
/// click, since either would take it away again.
pub fn take_focus(ui: &Ui, id: Id, wanted: &mut bool) {
    if *wanted && is_reachable(ui) {
        *wanted = ui.input(|input| input.pointer.any_click());
        if *wanted || !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
            ui.ctx().request_repaint();
        }
    }
}

/// Keeps Tab, Escape and the arrow keys for the widget that has the keyboard, where they would
/// otherwise move the focus on.
pub fn keep_focus(context: &Context, id: Id) {
    let all =
        EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
    context.memory_mut(|memory| {
        memory.set_focus_lock_filter(id, all);
        // The filter holds only from the second frame of focus.
        memory.move_focus(FocusDirection::None);
    });
}

/// A strip across the top of a pane that tells of something to decide.
pub fn banner<T>(
    ui: &mut Ui,
    colour: Color32,
    text: &str,
    buttons: impl FnOnce(&mut Ui) -> T,
) -> T {
    let frame = egui::Frame::new().fill(theme::tint(colour)).inner_margin(vec2(10.0, 5.0));
    let sides = egui::Sides::new().shrink_left().wrap().height(22.0);
    frame.show(ui, |ui| sides.show(ui, |ui| ui.label(text), buttons).1).inner
}

pub const ROW_HEIGHT: f32 = 22.0;

/// A clickable line of a list, as wide as the list.
pub struct ListRow<'a> {
    text: WidgetText,
    icon: Option<(&'a str, Color32)>,
    detail: &'a str,
    indent: f32,
    height: f32,
    selected: bool,
    wraps: bool,
}

impl<'a> ListRow<'a> {
    pub fn new(text: impl Into<WidgetText>) -> Self {
        let text = text.into();
        Self {
            text,
            icon: None,
            detail: "",
            indent: 0.0,
            height: ROW_HEIGHT,
            selected: false,
            wraps: false,
        }
    }

    pub fn icon(self, icon: &'a str, colour: Color32) -> Self {
        Self { icon: Some((icon, colour)), ..self }
    }

    /// Fainter text at the right edge.
    pub fn detail(self, detail: &'a str) -> Self {
        Self { detail, ..self }
    }

    pub fn depth(self, depth: usize) -> Self {
        Self { indent: 13.0 * depth as f32, ..self }
    }

    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// Has a long text take more lines. Its list must be a [`wrapping_list`].
    pub fn wrapped(self) -> Self {
        Self { wraps: true, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let (icon_x, width) = (6.0 + self.indent, ui.available_width());
        let text_x = icon_x + if self.icon.is_some() { 20.0 } else { 0.0 };
        let fit = |text: WidgetText, mode, width: f32| {
            text.into_galley(ui, Some(mode), width, TextStyle::Body)
        };
        let room = width - text_x - 8.0;
        let one_line = fit(self.text.clone(), TextWrapMode::Truncate, room).size();
        // The detail gets half of the room, or what the text leaves.
        let detail = RichText::new(self.detail).size(12.0).into();
        let detail =
            fit(detail, TextWrapMode::Truncate, (room - one_line.x - 14.0).max(room / 2.0));
        let room = room - detail.size().x - if self.detail.is_empty() { 0.0 } else { 10.0 };
        let mode = if self.wraps { TextWrapMode::Wrap } else { TextWrapMode::Truncate };
        let text = fit(self.text.clone(), mode, room);

        let size = vec2(width, self.height + text.size().y - one_line.y);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| {
            let name = format!("{} {}", self.text.text(), self.detail);
            WidgetInfo::selected(Role::Button, true, self.selected, name.trim())
        });
        let (palette, painter) = (theme::palette(ui), ui.painter());
        if self.selected {
            painter.rect_filled(rect, 4.0, palette.selection);
        } else if response.hovered() || response.has_focus() {
            painter.rect_filled(rect, 4.0, palette.hover.gamma_multiply(0.6));
        }
        let on_first_line = |x: f32, height: f32| rect.min + vec2(x, (self.height - height) / 2.0);
        if let Some((icon, colour)) = self.icon {
            let font = FontId::proportional(14.0);
            painter.text(on_first_line(icon_x, 0.0), Align2::LEFT_CENTER, icon, font, colour);
        }
        let detail_x = width - 8.0 - detail.size().x;
        painter.galley(on_first_line(detail_x, detail.size().y), detail, palette.muted);
        painter.galley(on_first_line(text_x, one_line.y), text, palette.text);
        response
    }
}

/// A scrolling list of [`ListRow`]s that shows only those in view.
pub fn list(ui: &mut Ui, rows: usize, mut show_row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let scroll = ScrollArea::vertical().auto_shrink(false);
    scroll.show_rows(ui, ROW_HEIGHT, rows, |ui, shown| shown.for_each(|row| show_row(ui, row)));
}

/// As [`list`], for rows of any height. One that is out of view keeps the height that it last had.
pub fn wrapping_list(
    ui: &mut Ui,
    scroll: ScrollArea,
    rows: usize,
    mut show_row: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let id = ui.scope_id().with("row heights");
    let mut heights: Vec<f32> = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    heights.resize(rows, ROW_HEIGHT);
    scroll.auto_shrink(false).show(ui, |ui| {
        for (row, height) in heights.iter_mut().enumerate() {
            let top = ui.cursor().top();
            if ui.clip_rect().y_range().intersects((top..=top + *height).into()) {
                *height = ui.push_id(row, |ui| show_row(ui, row)).response.rect.height();
            } else {
                ui.add_space(*height);
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, heights));
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
