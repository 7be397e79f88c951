//! What later members of the family add to the 6502. No machine here runs these instructions, but
//! C64 programs carry them for accelerator cards and the DTV.

use super::{Form, InstructionSet, Meaning, Mnemonic, Processor};

/// A form of operand, its length and what it means.
type Shape = (Form, u8, Meaning);
type Table = &'static [(&'static str, &'static [(Shape, u8)])];

const NONE: Shape = (Form::Implied, 0, Meaning::Value);
const BYTE: Shape = (Form::Immediate, 1, Meaning::Value);
const WORD: Shape = (Form::Immediate, 2, Meaning::Value);
const ZP: Shape = (Form::Direct, 1, Meaning::Value);
const ZP_X: Shape = (Form::X, 1, Meaning::Value);
const ABS: Shape = (Form::Direct, 2, Meaning::Value);
const ABS_X: Shape = (Form::X, 2, Meaning::Value);
const ABS_Y: Shape = (Form::Y, 2, Meaning::Value);
const LONG: Shape = (Form::Direct, 3, Meaning::Value);
const LONG_X: Shape = (Form::X, 3, Meaning::Value);
const STACK: Shape = (Form::Stack, 1, Meaning::Value);
const POINTER: Shape = (Form::Indirect, 1, Meaning::Value);
const POINTER_Y: Shape = (Form::IndirectY, 1, Meaning::Value);
const POINTER_Z: Shape = (Form::IndirectZ, 1, Meaning::Value);
const STACK_POINTER: Shape = (Form::StackIndirectY, 1, Meaning::Value);
const FAR: Shape = (Form::Far, 1, Meaning::Value);
const FAR_Y: Shape = (Form::FarY, 1, Meaning::Value);
const FAR_Z: Shape = (Form::FarZ, 1, Meaning::Value);
const VECTOR: Shape = (Form::Indirect, 2, Meaning::Value);
const VECTOR_X: Shape = (Form::IndirectX, 2, Meaning::Value);
const FAR_VECTOR: Shape = (Form::Far, 2, Meaning::Value);
const BRANCH: Shape = (Form::Direct, 1, Meaning::Branch(2));
const BRANCH_65816: Shape = (Form::Direct, 2, Meaning::Branch(3));
const BRANCH_65CE02: Shape = (Form::Direct, 2, Meaning::Branch(2));
const BANKS: Shape = (Form::Pair, 2, Meaning::Banks);
const BIT_BRANCH: Shape = (Form::Pair, 2, Meaning::BitBranch);

/// The instructions that share the accumulator's addressing modes, in opcode order.
const ARITHMETIC: [&str; 8] = ["ora", "and", "eor", "adc", "sta", "lda", "cmp", "sbc"];

const DTV2: Table =
    &[("bra", &[(BRANCH, 0x12)]), ("sac", &[(BYTE, 0x32)]), ("sir", &[(BYTE, 0x42)])];

const CMOS: Table = &[
    ("bit", &[(BYTE, 0x89), (ZP_X, 0x34), (ABS_X, 0x3C)]),
    ("bra", &[(BRANCH, 0x80)]),
    ("dec", &[(NONE, 0x3A)]),
    ("inc", &[(NONE, 0x1A)]),
    ("jmp", &[(VECTOR_X, 0x7C)]),
    ("phx", &[(NONE, 0xDA)]),
    ("phy", &[(NONE, 0x5A)]),
    ("plx", &[(NONE, 0xFA)]),
    ("ply", &[(NONE, 0x7A)]),
    ("stz", &[(ZP, 0x64), (ZP_X, 0x74), (ABS, 0x9C), (ABS_X, 0x9E)]),
    ("trb", &[(ZP, 0x14), (ABS, 0x1C)]),
    ("tsb", &[(ZP, 0x04), (ABS, 0x0C)]),
];

