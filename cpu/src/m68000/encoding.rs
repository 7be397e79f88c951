//! Which opcode has which [`Form`].
//!
//! A short table of patterns is multiplied out, at compile time, into every legal combination of
//! size and addressing modes. The engines make one specialised handler for each.

use std::sync::LazyLock;

use super::form::{
    Binary, Bit, BitField, Extended, Field, Form, Mode, Operand, Operation, Shift, Signedness,
    Size, Unary,
};

/// One form, with the opcodes that have it.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    pub form: Form,
    /// Without condition or size.
    pub mnemonic: &'static str,
    /// Whether the mnemonic is written with its size.
    pub is_sized: bool,
    opcode: u16,
    /// The bits of the opcode that may have any value.
    free_bits: u16,
}

/// The side of the square in which [`for_each_form`] lays out its handlers.
pub(super) const SIDE: usize = 42;

/// Index 0 and the unused entries at the end are [`Operation::Illegal`].
pub(super) const ENCODINGS: &[Encoding; SIDE * SIDE] = &multiply_out();

/// For each opcode, its index in [`ENCODINGS`].
pub(super) type FormIndexes = [u16; 0x1_0000];

pub(super) static FORM_INDEXES: LazyLock<Box<FormIndexes>> = LazyLock::new(|| {
    let mut indexes = vec![0; 0x1_0000];
    for (index, encoding) in ENCODINGS.iter().enumerate() {
        let mut bits = encoding.free_bits;
        loop {
            indexes[usize::from(encoding.opcode | bits)] = index as u16;
            if bits == 0 {
                break;
            }
            bits = (bits - 1) & encoding.free_bits;
        }
    }
    indexes.try_into().expect("one entry for each opcode")
});

/// An opcode that is no instruction has an empty mnemonic.
pub fn decode(opcode: u16) -> &'static Encoding {
    &ENCODINGS[usize::from(FORM_INDEXES[usize::from(opcode)])]
}

/// Calls the macro `$then` with `$arguments`, and then each row's number with all the columns.
macro_rules! with_square {
    ($then:ident $arguments:tt) => {
        $crate::m68000::encoding::with_square!($then $arguments [
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41
        ])
    };
    ($then:ident $arguments:tt $numbers:tt) => {
        $crate::m68000::encoding::with_square!($then $arguments $numbers $numbers)
    };
    ($then:ident $arguments:tt [$($row:tt)*] $columns:tt) => {
        $then!(@square $arguments $($row $columns)*)
    };
}
pub(super) use with_square;

/// The slice of `$handler::<ROW, COLUMN>` for each index `ROW * SIDE + COLUMN` of [`ENCODINGS`].
macro_rules! for_each_form {
    ($handler:ident as $type:ty) => {
        $crate::m68000::encoding::with_square!(for_each_form($handler, $type))
    };
    (@square ($handler:ident, $type:ty) $($row:literal [$($column:literal)*])*) => {
        &[$($($handler::<$row, $column> as $type,)*)*]
    };
}
pub(super) use for_each_form;

/// A `match` on an index of [`ENCODINGS`], whose arms are `$arm!(ROW, COLUMN)`.
#[cfg(not(threaded_by_jumps))]
macro_rules! match_form {
    (@square ($index:expr, $arm:ident, $other:block) $($row:literal [$($column:literal)*])*) => {{
        struct Index<const ROW: usize, const COLUMN: usize>;
        impl<const ROW: usize, const COLUMN: usize> Index<ROW, COLUMN> {
            const VALUE: u16 = (ROW * SIDE + COLUMN) as u16;
        }
        match $index {
            $($(Index::<$row, $column>::VALUE => $arm!($row, $column),)*)*
            _ => $other,
        }
    }};
    ($index:expr, $arm:ident, $other:block) => {
        $crate::m68000::encoding::with_square!(match_form($index, $arm, $other))
    };
}
#[cfg(not(threaded_by_jumps))]
pub(super) use match_form;

