//! Picks the errors and warnings out of what other toolchains print.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use trap15_asm::Severity;

/// The rest of a flood would tell nothing new.
const MOST_MESSAGES: usize = 1000;
const LONGEST_LINE: usize = 2000;
/// gcc counts columns as a terminal would show them.
const GCC_TAB_WIDTH: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Message {
    pub severity: Severity,
    pub text: String,
    pub place: Option<Place>,
    /// The macro calls that led there, innermost first.
    pub calls: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// The folder that `make` had entered.
    pub folder: Option<String>,
    pub file: String,
    pub line: u32,
    /// Counted from 1.
    pub column: Option<usize>,
    pub tab_width: usize,
}

#[derive(Clone, Copy)]
enum Role {
    /// It begins a message, which is an error unless it says otherwise.
    Message,
    /// It gives a place to the message on the line before.
    PlaceOfLast,
    CallOfLast,
    /// It quotes the source as only gcc does.
    GccQuote,
    EntersFolder,
    LeavesFolder,
    Nothing,
}

/// The first that fits a line counts. `FILE`, `LINE` and `KIND` stand for the groups of those names.
const FORMS: [(Role, &str); 21] = [
    (Role::GccQuote, r"^ *[0-9]+ \| "),
    (Role::EntersFolder, r"^[^ ]+: Entering directory [`'](?<file>.+)'$"),
    (Role::LeavesFolder, r"^[^ ]+: Leaving directory "),
    // These only repeat that something before them failed.
    (Role::Nothing, r"^collect2[^ ]*: |^[^ ]+: \*\*\* (\[|Waiting|Deleting)"),
    // vasm and vbcc. In a macro, the first place is within the macro.
    (
        Role::Message,
        r#"^KIND [0-9]+ in line [0-9]+ of "[^"]*" \(line LINE of "FILE"\): (?<text>.+)"#,
    ),
    (Role::Message, r#"^KIND [0-9]+ in line LINE of "FILE": (?<text>.+)"#),
    (
        Role::CallOfLast,
        r#"^\tcalled from (line [0-9]+ of "[^"]*" \()?line LINE of "FILE"\)?( [0-9]+ times)?$"#,
    ),
    // Kick Assembler, while it parses and then while it assembles.
    (Role::Message, r"^ *\(FILE LINE:(?<column>[0-9]+)\) KIND: (?<text>.+)"),
    (Role::PlaceOfLast, r"^at line LINE, column (?<column>[0-9]+) in FILE$"),
    (Role::CallOfLast, r"^called at line LINE, column [0-9]+ in FILE$"),
    // ACME.
    (Role::Message, r"^KIND - File FILE, line LINE \([^)]*\): (?<text>.+)"),
    // gcc, GNU as, clang, 64tass, and cc65's tools since 2.19. A linker puts its name first.
    (Role::Message, r"^([^ ]+: )?FILE:LINE(:(?<column>[0-9]+))?: KIND: (?<text>.+)"),
    // cc65's earlier tools, DASM and Oscar64.
    (Role::Message, r"^FILE ?\(LINE(, ?(?<column>[0-9]+))?\) ?: KIND( [0-9]+)?: (?<text>.+)"),
    // ld65 on its configuration.
    (Role::Message, r"^[^ ]+: KIND: FILE[(:]LINE\)?: (?<text>.+)"),
    (Role::Message, r"^(?<text>Unresolved external .+) referenced in:$"),
    // The place of that, and of our own assembler's messages.
    (Role::PlaceOfLast, r"^ +(--> )?FILE[(:]LINE(\)|:(?<column>[0-9]+))?$"),
    // GNU ld and make, which do not call their errors so.
    (Role::Message, r"^([^ ]+:) ?FILE:LINE: (?<text>(undefined|multiple|syntax error).*)"),
    (Role::Message, r"^FILE:LINE: (\*\*\* |(?<word>undefined |multiple ))(?<text>.+)"),
    (Role::Message, r"^(?<text>.*\): (undefined reference|multiple definition) .+)"),
    (Role::Message, r"^[^ ]+: \*\*\* (?<text>.+)"),
    // Any tool, with no place.
    (Role::Message, r"^([^ ]+: )?KIND( [0-9]+)?: (?<text>.+)"),
];

static PATTERNS: LazyLock<Vec<(Role, Regex)>> = LazyLock::new(|| {
    let compile = |(role, form): (Role, &str)| {
        let pattern = form
            .replace("FILE", r"(?<file>([A-Za-z]:)?[^: ][^:]*?)")
            .replace("LINE", "(?<line>[0-9]{1,9})")
            .replace("KIND", "(?<kind>(?i-u:(fatal |serious )?error|fatal|warning|note))");
        (role, Regex::new(&pattern).expect("the forms are valid"))
    };
    FORMS.map(compile).into()
});

/// The text without the codes that colour it on a terminal.
pub(super) fn plain(transcript: &str) -> String {
    let codes = Regex::new("\x1b\\[[0-9;]*[A-Za-z]").expect("the pattern is valid");
    codes.replace_all(transcript, "").into_owned()
}

pub(super) fn read(transcript: &str) -> Vec<Message> {
    let (mut messages, mut folders) = (Vec::<Message>::new(), Vec::<String>::new());
    let mut follows_message = false;
    for line in transcript.lines().map(str::trim_end).filter(|line| line.len() <= LONGEST_LINE) {
        let form = PATTERNS.iter().find(|(_, pattern)| pattern.is_match(line));
        let form = form.and_then(|(role, pattern)| Some((*role, pattern.captures(line)?)));
        let is_open = std::mem::take(&mut follows_message);
        let Some((role, parts)) = form else { continue };
        let place = place(&parts, folders.last());
        let is_full = messages.len() == MOST_MESSAGES;
        match (role, messages.last_mut().filter(|_| is_open)) {
            (Role::Message, _) if is_full => break,
            (Role::Message, _) => messages.push(message(&parts, place)),
            (Role::PlaceOfLast, Some(last)) => last.place = last.place.take().or(place),
            (Role::CallOfLast, Some(last)) => last.calls.extend(place),
            (Role::GccQuote, Some(Message { place: Some(place), .. })) => {
                place.tab_width = GCC_TAB_WIDTH;
            }
            (Role::EntersFolder, _) => folders.push(parts["file"].to_owned()),
            (Role::LeavesFolder, _) => drop(folders.pop()),
            _ => {}
        }
        follows_message = match role {
            Role::Message => true,
            Role::PlaceOfLast | Role::CallOfLast => is_open,
            _ => false,
        };
    }
    messages
}

fn message(parts: &Captures, place: Option<Place>) -> Message {
    let part = |name| parts.name(name).map_or("", |found| found.as_str());
    let severity = match part("kind").to_ascii_lowercase().as_str() {
        "warning" => Severity::Warning,
        "note" => Severity::Note,
        _ => Severity::Error,
    };
    Message { severity, text: [part("word"), part("text")].concat(), place, calls: Vec::new() }
}

fn place(parts: &Captures, folder: Option<&String>) -> Option<Place> {
    Some(Place {
        folder: folder.cloned(),
        file: parts.name("file")?.as_str().to_owned(),
        line: parts.name("line")?.as_str().parse().ok()?,
        column: parts.name("column").and_then(|column| column.as_str().parse().ok()),
        tab_width: 1,
    })
}
