//! The stretches of a text that an editor can fold away.

use trap15_asm::{Structure, Token, TokenKind, is_among};

use crate::blocks::{self, BlockEdge, BlockKind};
use crate::{Language, ScanState};

/// A shorter comment is not worth folding.
const LEAST_COMMENT_LINES: usize = 3;

/// Lines are counted from 0. The first stays in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub first: usize,
    pub last: usize,
    pub is_comment: bool,
}

/// What a line may have begun.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Region {
    Block(BlockKind),
    /// What follows a global label or a table's name, up to the next.
    Section,
}

#[derive(Default)]
struct FoldFinder {
    folds: Vec<Fold>,
    open: Vec<(Region, usize)>,
    last_code: usize,
    comment_start: Option<usize>,
}

/// Blocks, routines and long comments, in order, and at most one for each first line. A block's last
/// line stays in view too, since it may begin another.
pub fn folds<T: AsRef<str>>(language: Language, lines: impl IntoIterator<Item = T>) -> Vec<Fold> {
    let (mut finder, mut state, mut count) = (FoldFinder::default(), ScanState::default(), 0);
    for line in lines {
        let (line, was_in_comment) = (line.as_ref(), state.is_in_comment());
        let tokens = language.scan_line(line, &mut state);
        let is_blank = line.trim().is_empty();
        let is_comment = match &tokens[..] {
            [only] => only.kind == TokenKind::Comment && line[..only.bytes.start].trim().is_empty(),
            _ => is_blank && was_in_comment,
        };
        if is_comment {
            finder.comment_start.get_or_insert(count);
        } else {
            finder.end_comment(count);
        }
        if !is_comment && !is_blank {
            finder.read_code(language, count, line, &tokens);
        }
        count += 1;
    }
    finder.end_comment(count);
    finder.end_section();
    let mut folds = finder.folds;
    folds.retain(|fold| fold.last > fold.first);
    folds.sort_by_key(|fold| (fold.first, std::cmp::Reverse(fold.last)));
    folds.dedup_by_key(|fold| fold.first);
    folds
}

impl FoldFinder {
    fn read_code(&mut self, language: Language, number: usize, line: &str, tokens: &[Token]) {
        let structure = language.structure();
        let edges = blocks::edges(structure, line, tokens);
        let is_section = begins_section(language, line, tokens);
        if is_section || ends_text(structure, line, tokens) {
            self.end_section();
        }
        if is_section && edges.is_empty() {
            self.open.push((Region::Section, number));
        }
        for edge in edges {
            match edge {
                BlockEdge::Open(kind) => self.open.push((Region::Block(kind), number)),
                BlockEdge::Close(kind) => self.close(kind, number),
            }
        }
        self.last_code = number;
    }

    fn close(&mut self, kind: BlockKind, number: usize) {
        let innermost = self.open.iter().rev().find(|(region, _)| *region != Region::Section);
        if innermost.is_some_and(|(region, _)| *region == Region::Block(kind)) {
            self.end_section();
            let first = self.open.pop().map_or(number, |(_, first)| first);
            self.folds.push(Fold { first, last: number.saturating_sub(1), is_comment: false });
        }
    }

    /// The comment above the next routine is not part of this one.
    fn end_section(&mut self) {
        if let Some((_, first)) = self.open.pop_if(|(region, _)| *region == Region::Section) {
            self.folds.push(Fold { first, last: self.last_code, is_comment: false });
        }
    }

    fn end_comment(&mut self, next: usize) {
        if let Some(first) = self.comment_start.take().filter(|it| next - it >= LEAST_COMMENT_LINES)
        {
            self.folds.push(Fold { first, last: next - 1, is_comment: true });
        }
    }
}

fn ends_text(structure: &Structure, line: &str, tokens: &[Token]) -> bool {
    is_among(blocks::operation(line, tokens), structure.end_words)
}

fn begins_section(language: Language, line: &str, tokens: &[Token]) -> bool {
    let Some(first) = tokens.first() else { return false };
    let name = first.text(line);
    let Some(dialect) = language.dialect() else {
        return first.kind == TokenKind::Directive && name.starts_with('[');
    };
    let names = &dialect.description().names;
    first.kind == TokenKind::Label
        && name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !name.ends_with(names.local_suffixes)
        && !name.contains('\\')
}
