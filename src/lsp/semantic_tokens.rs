//! The parts of each line, for an editor that has no grammar to colour them by.

use lsp_types::{Range, SemanticToken, SemanticTokenType, SemanticTokens, SemanticTokensLegend};
use trap15_analysis::lines_with_ends;
use trap15_asm::{Dialect, LineState, TokenKind};

/// The protocol's own types only, since those are what colour schemes know.
const TYPES: [(TokenKind, SemanticTokenType); 9] = [
    (TokenKind::Label, SemanticTokenType::FUNCTION),
    (TokenKind::Instruction, SemanticTokenType::KEYWORD),
    (TokenKind::Directive, SemanticTokenType::MACRO),
    (TokenKind::MacroCall, SemanticTokenType::METHOD),
    (TokenKind::Register, SemanticTokenType::TYPE),
    (TokenKind::Symbol, SemanticTokenType::VARIABLE),
    (TokenKind::Number, SemanticTokenType::NUMBER),
    (TokenKind::String, SemanticTokenType::STRING),
    (TokenKind::Comment, SemanticTokenType::COMMENT),
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(|(_, name)| name).into(),
        token_modifiers: Vec::new(),
    }
}

/// The tokens of the lines that `range` touches, or of all. Each is placed from the one before.
pub fn of(dialect: Dialect, text: &str, range: Option<Range>) -> SemanticTokens {
    let (first, last) = range.map_or((0, u32::MAX), |range| (range.start.line, range.end.line));
    let kinds = TYPES.map(|(kind, _)| kind);
    let (mut data, mut previous_line) = (Vec::new(), 0);
    let lines = || lines_with_ends(text).map(|(line, _)| line);
    let mut state = dialect.state_after(LineState::default(), lines().take(first as usize));
    let lines = lines().zip(0..).skip(first as usize);
    for (line, number) in lines.take_while(|&(_, number)| number <= last) {
        let units = |bytes| str::encode_utf16(&line[bytes]).count() as u32;
        let mut previous_start = 0;
        for token in dialect.scan_line(line, &mut state) {
            data.push(SemanticToken {
                delta_line: number - std::mem::replace(&mut previous_line, number),
                delta_start: units(previous_start..token.bytes.start),
                length: units(token.bytes.clone()),
                token_type: kinds.iter().take_while(|&&kind| kind != token.kind).count() as u32,
                token_modifiers_bitset: 0,
            });
            previous_start = token.bytes.start;
        }
    }
    SemanticTokens { result_id: None, data }
}
