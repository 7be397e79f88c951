//! Puts a build command's messages at their lines.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trap15_asm::{
    Assembly, Diagnostic, ExpansionKind, FileId, FileKind, Line, Severity, SourceFile, Span, Via,
};
use trap15_project::{Build, Project};

use super::CommandOutcome;
use super::messages::{self, Message, Place};

/// How much of its end is shown of a transcript in which no error was recognised.
const LAST_LINES: usize = 5;

impl CommandOutcome {
    /// `failure` completes "the build command …", unless the command says that it succeeded.
    pub fn new(project: &Project, transcript: &str, failure: Option<String>) -> Self {
        let transcript = messages::plain(transcript);
        let failure = failure.or_else(|| project.missing_product());
        let mut placer = Placer::new(project);
        let (mut diagnostics, mut seen) = (Vec::<Diagnostic>::new(), HashSet::new());
        for mut message in messages::read(&transcript) {
            // A command may try something, and carry on if that fails.
            if failure.is_none() {
                message.severity = message.severity.min(Severity::Warning);
            }
            let found = placer.diagnostic(message);
            match diagnostics.last_mut() {
                Some(last) if found.severity == Severity::Note => {
                    last.help.get_or_insert_with(|| placer.describe(&found));
                }
                _ if seen.insert((found.span.line, found.message.clone())) => {
                    diagnostics.push(found);
                }
                _ => {}
            }
        }
        let has_errors = diagnostics.iter().any(|it| it.severity == Severity::Error);
        if let Some(failure) = failure.filter(|_| !has_errors) {
            let lines: Vec<_> = transcript.lines().filter(|it| !it.trim().is_empty()).collect();
            let end = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
            diagnostics.push(Diagnostic {
                severity: Severity::Error,
                span: placer.command_span,
                message: format!("the build command {failure}"),
                help: Some(end).filter(|end| !end.is_empty()),
                fix: None,
                via: Vec::new(),
            });
        }
        let (dialect, files) = (project.dialect, placer.files);
        let assembly = Assembly { dialect, files, diagnostics, ..Assembly::default() };
        Self { transcript, problems: Arc::new(Build::without_program(project, assembly)) }
    }
}

struct Placer<'a> {
    project: &'a Project,
    /// The project file, and then those that the messages name.
    files: Vec<SourceFile>,
    /// The bytes of each line of each of those.
    lines: Vec<Vec<Range<usize>>>,
    /// By the folder and the name in a message.
    known: HashMap<(Option<String>, String), Option<FileId>>,
    listing: OnceCell<Vec<PathBuf>>,
    /// Where the command is written, which is the place of a message that has no other.
    command_span: Span,
}

impl<'a> Placer<'a> {
    fn new(project: &'a Project) -> Self {
        let (files, lines, known, listing, command_span) = Default::default();
        let mut placer = Self { project, files, lines, known, listing, command_span };
        let path = project.project_file();
        let text = project.read_text(&path).map(|file| file.text).unwrap_or_default();
        let index = text.lines().position(|line| line.trim_start().starts_with("command"));
        let line = Line { file: placer.add(path, &text), number: index.unwrap_or(0) as u32 + 1 };
        placer.command_span = placer.span_in(line, None, 1);
        placer
    }

    fn add(&mut self, path: PathBuf, text: &str) -> FileId {
        let mut end = 0;
        let bytes = |line: &str| {
            end += line.len();
            end - line.len()..end
        };
        self.lines.push(text.split_inclusive('\n').map(bytes).collect());
        self.files.push(SourceFile { path, kind: FileKind::Source, text: text.into() });
        FileId(self.files.len() as u32 - 1)
    }

    fn diagnostic(&mut self, Message { severity, text, place, calls }: Message) -> Diagnostic {
        let mut spans = place.iter().chain(&calls).filter_map(|place| self.span(place));
        // A message about a file that is not to be found goes to the call that led there.
        let span = spans.next();
        let call = |span: Span| Via {
            kind: ExpansionKind::Macro,
            name: "a macro".into(),
            line: span.line,
        };
        let via = spans.map(call).collect();
        let message = match place.filter(|_| span.is_none()) {
            Some(Place { file, line, .. }) => format!("{file}:{line}: {text}"),
            None => text,
        };
        Diagnostic {
            severity,
            span: span.unwrap_or(self.command_span),
            message,
            help: None,
            fix: None,
            via,
        }
    }

    fn describe(&self, Diagnostic { span, message, .. }: &Diagnostic) -> String {
        let name = self.files[span.line.file.index()].path.file_name().unwrap_or_default();
        match *span == self.command_span {
            true => message.clone(),
            false => format!("{}:{}: {message}", name.display(), span.line.number),
        }
    }

    fn span(&mut self, place: &Place) -> Option<Span> {
        let key = (place.folder.clone(), place.file.clone());
        if !self.known.contains_key(&key) {
            let file = self.find(place).and_then(|path| self.open(path));
            self.known.insert(key.clone(), file);
        }
        let file = self.known[&key]?;
        // A mistake at the end of a file is often given the line after its last.
        let number = place.line.min(self.lines[file.index()].len() as u32).max(1);
        Some(self.span_in(Line { file, number }, place.column, place.tab_width))
    }

    /// The word at `column`, or else the whole line.
    fn span_in(&self, line: Line, column: Option<usize>, tab_width: usize) -> Span {
        let bytes = self.lines[line.file.index()].get(line.number as usize - 1).cloned();
        let text = self.files[line.file.index()].text[bytes.unwrap_or(0..0)].trim_end();
        let mut next_column = 1;
        let mut characters = text.char_indices().skip_while(|&(_, character)| {
            let is_tab = character == '\t';
            next_column += if is_tab { tab_width - (next_column - 1) % tab_width } else { 1 };
            column.is_none_or(|column| next_column <= column)
        });
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        let Range { start, end } = match characters.next() {
            Some((start, first)) => {
                let after = characters.find(|&(_, it)| !(is_in_word(first) && is_in_word(it)));
                start..after.map_or(text.len(), |(at, _)| at)
            }
            None => text.len() - text.trim_start().len()..text.len(),
        };
        Span { line, start: start as u32, end: end as u32 }
    }

    /// A command may change folder without saying so. Then the name must fit only one file.
    fn find(&self, place: &Place) -> Option<PathBuf> {
        let Project { files, root, .. } = self.project;
        let folder = root.join(place.folder.as_deref().unwrap_or_default());
        let named = files.resolve(&folder, &place.file).ok().filter(|path| files.is_file(path));
        let path = named.or_else(|| {
            let name = place.file.replace('\\', "/");
            let tail = Path::new(name.trim_start_matches("./").trim_start_matches("../"));
            let listing = self.listing.get_or_init(|| files.nearest_files(root));
            let mut fitting = listing.iter().filter(|path| path.ends_with(tail));
            fitting.next().filter(|_| fitting.next().is_none()).cloned()
        });
        files.canonical(&path?).ok()
    }

    fn open(&mut self, path: PathBuf) -> Option<FileId> {
        if let Some(index) = self.files.iter().position(|file| file.path == path) {
            return Some(FileId(index as u32));
        }
        let text = self.project.read_text(&path).ok()?.text;
        Some(self.add(path, &text))
    }
}
