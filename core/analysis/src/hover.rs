//! Help on whatever is under the pointer.

use std::ops::Range;

use trap15_asm::{Line, MapEntry, Symbol, SymbolKind, Token, TokenKind};
use trap15_cpu::disassembly::Flow;

use super::chip_writes::ChipWrite;
use super::colours::item_at;
use super::{Analysis, Cursor, Topic, reference};

/// How many instructions may lie between the load of a task's number and its trap.
const TASK_DISTANCE: usize = 24;
/// A long word fills two registers, and a constant may be stored in several.
const MOST_DECODED: usize = 3;
const MOST_COMMENT_LINES: usize = 16;

#[derive(Clone, Debug)]
pub struct Hover<'a> {
    /// The part of the line that it is about.
    pub bytes: Range<usize>,
    pub topic: Topic,
    /// So that a debugger can add the present value.
    pub symbol: Option<&'a Symbol>,
}

impl<'a> Analysis<'a> {
    pub fn hover(&self, cursor: &Cursor) -> Option<Hover<'a>> {
        let Token { bytes, kind } = self.token_at(cursor)?;
        let word = &cursor.text[bytes.clone()];
        // What a line assembled to says nothing about it once it has been edited.
        let built =
            self.line_of(cursor).filter(|&line| self.assembly.line_text(line) == Some(cursor.text));
        let task = || reference::task(self.target, self.task_on(built?)?);
        let written = || self.written_value(built?, cursor.text, bytes.start);
        if let Some((symbol, bytes)) = self.symbol_at(cursor) {
            let mut topic = self.describe(symbol);
            let is_value = kind == TokenKind::Symbol && symbol.section.is_none();
            let meaning = reference::chip_register(self.target, symbol.value, &symbol.name);
            let is_immediate = cursor.text[..bytes.start].ends_with('#');
            let meaning = meaning.filter(|_| !is_immediate || symbol.value > 0xFF);
            if let Some(meaning) =
                meaning.or_else(|| is_value.then(written).flatten()).or_else(|| {
                    // A task's registers and example would crowd out what is known of the symbol.
                    Some(Topic { rows: Vec::new(), ..task().filter(|_| is_value)? })
                })
            {
                topic.paragraphs.push(meaning.title);
                topic.paragraphs.extend(meaning.paragraphs);
                topic.rows.extend(meaning.rows);
            }
            return Some(Hover { bytes, topic, symbol: Some(symbol) });
        }
        let topic = match kind {
            TokenKind::Instruction => {
                let tasks = self.target.description().reference.tasks;
                let caller = tasks.and_then(|tasks| tasks.instruction.split(' ').next());
                let calls_task = caller.is_some_and(|caller| caller.eq_ignore_ascii_case(word));
                calls_task.then(task).flatten().or_else(|| self.operation(word, built))
            }
            TokenKind::Directive => self.operation(word, built),
            TokenKind::Number => task().or_else(|| self.number(word, written())),
            _ => None,
        };
        Some(Hover { bytes, topic: topic?, symbol: None })
    }

    fn operation(&self, word: &str, built: Option<Line>) -> Option<Topic> {
        let mut topic = reference::word(self.assembly.dialect, word)?;
        if let Some(cost) = built.and_then(|line| self.cost(line)) {
            let plural = if cost.length == 1 { "" } else { "s" };
            let mut text = format!("{} byte{plural}", cost.length);
            if let Some(cycles) = cost.cycles {
                text += &format!(", {}", reference::describe_cycles(cycles));
            }
            topic.rows.insert(0, ("This line".into(), text));
        }
        Some(topic)
    }

    /// What the value at this byte of a line means to the registers that it is written to.
    fn written_value(&self, line: Line, text: &str, byte: usize) -> Option<Topic> {
        let (mut writes, item) = (self.chip_writes(), item_at(text, byte));
        writes.retain(|it| it.register.is_some() && self.lines_of(it.source).any(|it| it == line));
        // In a copper list, both words of a move stand for it.
        let is_pointed_at = |it: &ChipWrite| match it.item.filter(|_| it.source.line == line) {
            Some(own) => own == item || it.source.item.width == 2 && own == item + 1,
            None => true,
        };
        writes.retain(is_pointed_at);
        let mut topic = Topic { group: "Numbers", ..Topic::default() };
        for ChipWrite { value, register, is_colour, .. } in writes.into_iter().take(MOST_DECODED) {
            let register = register?;
            let digits = register.bits as usize / 4;
            let title = format!("${value:0digits$X} in {}", register.name);
            if topic.title.is_empty() {
                topic.title = title;
                topic.paragraphs.push(register.help.into());
            } else {
                topic.rows.push(("And".into(), title));
            }
            topic.rows.extend(reference::decoded(register, value));
            let colour = || ("Colour".into(), self.target.gamut().describe(value));
            topic.rows.extend(is_colour.then(colour));
        }
        (!topic.title.is_empty()).then_some(topic)
    }

    fn number(&self, word: &str, written: Option<Topic>) -> Option<Topic> {
        let value = self.description().number(word)? as u32;
        let plain = || Topic { title: word.into(), group: "Numbers", ..Topic::default() };
        // The C64's first two registers have addresses that are also common values.
        let is_address = written.is_none() || value > 0xFF;
        let register = reference::chip_register(self.target, value, "").filter(|_| is_address);
        let mut topic = register.or(written).unwrap_or_else(plain);
        topic.rows.push(("Value".into(), format!("{value} = ${value:X} = %{value:b}")));
        Some(topic)
    }

    /// A symbol's value in a few characters.
    pub(super) fn value_of(&self, symbol: &Symbol) -> Option<String> {
        let (value, sections) = (symbol.value, self.assembly.program.sections());
        Some(match (symbol.kind, symbol.section.and_then(|at| sections.get(usize::from(at)))) {
            (SymbolKind::Macro | SymbolKind::Registers | SymbolKind::Valueless, _) => return None,
            (_, Some(section)) => format!("${value:X} in section {}", section.name),
            (SymbolKind::Label, None) => format!("${value:04X}"),
            (_, None) => format!("{} = ${value:X}", value as i32),
        })
    }

    fn describe(&self, symbol: &Symbol) -> Topic {
        let (kind, value) = match symbol.kind {
            SymbolKind::Label => ("label", "Address"),
            SymbolKind::Constant => ("constant", "Value"),
            SymbolKind::Variable => ("variable", "Last value"),
            SymbolKind::Registers => ("name for registers", ""),
            SymbolKind::Macro => ("macro", ""),
            SymbolKind::Valueless => ("name", ""),
        };
        let title = format!("{} ({kind})", symbol.name);
        let mut topic = Topic { title, group: "Symbols", ..Topic::default() };
        topic.rows.extend(self.value_of(symbol).map(|text| (value.into(), text)));
        if let Some(span) = symbol.definition {
            let file = self.assembly.file(span.line.file);
            let name = file.path.file_name().unwrap_or_default().display();
            let skipped = (span.line.number as usize).saturating_sub(MOST_COMMENT_LINES + 1);
            let lines: Vec<_> =
                file.text.lines().take(span.line.number as usize).skip(skipped).collect();
            if let Some((own, above)) = lines.split_last() {
                let (code, comment) = self.split_comment(own);
                topic.paragraphs.extend(self.comment_above(above));
                topic.paragraphs.extend(Some(comment.to_owned()).filter(|text| !text.is_empty()));
                let code: Vec<_> = code.split_whitespace().take(40).collect();
                topic.rows.push((format!("{name}:{}", span.line.number), code.join(" ")));
            }
        }
        topic
    }

    /// The code of a line, and the words of its comment.
    fn split_comment<'t>(&self, line: &'t str) -> (&'t str, &'t str) {
        let last = self.assembly.dialect.tokens(line).pop();
        let comment = last.filter(|token| token.kind == TokenKind::Comment);
        let (code, comment) = line.split_at(comment.map_or(line.len(), |token| token.bytes.start));
        let is_decoration =
            |character: char| character.is_whitespace() || "*;/=-".contains(character);
        (code, comment.trim_start_matches(is_decoration).trim_end_matches(is_decoration))
    }

    /// The block of comment lines that ends `lines`, without its rules and borders.
    fn comment_above(&self, lines: &[&str]) -> Option<String> {
        let split = lines.iter().rev().take_while(|line| !line.trim().is_empty());
        let comments = split
            .map(|line| self.split_comment(line))
            .take_while(|(code, _)| code.trim().is_empty());
        let mut words: Vec<_> =
            comments.map(|(_, words)| words).filter(|words| !words.is_empty()).collect();
        words.reverse();
        (!words.is_empty()).then(|| words.join("\n"))
    }

    /// The task that `line` calls with `TRAP #15`, or whose number it loads for such a trap.
    fn task_on(&self, line: Line) -> Option<u8> {
        let tasks = self.target.description().reference.tasks?;
        let entries = self.assembly.map.entries();
        let here = entries.element_offset(self.assembly.map.on_line(line).next()?)?;
        let is_trap = |entry: &MapEntry| self.bytes_of(entry) == tasks.code;
        let trap = here + entries[here..].iter().take(TASK_DISTANCE).position(is_trap)?;
        for load in (trap.saturating_sub(TASK_DISTANCE)..trap).rev() {
            let bytes = self.bytes_of(&entries[load]);
            if let Some(task) = (tasks.number_loaded_by)(bytes) {
                return (here == trap || here == load).then_some(task);
            }
            let instruction = self.decode(&entries[load], bytes)?;
            let changes_number = instruction.text.to_ascii_lowercase().ends_with(tasks.register);
            if changes_number || !matches!(instruction.flow, Flow::Next | Flow::Branch { .. }) {
                break;
            }
        }
        None
    }
}
