//! The instruction table: for each operation, the operands it takes and where they go.

use std::ops::RangeInclusive;

use super::instruction::{Instruction, Op};
use super::modes::{Mode, Modes, Size};

/// Whether to take the spellings that Amiga assemblers add to Motorola's, such as `ADDI` to an
/// address register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    Strict,
    Lenient,
}

/// Where an operand goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The effective address field in bits 0 to 5, and its extension words.
    Ea,
    /// MOVE's destination, in bits 6 to 11.
    EaHigh,
    Register0,
    Register9,
    /// Implied by the opcode.
    Implied,
    /// An extension of the operation's size.
    Data,
    /// An extension word for the condition codes.
    Flags,
    BitNumber,
    /// LINK's displacement.
    Frame,
    /// 1 to 8, in bits 9 to 11.
    Count,
    /// MOVEQ's data.
    Quick,
    Vector,
    Branch,
    /// DBcc's target.
    Loop,
    /// MOVEM's registers.
    Mask,
    /// MOVEP's memory operand.
    Peripheral,
    /// The data register in a bit-field instruction's extension word.
    FieldRegister,
}

/// Where the size goes.
#[derive(Clone, Copy, Debug)]
pub enum SizeField {
    Implied,
    /// 0, 1 or 2 in bits 6 and 7.
    Standard,
    /// This bit is set for a long word.
    LongBit(u8),
    Move,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub opcode: u16,
    pub sizes: &'static [Size],
    pub size_field: SizeField,
    pub operands: &'static [(Modes, Slot)],
    lenient_only: bool,
}

impl Shape {
    const fn lenient(self) -> Self {
        Self { lenient_only: true, ..self }
    }

    /// The size to use when none is written.
    pub fn default_size(&self) -> Size {
        if let [only] = self.sizes { *only } else { Size::Word }
    }

    fn fits(&self, instruction: &Instruction) -> bool {
        let given = instruction.operands();
        self.operands.len() == given.len()
            && self.operands.iter().zip(given).all(|((modes, _), given)| modes.contains(given.mode))
    }
}

pub fn of(op: Op, strictness: Strictness) -> impl Iterator<Item = &'static Shape> + Clone {
    table(op).iter().filter(move |shape| !shape.lenient_only || strictness == Strictness::Lenient)
}

/// The first shape that takes the instruction's addressing modes.
#[inline]
pub fn find(instruction: &Instruction, strictness: Strictness) -> Option<&'static Shape> {
    of(instruction.mnemonic.op, strictness).find(|shape| shape.fits(instruction))
}

/// How many operands the operation takes.
pub fn operand_counts(op: Op) -> RangeInclusive<usize> {
    let shapes = table(op);
    shapes[shapes.len() - 1].operands.len()..=shapes[0].operands.len()
}

const DN: Modes = Modes::of(&[Mode::DataRegister]);
const AN: Modes = Modes::of(&[Mode::AddressRegister]);
const POST: Modes = Modes::of(&[Mode::PostIncrement]);
const PRE: Modes = Modes::of(&[Mode::PreDecrement]);
const IMMEDIATE: Modes = Modes::of(&[Mode::Immediate]);
const SR: Modes = Modes::of(&[Mode::Sr]);
const CCR: Modes = Modes::of(&[Mode::Ccr]);
const USP: Modes = Modes::of(&[Mode::Usp]);
const LIST: Modes = Modes::of(&[Mode::RegisterList]).or(DN).or(AN);
const ABSOLUTE: Modes = Modes::of(&[Mode::AbsoluteWord, Mode::AbsoluteLong]);
const BASED: Modes = Modes::of(&[Mode::Indirect, Mode::Displacement]);
const CONTROL_ALTERABLE: Modes = BASED.or(Modes::of(&[Mode::Indexed])).or(ABSOLUTE);
const CONTROL: Modes = CONTROL_ALTERABLE.or(Modes::of(&[Mode::PcDisplacement, Mode::PcIndexed]));
const MEMORY_ALTERABLE: Modes = CONTROL_ALTERABLE.or(POST).or(PRE);
const DATA_ALTERABLE: Modes = MEMORY_ALTERABLE.or(DN);
const DATA: Modes = DATA_ALTERABLE.or(CONTROL).or(IMMEDIATE);
const ANY: Modes = DATA.or(AN);

