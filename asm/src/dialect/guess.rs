//! Tells the dialects apart by a source's tokens or, where those do not, by assembling it.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{LineState, TokenKind, WordKind, without_size};
use crate::{
    Assembly, Diagnostic, Dialect, FileId, Files, Layout, Line, Options, Severity, SourceFile,
    Span, assemble,
};

/// The evidence of a line whose operation the dialect knows. A dialect's own signs are weighed
/// against this.
pub(super) const KNOWN_OPERATION: u32 = 2;
/// A lead of this much settles it.
const DECISIVE_LEAD: u32 = 10 * KNOWN_OPERATION;
/// Further lines of a file add nothing to the verdict.
pub(super) const MOST_LINES: usize = 5000;

impl Dialect {
    /// The dialect that a text's tokens point to. Plain 68000 code, which either of its dialects
    /// could hold, points to none.
    pub fn guess(text: &str) -> Option<Self> {
        match likeliest(&Self::ALL, [text])[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

pub struct Guess {
    pub dialect: Dialect,
    /// If another dialect fits as well and gives another program, the error that says so.
    pub ambiguity: Option<Diagnostic>,
}

/// Chooses among all dialects for the program whose main file is `main`. `preferred` wins if the
/// tokens suit it as well as any other. The dialect in `options` is ignored.
pub fn guess_dialect(
    main: &Path,
    preferred: Option<Dialect>,
    options: &Options,
    files: &dyn Files,
) -> Guess {
    let certain = |dialect| Guess { dialect, ambiguity: None };
    let source = files.text(main).map(|source| source.text).unwrap_or_default();
    let candidates = likeliest(&Dialect::ALL, [&*source]);
    if let Some(preferred) = preferred.filter(|preferred| candidates.contains(preferred)) {
        return certain(preferred);
    }
    if let [only] = candidates[..] {
        return certain(only);
    }

    let try_out = |&dialect: &Dialect| {
        let layout = Layout::Absolute;
        assemble(main, &Options { dialect, layout, bytes_only: false, ..options.clone() }, files)
    };
    let mut trials: Vec<_> = candidates.iter().map(try_out).collect();
    // The main file may be little more than a list of includes, which then hold the evidence.
    let files_read = trials.iter().map(|trial| &trial.files).max_by_key(|files| files.len());
    // The host's constants are written in the dialect of the trial, whichever that is.
    let is_evidence = |file: &&SourceFile| files.constants(&file.path).is_none();
    let texts = files_read.into_iter().flatten().filter(is_evidence).map(|file| &*file.text);
    let candidates = likeliest(&candidates, texts);
    trials.retain(|trial| candidates.contains(&trial.dialect));
    trials.sort_by_key(|trial| trial.errors().count());

    let best = &trials[0];
    let mut rivals = trials[1..].iter().filter(|trial| !trial.has_errors());
    let Some((rival, address)) =
        rivals.find_map(|rival| Some((rival, first_difference(best, rival)?)))
    else {
        return certain(best.dialect);
    };
    // A source that only one of the two finds fault with was written for the other.
    match (has_warnings(best), has_warnings(rival)) {
        (true, false) => certain(rival.dialect),
        (false, true) => certain(best.dialect),
        _ => Guess { dialect: best.dialect, ambiguity: Some(ambiguity(best, rival, address)) },
    }
}

/// The candidates with the most evidence in these texts, in their order.
fn likeliest<'t>(candidates: &[Dialect], texts: impl IntoIterator<Item = &'t str>) -> Vec<Dialect> {
    let mut tallies: Vec<_> = candidates.iter().map(|&dialect| Tally::new(dialect)).collect();
    let best = |tallies: &[Tally]| tallies.iter().map(|tally| tally.score).max().unwrap_or(0);
    'texts: for text in texts {
        tallies.iter_mut().for_each(|tally| tally.state = LineState::default());
        let lines = text.split(['\n', '\r', '\0']).filter(|line| !line.is_empty());
        for line in lines.take(MOST_LINES) {
            tallies.iter_mut().for_each(|tally| tally.add(line));
            let best = best(&tallies);
            if tallies.iter().filter(|tally| best - tally.score < DECISIVE_LEAD).count() == 1 {
                break 'texts;
            }
        }
    }
    let best = best(&tallies);
    tallies.iter().filter(|tally| tally.score == best).map(|tally| tally.dialect).collect()
}

/// The evidence for one dialect in the lines so far.
struct Tally {
    dialect: Dialect,
    state: LineState,
    score: u32,
    /// Directives whose names the source has defined, in lower case. A macro called `TEXT` is no
    /// sign of a dialect that has such a directive.
    redefined: FxHashSet<String>,
}

impl Tally {
    fn new(dialect: Dialect) -> Self {
        Self { dialect, state: LineState::default(), score: 0, redefined: FxHashSet::default() }
    }

    fn add(&mut self, line: &str) {
        let tokens = self.dialect.scan_line(line, &mut self.state);
        let mut has_operation = false;
        for token in &tokens {
            let word = token.text(line);
            match (token.kind, self.dialect.classify(word)) {
                (TokenKind::Label, Some(WordKind::Directive)) => {
                    self.redefined.insert(word.to_ascii_lowercase());
                }
                (TokenKind::Instruction | TokenKind::Directive, Some(_)) => {
                    let name = without_size(word).to_ascii_lowercase();
                    has_operation |= !self.redefined.contains(&name);
                }
                _ => {}
            }
        }
        self.score += (self.dialect.description().evidence)(line, &tokens);
        self.score += if has_operation { KNOWN_OPERATION } else { 0 };
    }
}

fn has_warnings(assembly: &Assembly) -> bool {
    assembly.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Warning)
}

/// The address at which two absolute programs first differ. Zeros count as gaps, since one
/// dialect stores them where another only reserves space.
fn first_difference(one: &Assembly, other: &Assembly) -> Option<u32> {
    fn stored(assembly: &Assembly) -> impl Iterator<Item = (u64, u8)> {
        let segments = assembly.program.segments().iter();
        let bytes = segments.flat_map(|it| (it.address.into()..).zip(it.bytes.iter().copied()));
        bytes.filter(|&(_, byte)| byte != 0)
    }
    let (mut one, mut other) = (stored(one), stored(other));
    loop {
        match (one.next(), other.next()) {
            (None, None) => return None,
            (left, right) if left == right => {}
            (left, right) => return left.into_iter().chain(right).map(|(at, _)| at as u32).min(),
        }
    }
}

fn ambiguity(best: &Assembly, rival: &Assembly, address: u32) -> Diagnostic {
    let [one, other] = [best, rival].map(|assembly| assembly.dialect.description());
    let first_line = Line { file: FileId::MAIN, number: 1 };
    let line = best.map.at(address).map_or(first_line, |entry| entry.site);
    let text = best.line_text(line).unwrap_or("").trim_end();
    let start = text.len() - text.trim_start().len();
    Diagnostic {
        severity: Severity::Error,
        span: Span { line, start: start as u32, end: text.len() as u32 },
        message: format!(
            "this source could be written for {} or for {}, which assemble it differently",
            one.title, other.title
        ),
        help: Some(format!(
            "choose with `--dialect {}` or `--dialect {}`, or with `dialect` in trap15.toml",
            one.name, other.name
        )),
        fix: None,
        via: Vec::new(),
    }
}
