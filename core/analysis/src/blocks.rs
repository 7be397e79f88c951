//! Where blocks open and close on a line: a dialect's words for that, and braces.

use trap15_asm::{Structure, Token, TokenKind, is_among, without_size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Braces,
    /// An index into [`Structure::blocks`].
    Words(usize),
}

/// A word such as `ELSE` is a close and then an open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockEdge {
    Open(BlockKind),
    Close(BlockKind),
}

/// The characters of a line that are in no token, each with its offset.
pub fn punctuation<'a>(line: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = (usize, u8)> {
    let starts = [0].into_iter().chain(tokens.iter().map(|token| token.bytes.end));
    let ends = tokens.iter().map(|token| token.bytes.start).chain([line.len()]);
    starts.zip(ends).flat_map(|(start, end)| start..end).map(|at| (at, line.as_bytes()[at]))
}

/// The directive that a line's statement begins with, without its size, or nothing.
pub fn operation<'a>(line: &'a str, tokens: &[Token]) -> &'a str {
    let mut code = tokens.iter().filter(|token| token.kind != TokenKind::Comment);
    match (code.next(), code.next()) {
        (Some(first), _) if first.kind == TokenKind::Directive => without_size(first.text(line)),
        (Some(first), Some(second))
            if first.kind == TokenKind::Label && second.kind == TokenKind::Directive =>
        {
            without_size(second.text(line))
        }
        _ => "",
    }
}

pub fn edges(structure: &Structure, line: &str, tokens: &[Token]) -> Vec<BlockEdge> {
    let (word, mut edges) = (operation(line, tokens), Vec::new());
    // A block's end may stand in the first column, where it is scanned as a label.
    let lone_label = match tokens {
        [label] | [label, Token { kind: TokenKind::Comment, .. }]
            if label.kind == TokenKind::Label && !line[label.bytes.end..].starts_with(':') =>
        {
            label.text(line)
        }
        _ => "",
    };
    for (index, block) in structure.blocks.iter().enumerate() {
        let (kind, divides) = (BlockKind::Words(index), is_among(word, block.middle));
        let closes = divides || is_among(word, block.close) || is_among(lone_label, block.close);
        edges.extend(closes.then_some(BlockEdge::Close(kind)));
        edges.extend((divides || is_among(word, block.open)).then_some(BlockEdge::Open(kind)));
    }
    if structure.has_braces {
        edges.extend(punctuation(line, tokens).filter_map(|(_, sign)| match sign {
            b'{' => Some(BlockEdge::Open(BlockKind::Braces)),
            b'}' => Some(BlockEdge::Close(BlockKind::Braces)),
            _ => None,
        }));
    }
    edges
}
