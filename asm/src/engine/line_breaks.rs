//! Finds statements that are lost behind a character which some editors show as a line end.

use super::limits::MESSAGES;
use super::{Columns, Engine, Origin, Problem};
use crate::{Dialect, Line, LineState, Token, TokenKind};

const FALSE_BREAKS: [char; 7] = ['\0', '\u{B}', '\u{C}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

impl Engine<'_> {
    pub(super) fn report_false_line_breaks(&mut self) {
        let dialect = self.options.dialect;
        for file in self.sources.source_ids().collect::<Vec<_>>() {
            let (text, body) = (self.sources.file(file).text.clone(), self.sources.body(file));
            if !may_have_false_break(text[body.clone()].as_bytes()) {
                continue;
            }
            let first_number = 1 + text[..body.start].matches('\n').count() as u32;
            let mut state = LineState::default();
            let lines = text[body].lines().zip(first_number..);
            let problems = lines.filter_map(|(line, number)| {
                let before = state;
                state = dialect.state_after(state, [line]);
                let has_break = line.contains(FALSE_BREAKS) && !state.in_block_comment;
                has_break.then(|| lost_statement(dialect, line, before))?.map(|it| (number, it))
            });
            for (number, problem) in problems.take(MESSAGES) {
                let line = Line { file, number };
                self.report_at(Origin { line, ..Origin::default() }, problem);
            }
        }
    }
}

/// A quick test of a whole file. It has no branches, so that it compiles to vector instructions.
fn may_have_false_break(text: &[u8]) -> bool {
    let pairs = text.iter().zip(text.iter().skip(1));
    pairs.fold(false, |found, (&byte, &next)| {
        let is_control = (byte == 0) | (byte == 0x0B) | (byte == 0x0C);
        let is_lone_return = (byte == b'\r') & (next != b'\n');
        let is_unicode = (byte == 0xC2) & (next == 0x85) | (byte == 0xE2) & (next == 0x80);
        found | is_control | is_lone_return | is_unicode
    })
}

/// The problem with a line in which what follows a false break would be code on a line of its own,
/// but is not read as code here.
fn lost_statement(dialect: Dialect, line: &str, mut state: LineState) -> Option<Problem> {
    let is_code = |token: &Token| token.kind != TokenKind::Comment;
    let tokens = dialect.scan_line(line, &mut state);
    let code_end = tokens.into_iter().rfind(is_code).map_or(0, |token| token.bytes.end);
    let mut start = code_end;
    let mut pieces = line[code_end..].split_inclusive(FALSE_BREAKS);
    let mut before = pieces.next()?;
    for piece in pieces {
        start += before.len();
        let mut backwards = std::mem::replace(&mut before, piece).chars().rev();
        let (false_break, previous) = (backwards.next()?, backwards.next());
        // Text that was converted to UTF-8 twice has U+0085 in the middle of letters such as Å.
        if false_break == '\u{85}' && previous.is_some_and(|previous| !previous.is_ascii()) {
            continue;
        }
        let tokens = dialect.tokens(piece.trim_end_matches(FALSE_BREAKS));
        if !tokens.iter().any(is_code) {
            continue;
        }
        let message = format!(
            "the character U+{:04X} looks like a line end but is none, so this is not assembled",
            u32::from(false_break)
        );
        let is_statement = tokens.iter().any(|token| token.kind.is_built_in_operation());
        let problem =
            if is_statement { Problem::error(message) } else { Problem::warning(message) };
        let columns = Columns::new(start - false_break.len_utf8(), line.len());
        return Some(problem.help("replace it with an ordinary line end").at(columns));
    }
    None
}