/// Each stands for eight instructions, with the bit's number at the end of the name.
const BIT_INSTRUCTIONS: [(&str, Shape, u8); 4] =
    [("rmb", ZP, 0x07), ("smb", ZP, 0x87), ("bbr", BIT_BRANCH, 0x0F), ("bbs", BIT_BRANCH, 0x8F)];

const WDC: Table = &[("stp", &[(NONE, 0xDB)]), ("wai", &[(NONE, 0xCB)])];

const WDC_65816: Table = &[
    ("brl", &[(BRANCH_65816, 0x82)]),
    ("cop", &[(ZP, 0x02)]),
    ("jml", &[(LONG, 0x5C), (FAR_VECTOR, 0xDC)]),
    ("jmp", &[(LONG, 0x5C), (FAR_VECTOR, 0xDC)]),
    ("jsl", &[(LONG, 0x22)]),
    ("jsr", &[(LONG, 0x22), (VECTOR_X, 0xFC)]),
    ("mvn", &[(BANKS, 0x54)]),
    ("mvp", &[(BANKS, 0x44)]),
    ("pea", &[(ABS, 0xF4)]),
    ("pei", &[(POINTER, 0xD4)]),
    ("per", &[(BRANCH_65816, 0x62)]),
    ("phb", &[(NONE, 0x8B)]),
    ("phd", &[(NONE, 0x0B)]),
    ("phk", &[(NONE, 0x4B)]),
    ("plb", &[(NONE, 0xAB)]),
    ("pld", &[(NONE, 0x2B)]),
    ("rep", &[(BYTE, 0xC2)]),
    ("rtl", &[(NONE, 0x6B)]),
    ("sep", &[(BYTE, 0xE2)]),
    ("tcd", &[(NONE, 0x5B)]),
    ("tcs", &[(NONE, 0x1B)]),
    ("tdc", &[(NONE, 0x7B)]),
    ("tsc", &[(NONE, 0x3B)]),
    ("txy", &[(NONE, 0x9B)]),
    ("tyx", &[(NONE, 0xBB)]),
    ("wdm", &[(NONE, 0x42)]),
    ("xba", &[(NONE, 0xEB)]),
    ("xce", &[(NONE, 0xFB)]),
];

const CSG: Table = &[
    ("asr", &[(NONE, 0x43), (ZP, 0x44), (ZP_X, 0x54)]),
    ("asw", &[(ABS, 0xCB)]),
    ("bru", &[(BRANCH, 0x80)]),
    ("bsr", &[(BRANCH_65CE02, 0x63)]),
    ("cle", &[(NONE, 0x02)]),
    ("cpz", &[(BYTE, 0xC2), (ZP, 0xD4), (ABS, 0xDC)]),
    ("dew", &[(ZP, 0xC3)]),
    ("dez", &[(NONE, 0x3B)]),
    ("inw", &[(ZP, 0xE3)]),
    ("inz", &[(NONE, 0x1B)]),
    ("jsr", &[(VECTOR, 0x22), (VECTOR_X, 0x23)]),
    ("lbcc", &[(BRANCH_65CE02, 0x93)]),
    ("lbcs", &[(BRANCH_65CE02, 0xB3)]),
    ("lbeq", &[(BRANCH_65CE02, 0xF3)]),
    ("lbmi", &[(BRANCH_65CE02, 0x33)]),
    ("lbne", &[(BRANCH_65CE02, 0xD3)]),
    ("lbpl", &[(BRANCH_65CE02, 0x13)]),
    ("lbra", &[(BRANCH_65CE02, 0x83)]),
    ("lbru", &[(BRANCH_65CE02, 0x83)]),
    ("lbvc", &[(BRANCH_65CE02, 0x53)]),
    ("lbvs", &[(BRANCH_65CE02, 0x73)]),
    ("lda", &[(STACK_POINTER, 0xE2)]),
    ("ldz", &[(BYTE, 0xA3), (ABS, 0xAB), (ABS_X, 0xBB)]),
    ("neg", &[(NONE, 0x42)]),
    ("phw", &[(WORD, 0xF4), (ABS, 0xFC)]),
    ("phz", &[(NONE, 0xDB)]),
    ("plz", &[(NONE, 0xFB)]),
    ("row", &[(ABS, 0xEB)]),
    ("rtn", &[(BYTE, 0x62)]),
    ("see", &[(NONE, 0x03)]),
    ("sta", &[(STACK_POINTER, 0x82)]),
    ("stx", &[(ABS_Y, 0x9B)]),
    ("sty", &[(ABS_X, 0x8B)]),
    ("tab", &[(NONE, 0x5B)]),
    ("taz", &[(NONE, 0x4B)]),
    ("tba", &[(NONE, 0x7B)]),
    ("tsy", &[(NONE, 0x0B)]),
    ("tys", &[(NONE, 0x2B)]),
    ("tza", &[(NONE, 0x6B)]),
];
const CSG_65CE02: Table = &[("aug", &[(NONE, 0x5C)])];
const CSG_4502: Table = &[("map", &[(NONE, 0x5C)]), ("eom", &[(NONE, 0xEA)])];