/// The sizes of a pattern, each with its bits in the opcode.
#[derive(Clone, Copy)]
enum Sizes {
    Written(&'static [(Size, u16)]),
    Implied(Size),
}

/// The operands that a pattern allows in one position.
#[derive(Clone, Copy)]
enum Operands {
    /// An effective address in bits 5 to 0, with a bit for each allowed entry of [`MODES`].
    Address(u16),
    /// The destination of MOVE, in bits 11 to 6.
    MoveDestination(u16),
    /// One mode, whose register number if any is in this field.
    Only(Mode, Field),
}

const MODES: [Mode; 12] = [
    Mode::DataRegister,
    Mode::AddressRegister,
    Mode::Indirect,
    Mode::PostIncrement,
    Mode::PreDecrement,
    Mode::Displacement,
    Mode::Indexed,
    Mode::AbsoluteShort,
    Mode::AbsoluteLong,
    Mode::PcDisplacement,
    Mode::PcIndexed,
    Mode::Immediate,
];

const fn bit(mode: Mode) -> u16 {
    1 << mode as u16
}

// The manual's categories of addressing modes.
const ALL: u16 = 0xFFF;
const DATA: u16 = ALL & !bit(Mode::AddressRegister);
const MEMORY: u16 = DATA & !bit(Mode::DataRegister);
const ALTERABLE: u16 = bit(Mode::PcDisplacement) - 1;
const CONTROL: u16 =
    MEMORY & !(bit(Mode::PostIncrement) | bit(Mode::PreDecrement) | bit(Mode::Immediate));

#[derive(Clone, Copy)]
struct Pattern(&'static str, u16, Operation, Sizes, Operands, Operands);

/// Where two patterns share an opcode, the later has it. A condition of 0 stands for all 16.
#[rustfmt::skip]
const PATTERNS: &[Pattern] = {
    use Operands::{Address, MoveDestination, Only};
    use Operation as Op;
    use Pattern as P;
    use Signedness::{Signed, Unsigned};

    const BWL: Sizes = Sizes::Written(&[(Size::Byte, 0), (Size::Word, 0x40), (Size::Long, 0x80)]);
    const MOVE_BWL: Sizes = Sizes::Written(&[(Size::Byte, 0x1000), (Size::Word, 0x3000), (Size::Long, 0x2000)]);
    const MOVE_WL: Sizes = Sizes::Written(&[(Size::Word, 0x3000), (Size::Long, 0x2000)]);
    const WL_BIT_6: Sizes = Sizes::Written(&[(Size::Word, 0), (Size::Long, 0x40)]);
    const WL_BIT_8: Sizes = Sizes::Written(&[(Size::Word, 0), (Size::Long, 0x100)]);
    const W: Sizes = Sizes::Written(&[(Size::Word, 0)]);
    const BYTE: Sizes = Sizes::Implied(Size::Byte);
    const WORD: Sizes = Sizes::Implied(Size::Word);
    const LONG: Sizes = Sizes::Implied(Size::Long);

    const ANY: Operands = Address(ALL);
    const ANY_DATA: Operands = Address(DATA);
    const WRITABLE: Operands = Address(DATA & ALTERABLE);
    const IN_MEMORY: Operands = Address(MEMORY & ALTERABLE);
    const PLACE: Operands = Address(CONTROL);
    const FIELD: Operands = Address(CONTROL | bit(Mode::DataRegister));
    const WRITABLE_FIELD: Operands = Address(CONTROL & ALTERABLE | bit(Mode::DataRegister));
    const DX: Operands = Only(Mode::DataRegister, Field::Upper);
    const DY: Operands = Only(Mode::DataRegister, Field::Lower);
    const AX: Operands = Only(Mode::AddressRegister, Field::Upper);
    const AY: Operands = Only(Mode::AddressRegister, Field::Lower);
    const DOWN_X: Operands = Only(Mode::PreDecrement, Field::Upper);
    const DOWN_Y: Operands = Only(Mode::PreDecrement, Field::Lower);
    const PORT: Operands = Only(Mode::Displacement, Field::Lower);
    const QUICK: Operands = Only(Mode::Quick, Field::Upper);
    const fn only(mode: Mode) -> Operands { Only(mode, Field::Lower) }
    const IMMEDIATE: Operands = only(Mode::Immediate);
    const NONE: Operands = only(Mode::Absent);

    &[
        P("illegal", 0x4AFC, Op::Illegal, WORD, NONE, NONE),

        P("move",    0x0000, Op::Move, MOVE_BWL, ANY, MoveDestination(DATA & ALTERABLE)),
        P("movea",   0x0040, Op::Move, MOVE_WL, ANY, AX),
        P("moveq",   0x7000, Op::Move, LONG, only(Mode::QuickByte), DX),
        P("movem",   0x4880, Op::MoveMultiple, WL_BIT_6, only(Mode::RegisterList), Address(CONTROL & ALTERABLE | bit(Mode::PreDecrement))),
        P("movem",   0x4C80, Op::MoveMultiple, WL_BIT_6, Address(CONTROL | bit(Mode::PostIncrement)), only(Mode::RegisterList)),
        P("movep",   0x0108, Op::MovePeripheral, WL_BIT_6, PORT, DX),
        P("movep",   0x0188, Op::MovePeripheral, WL_BIT_6, DX, PORT),
        P("lea",     0x41C0, Op::LoadAddress, LONG, PLACE, AX),
        P("pea",     0x4840, Op::PushAddress, LONG, PLACE, NONE),
        P("exg",     0xC140, Op::Exchange, LONG, DX, DY),
        P("exg",     0xC148, Op::Exchange, LONG, AX, AY),
        P("exg",     0xC188, Op::Exchange, LONG, DX, AY),
        P("swap",    0x4840, Op::Swap, LONG, NONE, DY),
        P("ext",     0x4880, Op::SignExtend, WL_BIT_6, NONE, DY),
        P("link",    0x4E50, Op::Link, WORD, AY, IMMEDIATE),
        P("unlk",    0x4E58, Op::Unlink, LONG, AY, NONE),

        P("add",     0xD000, Op::Binary(Binary::Add), BWL, ANY, DX),
        P("add",     0xD100, Op::Binary(Binary::Add), BWL, DX, IN_MEMORY),
        P("adda",    0xD0C0, Op::Binary(Binary::Add), WL_BIT_8, ANY, AX),
        P("addi",    0x0600, Op::Binary(Binary::Add), BWL, IMMEDIATE, WRITABLE),
        P("addq",    0x5000, Op::Binary(Binary::Add), BWL, QUICK, Address(ALTERABLE)),
        P("sub",     0x9000, Op::Binary(Binary::Subtract), BWL, ANY, DX),
        P("sub",     0x9100, Op::Binary(Binary::Subtract), BWL, DX, IN_MEMORY),
        P("suba",    0x90C0, Op::Binary(Binary::Subtract), WL_BIT_8, ANY, AX),
        P("subi",    0x0400, Op::Binary(Binary::Subtract), BWL, IMMEDIATE, WRITABLE),
        P("subq",    0x5100, Op::Binary(Binary::Subtract), BWL, QUICK, Address(ALTERABLE)),
        P("cmp",     0xB000, Op::Binary(Binary::Compare), BWL, ANY, DX),
        P("cmpa",    0xB0C0, Op::Binary(Binary::Compare), WL_BIT_8, ANY, AX),
        P("cmpi",    0x0C00, Op::Binary(Binary::Compare), BWL, IMMEDIATE, WRITABLE),
        P("cmpm",    0xB108, Op::CompareMemory, BWL, Only(Mode::PostIncrement, Field::Lower), Only(Mode::PostIncrement, Field::Upper)),
        P("and",     0xC000, Op::Binary(Binary::And), BWL, ANY_DATA, DX),
        P("and",     0xC100, Op::Binary(Binary::And), BWL, DX, IN_MEMORY),
        P("andi",    0x0200, Op::Binary(Binary::And), BWL, IMMEDIATE, WRITABLE),
        P("or",      0x8000, Op::Binary(Binary::Or), BWL, ANY_DATA, DX),
        P("or",      0x8100, Op::Binary(Binary::Or), BWL, DX, IN_MEMORY),
        P("ori",     0x0000, Op::Binary(Binary::Or), BWL, IMMEDIATE, WRITABLE),
        P("eor",     0xB100, Op::Binary(Binary::ExclusiveOr), BWL, DX, WRITABLE),
        P("eori",    0x0A00, Op::Binary(Binary::ExclusiveOr), BWL, IMMEDIATE, WRITABLE),

        P("addx",    0xD100, Op::Extended(Extended::Add), BWL, DY, DX),
        P("addx",    0xD108, Op::Extended(Extended::Add), BWL, DOWN_Y, DOWN_X),
        P("subx",    0x9100, Op::Extended(Extended::Subtract), BWL, DY, DX),
        P("subx",    0x9108, Op::Extended(Extended::Subtract), BWL, DOWN_Y, DOWN_X),
        P("abcd",    0xC100, Op::Extended(Extended::AddDecimal), BYTE, DY, DX),
        P("abcd",    0xC108, Op::Extended(Extended::AddDecimal), BYTE, DOWN_Y, DOWN_X),
        P("sbcd",    0x8100, Op::Extended(Extended::SubtractDecimal), BYTE, DY, DX),
        P("sbcd",    0x8108, Op::Extended(Extended::SubtractDecimal), BYTE, DOWN_Y, DOWN_X),

        P("negx",    0x4000, Op::Unary(Unary::NegateExtended), BWL, NONE, WRITABLE),
        P("clr",     0x4200, Op::Unary(Unary::Clear), BWL, NONE, WRITABLE),
        P("neg",     0x4400, Op::Unary(Unary::Negate), BWL, NONE, WRITABLE),
        P("not",     0x4600, Op::Unary(Unary::Not), BWL, NONE, WRITABLE),
        P("nbcd",    0x4800, Op::Unary(Unary::NegateDecimal), BYTE, NONE, WRITABLE),
        P("tst",     0x4A00, Op::Test, BWL, WRITABLE, NONE),
        P("tas",     0x4AC0, Op::TestAndSet, BYTE, NONE, WRITABLE),
        P("mulu",    0xC0C0, Op::Multiply(Unsigned), WORD, ANY_DATA, DX),
        P("muls",    0xC1C0, Op::Multiply(Signed), WORD, ANY_DATA, DX),
        P("divu",    0x80C0, Op::Divide(Unsigned), WORD, ANY_DATA, DX),
        P("divs",    0x81C0, Op::Divide(Signed), WORD, ANY_DATA, DX),

        P("asr",     0xE000, Op::Shift(Shift::ArithmeticRight), BWL, QUICK, DY),
        P("asr",     0xE020, Op::Shift(Shift::ArithmeticRight), BWL, DX, DY),
        P("asr",     0xE0C0, Op::Shift(Shift::ArithmeticRight), W, NONE, IN_MEMORY),
        P("asl",     0xE100, Op::Shift(Shift::ArithmeticLeft), BWL, QUICK, DY),
        P("asl",     0xE120, Op::Shift(Shift::ArithmeticLeft), BWL, DX, DY),
        P("asl",     0xE1C0, Op::Shift(Shift::ArithmeticLeft), W, NONE, IN_MEMORY),
        P("lsr",     0xE008, Op::Shift(Shift::LogicalRight), BWL, QUICK, DY),
        P("lsr",     0xE028, Op::Shift(Shift::LogicalRight), BWL, DX, DY),
        P("lsr",     0xE2C0, Op::Shift(Shift::LogicalRight), W, NONE, IN_MEMORY),
        P("lsl",     0xE108, Op::Shift(Shift::LogicalLeft), BWL, QUICK, DY),
        P("lsl",     0xE128, Op::Shift(Shift::LogicalLeft), BWL, DX, DY),
        P("lsl",     0xE3C0, Op::Shift(Shift::LogicalLeft), W, NONE, IN_MEMORY),
        P("roxr",    0xE010, Op::Shift(Shift::RotateExtendedRight), BWL, QUICK, DY),
        P("roxr",    0xE030, Op::Shift(Shift::RotateExtendedRight), BWL, DX, DY),
        P("roxr",    0xE4C0, Op::Shift(Shift::RotateExtendedRight), W, NONE, IN_MEMORY),
        P("roxl",    0xE110, Op::Shift(Shift::RotateExtendedLeft), BWL, QUICK, DY),
        P("roxl",    0xE130, Op::Shift(Shift::RotateExtendedLeft), BWL, DX, DY),
        P("roxl",    0xE5C0, Op::Shift(Shift::RotateExtendedLeft), W, NONE, IN_MEMORY),
        P("ror",     0xE018, Op::Shift(Shift::RotateRight), BWL, QUICK, DY),
        P("ror",     0xE038, Op::Shift(Shift::RotateRight), BWL, DX, DY),
        P("ror",     0xE6C0, Op::Shift(Shift::RotateRight), W, NONE, IN_MEMORY),
        P("rol",     0xE118, Op::Shift(Shift::RotateLeft), BWL, QUICK, DY),
        P("rol",     0xE138, Op::Shift(Shift::RotateLeft), BWL, DX, DY),
        P("rol",     0xE7C0, Op::Shift(Shift::RotateLeft), W, NONE, IN_MEMORY),

        P("btst",    0x0100, Op::Bit(Bit::Test), BYTE, DX, ANY_DATA),
        P("btst",    0x0800, Op::Bit(Bit::Test), BYTE, IMMEDIATE, Address(DATA & !bit(Mode::Immediate))),
        P("bchg",    0x0140, Op::Bit(Bit::Change), BYTE, DX, WRITABLE),
        P("bchg",    0x0840, Op::Bit(Bit::Change), BYTE, IMMEDIATE, WRITABLE),
        P("bclr",    0x0180, Op::Bit(Bit::Clear), BYTE, DX, WRITABLE),
        P("bclr",    0x0880, Op::Bit(Bit::Clear), BYTE, IMMEDIATE, WRITABLE),
        P("bset",    0x01C0, Op::Bit(Bit::Set), BYTE, DX, WRITABLE),
        P("bset",    0x08C0, Op::Bit(Bit::Set), BYTE, IMMEDIATE, WRITABLE),

        // The immediate word describes the field.
        P("bftst",   0xE8C0, Op::BitField(BitField::Test), WORD, IMMEDIATE, FIELD),
        P("bfextu",  0xE9C0, Op::BitField(BitField::ExtractUnsigned), WORD, IMMEDIATE, FIELD),
        P("bfchg",   0xEAC0, Op::BitField(BitField::Change), WORD, IMMEDIATE, WRITABLE_FIELD),
        P("bfexts",  0xEBC0, Op::BitField(BitField::ExtractSigned), WORD, IMMEDIATE, FIELD),
        P("bfclr",   0xECC0, Op::BitField(BitField::Clear), WORD, IMMEDIATE, WRITABLE_FIELD),
        P("bfffo",   0xEDC0, Op::BitField(BitField::FindFirstOne), WORD, IMMEDIATE, FIELD),
        P("bfset",   0xEEC0, Op::BitField(BitField::Set), WORD, IMMEDIATE, WRITABLE_FIELD),
        P("bfins",   0xEFC0, Op::BitField(BitField::Insert), WORD, IMMEDIATE, WRITABLE_FIELD),

        P("s",       0x50C0, Op::SetByCondition, BYTE, NONE, WRITABLE),
        P("db",      0x50C8, Op::DecrementAndBranch(0), WORD, DY, only(Mode::WordTarget)),
        P("b",       0x6000, Op::Branch(0), BYTE, NONE, only(Mode::ShortTarget)),
        P("b",       0x6000, Op::Branch(0), WORD, NONE, only(Mode::WordTarget)),
        P("bsr",     0x6100, Op::BranchToSubroutine, BYTE, NONE, only(Mode::ShortTarget)),
        P("bsr",     0x6100, Op::BranchToSubroutine, WORD, NONE, only(Mode::WordTarget)),
        P("jmp",     0x4EC0, Op::Jump, LONG, NONE, PLACE),
        P("jsr",     0x4E80, Op::JumpToSubroutine, LONG, NONE, PLACE),
        P("rts",     0x4E75, Op::Return, LONG, NONE, NONE),
        P("rtr",     0x4E77, Op::ReturnAndRestore, LONG, NONE, NONE),
        P("rte",     0x4E73, Op::ReturnFromException, LONG, NONE, NONE),

        P("move",    0x40C0, Op::MoveFromStatus, W, only(Mode::Sr), WRITABLE),
        P("move",    0x44C0, Op::MoveToStatus, W, ANY_DATA, only(Mode::Ccr)),
        P("move",    0x46C0, Op::MoveToStatus, W, ANY_DATA, only(Mode::Sr)),
        P("ori",     0x003C, Op::LogicToStatus(Binary::Or), BYTE, IMMEDIATE, only(Mode::Ccr)),
        P("ori",     0x007C, Op::LogicToStatus(Binary::Or), WORD, IMMEDIATE, only(Mode::Sr)),
        P("andi",    0x023C, Op::LogicToStatus(Binary::And), BYTE, IMMEDIATE, only(Mode::Ccr)),
        P("andi",    0x027C, Op::LogicToStatus(Binary::And), WORD, IMMEDIATE, only(Mode::Sr)),
        P("eori",    0x0A3C, Op::LogicToStatus(Binary::ExclusiveOr), BYTE, IMMEDIATE, only(Mode::Ccr)),
        P("eori",    0x0A7C, Op::LogicToStatus(Binary::ExclusiveOr), WORD, IMMEDIATE, only(Mode::Sr)),
        P("move",    0x4E60, Op::MoveUserStack, Sizes::Written(&[(Size::Long, 0)]), AY, only(Mode::Usp)),
        P("move",    0x4E68, Op::MoveUserStack, Sizes::Written(&[(Size::Long, 0)]), only(Mode::Usp), AY),
        P("chk",     0x4180, Op::Check, WORD, ANY_DATA, DX),
        P("trap",    0x4E40, Op::Trap, WORD, only(Mode::TrapNumber), NONE),
        P("trapv",   0x4E76, Op::TrapOnOverflow, WORD, NONE, NONE),
        P("stop",    0x4E72, Op::Stop, WORD, IMMEDIATE, NONE),
        P("reset",   0x4E70, Op::Reset, WORD, NONE, NONE),
        P("nop",     0x4E71, Op::Nop, WORD, NONE, NONE),
    ]
};

/// One choice from [`Operands`].
#[derive(Clone, Copy)]
struct Choice {
    operand: Operand,
    bits: u16,
    free_bits: u16,
}

impl Operands {
    const fn count(self) -> usize {
        if matches!(self, Self::Only(..)) { 1 } else { MODES.len() }
    }

    /// The choice at `index`, which is below [`Self::count`], if it is allowed.
    const fn choice(self, index: usize, size: Size) -> Option<Choice> {
        let (allowed, field, mode_shift) = match self {
            Self::Address(allowed) => (allowed, Field::Lower, 3),
            Self::MoveDestination(allowed) => (allowed, Field::Upper, 6),
            Self::Only(mode, field) => {
                let free_bits = match mode {
                    Mode::QuickByte | Mode::ShortTarget => 0xFF,
                    Mode::TrapNumber => 0xF,
                    Mode::Quick => 7 << field.shift(),
                    _ if mode as u8 <= Mode::Indexed as u8 => 7 << field.shift(),
                    _ => 0,
                };
                return Some(Choice { operand: Operand { mode, field }, bits: 0, free_bits });
            }
        };
        let mode = MODES[index];
        if allowed & bit(mode) == 0 || matches!((mode, size), (Mode::AddressRegister, Size::Byte)) {
            return None;
        }
        let (bits, free_bits) = match index as u16 {
            number @ 0..7 => (number << mode_shift, 7 << field.shift()),
            number => (7 << mode_shift | (number - 7) << field.shift(), 0),
        };
        Some(Choice { operand: Operand { mode, field }, bits, free_bits })
    }
}

struct Encodings {
    list: [Encoding; SIDE * SIDE],
    count: usize,
}

const fn multiply_out() -> [Encoding; SIDE * SIDE] {
    let absent = Operand { mode: Mode::Absent, field: Field::Lower };
    let form = Form {
        operation: Operation::Illegal,
        size: Size::Word,
        source: absent,
        destination: absent,
    };
    let unused = Encoding { form, mnemonic: "", is_sized: false, opcode: 0xFFFF, free_bits: 0 };
    let mut encodings = Encodings { list: [unused; SIDE * SIDE], count: 1 };
    let mut index = 0;
    while index < PATTERNS.len() {
        encodings.add_conditions(PATTERNS[index]);
        index += 1;
    }
    encodings.list
}

impl Encodings {
    const fn add_conditions(&mut self, pattern: Pattern) {
        let mut condition = 0;
        while condition < 16 {
            let mut variant = pattern;
            variant.1 |= (condition as u16) << 8;
            variant.2 = match pattern.2 {
                Operation::Branch(_) => Operation::Branch(condition),
                Operation::DecrementAndBranch(_) => Operation::DecrementAndBranch(condition),
                _ => return self.add_sizes(pattern),
            };
            self.add_sizes(variant);
            condition += 1;
        }
    }

    const fn add_sizes(&mut self, pattern: Pattern) {
        match pattern.3 {
            Sizes::Implied(size) => self.add_operands(pattern, size, 0),
            Sizes::Written(mut sizes) => {
                while let [(size, bits), rest @ ..] = sizes {
                    self.add_operands(pattern, *size, *bits);
                    sizes = rest;
                }
            }
        }
    }

    const fn add_operands(&mut self, pattern: Pattern, size: Size, size_bits: u16) {
        let Pattern(mnemonic, opcode, operation, sizes, sources, destinations) = pattern;
        // Scc is too rare to deserve a handler for each condition.
        let condition_bits = if matches!(operation, Operation::SetByCondition) { 0xF00 } else { 0 };
        let mut pair = 0;
        while pair < sources.count() * destinations.count() {
            if let Some(from) = sources.choice(pair % sources.count(), size)
                && let Some(to) = destinations.choice(pair / sources.count(), size)
            {
                self.list[self.count] = Encoding {
                    form: Form { operation, size, source: from.operand, destination: to.operand },
                    mnemonic,
                    is_sized: matches!(sizes, Sizes::Written(_)),
                    opcode: opcode | size_bits | from.bits | to.bits,
                    free_bits: condition_bits | from.free_bits | to.free_bits,
                };
                self.count += 1;
            }
            pair += 1;
        }
    }
}
