//! The command palette: type a few letters of a command, a file or a symbol, or a line's number.

use std::task::Poll;

use egui::{Align2, Context, Id, Key, Modal, Modifiers, ScrollArea, Ui, vec2};

use super::Answer;
use crate::ide::actions::Scope;
use crate::ide::theme;
use crate::ide::widgets::{self, ListRow};

const VISIBLE_ROWS: f32 = 13.5;
const ROW_HEIGHT: f32 = 26.0;

impl Scope {
    /// The first character typed chooses the scope.
    fn prefix(self) -> &'static str {
        ["", ">", "@", ":"][self as usize]
    }
}

pub struct Item<T> {
    pub icon: &'static str,
    pub title: String,
    /// Shown on the right: a command's keys, or where a symbol is.
    pub detail: String,
    pub value: T,
}

pub enum Choice<T> {
    Item(T),
    /// Counted from 1.
    Line(usize),
}

pub struct CommandPalette<T> {
    /// The scope that the items are of.
    scope: Option<Scope>,
    items: Vec<Item<T>>,
    text: String,
    /// Indexes of the items that fit the text, the best first.
    found: Vec<usize>,
    selected: usize,
}

impl<T> CommandPalette<T> {
    pub fn new(scope: Scope) -> Self {
        let text = scope.prefix().into();
        Self { scope: None, items: Vec::new(), text, found: Vec::new(), selected: 0 }
    }

    fn query(&self) -> (Scope, &str) {
        let scopes = [Scope::Commands, Scope::Symbols, Scope::Line].into_iter();
        let mut marked =
            scopes.filter_map(|scope| Some((scope, self.text.strip_prefix(scope.prefix())?)));
        let (scope, text) = marked.next().unwrap_or((Scope::Files, &self.text));
        (scope, text.trim())
    }

    fn search(&mut self, items_of: impl Fn(Scope) -> Vec<Item<T>>) {
        let (scope, text) = self.query();
        let text = text.to_lowercase();
        if self.scope.replace(scope) != Some(scope) {
            self.items = items_of(scope);
        }
        let items = self.items.iter().enumerate();
        let mut ranked: Vec<_> =
            items.filter_map(|(index, item)| Some((rank(&item.title, &text)?, index))).collect();
        ranked.sort_unstable();
        self.found = ranked.into_iter().map(|(_, index)| index).collect();
        self.selected = 0;
    }

    /// `items_of` is asked only for a scope that the user enters, since some take a while to list.
    pub fn show(
        &mut self,
        context: &Context,
        items_of: impl Fn(Scope) -> Vec<Item<T>>,
    ) -> Answer<Choice<T>> {
        let id = Id::unique("command palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let modal = Modal::new(id).area(area).backdrop_color(egui::Color32::from_black_alpha(50));
        let shown = modal.show(context, |ui| {
            ui.set_width(560.0_f32.min(context.content_rect().width() - 40.0));
            self.content(ui, items_of)
        });
        if shown.should_close() { Poll::Ready(None) } else { shown.inner }
    }

    fn content(
        &mut self,
        ui: &mut Ui,
        items_of: impl Fn(Scope) -> Vec<Item<T>>,
    ) -> Answer<Choice<T>> {
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, mut accepts) =
            (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter) > 0);
        let hint = "A file, or > a command, @ a symbol, : a line";
        let field = widgets::search_field(ui, &mut self.text, hint);
        if !field.has_focus() {
            widgets::focus_at_end(&field, &self.text);
        }
        if field.changed() || self.scope.is_none() {
            self.search(items_of);
        }
        if let (Scope::Line, number) = self.query() {
            ui.weak("  Type a line's number and press Enter.");
            return if accepts {
                Poll::Ready(number.parse().ok().map(Choice::Line))
            } else {
                Poll::Pending
            };
        }
        if self.found.is_empty() {
            ui.weak("  Nothing matches.");
            return Poll::Pending;
        }
        let count = self.found.len();
        self.selected = (self.selected + down + count - up % count) % count;

        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ROW_HEIGHT * VISIBLE_ROWS.min(count as f32);
        let mut scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        if down + up > 0 || field.changed() {
            let offset =
                (self.selected as f32 - VISIBLE_ROWS / 2.0).min(count as f32 - VISIBLE_ROWS);
            scroll = scroll.vertical_scroll_offset(offset.max(0.0) * ROW_HEIGHT);
        }
        scroll.show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            for row in rows {
                let item = &self.items[self.found[row]];
                let entry = ListRow::new(&item.title).icon(item.icon, theme::palette(ui).muted);
                let entry =
                    entry.detail(&item.detail).selected(row == self.selected).height(ROW_HEIGHT);
                if entry.show(ui).clicked() {
                    (self.selected, accepts) = (row, true);
                }
            }
        });
        match accepts {
            true => Poll::Ready(Some(Choice::Item(
                self.items.swap_remove(self.found[self.selected]).value,
            ))),
            false => Poll::Pending,
        }
    }
}

/// How well `title` fits the lower-case `text`, if at all. Lower is better.
fn rank(title: &str, text: &str) -> Option<u8> {
    let title = title.to_lowercase();
    let mut letters = title.chars();
    let fits = [
        title == text,
        title.starts_with(text),
        text.split_whitespace().all(|word| title.contains(word)),
        text.chars().all(|wanted| letters.any(|letter| letter == wanted)),
    ];
    fits.iter().position(|&fit| fit).map(|rank| rank as u8)
}