/// The MEGA65's 32-bit forms of [`ARITHMETIC`].
const QUAD_ARITHMETIC: [&str; 8] = ["orq", "andq", "eorq", "adcq", "stq", "ldq", "cpq", "sbcq"];
/// The modes that only `ldq` has.
const QUAD_LOADS: [(Shape, u8); 6] = [
    (ZP_X, 0xB5),
    (ABS_X, 0xBD),
    (ABS_Y, 0xB9),
    (POINTER_Y, 0xB1),
    (POINTER_Z, 0xB2),
    (STACK_POINTER, 0xE2),
];
/// Its other 32-bit instructions, each with the one whose opcodes it borrows.
const QUAD_OTHERS: [(&str, &str); 8] = [
    ("aslq", "asl"),
    ("asrq", "asr"),
    ("bitq", "bit"),
    ("deq", "dec"),
    ("inq", "inc"),
    ("lsrq", "lsr"),
    ("rolq", "rol"),
    ("rorq", "ror"),
];
const QUAD_PREFIX: &[u8] = &[0x42, 0x42];
const FAR_PREFIX: &[u8] = &[0xEA];
const QUAD_FAR_PREFIX: &[u8] = &[0x42, 0x42, 0xEA];

pub(super) fn mnemonics() -> impl Iterator<Item = Mnemonic> {
    let tables = [DTV2, CMOS, WDC, WDC_65816, CSG, CSG_65CE02, CSG_4502];
    let names = tables.into_iter().flatten().map(|&(name, _)| name);
    let names = names.chain(QUAD_ARITHMETIC).chain(QUAD_OTHERS.map(|(name, _)| name));
    names.map(Mnemonic::named).chain(bit_instructions().map(|(name, ..)| name))
}

fn bit_instructions() -> impl Iterator<Item = (Mnemonic, Shape, u8)> {
    BIT_INSTRUCTIONS.into_iter().flat_map(|(stem, shape, code)| {
        (0..8).map(move |bit| (Mnemonic::named(&format!("{stem}{bit}")), shape, code + bit * 0x10))
    })
}

pub(super) fn extend(set: &mut InstructionSet, processor: Processor) {
    match processor {
        Processor::Mos6502 | Processor::Mos6510 => {}
        Processor::Dtv2 => {
            set.remove(Mnemonic::named("anc"));
            set.add_table(DTV2);
        }
        Processor::Cmos65c02 => {
            set.add_table(CMOS);
            set.add_arithmetic(POINTER, 0x12, &[]);
        }
        Processor::Rockwell65c02 => {
            extend(set, Processor::Cmos65c02);
            set.add_bit_instructions();
        }
        Processor::Wdc65c02 => {
            extend(set, Processor::Rockwell65c02);
            set.add_table(WDC);
        }
        Processor::Wdc65816 => {
            extend(set, Processor::Cmos65c02);
            set.add_65816();
        }
        Processor::Csg65ce02 | Processor::Csg4502 => {
            let own = if processor == Processor::Csg4502 { CSG_4502 } else { CSG_65CE02 };
            for table in [CMOS, CSG, own] {
                set.add_table(table);
            }
            set.add_bit_instructions();
            set.add_arithmetic(POINTER_Z, 0x12, &[]);
        }
        Processor::Mega65 => {
            extend(set, Processor::Csg4502);
            set.add_mega65();
        }
    }
}

