//! Find and replace across the project, and the uses of a symbol.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};

use egui::text::LayoutJob;
use egui::{Context, FontId, TextFormat, Ui};

use crate::ide::documents::{Documents, Drafts};
use crate::ide::editor::QueryFields;
use crate::ide::request::{Jump, Request, Version};
use crate::ide::text::Finder;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};
use crate::native::disk;
use trap15_debugger::Location;
use trap15_files::has_extension;
use trap15_project::{TextFile, is_source};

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
struct Results {
    hits: Vec<Hit>,
    files: BTreeSet<PathBuf>,
}

struct Job {
    finder: Finder,
    folder: PathBuf,
    drafts: Drafts,
    reply: Sender<Results>,
}

/// The user asked to replace every match in these files.
pub struct ReplaceAll {
    pub finder: Finder,
    pub replacement: String,
    pub files: BTreeSet<PathBuf>,
}

pub struct Search {
    pub fields: QueryFields,
    jobs: Sender<Job>,
    awaited: Option<Receiver<Results>>,
    results: Results,
    /// The symbol whose uses are listed, in place of a search's results.
    symbol: Option<String>,
    pub is_stale: bool,
}

impl Search {
    pub fn new(context: Context) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                inbox.try_iter().last().unwrap_or(first).run();
                context.request_repaint();
            }
        });
        let (fields, results) = Default::default();
        Self { fields, jobs, awaited: None, results, symbol: None, is_stale: false }
    }

    pub fn begin(&mut self, text: String) {
        self.fields.begin(text);
        self.is_stale = true;
    }

    pub fn show_uses(&mut self, symbol: String, hits: Vec<Hit>) {
        let files = hits.iter().map(|hit| hit.location.path.clone()).collect();
        (self.results, self.symbol, self.awaited) = (Results { hits, files }, Some(symbol), None);
    }

    fn start(&mut self, folder: &Path, documents: &Documents) {
        self.symbol = None;
        let (reply, awaited) = mpsc::channel();
        self.awaited = self.fields.finder().map(|finder| {
            let (finder, folder) = (finder.clone(), folder.to_owned());
            let _ = self.jobs.send(Job { finder, folder, drafts: documents.drafts(), reply });
            awaited
        });
        if self.awaited.is_none() {
            self.results = Results::default();
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        folder: &Path,
        documents: &Documents,
        requests: &mut Vec<Request>,
    ) -> Option<ReplaceAll> {
        if let Some(results) = self.awaited.as_ref().and_then(|awaited| awaited.try_recv().ok()) {
            (self.results, self.awaited) = (results, None);
        }
        let replaces = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = ((ui.available_width() - 230.0) / 2.0).clamp(70.0, 280.0);
            let field = self.fields.show_query(ui, "Find in the project", width);
            if std::mem::take(&mut self.is_stale) || field.changed() || widgets::submitted(&field) {
                self.start(folder, documents);
            }
            widgets::text_field(
                ui,
                &mut self.fields.replacement,
                "Replace in the project with",
                width,
            );
            let is_ready =
                self.symbol.is_none() && self.awaited.is_none() && !self.results.hits.is_empty();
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
        let Results { hits, files } = &self.results;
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
        let version = if self.symbol.is_some() { Version::Checked } else { Version::Edited };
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

impl Job {
    fn run(self) {
        let (overlays, mut results) = (self.drafts.into_overlays(), Results::default());
        let is_text =
            |path: &PathBuf| is_source(path) || has_extension(path, &["rhai", "toml", "txt", "md"]);
        let paths = disk().nearest_files(&self.folder).into_iter().filter(is_text);
        for path in paths.map(|path| disk().real_path(&path)).collect::<BTreeSet<_>>() {
            let text = match overlays.get(&path) {
                Some(draft) => draft.text.to_string(),
                None => TextFile::read(&*disk(), &path, Default::default())
                    .map(|file| file.text)
                    .unwrap_or_default(),
            };
            let mut found = self.finder.in_text(&text).peekable();
            results.files.extend(found.peek().map(|_| path.clone()));
            let hits = found.take(MOST_HITS - results.hits.len()).map(|(number, line, bytes)| {
                Hit::new(Location { path: path.clone(), line: number as u32 + 1 }, line, bytes)
            });
            results.hits.extend(hits);
        }
        let _ = self.reply.send(results);
    }
}
