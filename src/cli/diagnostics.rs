//! Messages on standard error, with the source lines that they are about.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::Result;
use trap15_asm::{Diagnostic, ExpansionKind, Line, Severity};
use trap15_machine::{Fault, Note, NoteKind};

use crate::native::disk;
use trap15_debugger::{LoadedProgram, Session, StackFrame, VariableScope};
use trap15_project::{Build, BuildOptions, Project, Settings};

/// Further messages with the same words are only counted.
const MAX_REPEATS: usize = 5;
const MAX_SHOWN: usize = 100;
/// Deep recursion is shown by its first steps.
const MAX_CHAIN: usize = 8;

/// Builds the project at `path` and prints what the assembler says. `None` if there are errors.
pub fn build(path: &Path, settings: &Settings, options: &BuildOptions) -> Result<Option<Build>> {
    let build = Project::open_for(&disk(), path, settings, options)?.build(options)?;
    print_diagnostics(&build);
    Ok(Some(build).filter(|build| !build.has_errors()))
}

fn print(group: Group<'_>) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}

pub fn print_error(error: &anyhow::Error) {
    print_message(Level::ERROR, &format!("{error:#}"));
}

pub fn print_message(level: Level<'_>, text: &str) {
    print(Group::with_title(level.primary_title(text)));
}

pub fn print_warnings(texts: &[String]) {
    texts.iter().for_each(|text| print_message(Level::WARNING, text));
}

/// A path as short as it can be from the working folder.
fn shown(path: &Path) -> String {
    let here = disk().canonical(Path::new(".")).unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// Quotes a line of the file at `path`, if its text is at hand.
fn with_line<'a>(
    group: Group<'a>,
    path: &Path,
    text: Option<&'a str>,
    line: Line,
    columns: Option<std::ops::Range<usize>>,
) -> Group<'a> {
    let Some(text) = text else { return group };
    let whole = text.len() - text.trim_start().len()..text.trim_end().len();
    let columns = columns.filter(|columns| text.get(columns.clone()).is_some()).unwrap_or(whole);
    let snippet = Snippet::source(text).line_start(line.number as usize);
    let marked = AnnotationKind::Primary.span(columns.start.min(columns.end)..columns.end);
    group.element(snippet.path(shown(path)).annotation(marked))
}

fn print_diagnostic(build: &Build, diagnostic: &Diagnostic) {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let Diagnostic { span, message, help, via, .. } = diagnostic;
    let title = Group::with_title(level.primary_title(message));
    let (path, text) = (&build.source_file(span.line.file).path, build.line_text(span.line));
    let mut group = with_line(title, path, text, span.line, Some(span.columns()));
    if text.is_none() {
        group = group.element(Level::NOTE.message(format!("in {}", shown(path))));
    }
    for step in via.iter().take(MAX_CHAIN) {
        let place =
            format!("{}:{}", shown(&build.source_file(step.line.file).path), step.line.number);
        group = group.element(Level::NOTE.message(match step.kind {
            ExpansionKind::Macro => format!("in the macro {}, called at {place}", step.name),
            ExpansionKind::Include => format!("included at {place}"),
        }));
    }
    print(group.elements(help.iter().map(|help| Level::HELP.message(help))));
}

fn print_diagnostics(build: &Build) {
    // Errors come first, so that a flood of warnings cannot crowd them out.
    let others = build.diagnostics().iter().filter(|each| each.severity != Severity::Error);
    let (mut repeats, mut shown) = (HashMap::new(), 0);
    for diagnostic in build.errors().chain(others) {
        let count: &mut usize = repeats.entry(&diagnostic.message).or_default();
        *count += 1;
        if *count <= MAX_REPEATS && shown < MAX_SHOWN {
            shown += 1;
            print_diagnostic(build, diagnostic);
        }
    }
    let hidden = build.diagnostics().len() - shown;
    if hidden > 0 {
        print_message(Level::NOTE, &format!("{hidden} more messages like these are not shown"));
    }
    match build.errors().count() {
        0 | 1 => {}
        count => print_message(Level::ERROR, &format!("{count} errors in all")),
    }
}

fn print_at(
    program: &LoadedProgram,
    level: Level<'_>,
    title: &str,
    pc: Option<u32>,
    detail: Option<&str>,
) {
    let mut group = Group::with_title(level.primary_title(title));
    if let Some(line) = pc.and_then(|pc| program.line_of(pc)) {
        let file = program.info.file(line.file);
        group = with_line(group, &file.path, file.line(line.number), line, None);
    }
    print(group.elements(detail.map(|detail| Level::NOTE.message(detail))));
}

pub fn print_fault(program: &LoadedProgram, fault: &Fault) {
    let title = program.with_labels(&format!("{} at ${}", fault.title, program.hex(fault.pc)));
    print_at(program, Level::ERROR, &title, Some(fault.pc), Some(&fault.explanation));
}

/// The calls that have not returned, each with its variables.
pub fn print_calls(session: &mut Session) {
    let frames = session.frames();
    let describe = |(index, frame): (usize, &StackFrame)| {
        let place = frame.location.iter().map(|it| format!(" at {}:{}", shown(&it.path), it.line));
        let locals = session.variables(index, VariableScope::Locals).into_iter();
        let locals = locals.map(|local| format!("\n  {} = {}", local.name, local.text));
        format!("in {}{}", frame.title(), place.chain(locals).collect::<String>())
    };
    let mut texts: Vec<_> = frames.iter().enumerate().take(MAX_CHAIN).map(describe).collect();
    if frames.len() > MAX_CHAIN {
        texts.push(format!("and {} more", frames.len() - MAX_CHAIN));
    }
    let title = Group::with_title(Level::NOTE.primary_title("the calls that led there"));
    print(title.elements(texts.iter().map(|text| Level::NOTE.no_name().message(text))));
}

pub fn print_note(program: &LoadedProgram, note: &Note) {
    let level = match note.kind {
        NoteKind::Information => Level::NOTE,
        NoteKind::Warning => Level::WARNING,
        NoteKind::Hint(_) => Level::WARNING.with_name("hint"),
        NoteKind::ShowPane(_) => return,
    };
    print_at(program, level, &note.text, note.pc, None);
}