/// The sizes that a shape takes, and where they go.
type Sizing = (&'static [Size], SizeField);

const UNSIZED: Sizing = (&[], SizeField::Implied);
const B: Sizing = (&[Size::Byte], SizeField::Implied);
const W: Sizing = (&[Size::Word], SizeField::Implied);
const L: Sizing = (&[Size::Long], SizeField::Implied);
const BWL: Sizing = (&[Size::Byte, Size::Word, Size::Long], SizeField::Standard);
const WL6: Sizing = (&[Size::Word, Size::Long], SizeField::LongBit(6));
const WL8: Sizing = (&[Size::Word, Size::Long], SizeField::LongBit(8));
const MOVE: Sizing = (BWL.0, SizeField::Move);
const MOVEA: Sizing = (WL6.0, SizeField::Move);
const EXTENT: Sizing = (&Size::ALL, SizeField::Implied);

macro_rules! shape {
    ($opcode:expr, $sizing:expr $(, $modes:expr => $slot:ident)*) => {
        Shape {
            opcode: $opcode,
            sizes: $sizing.0,
            size_field: $sizing.1,
            operands: const { &[$(($modes, Slot::$slot)),*] },
            lenient_only: false,
        }
    };
}

const fn to_data_register(opcode: u16) -> Shape {
    shape!(opcode, BWL, ANY => Ea, DN => Register9)
}

const fn to_address_register(opcode: u16) -> Shape {
    shape!(opcode | 0xC0, WL8, ANY => Ea, AN => Register9)
}

const fn to_memory(opcode: u16) -> Shape {
    shape!(opcode | 0x100, BWL, DN => Register9, MEMORY_ALTERABLE => Ea)
}

const fn immediate(opcode: u16) -> Shape {
    shape!(opcode, BWL, IMMEDIATE => Data, DATA_ALTERABLE => Ea)
}

const fn to_ccr(opcode: u16) -> Shape {
    shape!(opcode | 0x3C, B, IMMEDIATE => Flags, CCR => Implied)
}

const fn to_sr(opcode: u16) -> Shape {
    shape!(opcode | 0x7C, W, IMMEDIATE => Data, SR => Implied)
}

const fn arithmetic(opcode: u16, immediate_opcode: u16) -> [Shape; 4] {
    [
        to_data_register(opcode),
        to_address_register(opcode),
        to_memory(opcode),
        immediate(immediate_opcode),
    ]
}

const fn logic(opcode: u16, immediate_opcode: u16) -> [Shape; 5] {
    let [immediate, to_ccr, to_sr] = logic_immediate(immediate_opcode);
    [shape!(opcode, BWL, DATA => Ea, DN => Register9), to_memory(opcode), immediate, to_ccr, to_sr]
}

const fn logic_immediate(opcode: u16) -> [Shape; 3] {
    [immediate(opcode), to_ccr(opcode), to_sr(opcode)]
}

const fn extended(opcode: u16, sizing: Sizing) -> [Shape; 2] {
    [
        shape!(opcode, sizing, DN => Register0, DN => Register9),
        shape!(opcode | 8, sizing, PRE => Register0, PRE => Register9),
    ]
}

const fn quick(opcode: u16) -> [Shape; 1] {
    [shape!(opcode, BWL, IMMEDIATE => Count, DATA_ALTERABLE.or(AN) => Ea)]
}

const fn shift(kind: u16, left: u16) -> [Shape; 4] {
    let opcode = 0xE000 | left << 8 | kind << 3;
    [
        shape!(opcode, BWL, IMMEDIATE => Count, DN => Register0),
        shape!(opcode | 0x20, BWL, DN => Register9, DN => Register0),
        shape!(opcode | 0x200, BWL, DN => Register0).lenient(),
        shape!(0xE0C0 | kind << 9 | left << 8, W, MEMORY_ALTERABLE => Ea),
    ]
}

const fn bit_change(kind: u16) -> [Shape; 4] {
    [
        shape!(0x100 | kind << 6, L, DN => Register9, DN => Ea),
        shape!(0x800 | kind << 6, L, IMMEDIATE => BitNumber, DN => Ea),
        shape!(0x100 | kind << 6, B, DN => Register9, MEMORY_ALTERABLE => Ea),
        shape!(0x800 | kind << 6, B, IMMEDIATE => BitNumber, MEMORY_ALTERABLE => Ea),
    ]
}

const fn unary(opcode: u16, sizing: Sizing) -> [Shape; 1] {
    [shape!(opcode, sizing, DATA_ALTERABLE => Ea)]
}

const fn word_source(opcode: u16) -> [Shape; 1] {
    [shape!(opcode, W, DATA => Ea, DN => Register9)]
}

const fn field_change(opcode: u16) -> [Shape; 1] {
    [shape!(opcode, UNSIZED, CONTROL_ALTERABLE.or(DN) => Ea)]
}

const fn field_read(opcode: u16) -> [Shape; 1] {
    [shape!(opcode, UNSIZED, CONTROL.or(DN) => Ea, DN => FieldRegister)]
}

const MOVE_ADDRESS: Shape = shape!(0, MOVEA, ANY => Ea, AN => EaHigh);
const COMPARE_MEMORY: Shape = shape!(0xB108, BWL, POST => Register0, POST => Register9);

macro_rules! table {
    ($($op:ident => $shapes:expr,)*) => {
        /// Shapes with more operands come first.
        fn table(op: Op) -> &'static [Shape] {
            match op { $(Op::$op => const { &$shapes },)* }
        }
    };
}

