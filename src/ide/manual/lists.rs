//! The manual's lists: its contents, a group of the reference, and what a search found.

use egui::{Label, RichText, Ui};
use trap15_analysis::{Topic, reference};

use super::Place;
use super::pages::{self, Hit};
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};

/// More than this of either kind would only be scrolled past.
const MOST_RESULTS: usize = 40;
/// How many topics are listed before the passages of pages.
const LEADING_TOPICS: usize = 6;

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(10.0);
    ui.label(RichText::new(title).font(theme::bold_font(12.0)).color(theme::palette(ui).muted));
    ui.add_space(2.0);
}

pub fn contents(ui: &mut Ui, topics: &[Topic], subject: &str) -> Option<Place> {
    let (accent, mut chosen) = (theme::palette(ui).accent, None);
    for chapter in pages::contents() {
        heading(ui, &chapter.title);
        for page in &chapter.pages {
            if ListRow::new(&page.title).icon(icon::REFERENCE, accent).show(ui).clicked() {
                chosen = Some(Place::page(page, ""));
            }
        }
    }
    heading(ui, &format!("Reference for {subject}"));
    let mut groups = Vec::new();
    for topic in topics {
        if !groups.contains(&topic.group) {
            groups.push(topic.group);
            if ListRow::new(topic.group).icon(icon::OUTLINE, accent).show(ui).clicked() {
                chosen = Some(Place::Group(topic.group));
            }
        }
    }
    chosen
}

pub fn topics<'a>(ui: &mut Ui, topics: impl IntoIterator<Item = &'a Topic>) -> Option<Place> {
    let mut chosen = None;
    for topic in topics {
        if ListRow::new(&topic.title).detail(topic.group).show(ui).clicked() {
            chosen = Some(Place::topic(topic));
        }
    }
    chosen
}

pub struct Results {
    topics: Vec<Topic>,
    /// How many of the topics have a word of the query in their titles, and so come first.
    leading: usize,
    hits: Vec<Hit>,
}

impl Results {
    pub fn new(all: &[Topic], query: &str) -> Self {
        let topics: Vec<_> =
            reference::search(all, query).into_iter().take(MOST_RESULTS).cloned().collect();
        let query_in_lower = query.to_lowercase();
        let is_named = |topic: &&Topic| {
            query_in_lower.split_whitespace().all(|word| topic.title.to_lowercase().contains(word))
        };
        let leading = topics.iter().take(LEADING_TOPICS).take_while(is_named).count();
        let hits = pages::search(query).into_iter().take(MOST_RESULTS).collect();
        Self { topics, leading, hits }
    }

    /// What Enter opens.
    pub fn best(&self) -> Option<Place> {
        let topic = self.topics.first().map(Place::topic);
        let hit = self.hits.first().map(Place::passage);
        if self.leading > 0 { topic } else { hit.or(topic) }
    }

    pub fn show(&self, ui: &mut Ui) -> Option<Place> {
        if self.topics.is_empty() && self.hits.is_empty() {
            widgets::placeholder(ui, icon::REFERENCE, "Nothing matches.");
        }
        let (leading, others) = self.topics.split_at(self.leading);
        let mut chosen = topics(ui, leading);
        if !self.hits.is_empty() {
            heading(ui, "In the pages");
        }
        for hit in &self.hits {
            let page = if hit.section == hit.page.title { "" } else { &hit.page.title };
            if ListRow::new(&hit.section).detail(page).show(ui).clicked() {
                chosen = Some(Place::passage(hit));
            }
            if hit.excerpt != hit.section {
                let excerpt = Label::new(RichText::new(&hit.excerpt).size(12.0).weak());
                ui.indent("excerpt", |ui| ui.add(excerpt.truncate()));
                ui.add_space(4.0);
            }
        }
        if !others.is_empty() {
            heading(ui, "In the reference");
        }
        topics(ui, others).or(chosen)
    }
}
