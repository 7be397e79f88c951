//! The dialect's operations.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::sync::LazyLock;

use crate::encode::m68000::{Mnemonic, Size, mnemonics, operand_counts};
use crate::motorola::Keywords;
use crate::{MemoryType, SectionKind, SymbolKind, WordKind};

#[derive(Clone, Copy)]
pub enum Operation {
    Instruction(Mnemonic),
    Directive(Directive),
    /// A directive whose name a source may also use for a macro.
    Extra(Directive),
}

impl Operation {
    pub fn directive(self) -> Option<Directive> {
        match self {
            Self::Directive(directive) | Self::Extra(directive) => Some(directive),
            Self::Instruction(_) => None,
        }
    }

    pub fn kind(self) -> WordKind {
        match self {
            Self::Instruction(_) | Self::Extra(Directive::Movec) => WordKind::Mnemonic,
            _ => WordKind::Directive,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    Name(Naming),
    Place(Placing),
    If(Test),
    Else,
    Elif,
    Endc,
    Iif,
    /// With its size, if that is part of its name.
    Dc(Option<Size>),
    Dr,
    Ds,
    Dcb,
    Include,
    Incbin,
    Inciff(PicturePart),
    Extern,
    Load,
    Incdir,
    Macro,
    Mexit,
    Rept,
    Rem,
    /// The end of a block, met outside one. It names the word that opens it.
    Closer(&'static str),
    End,
    Fail,
    Assert,
    Print,
    PrintValue,
    Opt,
    List(bool),
    Basereg,
    Endb,
    Near,
    Movec,
    Jumpptr,
    Auto,
    Ignored,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PicturePart {
    Planes,
    Palette,
    /// The planes as the file holds them, packed or not.
    Body,
}

/// Directives that define or publish symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Value(SymbolKind),
    Equr,
    Reg,
    Field(Counter),
    Reset(Counter),
    Set(Counter),
    Rseven,
    Cargs,
    Share,
    Inline,
    Einline,
    Local,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counter {
    Structure,
    Frame,
}

/// Directives that move the location counter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placing {
    Section,
    Named(&'static str, SectionKind, MemoryType),
    Push,
    Pop,
    Org,
    Rorg,
    Offset,
    Even,
    Odd,
    Cnop,
    Align,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Is(Ordering),
    IsNot(Ordering),
    SameText(bool),
    Blank(bool),
    Defined(bool),
    MacroDefined(bool),
    Always(bool),
}

use Directive::{If, Name, Place};

const fn named(name: &'static str, kind: SectionKind, memory: MemoryType) -> Directive {
    Place(Placing::Named(name, kind, memory))
}

/// Each with the spellings that it has, separated by spaces.
const DIRECTIVES: &[(&str, Directive)] = &[
    ("equ =", Name(Naming::Value(SymbolKind::Constant))),
    ("set", Name(Naming::Value(SymbolKind::Variable))),
    ("equr", Name(Naming::Equr)),
    ("reg equrl", Name(Naming::Reg)),
    ("rs so", Name(Naming::Field(Counter::Structure))),
    ("fo", Name(Naming::Field(Counter::Frame))),
    ("rsreset clrso", Name(Naming::Reset(Counter::Structure))),
    ("clrfo", Name(Naming::Reset(Counter::Frame))),
    ("rsset setso", Name(Naming::Set(Counter::Structure))),
    ("setfo", Name(Naming::Set(Counter::Frame))),
    ("rseven", Name(Naming::Rseven)),
    ("cargs", Name(Naming::Cargs)),
    ("xdef xref public weak", Name(Naming::Share)),
    ("inline", Name(Naming::Inline)),
    ("einline", Name(Naming::Einline)),
    ("local", Name(Naming::Local)),
    ("section", Place(Placing::Section)),
    ("code text cseg", named("CODE", SectionKind::Code, MemoryType::Any)),
    ("code_c", named("CODE_C", SectionKind::Code, MemoryType::Chip)),
    ("code_f", named("CODE_F", SectionKind::Code, MemoryType::Fast)),
    ("data dseg", named("DATA", SectionKind::Data, MemoryType::Any)),
    ("data_c", named("DATA_C", SectionKind::Data, MemoryType::Chip)),
    ("data_f", named("DATA_F", SectionKind::Data, MemoryType::Fast)),
    ("bss", named("BSS", SectionKind::Bss, MemoryType::Any)),
    ("bss_c", named("BSS_C", SectionKind::Bss, MemoryType::Chip)),
    ("bss_f", named("BSS_F", SectionKind::Bss, MemoryType::Fast)),
    ("pushsection", Place(Placing::Push)),
    ("popsection", Place(Placing::Pop)),
    ("org", Place(Placing::Org)),
    ("rorg", Place(Placing::Rorg)),
    ("offset", Place(Placing::Offset)),
    ("even", Place(Placing::Even)),
    ("odd", Place(Placing::Odd)),
    ("cnop", Place(Placing::Cnop)),
    ("align", Place(Placing::Align)),
    ("if ifne", If(Test::IsNot(Equal))),
    ("ifeq", If(Test::Is(Equal))),
    ("ifgt", If(Test::Is(Greater))),
    ("ifge ifpl", If(Test::IsNot(Less))),
    ("iflt ifmi", If(Test::Is(Less))),
    ("ifle", If(Test::IsNot(Greater))),
    ("ifc", If(Test::SameText(true))),
    ("ifnc", If(Test::SameText(false))),
    ("ifb", If(Test::Blank(true))),
    ("ifnb", If(Test::Blank(false))),
    ("ifd", If(Test::Defined(true))),
    ("ifnd", If(Test::Defined(false))),
    ("ifmacrod", If(Test::MacroDefined(true))),
    ("ifmacrond", If(Test::MacroDefined(false))),
    ("if1 ifp1", If(Test::Always(true))),
    ("if2", If(Test::Always(false))),
    ("else elseif", Directive::Else),
    ("elif", Directive::Elif),
    ("endc endif", Directive::Endc),
    ("iif", Directive::Iif),
    ("dc", Directive::Dc(None)),
    ("dr", Directive::Dr),
    ("ds dx", Directive::Ds),
    ("dcb blk", Directive::Dcb),
    ("include", Directive::Include),
    ("incbin", Directive::Incbin),
    ("incdir", Directive::Incdir),
    ("macro", Directive::Macro),
    ("mexit", Directive::Mexit),
    ("rept", Directive::Rept),
    ("rem", Directive::Rem),
    ("endm", Directive::Closer("MACRO")),
    ("endr", Directive::Closer("REPT")),
    ("erem", Directive::Closer("REM")),
    ("end", Directive::End),
    ("fail", Directive::Fail),
    ("printt", Directive::Print),
    ("printv", Directive::PrintValue),
    ("opt", Directive::Opt),
    ("list", Directive::List(true)),
    ("nolist", Directive::List(false)),
    ("basereg", Directive::Basereg),
    ("endb", Directive::Endb),
];

const EXTRAS: &[(&str, Directive)] = &[
    ("db", Directive::Dc(Some(Size::Byte))),
    ("dw", Directive::Dc(Some(Size::Word))),
    ("dl", Directive::Dc(Some(Size::Long))),
    ("global entry", Name(Naming::Share)),
    ("nref extrn", Name(Naming::Share)),
    ("assert", Directive::Assert),
    ("echo", Directive::Print),
    ("near", Directive::Near),
    ("movec", Directive::Movec),
    ("jumpptr", Directive::Jumpptr),
    ("auto", Directive::Auto),
    ("image", Directive::Incbin),
    ("inciff", Directive::Inciff(PicturePart::Planes)),
    ("inciffp", Directive::Inciff(PicturePart::Palette)),
    ("inciffs", Directive::Inciff(PicturePart::Body)),
    ("extern", Directive::Extern),
    ("load", Directive::Load),
    ("qrept", Directive::Rept),
    ("endqr", Directive::Closer("REPT")),
    ("page nopage plen llen spc ttl idnt output comment msource far jumperr", Directive::Ignored),
    ("setcpu setfpu setmmu", Directive::Ignored),
    ("machine fpu mc68000 mc68010 mc68020 mc68030 mc68040 mc68060", Directive::Ignored),
];

pub static OPERATIONS: LazyLock<Keywords<Operation>> = LazyLock::new(|| {
    let spell = |table: &'static [(&str, Directive)], wrap: fn(Directive) -> Operation| {
        table.iter().flat_map(move |&(names, directive)| {
            names.split(' ').map(move |name| (name, wrap(directive)))
        })
    };
    let plain = mnemonics().filter(|(_, mnemonic)| mnemonic.op.bit_field_operand().is_none());
    let instructions = plain.map(|(name, mnemonic)| (name, Operation::Instruction(mnemonic)));
    instructions
        .chain(spell(DIRECTIVES, Operation::Directive))
        .chain(spell(EXTRAS, Operation::Extra))
        .collect()
});

pub fn directive(word: &str) -> Option<Directive> {
    match OPERATIONS.get(word)? {
        Operation::Directive(directive) => Some(directive),
        _ => None,
    }
}

/// Whether a word makes a whole statement, so that in the first column it is hardly meant as a
/// label.
pub fn stands_alone(word: &str) -> bool {
    match OPERATIONS.get(word) {
        Some(Operation::Instruction(mnemonic)) => operand_counts(mnemonic.op).contains(&0),
        Some(Operation::Directive(directive)) => {
            matches!(
                directive,
                Directive::Else | Directive::Endc | Directive::Closer(_) | Place(Placing::Even)
            )
        }
        _ => false,
    }
}