table! {
    Abcd => extended(0xC100, B),
    Add => arithmetic(0xD000, 0x0600),
    Adda => [to_address_register(0xD000)],
    Addi => [immediate(0x0600)],
    Addq => quick(0x5000),
    Addx => extended(0xD100, BWL),
    And => logic(0xC000, 0x0200),
    Andi => logic_immediate(0x0200),
    Asl => shift(0, 1),
    Asr => shift(0, 0),
    Bcc => [shape!(0x6000, EXTENT, ABSOLUTE => Branch)],
    Bchg => bit_change(1),
    Bclr => bit_change(2),
    Bfchg => field_change(0xEAC0),
    Bfclr => field_change(0xECC0),
    Bfexts => field_read(0xEBC0),
    Bfextu => field_read(0xE9C0),
    Bfffo => field_read(0xEDC0),
    Bfins => [shape!(0xEFC0, UNSIZED, DN => FieldRegister, CONTROL_ALTERABLE.or(DN) => Ea)],
    Bfset => field_change(0xEEC0),
    Bftst => [shape!(0xE8C0, UNSIZED, CONTROL.or(DN) => Ea)],
    Bset => bit_change(3),
    Btst => [
        shape!(0x0100, L, DN => Register9, DN => Ea),
        shape!(0x0800, L, IMMEDIATE => BitNumber, DN => Ea),
        shape!(0x0100, B, DN => Register9, DATA.without(DN) => Ea),
        shape!(0x0800, B, IMMEDIATE => BitNumber, MEMORY_ALTERABLE.or(CONTROL) => Ea),
    ],
    Chk => word_source(0x4180),
    Clr => unary(0x4200, BWL),
    Cmp => [
        to_data_register(0xB000),
        to_address_register(0xB000),
        immediate(0x0C00),
        COMPARE_MEMORY,
    ],
    Cmpa => [to_address_register(0xB000)],
    Cmpi => [immediate(0x0C00)],
    Cmpm => [COMPARE_MEMORY],
    Dbcc => [shape!(0x50C8, W, DN => Register0, ABSOLUTE => Loop)],
    Divs => word_source(0x81C0),
    Divu => word_source(0x80C0),
    Eor => [
        shape!(0xB100, BWL, DN => Register9, DATA_ALTERABLE => Ea),
        immediate(0x0A00),
        to_ccr(0x0A00).lenient(),
        to_sr(0x0A00).lenient(),
    ],
    Eori => logic_immediate(0x0A00),
    Exg => [
        shape!(0xC140, L, DN => Register9, DN => Register0),
        shape!(0xC148, L, AN => Register9, AN => Register0),
        shape!(0xC188, L, DN => Register9, AN => Register0),
        shape!(0xC188, L, AN => Register0, DN => Register9),
    ],
    Ext => [shape!(0x4880, WL6, DN => Register0)],
    Illegal => [shape!(0x4AFC, UNSIZED)],
    Jmp => [shape!(0x4EC0, UNSIZED, CONTROL => Ea)],
    Jsr => [shape!(0x4E80, UNSIZED, CONTROL => Ea)],
    Lea => [shape!(0x41C0, L, CONTROL => Ea, AN => Register9)],
    Link => [shape!(0x4E50, UNSIZED, AN => Register0, IMMEDIATE => Frame)],
    Lsl => shift(1, 1),
    Lsr => shift(1, 0),
    Move => [
        shape!(0, MOVE, ANY => Ea, DATA_ALTERABLE => EaHigh),
        MOVE_ADDRESS,
        shape!(0x44C0, W, DATA => Ea, CCR => Implied),
        shape!(0x46C0, W, DATA => Ea, SR => Implied),
        shape!(0x40C0, W, SR => Implied, DATA_ALTERABLE => Ea),
        shape!(0x4E60, L, AN => Register0, USP => Implied),
        shape!(0x4E68, L, USP => Implied, AN => Register0),
    ],
    Movea => [MOVE_ADDRESS],
    Movem => [
        shape!(0x4880, WL6, LIST => Mask, CONTROL_ALTERABLE.or(PRE) => Ea),
        shape!(0x4C80, WL6, CONTROL.or(POST) => Ea, LIST => Mask),
        shape!(0x4880, WL6, IMMEDIATE => Mask, CONTROL_ALTERABLE.or(PRE) => Ea).lenient(),
        shape!(0x4C80, WL6, CONTROL.or(POST) => Ea, IMMEDIATE => Mask).lenient(),
    ],
    Movep => [
        shape!(0x0188, WL6, DN => Register9, BASED => Peripheral),
        shape!(0x0108, WL6, BASED => Peripheral, DN => Register9),
    ],
    Moveq => [shape!(0x7000, L, IMMEDIATE => Quick, DN => Register9)],
    Muls => word_source(0xC1C0),
    Mulu => word_source(0xC0C0),
    Nbcd => unary(0x4800, B),
    Neg => unary(0x4400, BWL),
    Negx => unary(0x4000, BWL),
    Nop => [shape!(0x4E71, UNSIZED)],
    Not => unary(0x4600, BWL),
    Or => logic(0x8000, 0x0000),
    Ori => logic_immediate(0x0000),
    Pea => [shape!(0x4840, L, CONTROL => Ea)],
    Reset => [shape!(0x4E70, UNSIZED)],
    Rol => shift(3, 1),
    Ror => shift(3, 0),
    Roxl => shift(2, 1),
    Roxr => shift(2, 0),
    Rte => [shape!(0x4E73, UNSIZED)],
    Rtr => [shape!(0x4E77, UNSIZED)],
    Rts => [shape!(0x4E75, UNSIZED)],
    Sbcd => extended(0x8100, B),
    Scc => unary(0x50C0, B),
    Stop => [shape!(0x4E72, UNSIZED, IMMEDIATE => Data)],
    Sub => arithmetic(0x9000, 0x0400),
    Suba => [to_address_register(0x9000)],
    Subi => [immediate(0x0400)],
    Subq => quick(0x5100),
    Subx => extended(0x9100, BWL),
    Swap => [shape!(0x4840, W, DN => Register0)],
    Tas => unary(0x4AC0, B),
    Trap => [shape!(0x4E40, UNSIZED, IMMEDIATE => Vector)],
    Trapv => [shape!(0x4E76, UNSIZED)],
    Tst => unary(0x4A00, BWL),
    Unlk => [shape!(0x4E58, UNSIZED, AN => Register0)],
}
