//! The dialect of EASy68K 5.16. It gives the same bytes wherever that assembler's are right.

mod description;
mod directives;
mod macros;
mod select;
mod structured;

use std::sync::LazyLock;

pub use description::DESCRIPTION;

use super::WordKind;
use crate::encode::m68000::{Mnemonic, Strictness, mnemonics};
use crate::engine::{Engine, Problem, Result};
use crate::motorola::{
    Area, Assembler, Binary, Call, Cursor, Flow, Frame, Head, Keywords, Language, Operator,
    Rewriter, Rules,
};
use crate::{Address, FileId, Layout, MemoryType, Symbol, without_size};
use directives::{DIRECTIVES, Directive};
use structured::{CONTROLS, Control, Structures};

static RULES: Rules = Rules {
    strictness: Strictness::Strict,
    relaxes: false,
    select: select::select,
    short_register_ranges: false,
    optional_pc_displacement: false,

    equals_sign_defines: false,
    double_colon_exports: false,
    comment_may_touch_label: false,
    operands_may_touch_operation: false,
    unindented_block_ends: false,
    marked_operations: false,

    at_sign_in_names: false,
    dots_in_names: false,
    accents_in_names: false,
    dollar_ends_local_names: false,
    qualified_local_names: false,
    spaces_in_bracketed_names: true,
    significant_length: Some(33),
    case_sensitive: false,
    any_definition_ends_local_scope: true,
    macro_labels_keep_local_scope: true,
    set_may_redefine_constants: true,
    macros_may_be_redefined: false,
    checks_unused_constants: true,

    operator,
    prefixes: b"(-~",

    quotes: b"'",
    // That is the simulator's font, which should show what the editor does.
    unicode_strings: &encoding_rs::WINDOWS_1252_INIT,
    short_strings_are_numbers: false,
    pads_three_characters: true,
    empty_character_constants: false,
    spaced_data_lists: true,
};

/// The bitwise operators share one level, above multiplication.
fn operator(first: u8, second: u8) -> Option<Operator> {
    Some(match (first, second) {
        (b'+', _) => (Binary::Add, 1, 1),
        (b'-', _) => (Binary::Subtract, 1, 1),
        (b'*', _) => (Binary::Multiply, 1, 2),
        (b'/', _) => (Binary::Divide, 1, 2),
        (b'\\', _) => (Binary::Remainder, 1, 2),
        (b'&', _) => (Binary::And, 1, 3),
        (b'!' | b'|', _) => (Binary::Or, 1, 3),
        (b'^', _) => (Binary::Xor, 1, 3),
        (b'<', b'<') => (Binary::ShiftLeft, 2, 4),
        (b'>', b'>') => (Binary::ShiftRightLogical, 2, 4),
        _ => return None,
    })
}

#[derive(Clone, Copy)]
enum Operation {
    Instruction(Mnemonic),
    Directive(Directive),
    Control(Control),
}

impl Operation {
    fn kind(self) -> WordKind {
        match self {
            Self::Instruction(_) | Self::Directive(Directive::Simhalt) => WordKind::Mnemonic,
            Self::Directive(_) => WordKind::Directive,
            Self::Control(_) => WordKind::Keyword,
        }
    }
}

static OPERATIONS: LazyLock<Keywords<Operation>> = LazyLock::new(|| {
    let instructions = mnemonics().map(|(name, mnemonic)| (name, Operation::Instruction(mnemonic)));
    let directives =
        DIRECTIVES.iter().map(|&(name, directive)| (name, Operation::Directive(directive)));
    let controls = CONTROLS.iter().map(|&(name, control)| (name, Operation::Control(control)));
    instructions.chain(directives).chain(controls).collect()
});

fn assemble(engine: &mut Engine) -> Vec<Symbol> {
    let mut layout = engine.options.layout;
    loop {
        if let Some(listing) = &mut engine.listing {
            listing.macro_expansions = false;
        }
        engine.output.program.fill = 0xFF;
        let asm = Assembler::new(engine, &RULES, layout, section(0));
        let mut reader = Easy68k { asm, structures: Structures::default() };
        reader.read_program();
        if reader.asm.flow != Flow::RestartAbsolute {
            let symbols = reader.asm.finish();
            // A program whose ORG was set aside may turn out to need it.
            if engine.output.program.origin.is_none() || engine.reporter.errors() == 0 {
                return symbols;
            }
        }
        engine.restart();
        layout = Layout::Absolute;
    }
}

