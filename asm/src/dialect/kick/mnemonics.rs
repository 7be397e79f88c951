//! Kick Assembler's names for instructions and addressing modes.

use crate::encode::mos6510::{self, Form, Mnemonic, Processor};

/// Each name for an undocumented instruction, with the encoder's name for it.
#[rustfmt::skip]
const UNDOCUMENTED: [(&str, &str); 31] = [
    ("ahx", "sha"), ("sha", "sha"), ("alr", "asr"), ("asr", "asr"), ("anc", "anc"), ("anc2", "anc"),
    ("arr", "arr"), ("axs", "sbx"), ("sbx", "sbx"), ("dcp", "dcp"), ("dcm", "dcp"), ("isc", "isc"),
    ("ins", "isc"), ("isb", "isc"), ("las", "las"), ("lae", "las"), ("lds", "las"), ("lax", "lax"),
    ("lxa", "lax"), ("rla", "rla"), ("rra", "rra"), ("sax", "sax"), ("sbc2", "sbc"), ("shx", "shx"),
    ("shy", "shy"), ("slo", "slo"), ("sre", "sre"), ("tas", "tas"), ("shs", "tas"), ("xaa", "ane"),
    ("ane", "ane"),
];

pub const PROCESSORS: [(&str, Processor); 4] = [
    ("_6502", Processor::Mos6510),
    ("_6502NoIllegals", Processor::Mos6502),
    ("dtv", Processor::Dtv2),
    ("_65c02", Processor::Wdc65c02),
];

/// The mnemonics of the default processor.
pub fn names() -> impl Iterator<Item = &'static str> {
    let is_documented = |name: &&str| Operation::named(name, Processor::Mos6502).is_some();
    mos6510::names().filter(is_documented).chain(UNDOCUMENTED.map(|(name, _)| name))
}

#[derive(Clone, Copy, Debug)]
pub struct Operation {
    mnemonic: Mnemonic,
    pub processor: Processor,
    /// `anc2` and `sbc2` name the second of two opcodes that do the same.
    pub twin_opcode: Option<u8>,
}

impl Operation {
    pub fn named(name: &str, processor: Processor) -> Option<Self> {
        if !(3..=4).contains(&name.len()) || name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return None;
        }
        let on = |processor: Processor| processor.instructions().mnemonic(name.as_bytes());
        let has_undocumented = matches!(processor, Processor::Mos6510 | Processor::Dtv2);
        let mnemonic = if has_undocumented {
            let undocumented = || UNDOCUMENTED.iter().find(|(own, _)| *own == name);
            on(Processor::Mos6502)
                .or_else(|| Some(Mnemonic::named(undocumented()?.1)))
                .or_else(|| on(processor).filter(|_| on(Processor::Mos6510).is_none()))
        } else {
            on(processor)
        };
        let twin_opcode = match name {
            "anc2" => Some(0x2B),
            "sbc2" => Some(0xEB),
            _ => None,
        };
        Some(Self { mnemonic: mnemonic?, processor, twin_opcode })
    }

    /// The encoder's mnemonic for this operation with such an operand.
    pub fn mnemonic(self, form: Form) -> Mnemonic {
        if form == Form::Immediate && self.mnemonic == Mnemonic::named("lax") {
            return Mnemonic::named("lxa");
        }
        self.mnemonic
    }

    /// The opcode for an operand of this form and length.
    pub fn opcode(self, form: Form, width: u8) -> Option<u8> {
        let opcode = self.processor.instructions().opcode(self.mnemonic(form), form, width)?;
        Some(self.twin_opcode.filter(|_| form == Form::Immediate).unwrap_or(opcode))
    }

    pub fn is_branch(self) -> bool {
        self.processor.instructions().is_branch(self.mnemonic)
    }
}

/// How an operand is written, and its length if the source insists on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub form: Form,
    pub width: Option<u8>,
}

impl Mode {
    pub const NONE: Self = Self::any(Form::Implied);
    pub const DIRECT: Self = Self::any(Form::Direct);

    /// The `AT_` constants, which scripts use to tell and make operands.
    pub const TYPES: [(&'static str, i8, Self); 9] = [
        ("AT_NONE", 0, Self::NONE),
        ("AT_IMMEDIATE", 1, Self::any(Form::Immediate)),
        ("AT_ZEROPAGE", 2, Self::sized(Form::Direct, 1)),
        ("AT_IZEROPAGEX", 5, Self::any(Form::IndirectX)),
        ("AT_IZEROPAGEY", 6, Self::any(Form::IndirectY)),
        ("AT_ABSOLUTE", -1, Self::DIRECT),
        ("AT_ABSOLUTEX", -2, Self::any(Form::X)),
        ("AT_ABSOLUTEY", -3, Self::any(Form::Y)),
        ("AT_INDIRECT", -4, Self::any(Form::Indirect)),
    ];

    /// The name and value of its `AT_` constant.
    pub fn script_type(self) -> (&'static str, i8) {
        let (name, value, _) =
            Self::TYPES.into_iter().find(|it| it.2 == self).unwrap_or(Self::TYPES[0]);
        (name, value)
    }

    pub const fn any(form: Form) -> Self {
        Self { form, width: None }
    }

    const fn sized(form: Form, width: u8) -> Self {
        Self { form, width: Some(width) }
    }

    /// The mode that a mnemonic's suffix, or the end of an opcode constant, stands for.
    pub fn from_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix {
            "im" | "imm" => Self::sized(Form::Immediate, 1),
            "z" | "zp" | "r" | "rel" => Self::sized(Form::Direct, 1),
            "zx" | "zpx" => Self::sized(Form::X, 1),
            "zy" | "zpy" => Self::sized(Form::Y, 1),
            "izx" | "izpx" => Self::sized(Form::IndirectX, 1),
            "izy" | "izpy" => Self::sized(Form::IndirectY, 1),
            "a" | "abs" => Self::sized(Form::Direct, 2),
            "ax" | "absx" => Self::sized(Form::X, 2),
            "ay" | "absy" => Self::sized(Form::Y, 2),
            "i" | "ind" => Self::sized(Form::Indirect, 2),
            _ => return None,
        })
    }

    /// A suffix gives a plain operand its whole mode, and an indexed one only its length.
    pub fn with_suffix(self, suffix: Self) -> Self {
        match self.form {
            Form::Direct => suffix,
            Form::X | Form::Y => Self { width: suffix.width, ..self },
            _ => self,
        }
    }
}

/// The value of a constant such as `RTS` or `LDA_IMM`.
pub fn opcode_constant(name: &str) -> Option<u8> {
    if name.len() > "ANC2_ABSX".len() || name.bytes().any(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let (mnemonic, mode) = match name.split_once('_') {
        Some((mnemonic, suffix)) => (mnemonic, Mode::from_suffix(suffix)?),
        None => (&*name, Mode::NONE),
    };
    Operation::named(mnemonic, Processor::Mos6510)?.opcode(mode.form, mode.width.unwrap_or(0))
}
