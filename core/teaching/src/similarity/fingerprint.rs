//! What is left of a source without its names, comments and layout.

use std::hash::Hasher;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::{FxHashSet, FxHasher};
use trap15_asm::{Dialect, LineState, TokenKind, parse_number, without_size};
use trap15_checks::Grader;
use trap15_files::{SharedFiles, is_source, slashed};
use trap15_project::{Settings, TextFile};

use crate::files_at;
use crate::handout::public_files;

/// The statements in a passage. Any two programs have shorter runs in common.
pub const PASSAGE_LENGTH: usize = 4;
/// Of one submission's sources, in bytes. Anything larger is data.
const MAX_TEXT: usize = 2 << 20;
/// How many lines tell the dialect of a source whose name does not.
const SAMPLE_LINES: usize = 200;

/// The code that every student was given, and how sources are read.
pub struct Starter {
    passages: FxHashSet<u64>,
    settings: Settings,
}

/// One student's sources.
#[derive(Default)]
pub struct Work {
    /// Names and texts.
    pub(super) files: Vec<(String, String)>,
    /// Every run of [`PASSAGE_LENGTH`] statements that is not in the starter.
    pub(super) passages: Vec<Passage>,
}

pub(super) struct Passage {
    pub hash: u64,
    pub file: usize,
    /// Counted from 0.
    pub lines: RangeInclusive<usize>,
}

impl Starter {
    /// The assignment's own sources, those that go with every submission, and those in or under
    /// `also`.
    pub fn read(
        files: &SharedFiles,
        grader: &Grader,
        also: &[PathBuf],
        settings: &Settings,
    ) -> Result<Self> {
        let mut paths: Vec<_> =
            grader.teacher_files().all().iter().map(|it| it.path.clone()).collect();
        if let Some(assignment) = &grader.script.assignment {
            paths.extend(public_files(files, assignment)?);
        }
        for path in also {
            paths.extend(files_at(files, path)?);
        }
        let mut starter = Self { passages: FxHashSet::default(), settings: settings.clone() };
        for path in paths.into_iter().filter(|path| is_source(path)) {
            let bytes = files.read_limited(&path)?;
            let work = starter.fingerprint(&[(path, bytes)]);
            starter.passages.extend(work.passages.iter().map(|passage| passage.hash));
        }
        Ok(starter)
    }

    pub fn fingerprint(&self, sources: &[(PathBuf, Vec<u8>)]) -> Work {
        let (mut work, mut room) = (Work::default(), MAX_TEXT);
        for (path, bytes) in sources {
            let Some(left) = room.checked_sub(bytes.len()) else { continue };
            let Ok(TextFile { text, .. }) =
                TextFile::decode(bytes, self.settings.encoding.unwrap_or_default())
            else {
                continue;
            };
            let dialect = self.settings.dialect.unwrap_or_else(|| dialect_of(path, &text));
            let (statements, file) = (statements(dialect, &text), work.files.len());
            let passages = statements.windows(PASSAGE_LENGTH).map(|run| {
                let mut hasher = FxHasher::default();
                run.iter().for_each(|&(_, hash)| hasher.write_u64(hash));
                Passage { hash: hasher.finish(), file, lines: run[0].0..=run[run.len() - 1].0 }
            });
            work.passages.extend(passages.filter(|it| !self.passages.contains(&it.hash)));
            work.files.push((slashed(path), text));
            room = left;
        }
        work
    }
}

fn dialect_of(path: &Path, text: &str) -> Dialect {
    let instructions = |dialect: &Dialect| {
        let tokens = text.lines().take(SAMPLE_LINES).flat_map(|line| dialect.tokens(line));
        tokens.filter(|token| token.kind == TokenKind::Instruction).count()
    };
    let best = || Dialect::ALL.into_iter().rev().max_by_key(instructions).unwrap_or_default();
    Dialect::from_extension(path).unwrap_or_else(best)
}

/// The line and the hash of each instruction or macro call. Directives are left out: constants and
/// variables can stand in any order.
fn statements(dialect: Dialect, text: &str) -> Vec<(usize, u64)> {
    let mut state = LineState::default();
    let statement = |(number, line): (usize, &str)| {
        let tokens = dialect.scan_line(line, &mut state);
        let is_operation = |kind| matches!(kind, TokenKind::Instruction | TokenKind::MacroCall);
        let first = tokens.iter().position(|token| is_operation(token.kind))?;
        let (mut form, mut end) = (String::new(), tokens[first].bytes.start);
        let mut code_end = line.len();
        for token in &tokens[first..] {
            if token.kind == TokenKind::Comment {
                code_end = token.bytes.start;
                break;
            }
            form += line.get(end..token.bytes.start).unwrap_or_default();
            let text = token.text(line);
            match token.kind {
                // A size that is the default anyway, or that of a branch, is only spelling.
                TokenKind::Instruction => match text.to_lowercase().rsplit_once('.') {
                    Some((_, "w" | "s")) => form += without_size(text),
                    _ => form += text,
                },
                // Swapping registers is renaming too.
                TokenKind::Register if text.eq_ignore_ascii_case("sp") => form.push('a'),
                TokenKind::Register => form.extend(text.chars().filter(|it| !it.is_ascii_digit())),
                TokenKind::Number => form.extend(parse_number(text).map(|it| it.to_string())),
                _ => form.push('_'),
            }
            end = token.bytes.end;
        }
        form += line.get(end..code_end).unwrap_or_default();
        form.retain(|character| !character.is_whitespace());
        let mut hasher = FxHasher::default();
        hasher.write(form.to_lowercase().as_bytes());
        Some((number, hasher.finish()))
    };
    text.lines().enumerate().filter_map(statement).collect()
}
