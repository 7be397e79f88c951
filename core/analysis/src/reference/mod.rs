//! The built-in reference: instructions, directives, `TRAP #15` tasks and chip registers.

mod examples;
mod hardware;
mod instructions;

use trap15_asm::{Dialect, ProcessorFamily, without_size};
use trap15_cpu::disassembly::Cycles;

pub use examples::ExampleProgram;
pub use hardware::{chip_register, task};
pub(crate) use hardware::{decoded, is_name_of, register_at};
pub(crate) use instructions::mos6510_mnemonic;

use trap15_project::Target;

/// One piece of help. All of it is plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Topic {
    pub title: String,
    /// The heading under which the reference lists it.
    pub group: &'static str,
    /// A paragraph may have line breaks of its own.
    pub paragraphs: Vec<String>,
    /// A table of two columns.
    pub rows: Vec<(String, String)>,
    pub example: Option<ExampleProgram>,
}

/// A line of a dialect's reference, or of one of the text files beside this one.
#[derive(Clone, Copy)]
struct Entry {
    /// In lower case, with spaces between.
    names: &'static str,
    summary: &'static str,
    /// An instruction's effect on the flags, or the way a directive is written.
    form: &'static str,
    /// Only 68000 instructions have one.
    example: &'static str,
    text: &'static str,
}

impl Entry {
    /// The fields of a line have ` | ` between them. Lines that begin with `# ` are remarks.
    fn all(file: &'static str) -> impl Iterator<Item = Self> {
        file.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).map(|line| {
            let mut fields = line.split(" | ");
            let [names, summary, form, text, example] =
                [(); 5].map(|()| fields.next().unwrap_or(""));
            Self { names, summary, form, example, text }
        })
    }

    fn has(&self, name: &str) -> bool {
        self.names.split(' ').any(|own| own.eq_ignore_ascii_case(name))
    }

    fn directive(self, dialect: Dialect) -> Topic {
        let names = self.names.replace(' ', ", ");
        let names = match dialect.description().processor {
            // The 68000's manuals write its words in capitals.
            ProcessorFamily::M68000 => names.to_ascii_uppercase(),
            ProcessorFamily::Mos6502 => names,
        };
        Topic {
            title: format!("{names}: {}", self.summary),
            group: "Directives",
            paragraphs: vec![self.text.into()],
            rows: vec![("Written".into(), self.form.into())],
            example: None,
        }
    }
}

fn directives(dialect: Dialect) -> impl Iterator<Item = Entry> {
    dialect.description().reference.iter().copied().flat_map(Entry::all)
}

/// The help on a mnemonic or a directive, in any letter case and with or without a size.
pub fn word(dialect: Dialect, word: &str) -> Option<Topic> {
    let name = without_size(word);
    let directive = || Some(directives(dialect).find(|entry| entry.has(name))?.directive(dialect));
    instructions::topic(dialect, name).or_else(directive)
}

/// The same in a few words.
pub fn summary(dialect: Dialect, word: &str) -> Option<String> {
    let name = without_size(word);
    let directive = || Some(directives(dialect).find(|entry| entry.has(name))?.summary.into());
    instructions::summary(dialect, name).or_else(directive)
}

/// Everything there is to know for a project, group by group. Keep the result: it takes some
/// milliseconds to make.
pub fn topics(target: Target, dialect: Dialect) -> Vec<Topic> {
    let mut topics = instructions::topics(dialect);
    topics.extend(directives(dialect).map(|entry| entry.directive(dialect)));
    topics.extend(hardware::topics(target));
    topics
}

/// The topics that have every word of `query`, those with the words in their titles first.
pub fn search<'a>(topics: &'a [Topic], query: &str) -> Vec<&'a Topic> {
    let query = query.to_lowercase();
    let distance = |topic: &Topic| {
        let title = topic.title.to_lowercase();
        let rows = topic.rows.iter().flat_map(|(left, right)| [left, right]);
        let body = || topic.paragraphs.iter().chain(rows.clone());
        let score = |word: &str| match title.find(word) {
            _ if title.split([' ', ',', ':', '!']).any(|own| own == word) => {
                Some(title.find(word)?.min(9))
            }
            Some(_) => Some(10),
            None => body().any(|text| text.to_lowercase().contains(word)).then_some(20),
        };
        query.split_whitespace().map(score).sum::<Option<usize>>()
    };
    let mut found: Vec<_> = topics.iter().filter_map(|it| Some((distance(it)?, it))).collect();
    found.sort_by_key(|&(distance, _)| distance);
    found.into_iter().map(|(_, topic)| topic).collect()
}

pub(super) fn describe_cycles(Cycles { least, most }: Cycles) -> String {
    if least == most { format!("{least} cycles") } else { format!("{least} to {most} cycles") }
}
