//! The editor's debug console: what the program prints and is typed, and messages about lines.

use std::sync::Arc;

use serde_json::{Value, json};
use trap15_asm::Severity;
use trap15_debugger::{Command, LoadedProgram, Location, Status};
use trap15_machine::{Event, Pace};
use trap15_project::Build;

use super::adapter::Adapter;
use super::client::Category;

/// A line that starts with this is typed even if the program is not waiting for one.
const TYPING_MARK: char = '>';
const MOST_DIAGNOSTICS: usize = 100;

impl Adapter {
    /// Sends the program's new text. After a move back in time, it prints the same text again.
    pub fn print_console(&mut self) {
        let (tail, length) = (&*self.view.console, self.view.console_length);
        let new = length.saturating_sub(std::mem::replace(&mut self.printed, length));
        if new > tail.len() {
            let gap = format!("({} bytes of output are left out here)", new - tail.len());
            self.client.say(Category::Console, &gap);
        }
        let text = &tail[tail.ceil_char_boundary(tail.len().saturating_sub(new))..];
        if !text.is_empty() {
            self.client.event("output", json!({ "category": Category::Stdout, "output": text }));
        }
    }

    /// Types a line of the debug console into the program, if it is meant for that.
    pub fn type_line(&mut self, line: &str) -> Option<Value> {
        let is_awaited = self.view.status == Status::Running(Pace::AwaitingInput);
        let text = line.strip_prefix(TYPING_MARK).or(is_awaited.then_some(line))?;
        for character in text.lines().collect::<Vec<_>>().join("\r").chars().chain(['\r']) {
            self.runner.send(Command::Input(Event::Character(character)));
        }
        Some(json!({ "result": "", "variablesReference": 0 }))
    }

    /// A remark about a line of the running program.
    pub fn say_at(&mut self, category: Category, text: &str, location: Option<Location>) {
        let place = self.view.program.as_ref().zip(location);
        let place = place.and_then(|(program, location)| self.sources.place(program, &location));
        self.say_with_place(category, text, place);
    }

    pub fn say_with_place(&self, category: Category, text: &str, place: Option<(Value, u32)>) {
        let ((source, line), output) = (place.unzip(), format!("{text}\n"));
        let body =
            json!({ "category": category, "output": output, "source": source, "line": line });
        self.client.event("output", body);
    }

    /// Prints what the assembler says, from this severity up, and gives the first error.
    pub fn print_diagnostics(&mut self, build: Arc<Build>, least: Severity) -> Option<String> {
        let mut diagnostics: Vec<_> =
            build.diagnostics().iter().filter(|it| it.severity >= least).collect();
        // A flood of warnings must not crowd out the errors.
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
        diagnostics.first()?;
        let (program, mut first_error) = (Arc::new(LoadedProgram::new(build.clone(), None)), None);
        for diagnostic in diagnostics.into_iter().take(MOST_DIAGNOSTICS) {
            let (category, severity) = match diagnostic.severity {
                Severity::Error => (Category::Stderr, "error"),
                Severity::Warning => (Category::Stderr, "warning"),
                Severity::Note => (Category::Console, "note"),
            };
            let location = program.location(diagnostic.site());
            let text = format!("{location}: {severity}: {}", diagnostic.message);
            let help = diagnostic.help.as_ref().map(|help| format!("\n  {help}"));
            let place = self.sources.place(&program, &location);
            self.say_with_place(category, &format!("{text}{}", help.unwrap_or_default()), place);
            first_error = first_error.or((diagnostic.severity == Severity::Error).then_some(text));
        }
        first_error
    }
}