/// The dialect cannot say which memory a section needs, so on the Amiga all go where the
/// custom chips can reach them.
fn section(number: i32) -> Area {
    Area { name: number.to_string(), memory: MemoryType::Chip, ..Area::default() }
}

struct Easy68k<'e, 'a> {
    asm: Assembler<'e, 'a>,
    structures: Structures,
}

impl Easy68k<'_, '_> {
    fn read_program(&mut self) {
        if !self.asm.engine.options.modules.is_empty() {
            let problem = Problem::error("the EASy68K dialect cannot join separate modules");
            self.asm.engine.report(problem.help("INCLUDE the other files instead"));
        }
        self.asm.begin_module();
        self.read_file(FileId::MAIN);
        self.asm.report_open_conditions();
        self.report_open_structures();
        if self.asm.flow == Flow::Continue && !self.asm.areas.is_relocatable() {
            let problem = Problem::warning("there is no END, so the program starts at address 0");
            self.asm
                .engine
                .report(problem.help("finish the main file with END and the label to start at"));
            self.asm.engine.output.program.start = Some(Address::absolute(0));
        }
    }

    /// Puts the line's label, if it has one, at the location counter.
    fn label(&mut self, head: &Head) -> Result<()> {
        head.label.map_or(Ok(()), |label| self.asm.define_label(label))
    }

    fn aligned_label(&mut self, head: &Head) -> Result<()> {
        self.asm.align_to_word()?;
        self.label(head)
    }

    /// Obeys the comments that speak to the simulator, and keeps the banners of included files
    /// out of the listing.
    fn comment(&mut self, cursor: &Cursor) -> Result<()> {
        const MARK: &str = "*[sim68k]";
        let text = cursor.rest();
        let Some((_, command)) =
            text.split_at_checked(MARK.len()).filter(|(mark, _)| mark.eq_ignore_ascii_case(MARK))
        else {
            let is_banner = cursor.line.starts_with('*') && self.asm.engine.at.expansion.is_some();
            if let Some(row) = self.asm.engine.row() {
                row.visible &= !is_banner;
            }
            return Ok(());
        };
        let (command, options) =
            (Cursor::new(command).word(), &mut self.asm.engine.output.program.simulator);
        options.bit_fields |= command.is("bitfield");
        options.simhalt_off |= command.is("simhalt_off");
        if command.is("break") { self.asm.set_breakpoint() } else { Ok(()) }
    }
}

impl<'e, 'a> Language<'e, 'a> for Easy68k<'e, 'a> {
    fn assembler(&mut self) -> &mut Assembler<'e, 'a> {
        &mut self.asm
    }

    fn statement(&mut self, line: &str, frame: &mut Frame) -> Result<()> {
        let cursor = &mut Cursor::new(line);
        let head = Head::parse(cursor, &RULES)?;
        if head.operation.is_empty() {
            self.asm
                .check_lone_label(&head, |word| description::look_up(without_size(word)).is_some());
            self.label(&head)?;
            return self.comment(cursor);
        }
        match OPERATIONS.get(head.operation.text) {
            Some(Operation::Instruction(mnemonic)) => {
                self.aligned_label(&head)?;
                self.asm.instruction(mnemonic, &head, cursor)
            }
            Some(Operation::Directive(directive)) => {
                self.directive(directive, &head, cursor, frame)
            }
            Some(Operation::Control(control)) => {
                self.label(&head)?;
                self.control(control, &head, cursor)
            }
            None => {
                self.label(&head)?;
                match self.asm.begin_call(head.operation, head.suffix) {
                    Some(call) => self.call(call, &head, *cursor, frame),
                    None => self.asm.unknown_operation(&head, *cursor, &OPERATIONS),
                }
            }
        }
    }

    fn substitute(&mut self, line: &str, call: &Call, out: &mut Rewriter) -> Result<bool> {
        macros::substitute(line, call, out)
    }
}
