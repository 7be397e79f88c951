//! Reads lines from files and macro bodies, and skips the blocks that are not assembled.

use std::ops::Range;

use super::Assembler;
use super::cursor::{Cursor, Word};
use super::head::operation_of;
use super::macros::{Call, Macro, Rewriter};
use crate::engine::{Origin, Problem, Result, Shown};
use crate::{ExpansionKind, FileId, Line};

/// Whether to go on reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    ExitMacro,
    End,
    /// An `ORG` has shown that the program is not relocatable.
    RestartAbsolute,
}

/// A word's part in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Open,
    Middle,
    Close,
}

pub(super) struct OpenCondition {
    origin: Origin,
    /// One of its branches has been assembled.
    taken: bool,
}

/// Lines waiting to be read: a file, or a block of one.
#[derive(Clone)]
pub struct Frame<'t> {
    file: &'t str,
    range: Range<usize>,
    next: Line,
    /// The call whose arguments go into the lines.
    pub call: Option<&'t Call<'t>>,
}

impl<'t> Frame<'t> {
    #[inline]
    pub(super) fn next_line(&mut self) -> Option<(&'t str, Line)> {
        let rest = self.file.get(self.range.clone()).filter(|rest| !rest.is_empty())?;
        let len = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        self.range.start += len + 1;
        let line = self.next;
        self.next.number += 1;
        Some((rest[..len].strip_suffix('\r').unwrap_or(&rest[..len]), line))
    }

    pub fn next_starts_with(&self, character: char) -> bool {
        self.file.get(self.range.clone()).is_some_and(|rest| rest.starts_with(character))
    }

    /// Moves to the line that divides or closes the block being read, and leaves it unread.
    /// Gives the block, with any label on that line, or `None` if the lines run out. With
    /// `unindented`, the closing word may stand alone in the first column.
    fn skip_block(
        &mut self,
        role: impl Fn(&str) -> Option<Bracket>,
        unindented: bool,
    ) -> Option<Self> {
        let block = self.clone();
        let mut depth = 0u32;
        loop {
            let (start, number) = (self.range.start, self.next);
            let (text, _) = self.next_line()?;
            let mut operation = operation_of(text);
            if unindented && operation.is_empty() && !text.contains(':') {
                operation = Cursor::new(text).word();
            }
            match role(operation.text) {
                Some(Bracket::Open) => depth += 1,
                Some(Bracket::Close) if depth > 0 => depth -= 1,
                Some(_) if depth == 0 => {
                    (self.range.start, self.next) = (start, number);
                    let label = text[..operation.columns.start as usize].trim_ascii_end();
                    return Some(Self { range: block.range.start..start + label.len(), ..block });
                }
                _ => {}
            }
        }
    }
}

/// A dialect's statements, and how lines reach them.
pub trait Language<'e, 'a: 'e>: Sized {
    fn assembler(&mut self) -> &mut Assembler<'e, 'a>;

    /// Assembles one line. It may take further lines from `frame`.
    fn statement(&mut self, line: &str, frame: &mut Frame) -> Result<()>;

    /// Writes a line of a macro with the call's arguments put in. Returns whether it did; a
    /// line that would not change need not be written.
    fn substitute(&mut self, line: &str, call: &Call, out: &mut Rewriter) -> Result<bool>;

    fn read(&mut self, mut frame: Frame) {
        let mut rewriter = self.assembler().rewriter();
        while let Some(line) = self.next_line(&mut frame, &mut rewriter) {
            let outcome = line.and_then(|line| self.statement(line, &mut frame));
            let asm = self.assembler();
            asm.engine.check(outcome);
            let spent = asm.engine.budget.spend(
                std::mem::take(&mut asm.formulas.work) + std::mem::take(&mut asm.symbols.work),
            );
            asm.engine.check(spent);
            if asm.flow != Flow::Continue || asm.engine.stopped() {
                if asm.flow == Flow::End && frame.call.is_none() {
                    asm.look_past_end(frame);
                }
                break;
            }
        }
    }

    /// Makes the next line the current one, and gives its text.
    #[inline]
    fn next_line<'l, 't: 'l>(
        &mut self,
        frame: &mut Frame<'t>,
        rewriter: &'l mut Rewriter,
    ) -> Option<Result<&'l str>> {
        let (text, line) = frame.next_line()?;
        rewriter.begin(line);
        let substituted =
            frame.call.map_or(Ok(false), |call| self.substitute(text, call, rewriter));
        let asm = self.assembler();
        let rewritten = matches!(substituted, Ok(true));
        if frame.call.is_some() {
            asm.positions = rewriter.take_positions();
        }
        let text = if rewritten { rewriter.text() } else { text };
        let begun = asm.engine.begin(line, text);
        asm.engine.at.rewritten = rewritten;
        Some(begun.and(substituted).map(|_| text))
    }

    fn read_file(&mut self, file: FileId) {
        let text = self.assembler().engine.sources.file(file).text.clone();
        let range = self.assembler().engine.sources.body(file);
        self.assembler().reserve(range.len());
        let next = Line { file, number: 1 + text[..range.start].matches('\n').count() as u32 };
        self.read(Frame { file: &text, range, next, call: None });
    }

    /// Reads a file in the place of the current line. `name` is as written.
    fn include(&mut self, file: FileId, name: &str) -> Result<()> {
        let asm = self.assembler();
        asm.engine.budget.spend(asm.engine.sources.file(file).text.len() / 16)?;
        let caller = asm.engine.enter(ExpansionKind::Include, name.into())?;
        self.read_file(file);
        self.assembler().engine.leave(caller);
        Ok(())
    }

    fn expand(&mut self, call: &Call) -> Result<()> {
        let asm = self.assembler();
        let Macro { name, body, first_line } = asm.macros[call.definition as usize].clone();
        let text = asm.engine.sources.file(first_line.file).text.clone();
        if let Some(row) = asm.engine.row() {
            row.macro_depth += 1;
        }
        let (caller, open_conditions) =
            (asm.engine.enter(ExpansionKind::Macro, name)?, asm.conditions.len());
        self.read(Frame { file: &text, range: body, next: first_line, call: Some(call) });
        let asm = self.assembler();
        asm.engine.leave(caller);
        if asm.flow == Flow::ExitMacro {
            asm.flow = Flow::Continue;
            asm.conditions.truncate(open_conditions);
        }
        Ok(())
    }
}

