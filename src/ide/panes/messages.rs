//! What the machine, the host and logging breakpoints have said during this run.

use std::collections::VecDeque;
use std::path::PathBuf;

use egui::Ui;
use trap15_asm::Severity;

use crate::ide::folders;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::source::Problem;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};
use trap15_debugger::Location;

/// Beyond this many, the oldest are forgotten.
const LIMIT: usize = 5000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    pub subject: Option<Subject>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A line of the running program.
    Line(Location),
    /// Something the program made, such as a print job.
    File(PathBuf),
}

#[derive(Default)]
pub struct Messages {
    /// Each with how many times in a row it was said.
    list: VecDeque<(Message, usize)>,
    pub unread: usize,
}

impl Messages {
    pub fn push(&mut self, message: Message) {
        self.unread = LIMIT.min(self.unread + 1);
        match self.list.back_mut() {
            Some((last, times)) if *last == message => *times += 1,
            _ => self.list.push_back((message, 1)),
        }
        if self.list.len() > LIMIT {
            self.list.pop_front();
        }
    }

    /// The warnings that are about a line.
    pub fn hints(&self) -> impl Iterator<Item = (&Location, &str)> {
        self.list.iter().filter_map(|(message, _)| match &message.subject {
            Some(Subject::Line(location)) if message.severity == Severity::Warning => {
                Some((location, message.text.as_str()))
            }
            _ => None,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        self.unread = 0;
        if self.list.is_empty() {
            let text =
                "Hints about the running program, and breakpoints' log messages, appear here.";
            return widgets::placeholder(ui, icon::HINT, text);
        }
        let scroll = egui::ScrollArea::vertical().stick_to_bottom(true);
        widgets::wrapping_list(ui, scroll, self.list.len(), |ui, index| {
            let (message, times) = &self.list[index];
            let place = match &message.subject {
                Some(Subject::Line(location)) => location.to_string(),
                Some(Subject::File(path)) => format!("Open {}", folders::file_name(path)),
                None => String::new(),
            };
            let detail = if *times > 1 { format!("{times} times  {place}") } else { place };
            let (symbol, colour) = Problem::badge(message.severity, theme::palette(ui));
            let row = ListRow::new(&message.text).icon(symbol, colour).detail(&detail);
            let is_clicked = row.wrapped().show(ui).clicked();
            match message.subject.as_ref().filter(|_| is_clicked) {
                Some(Subject::Line(location)) => {
                    requests.push(Request::Jump(Jump::new(TextVersion::Running, location.clone())));
                }
                Some(Subject::File(path)) => requests.push(Request::OpenExternally(path.clone())),
                None => {}
            }
        });
    }
}
