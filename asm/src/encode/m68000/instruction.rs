//! An instruction with its operands, before it is encoded.

use std::sync::LazyLock;

use super::modes::{Mode, Size};
use crate::Address;

macro_rules! operations {
    ($($name:ident)*) => {
        /// An operation as it is written: `Add` also stands for ADDA and ADDI.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op { $($name,)* Bcc, Dbcc, Scc }

        const UNCONDITIONAL: &[(&str, Op)] = &[$((stringify!($name), Op::$name)),*];
    };
}

operations! {
    Abcd Add Adda Addi Addq Addx And Andi Asl Asr Bchg Bclr Bfchg Bfclr Bfexts Bfextu Bfffo Bfins
    Bfset Bftst Bset Btst Chk Clr Cmp Cmpa Cmpi Cmpm Divs Divu Eor Eori Exg Ext Illegal Jmp Jsr Lea
    Link Lsl Lsr Move Movea Movem Movep Moveq Muls Mulu Nbcd Neg Negx Nop Not Or Ori Pea Reset Rol
    Ror Roxl Roxr Rte Rtr Rts Sbcd Stop Sub Suba Subi Subq Subx Swap Tas Trap Trapv Tst Unlk
}

impl Op {
    /// The operation that stands for this one and its relatives: `Add` for ADDI.
    pub fn generic(self) -> Self {
        use Op::*;
        match self {
            Adda | Addi => Add,
            Andi => And,
            Cmpa | Cmpi => Cmp,
            Eori => Eor,
            Movea => Move,
            Ori => Or,
            Suba | Subi => Sub,
            _ => self,
        }
    }

    /// For a bit-field instruction, the operand that the field follows.
    pub fn bit_field_operand(self) -> Option<usize> {
        use Op::*;
        match self {
            Bfchg | Bfclr | Bfexts | Bfextu | Bfffo | Bfset | Bftst => Some(0),
            Bfins => Some(1),
            _ => None,
        }
    }
}

/// The four condition bits of Bcc, DBcc and Scc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition(pub(super) u8);

impl Condition {
    /// With [`Op::Bcc`], BRA.
    pub const TRUE: Self = Self(0);
    /// With [`Op::Bcc`], BSR.
    pub const FALSE: Self = Self(1);
    pub const GE: Self = Self(12);
    pub const LE: Self = Self(15);

    #[rustfmt::skip]
    const NAMES: [(&str, u8); 18] = [
        ("t", 0), ("f", 1), ("hi", 2), ("ls", 3), ("cc", 4), ("cs", 5), ("ne", 6), ("eq", 7),
        ("vc", 8), ("vs", 9), ("pl", 10), ("mi", 11), ("ge", 12), ("lt", 13), ("gt", 14),
        ("le", 15), ("hs", 4), ("lo", 5),
    ];

    pub fn named(name: &str) -> Option<Self> {
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, bits)| Self(bits))
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The condition that says the same of a comparison with its operands swapped.
    pub fn mirrored(self) -> Self {
        const PAIRS: [(u8, u8); 4] = [(2, 5), (3, 4), (12, 15), (13, 14)];
        let pair = PAIRS.iter().find(|&&(one, other)| self.0 == one || self.0 == other);
        pair.map_or(self, |(one, other)| Self(one + other - self.0))
    }

    /// Whether it looks at the flags at all.
    pub fn is_test(self) -> bool {
        self.0 > 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mnemonic {
    pub op: Op,
    pub condition: Condition,
}

impl Mnemonic {
    pub fn branch(condition: Condition) -> Self {
        Self { op: Op::Bcc, condition }
    }

    /// In upper case.
    pub fn name(self) -> String {
        let found = mnemonics().find(|&(_, mnemonic)| mnemonic == self);
        found.map(|(name, _)| name.to_ascii_uppercase()).unwrap_or_default()
    }
}

impl From<Op> for Mnemonic {
    fn from(op: Op) -> Self {
        Self { op, condition: Condition::TRUE }
    }
}

/// Every mnemonic, in lower case.
pub fn mnemonics() -> impl Iterator<Item = (&'static str, Mnemonic)> {
    static ALL: LazyLock<Vec<(String, Mnemonic)>> = LazyLock::new(|| {
        let plain = UNCONDITIONAL.iter().map(|&(name, op)| (name.to_ascii_lowercase(), op.into()));
        let mut all: Vec<_> = plain.collect();
        all.push(("bra".into(), Mnemonic::branch(Condition::TRUE)));
        all.push(("bsr".into(), Mnemonic::branch(Condition::FALSE)));
        all.push(("dbra".into(), Mnemonic { op: Op::Dbcc, condition: Condition::FALSE }));
        for (name, bits) in Condition::NAMES {
            let condition = Condition(bits);
            for (prefix, op) in [("b", Op::Bcc), ("db", Op::Dbcc), ("s", Op::Scc)] {
                if op != Op::Bcc || condition.is_test() {
                    all.push(([prefix, name].concat(), Mnemonic { op, condition }));
                }
            }
        }
        all
    });
    ALL.iter().map(|(name, mnemonic)| (name.as_str(), *mnemonic))
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub mode: Mode,
    /// 0 to 7.
    pub register: u8,
    /// The high byte of an indexed mode's extension word.
    pub index: u8,
    /// The immediate value, displacement, address, PC-relative target or register mask.
    pub value: Address,
}

impl Operand {
    pub const NONE: Self = Self::register(Mode::DataRegister, 0);

    pub const fn register(mode: Mode, register: u8) -> Self {
        Self { mode, register, index: 0, value: Address { section: None, offset: 0 } }
    }

    pub fn immediate(number: i32) -> Self {
        Self { value: Address::absolute(number as u32), ..Self::register(Mode::Immediate, 0) }
    }

    pub fn number(&self) -> i32 {
        self.value.offset as i32
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    /// As written.
    pub size: Option<Size>,
    /// A bit-field instruction's offset and width, as in its extension word.
    pub bit_field: u16,
    pub count: u8,
    pub operands: [Operand; 2],
}

impl Instruction {
    pub fn new(mnemonic: impl Into<Mnemonic>, size: Option<Size>, given: &[Operand]) -> Self {
        let operands = [0, 1].map(|index| given.get(index).copied().unwrap_or(Operand::NONE));
        Self { mnemonic: mnemonic.into(), size, bit_field: 0, count: given.len() as u8, operands }
    }

    pub fn operands(&self) -> &[Operand] {
        &self.operands[..usize::from(self.count)]
    }
}
