//! The searchable reference of instructions, directives, tasks and chip registers.

use egui::{ScrollArea, Ui};
use trap15_asm::Dialect;

use crate::ide::editor::show_topic;
use crate::ide::theme::icon;
use crate::ide::widgets::{self, ListRow};
use trap15_analysis::{Topic, reference};
use trap15_project::{Project, Target};

#[derive(Default)]
pub struct Reference {
    made_for: Option<(Target, Dialect)>,
    topics: Vec<Topic>,
    query: String,
    /// Those that fit the query.
    found: Vec<Topic>,
    /// Shown in place of the list.
    open: Option<Topic>,
    wants_focus: bool,
}

impl Reference {
    /// Shows a topic, or without one, lets the user search.
    pub fn show_topic(&mut self, topic: Option<Topic>) {
        self.wants_focus = topic.is_none();
        self.open = topic;
    }

    fn search(&mut self) {
        self.found = reference::search(&self.topics, &self.query).into_iter().cloned().collect();
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project) {
        if self.made_for.replace((project.target, project.dialect)) != self.made_for {
            self.topics = reference::topics(project.target, project.dialect);
            self.search();
        }
        let field = widgets::search_field(ui, &mut self.query, "Search the reference");
        if widgets::is_reachable(ui) && std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, &self.query);
        }
        if field.changed() {
            self.open = None;
            self.search();
        }
        if widgets::submitted(&field) {
            self.open = self.found.first().cloned();
        }
        if let Some(topic) = &self.open {
            let back =
                ListRow::new("All topics").icon(icon::STEP_BACK, ui.visuals().hyperlink_color);
            let goes_back = back.detail(topic.group).show(ui).clicked();
            ScrollArea::vertical().id_salt(&topic.title).auto_shrink(false).content_margin(6).show(
                ui,
                |ui| {
                    ui.style_mut().interaction.selectable_labels = true;
                    ui.spacing_mut().item_spacing.y = 7.0;
                    show_topic(ui, topic);
                },
            );
            self.open.take_if(|_| goes_back);
        } else if self.found.is_empty() {
            widgets::placeholder(ui, icon::REFERENCE, "Nothing matches.");
        } else {
            widgets::list(ui, self.found.len(), |ui, index| {
                let topic = &self.found[index];
                if ListRow::new(&topic.title).detail(topic.group).show(ui).clicked() {
                    self.open = Some(topic.clone());
                }
            });
        }
    }
}
