//! Find and replace across the project, and the uses of a symbol.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::task::Poll;

use egui::text::LayoutJob;
use egui::{FontId, TextFormat, Ui};

use crate::ide::documents::{Documents, Drafts};
use crate::ide::editor::QueryFields;
use crate::ide::host::IdeHost;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::task::Task;
use crate::ide::text::Finder;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};
use trap15_debugger::Location;
use trap15_files::{SCRIPT_EXTENSION, has_extension};
use trap15_project::{Project, is_source};

/// A list longer than this helps nobody; Replace all still reaches every match.
const MOST_HITS: usize = 10_000;
/// Of a long line, how many bytes are shown on each side of a match.
const CONTEXT: usize = 80;

#[derive(Clone, Debug)]
pub struct Hit {
    location: Location,
    bytes: Range<usize>,
    /// The text before the match, the match, and the text after it.
    excerpt: [String; 3],
}

impl Hit {
    pub fn new(location: Location, line: &str, bytes: Range<usize>) -> Self {
        let cut = |byte: usize| line.floor_char_boundary(byte);
        let (start, end) = (cut(bytes.start), cut(bytes.end));
        let before = line[cut(start.saturating_sub(CONTEXT))..start].trim_start();
        let excerpt = [before, &line[start..end], &line[end..cut(end + CONTEXT)]];
        Self { location, bytes, excerpt: excerpt.map(|part| part.replace('\t', " ")) }
    }
}

#[derive(Default)]
struct SearchResults {
    hits: Vec<Hit>,
    files: BTreeSet<PathBuf>,
}

/// The user asked to replace every match in these files.
pub struct ReplaceAll {
    pub finder: Finder,
    pub replacement: String,
    pub files: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub struct Search {
    pub fields: QueryFields,
    task: Option<Task<SearchResults>>,
    results: SearchResults,
    /// The symbol whose uses are listed, in place of a search's results.
    symbol: Option<String>,
    pub is_stale: bool,
}

impl Search {
    pub fn begin(&mut self, text: String) {
        self.fields.begin(text);
        self.is_stale = true;
    }

    pub fn show_uses(&mut self, symbol: String, hits: Vec<Hit>) {
        let files = hits.iter().map(|hit| hit.location.path.clone()).collect();
        (self.results, self.symbol, self.task) =
            (SearchResults { hits, files }, Some(symbol), None);
    }

    fn start(&mut self, host: &dyn IdeHost, project: &Project, documents: &Documents) {
        self.symbol = None;
        let start =
            |finder: &Finder| search(host, finder.clone(), project.clone(), documents.drafts());
        self.task = self.fields.finder().map(start);
        if self.task.is_none() {
            self.results = SearchResults::default();
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        host: &dyn IdeHost,
        project: &Project,
        documents: &Documents,
        requests: &mut Vec<Request>,
    ) -> Option<ReplaceAll> {
        if let Some(results) = Task::take_finished(&mut self.task) {
            self.results = results.unwrap_or_default();
        }
        let replaces = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = ((ui.available_width() - 230.0) / 2.0).clamp(70.0, 280.0);
            let field = self.fields.show_query(ui, "Find in the project", width);
            if std::mem::take(&mut self.is_stale) || field.changed() || widgets::submitted(&field) {
                self.start(host, project, documents);
            }
            widgets::text_field(
                ui,
                &mut self.fields.replacement,
                "Replace in the project with",
                width,
            );
            let is_ready =
                self.symbol.is_none() && self.task.is_none() && !self.results.hits.is_empty();
            ui.add_enabled(is_ready, egui::Button::new("Replace in files")).clicked()
        });
        self.list(ui, requests);
        let finder = self.fields.finder().filter(|_| replaces.inner)?.clone();
        Some(ReplaceAll {
            finder,
            replacement: self.fields.replacement.clone(),
            files: self.results.files.clone(),
        })
    }

    fn list(&self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let SearchResults { hits, files } = &self.results;
        let (places, files) =
            (widgets::count(hits.len(), "place"), widgets::count(files.len(), "file"));
        match &self.symbol {
            Some(symbol) => ui.weak(format!("{symbol} is written in {places} in {files}")),
            None if self.fields.finder().is_none() => {
                return widgets::placeholder(
                    ui,
                    icon::SEARCH,
                    "Searches every source in the project's folder.",
                );
            }
            None if hits.len() == MOST_HITS => {
                ui.weak(format!("The first {places}, of more in {files}"))
            }
            None => ui.weak(format!("{places} in {files}")),
        };
        let version =
            if self.symbol.is_some() { TextVersion::Checked } else { TextVersion::Edited };
        let palette = theme::palette(ui);
        widgets::list(ui, hits.len(), |ui, index| {
            let Hit { location, bytes, excerpt } = &hits[index];
            let mut text = LayoutJob::default();
            for (part, is_match) in excerpt.iter().zip([false, true, false]) {
                let mut format = TextFormat::simple(FontId::monospace(12.0), palette.text);
                if is_match {
                    format.background = palette.warning.gamma_multiply(0.3);
                }
                text.append(part, 0.0, format);
            }
            if ListRow::new(text).detail(&location.to_string()).show(ui).clicked() {
                requests.push(Request::Jump(
                    Jump::new(version, location.clone()).selecting(bytes.clone()),
                ));
            }
        });
    }
}

/// Searches one file in each step.
fn search(
    host: &dyn IdeHost,
    finder: Finder,
    project: Project,
    drafts: Drafts,
) -> Task<SearchResults> {
    let (mut remaining, mut results) = (None, SearchResults::default());
    Task::in_steps(host, move |_| {
        let Some(path) = remaining.get_or_insert_with(|| text_files(&project)).pop_first() else {
            return Poll::Ready(std::mem::take(&mut results));
        };
        let on_disk = || project.read_text(&path).map(|file| file.text).unwrap_or_default();
        let text = drafts.text_of(&path).unwrap_or_else(on_disk);
        let mut found = finder.in_text(&text).peekable();
        results.files.extend(found.peek().map(|_| path.clone()));
        let hits = found.take(MOST_HITS - results.hits.len()).map(|(number, line, bytes)| {
            Hit::new(Location { path: path.clone(), line: number as u32 + 1 }, line, bytes)
        });
        results.hits.extend(hits);
        Poll::Pending
    })
}

fn text_files(project: &Project) -> BTreeSet<PathBuf> {
    let is_text = |path: &PathBuf| {
        is_source(path) || has_extension(path, &[SCRIPT_EXTENSION, "toml", "txt", "md"])
    };
    let paths = project.files.nearest_files(project.source_folder()).into_iter().filter(is_text);
    paths.map(|path| project.files.real_path(&path)).collect()
}