impl Assembler<'_, '_> {
    /// Takes the lines up to the block's closing word, and that line too.
    pub fn take_block<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        closer: &str,
        role: impl Fn(&str) -> Option<Bracket>,
    ) -> Result<Frame<'t>> {
        let (opening, mut lines) = (self.engine.at, frame.clone());
        let block = self.skip_block(frame, role, self.rules.unindented_block_ends)?;
        frame.next_line();
        lines.range.end = frame.range.start.min(frame.range.end);
        while self.engine.row().is_some()
            && let Some((text, line)) = lines.next_line()
        {
            self.engine.begin(line, text)?;
        }
        self.engine.at = opening;
        block.ok_or_else(|| {
            Problem::error(format!("this block has no {closer}"))
                .help(format!("{closer} must not start in the first column"))
        })
    }

    /// Takes the lines up to `ENDM` as a macro. Without a name they are only skipped.
    pub fn take_macro(&mut self, name: Result<Word>, frame: &mut Frame) -> Result<()> {
        let role = |word: &str| word.eq_ignore_ascii_case("endm").then_some(Bracket::Close);
        let body = self.take_block(frame, "ENDM", role)?;
        self.define_macro(name?, body.range, body.next)
    }

    fn skip_block<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        role: impl Fn(&str) -> Option<Bracket>,
        unindented: bool,
    ) -> Result<Option<Frame<'t>>> {
        let (start, first) = (frame.range.start, frame.next.number);
        let block = frame.skip_block(role, unindented);
        self.engine
            .budget
            .spend((frame.range.start - start) / 4 + 8 * (frame.next.number - first) as usize)?;
        Ok(block)
    }

    /// Opens a conditional block. One whose condition has an error is skipped.
    pub fn open_condition(
        &mut self,
        holds: Result<bool>,
        frame: &mut Frame,
        role: impl Fn(&str) -> Option<Bracket>,
    ) -> Result<()> {
        self.conditions.push(OpenCondition { origin: self.engine.at, taken: false });
        self.branch(|_| holds, frame, role)
    }

    /// Starts a branch of the open block. `holds` is asked only if no other was taken.
    pub fn branch(
        &mut self,
        holds: impl FnOnce(&mut Self) -> Result<bool>,
        frame: &mut Frame,
        role: impl Fn(&str) -> Option<Bracket>,
    ) -> Result<()> {
        let taken = self
            .conditions
            .last()
            .ok_or_else(|| Problem::error("there is no open IF for this"))?
            .taken;
        let holds = if taken { Ok(false) } else { holds(self) };
        if let Some(open) = self.conditions.last_mut() {
            open.taken |= !matches!(holds, Ok(false));
        }
        self.engine.show(Shown::Condition(matches!(holds, Ok(true))));
        if !matches!(holds, Ok(true)) && self.skip_block(frame, role, false)?.is_none() {
            self.conditions.pop();
            let problem =
                Problem::warning("this block has no ENDC, so all that follows it is skipped");
            self.engine.report(problem.help("ENDC must not start in the first column"));
        }
        holds.map(drop)
    }

    /// Returns whether a block was open.
    pub fn close_condition(&mut self) -> bool {
        self.conditions.pop().is_some()
    }

    /// Warns of the conditional blocks that were assembled but never closed.
    pub fn report_open_conditions(&mut self) {
        for open in std::mem::take(&mut self.conditions) {
            if self.flow == Flow::Continue {
                self.engine.report_at(open.origin, Problem::warning("this block has no ENDC"));
            }
        }
    }

    pub fn exit_macro(&mut self, frame: &Frame) -> Result<()> {
        frame.call.ok_or_else(|| Problem::error("MEXIT can be used only in a macro"))?;
        self.flow = Flow::ExitMacro;
        Ok(())
    }
}
