//! The manual: the pages of `docs/`, and the reference of instructions, directives, tasks and chip
//! registers. It is a panel of the window and not a pane of a project, so that the tutorial stays
//! open while its reader goes from the start page to one project after another.

mod example;
mod lists;
pub mod pages;

use egui::{Align, Frame, Layout, Margin, Panel, ScrollArea, Ui};
pub use example::write_example;
use lists::Results;
use pages::{Hit, Page};
use trap15_analysis::reference::ExampleProgram;
use trap15_analysis::{Topic, reference};
use trap15_asm::Dialect;
use trap15_project::Target;

use super::editor::show_topic;
use super::markdown::{Clicked, MarkdownView};
use super::request::Request;
use super::theme::{self, icon};
use super::widgets;

const USUAL_WIDTH: f32 = 400.0;
const NARROWEST: f32 = 240.0;
/// How many places Back can return to.
const HISTORY: usize = 50;

/// What to open the manual at.
#[derive(Clone, Debug)]
pub enum LookUp {
    Topic(Box<Topic>),
    /// A page's name, perhaps with an anchor.
    Link(&'static str),
    /// The best that a search finds. With no words, the user is asked for some.
    Words(String),
}

enum Place {
    Contents,
    Group(&'static str),
    /// With its example, which may be empty.
    Topic(Box<Topic>, Box<MarkdownView>),
    Page(Box<MarkdownView>),
    Results(Results),
}

impl Place {
    fn view_of(page: &Page) -> Box<MarkdownView> {
        Box::new(MarkdownView::of_blocks(page.blocks.clone()).offering_to_run())
    }

    fn page(page: &Page, anchor: &str) -> Self {
        let mut view = Self::view_of(page);
        view.go_to(anchor);
        Self::Page(view)
    }

    fn topic(topic: &Topic) -> Self {
        let fence = |it: &ExampleProgram| format!("```asm {}\n{}```", it.file_name, it.source);
        let example = MarkdownView::new(&topic.example.as_ref().map(fence).unwrap_or_default());
        Self::Topic(Box::new(topic.clone()), Box::new(example.offering_to_run()))
    }

    fn passage(hit: &Hit) -> Self {
        let mut view = Self::view_of(hit.page);
        view.point_out(hit.passage);
        Self::Page(view)
    }

    fn linked(link: &str) -> Option<Self> {
        pages::resolve(link).map(|(page, anchor)| Self::page(page, anchor))
    }
}

#[derive(Default)]
pub struct Manual {
    pub is_open: bool,
    /// The last is on show. Each has a number of its own, under which egui keeps how far it is
    /// scrolled.
    history: Vec<(u64, Place)>,
    places_opened: u64,
    query: String,
    /// Waits for the next frame, which knows the project.
    wanted: Option<LookUp>,
    wants_focus: bool,
    made_for: Option<(Target, Dialect)>,
    topics: Vec<Topic>,
}

impl Manual {
    pub fn look_up(&mut self, wanted: LookUp) {
        (self.is_open, self.wanted) = (true, Some(wanted));
    }

    fn go(&mut self, ui: &Ui, mut place: Place) {
        if let Place::Page(view) = &mut place {
            view.load_pictures(ui.ctx(), |name| pages::file(name).map(Vec::from));
        }
        self.places_opened += 1;
        self.history.push((self.places_opened, place));
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
        ui.ctx().request_repaint();
    }

    /// Shows what the query finds, in place of what its last letters found.
    fn search(&mut self, ui: &Ui) {
        self.history.pop_if(|(_, place)| matches!(place, Place::Results(_)));
        if !self.query.trim().is_empty() {
            self.go(ui, Place::Results(Results::new(&self.topics, &self.query)));
        }
    }

    fn open_best(&mut self, ui: &Ui) {
        self.search(ui);
        if let Some((_, Place::Results(results))) = self.history.last()
            && let Some(best) = results.best()
        {
            self.go(ui, best);
        }
    }

    /// Takes the right of `ui`, if it is open. The reference is for `target` and `dialect`.
    pub fn show(&mut self, ui: &mut Ui, target: Target, dialect: Dialect) -> Option<Request> {
        if !self.is_open {
            // The widgets after it keep their identities, and so the keyboard.
            ui.skip_ahead_auto_ids(1);
            return None;
        }
        if self.made_for.replace((target, dialect)) != self.made_for {
            self.topics = reference::topics(target, dialect);
        }
        match self.wanted.take() {
            Some(LookUp::Topic(topic)) => self.go(ui, Place::topic(&topic)),
            Some(LookUp::Link(link)) => self.go(ui, Place::linked(link).unwrap_or(Place::Contents)),
            Some(LookUp::Words(words)) if words.is_empty() => self.wants_focus = true,
            Some(LookUp::Words(words)) => {
                self.query = words;
                self.open_best(ui);
            }
            None => {}
        }
        let frame = Frame::new().fill(theme::palette(ui).surface).inner_margin(6);
        let widest = (ui.available_width() * 0.6).max(NARROWEST);
        let panel = Panel::right("manual").frame(frame).default_size(USUAL_WIDTH);
        let output = panel.size_range(NARROWEST..=widest).show(ui, |ui| {
            ui.horizontal(|ui| self.show_bar(ui));
            self.show_place(ui, target)
        });
        output.inner
    }

    fn show_bar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let back = ui.add_enabled_ui(!self.history.is_empty(), |ui| {
            widgets::icon_button(ui, icon::STEP_BACK, "Back in the manual")
        });
        if back.inner.clicked() {
            self.history.pop();
        }
        if widgets::icon_button(ui, icon::HOME, "Contents").clicked() {
            self.go(ui, Place::Contents);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if widgets::icon_button(ui, icon::CLOSE, "Close the manual").clicked() {
                self.is_open = false;
            }
            let field = widgets::search_field(ui, &mut self.query, "Search the manual");
            if widgets::is_reachable(ui) && std::mem::take(&mut self.wants_focus) {
                widgets::focus_and_select(&field, &self.query);
            }
            if widgets::submitted(&field) {
                self.open_best(ui);
            } else if field.changed() {
                self.search(ui);
            }
        });
    }

    fn show_place(&mut self, ui: &mut Ui, target: Target) -> Option<Request> {
        let mut contents = (0, Place::Contents);
        let (number, place) = self.history.last_mut().unwrap_or(&mut contents);
        let (mut next, mut clicked) = (None, None);
        let scroll = ScrollArea::vertical().id_salt(*number).auto_shrink(false).animated(false);
        scroll.content_margin(Margin::symmetric(8, 6)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            match place {
                Place::Contents => next = lists::contents(ui, &self.topics, target.title()),
                Place::Group(group) => {
                    next = lists::topics(ui, self.topics.iter().filter(|it| it.group == *group));
                }
                Place::Results(results) => next = results.show(ui),
                Place::Page(view) => clicked = view.show(ui),
                Place::Topic(topic, example) => {
                    ui.style_mut().interaction.selectable_labels = true;
                    ui.spacing_mut().item_spacing.y = 7.0;
                    show_topic(ui, topic);
                    clicked = example.show(ui);
                }
            }
        });
        match clicked {
            Some(Clicked::Run { file_name, source, start }) => {
                return Some(Request::RunExample { file_name, source, start });
            }
            Some(Clicked::Link(link)) => next = Place::linked(&link),
            None => {}
        }
        self.go(ui, next?);
        None
    }
}