impl InstructionSet {
    fn add_shape(&mut self, name: Mnemonic, shape: Shape, code: u8, prefix: &'static [u8]) {
        let (form, width, meaning) = shape;
        let encoding = self.add(name, form, width, code);
        (encoding.meaning, encoding.prefix) = (meaning, prefix);
    }

    fn add_table(&mut self, table: Table) {
        for &(name, opcodes) in table {
            for &(shape, code) in opcodes {
                self.add_shape(Mnemonic::named(name), shape, code, &[]);
            }
        }
    }

    fn add_arithmetic(&mut self, shape: Shape, first: u8, prefix: &'static [u8]) {
        for (name, code) in ARITHMETIC.into_iter().zip((first..=u8::MAX).step_by(0x20)) {
            self.add_shape(Mnemonic::named(name), shape, code, prefix);
        }
    }

    fn add_bit_instructions(&mut self) {
        for (name, shape, code) in bit_instructions() {
            self.add_shape(name, shape, code, &[]);
        }
    }

    fn add_65816(&mut self) {
        self.add_table(WDC);
        self.add_table(WDC_65816);
        let modes = [
            (STACK, 3),
            (FAR, 7),
            (LONG, 0x0F),
            (STACK_POINTER, 0x13),
            (FAR_Y, 0x17),
            (LONG_X, 0x1F),
        ];
        for (shape, first) in modes {
            self.add_arithmetic(shape, first, &[]);
        }
        let accumulator = ARITHMETIC.into_iter().chain(["bit"]);
        let accumulator = accumulator.map(|name| (name, Meaning::AccumulatorValue));
        let indexes = ["ldx", "ldy", "cpx", "cpy"].map(|name| (name, Meaning::IndexValue));
        for (name, meaning) in accumulator.chain(indexes) {
            let name = Mnemonic::named(name);
            if let Some(code) = self.encoding(name, Form::Immediate).and_then(|it| it.opcode(1)) {
                self.add_shape(name, (Form::Immediate, 2, meaning), code, &[]);
            }
        }
    }

    fn add_mega65(&mut self) {
        self.add_arithmetic(FAR_Z, 0x12, FAR_PREFIX);
        for (name, first) in QUAD_ARITHMETIC.into_iter().zip((0..=u8::MAX).step_by(0x20)) {
            let name = Mnemonic::named(name);
            for (shape, offset) in [(ZP, 0x05), (ABS, 0x0D), (POINTER, 0x12)] {
                self.add_shape(name, shape, first + offset, QUAD_PREFIX);
            }
            self.add_shape(name, FAR, first + 0x12, QUAD_FAR_PREFIX);
        }
        let load = Mnemonic::named("ldq");
        for (shape, code) in QUAD_LOADS {
            self.add_shape(load, shape, code, QUAD_PREFIX);
        }
        self.add_shape(load, FAR_Z, 0xB2, QUAD_FAR_PREFIX);
        for (name, model) in QUAD_OTHERS {
            for shape @ (form, width, _) in [NONE, ZP, ABS, ZP_X, ABS_X] {
                let encoding = self.encoding(Mnemonic::named(model), form);
                let code = encoding.and_then(|it| it.opcode(width));
                if let Some(code) = code.filter(|_| (name, form) != ("bitq", Form::X)) {
                    self.add_shape(Mnemonic::named(name), shape, code, QUAD_PREFIX);
                }
            }
        }
    }
}
