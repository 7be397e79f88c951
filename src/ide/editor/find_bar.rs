//! Find and replace within one file, and the query fields that the project search shares.

use egui::{Button, Key, Modifiers, Response, RichText, Ui};

use crate::ide::text::{Buffer, Edit, Finder, Query, Revision};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;

/// A query and its replacement, as the user types them.
#[derive(Default)]
pub struct QueryFields {
    pub query: Query,
    pub replacement: String,
    /// `None` while the query is empty.
    finder: Option<Result<Finder, String>>,
    wants_focus: bool,
}

impl QueryFields {
    pub fn finder(&self) -> Option<&Finder> {
        self.finder.as_ref()?.as_ref().ok()
    }

    /// Puts the caret in the query, which becomes `text` if that is part of one line.
    pub fn begin(&mut self, text: String) {
        if !text.is_empty() && !text.contains('\n') {
            self.query.text = if self.query.regex { regex::escape(&text) } else { text };
            self.compile();
        }
        self.wants_focus = true;
    }

    fn compile(&mut self) {
        let compile = || Finder::new(&self.query).map_err(|error| error.to_string());
        self.finder = (!self.query.text.is_empty()).then(compile);
    }

    /// The response is the text field's, and is marked as changed when an option is too.
    pub fn show_query(&mut self, ui: &mut Ui, hint: &str, width: f32) -> Response {
        let mut field = widgets::text_field(ui, &mut self.query.text, hint, width);
        if widgets::is_reachable(ui) && std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, &self.query.text);
        }
        for (option, symbol, name) in [
            (&mut self.query.match_case, "Aa", "Match case"),
            (&mut self.query.whole_word, "ab", "Whole words"),
            (&mut self.query.regex, ".*", "Regular expression"),
        ] {
            let text = RichText::new(symbol).monospace();
            let text = if symbol == "ab" { text.underline() } else { text };
            let toggle = ui.add(Button::selectable(*option, text));
            if toggle.accessible_name(name).on_hover_text(name).clicked() {
                *option ^= true;
                field.mark_changed();
            }
        }
        if field.changed() {
            self.compile();
        }
        if let Some(Err(error)) = &self.finder {
            ui.colored_label(theme::palette(ui).error, "Not a valid pattern")
                .on_hover_text(RichText::new(error).monospace());
        }
        field
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Default)]
pub struct FindBar {
    pub fields: QueryFields,
    pub is_open: bool,
    pub is_replacing: bool,
    /// The matches as they were at a revision, each with its replacement.
    matches: Option<(Revision, Vec<Edit>)>,
}

/// What the user did in the bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindOutcome {
    Moved,
    Closed,
}

impl FindBar {
    pub fn open(&mut self, buffer: &Buffer) {
        self.is_open = true;
        self.fields.begin(buffer.selected_text());
        self.refresh(buffer);
    }

    pub fn highlight(&self) -> Option<&Finder> {
        self.fields.finder().filter(|_| self.is_open)
    }

    fn refresh(&mut self, buffer: &Buffer) -> &[Edit] {
        let edits =
            self.fields.finder().map(|finder| finder.edits(buffer, &self.fields.replacement));
        &self.matches.insert((buffer.revision(), edits.unwrap_or_default())).1
    }

    /// Selects the next match, going round at the end of the file.
    pub fn step(&mut self, buffer: &mut Buffer, direction: Direction) {
        let selected = buffer.selection().range();
        match direction {
            Direction::Forward => self.select_from(buffer, selected.end),
            Direction::Backward => {
                let matches = self.refresh(buffer);
                let earlier = matches.iter().rfind(|found| found.range.end <= selected.start);
                if let Some(found) = earlier.or(matches.last()) {
                    buffer.select(found.range.clone());
                }
            }
        }
    }

    fn select_from(&mut self, buffer: &mut Buffer, position: usize) {
        let matches = self.refresh(buffer);
        let later = matches.iter().find(|found| found.range.start >= position);
        if let Some(found) = later.or(matches.first()) {
            buffer.select(found.range.clone());
        }
    }

    fn replace_one(&mut self, buffer: &mut Buffer) {
        let selected = buffer.selection().range();
        if let Some(found) = self.refresh(buffer).iter().find(|found| found.range == selected) {
            buffer.replace(selected, &found.text);
        }
        self.select_from(buffer, buffer.selection().range().start);
    }

    /// Nothing while the text has changed since the last search: typing never waits for a count.
    fn tally(&self, buffer: &Buffer) -> Option<String> {
        let (revision, matches) = self.matches.as_ref()?;
        let selected = buffer.selection().range();
        let index = matches.binary_search_by_key(&selected.start, |found| found.range.start);
        (*revision == buffer.revision() && self.fields.finder().is_some()).then(|| match index {
            _ if matches.is_empty() => "No matches".to_owned(),
            Ok(index) => format!("{} of {}", index + 1, matches.len()),
            Err(_) => format!("{} found", matches.len()),
        })
    }

    pub fn show(&mut self, ui: &mut Ui, buffer: &mut Buffer) -> Option<FindOutcome> {
        let before = (buffer.revision(), buffer.selection());
        let width = (ui.available_width() - 330.0).clamp(90.0, 280.0);
        let escapes = |field: &Response| {
            field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Escape))
        };
        let mut closes = false;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let arrow = if self.is_replacing { icon::DOWN } else { icon::RIGHT };
            self.is_replacing ^= widgets::icon_button(ui, arrow, "Show replace").clicked();
            let field = self.fields.show_query(ui, "Find", width);
            if field.changed() {
                self.select_from(buffer, buffer.selection().range().start);
            }
            let submitted = widgets::submitted(&field);
            if submitted {
                field.request_focus();
            }
            let backwards = ui.input(|input| input.modifiers == Modifiers::SHIFT);
            if widgets::icon_button(ui, icon::UP, "Previous match").clicked()
                || submitted && backwards
            {
                self.step(buffer, Direction::Backward);
            } else if widgets::icon_button(ui, icon::DOWN, "Next match").clicked() || submitted {
                self.step(buffer, Direction::Forward);
            }
            ui.weak(self.tally(buffer).unwrap_or_default());
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                closes = widgets::icon_button(ui, icon::CLOSE, "Close find").clicked()
                    || escapes(&field);
            });
        });
        if self.is_replacing {
            ui.horizontal(|ui| {
                ui.add_space(31.0);
                let field =
                    widgets::text_field(ui, &mut self.fields.replacement, "Replace with", width);
                closes |= escapes(&field);
                if ui.button("Replace").clicked() || widgets::submitted(&field) {
                    self.replace_one(buffer);
                    field.request_focus();
                }
                if ui.button("Replace all").clicked() {
                    let edits = self.refresh(buffer).to_vec();
                    buffer.edit(edits);
                    self.refresh(buffer);
                }
            });
        }
        self.is_open = !closes;
        let has_moved = before != (buffer.revision(), buffer.selection());
        closes.then_some(FindOutcome::Closed).or(has_moved.then_some(FindOutcome::Moved))
    }
}
