//! A diagnostic, in the form in which the editor and the problems pane show it.

use std::ops::Range;

use egui::{Color32, Ui};
use trap15_asm::{Diagnostic, ExpansionKind, Fix, Line, Severity};

use crate::ide::request::Request;
use crate::ide::theme::{self, Palette, icon};
use trap15_debugger::{LoadedProgram, Location};

#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    /// The line to blame: for a mistake that a macro made, its call.
    pub line: Line,
    pub location: Location,
    pub bytes: Range<usize>,
    pub message: String,
    pub help: Option<String>,
    pub repair: Option<Repair>,
    /// The macros and includes that led here, innermost first.
    pub backtrace: Vec<(String, Location)>,
}

/// An edit that mends a problem.
#[derive(Clone, Debug)]
pub struct Repair {
    pub title: String,
    pub location: Location,
    /// The line as it was built.
    pub line: String,
    pub bytes: Range<usize>,
    pub text: String,
}

impl Repair {
    fn new(Fix { title, span, text }: &Fix, program: &LoadedProgram) -> Self {
        Self {
            title: title.clone(),
            location: program.location(span.line),
            line: program.line_text(span.line).to_owned(),
            bytes: span.columns(),
            text: text.clone(),
        }
    }

    pub fn button(&self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let button = ui.small_button(format!("{}  {}", icon::EDIT, self.title));
        if button.accessible_name(&self.title).clicked() {
            requests.push(Request::Repair(self.clone()));
        }
    }
}

impl Problem {
    pub fn new(diagnostic: &Diagnostic, program: &LoadedProgram) -> Self {
        let (line, span) = (diagnostic.site(), diagnostic.span);
        let text = program.line_text(line);
        let is_at_call = line != span.line;
        let written = is_at_call.then(|| ("written at".to_owned(), program.location(span.line)));
        let steps = diagnostic.via.iter().filter(|via| via.line != line).map(|via| {
            let verb = if via.kind == ExpansionKind::Macro { "called" } else { "included" };
            (format!("{} is {verb} at", via.name), program.location(via.line))
        });
        Self {
            severity: diagnostic.severity,
            line,
            location: program.location(line),
            bytes: match is_at_call {
                true => text.len() - text.trim_start().len()..text.trim_end().len(),
                false => span.columns(),
            },
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            repair: diagnostic.fix.as_ref().map(|fix| Repair::new(fix, program)),
            backtrace: written.into_iter().chain(steps).collect(),
        }
    }

    pub fn badge(severity: Severity, palette: &Palette) -> (&'static str, Color32) {
        match severity {
            Severity::Error => (icon::ERROR, palette.error),
            Severity::Warning => (icon::WARNING, palette.warning),
            Severity::Note => (icon::INFO, palette.accent),
        }
    }

    /// All of it, for a tooltip.
    pub fn show(&self, ui: &mut Ui) {
        let (icon, colour) = Self::badge(self.severity, theme::palette(ui));
        ui.colored_label(colour, format!("{icon}  {}", self.message));
        if let Some(help) = &self.help {
            ui.label(help);
        }
        for (step, location) in &self.backtrace {
            ui.weak(format!("{step} {location}"));
        }
    }
}
