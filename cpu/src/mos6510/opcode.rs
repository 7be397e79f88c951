//! The 256 opcodes as data, shared by the processor, the assembler and the disassembler.

macro_rules! mnemonics {
    ($($mnemonic:ident $name:literal $summary:literal,)*) => {
        /// Undocumented instructions go by the names that ACME gives them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Mnemonic {
            $($mnemonic,)*
        }

        impl Mnemonic {
            pub const ALL: &[Self] = &[$(Self::$mnemonic,)*];

            /// In lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$mnemonic => $name,)*
                }
            }

            /// What the instruction does, in a few words.
            pub const fn summary(self) -> &'static str {
                match self {
                    $(Self::$mnemonic => $summary,)*
                }
            }
        }
    };
}

mnemonics! {
    Adc "adc" "Add with carry",
    And "and" "AND with A",
    Asl "asl" "Shift left",
    Bcc "bcc" "Branch if carry clear",
    Bcs "bcs" "Branch if carry set",
    Beq "beq" "Branch if equal (Z set)",
    Bit "bit" "Test bits: Z from A AND memory, N and V from bits 7 and 6",
    Bmi "bmi" "Branch if minus",
    Bne "bne" "Branch if not equal (Z clear)",
    Bpl "bpl" "Branch if plus",
    Brk "brk" "Software interrupt",
    Bvc "bvc" "Branch if overflow clear",
    Bvs "bvs" "Branch if overflow set",
    Clc "clc" "Clear carry",
    Cld "cld" "Leave decimal mode",
    Cli "cli" "Allow interrupts",
    Clv "clv" "Clear overflow",
    Cmp "cmp" "Compare with A",
    Cpx "cpx" "Compare with X",
    Cpy "cpy" "Compare with Y",
    Dec "dec" "Decrement memory",
    Dex "dex" "Decrement X",
    Dey "dey" "Decrement Y",
    Eor "eor" "Exclusive OR with A",
    Inc "inc" "Increment memory",
    Inx "inx" "Increment X",
    Iny "iny" "Increment Y",
    Jmp "jmp" "Jump",
    Jsr "jsr" "Call a subroutine",
    Lda "lda" "Load A",
    Ldx "ldx" "Load X",
    Ldy "ldy" "Load Y",
    Lsr "lsr" "Shift right",
    Nop "nop" "Do nothing",
    Ora "ora" "OR with A",
    Pha "pha" "Push A",
    Php "php" "Push the flags",
    Pla "pla" "Pull A",
    Plp "plp" "Pull the flags",
    Rol "rol" "Rotate left through carry",
    Ror "ror" "Rotate right through carry",
    Rti "rti" "Return from an interrupt",
    Rts "rts" "Return from a subroutine",
    Sbc "sbc" "Subtract with borrow (carry clear)",
    Sec "sec" "Set carry",
    Sed "sed" "Enter decimal mode",
    Sei "sei" "Mask interrupts",
    Sta "sta" "Store A",
    Stx "stx" "Store X",
    Sty "sty" "Store Y",
    Tax "tax" "Copy A to X",
    Tay "tay" "Copy A to Y",
    Tsx "tsx" "Copy the stack pointer to X",
    Txa "txa" "Copy X to A",
    Txs "txs" "Copy X to the stack pointer",
    Tya "tya" "Copy Y to A",
    Alr "alr" "AND, then LSR A",
    Anc "anc" "AND, and copy N to carry",
    Ane "ane" "A = (A OR a constant) AND X AND operand; unstable",
    Arr "arr" "AND, then ROR A, with flags from the adder",
    Dcp "dcp" "DEC, then CMP",
    Isc "isc" "INC, then SBC",
    Jam "jam" "Lock up the processor",
    Las "las" "A, X and the stack pointer = memory AND stack pointer",
    Lax "lax" "Load A and X",
    Lxa "lxa" "A and X = (A OR a constant) AND operand; unstable",
    Rla "rla" "ROL, then AND",
    Rra "rra" "ROR, then ADC",
    Sax "sax" "Store A AND X",
    Sbx "sbx" "X = (A AND X) - operand",
    Sha "sha" "Store A AND X AND (high address byte + 1)",
    Shx "shx" "Store X AND (high address byte + 1)",
    Shy "shy" "Store Y AND (high address byte + 1)",
    Slo "slo" "ASL, then ORA",
    Sre "sre" "LSR, then EOR",
    Tas "tas" "Stack pointer = A AND X, then as SHA",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Implied,
    /// `asl`, which works on A when it has no operand.
    Accumulator,
    /// `#$12`
    Immediate,
    /// `$12`
    ZeroPage,
    /// `$12,x`
    ZeroPageX,
    /// `$12,y`
    ZeroPageY,
    /// `$1234`
    Absolute,
    /// `$1234,x`
    AbsoluteX,
    /// `$1234,y`
    AbsoluteY,
    /// `($1234)`
    Indirect,
    /// `($12,x)`
    IndirectX,
    /// `($12),y`
    IndirectY,
    /// A signed distance from the next instruction.
    Relative,
}

impl Mode {
    /// The bytes that follow the opcode.
    pub const fn operand_length(self) -> u16 {
        match self {
            Self::Implied | Self::Accumulator => 0,
            Self::Absolute | Self::AbsoluteX | Self::AbsoluteY | Self::Indirect => 2,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode {
    pub mnemonic: Mnemonic,
    pub mode: Mode,
    /// Whether it is one of the 151 in the data sheet.
    pub documented: bool,
}

/// The opcode for an instruction. Where several do the same, it is the documented or the lowest.
pub fn encode(mnemonic: Mnemonic, mode: Mode) -> Option<u8> {
    let matches = |&code: &u8| {
        let opcode = OPCODES[usize::from(code)];
        opcode.mnemonic == mnemonic && opcode.mode == mode
    };
    (0..=u8::MAX).filter(matches).min_by_key(|&code| !OPCODES[usize::from(code)].documented)
}

macro_rules! opcodes {
    (@documented) => { true };
    (@documented extra) => { false };
    ($($mnemonic:ident $mode:ident $($mark:ident)?,)*) => {
        /// Indexed by the opcode's value.
        pub const OPCODES: [Opcode; 256] = [$(Opcode {
            mnemonic: Mnemonic::$mnemonic,
            mode: Mode::$mode,
            documented: opcodes!(@documented $($mark)?),
        },)*];
    };
}

opcodes! {
    // $00
    Brk Implied, Ora IndirectX, Jam Implied extra, Slo IndirectX extra,
    Nop ZeroPage extra, Ora ZeroPage, Asl ZeroPage, Slo ZeroPage extra,
    Php Implied, Ora Immediate, Asl Accumulator, Anc Immediate extra,
    Nop Absolute extra, Ora Absolute, Asl Absolute, Slo Absolute extra,
    // $10
    Bpl Relative, Ora IndirectY, Jam Implied extra, Slo IndirectY extra,
    Nop ZeroPageX extra, Ora ZeroPageX, Asl ZeroPageX, Slo ZeroPageX extra,
    Clc Implied, Ora AbsoluteY, Nop Implied extra, Slo AbsoluteY extra,
    Nop AbsoluteX extra, Ora AbsoluteX, Asl AbsoluteX, Slo AbsoluteX extra,
    // $20
    Jsr Absolute, And IndirectX, Jam Implied extra, Rla IndirectX extra,
    Bit ZeroPage, And ZeroPage, Rol ZeroPage, Rla ZeroPage extra,
    Plp Implied, And Immediate, Rol Accumulator, Anc Immediate extra,
    Bit Absolute, And Absolute, Rol Absolute, Rla Absolute extra,
    // $30
    Bmi Relative, And IndirectY, Jam Implied extra, Rla IndirectY extra,
    Nop ZeroPageX extra, And ZeroPageX, Rol ZeroPageX, Rla ZeroPageX extra,
    Sec Implied, And AbsoluteY, Nop Implied extra, Rla AbsoluteY extra,
    Nop AbsoluteX extra, And AbsoluteX, Rol AbsoluteX, Rla AbsoluteX extra,
    // $40
    Rti Implied, Eor IndirectX, Jam Implied extra, Sre IndirectX extra,
    Nop ZeroPage extra, Eor ZeroPage, Lsr ZeroPage, Sre ZeroPage extra,
    Pha Implied, Eor Immediate, Lsr Accumulator, Alr Immediate extra,
    Jmp Absolute, Eor Absolute, Lsr Absolute, Sre Absolute extra,
    // $50
    Bvc Relative, Eor IndirectY, Jam Implied extra, Sre IndirectY extra,
    Nop ZeroPageX extra, Eor ZeroPageX, Lsr ZeroPageX, Sre ZeroPageX extra,
    Cli Implied, Eor AbsoluteY, Nop Implied extra, Sre AbsoluteY extra,
    Nop AbsoluteX extra, Eor AbsoluteX, Lsr AbsoluteX, Sre AbsoluteX extra,
    // $60
    Rts Implied, Adc IndirectX, Jam Implied extra, Rra IndirectX extra,
    Nop ZeroPage extra, Adc ZeroPage, Ror ZeroPage, Rra ZeroPage extra,
    Pla Implied, Adc Immediate, Ror Accumulator, Arr Immediate extra,
    Jmp Indirect, Adc Absolute, Ror Absolute, Rra Absolute extra,
    // $70
    Bvs Relative, Adc IndirectY, Jam Implied extra, Rra IndirectY extra,
    Nop ZeroPageX extra, Adc ZeroPageX, Ror ZeroPageX, Rra ZeroPageX extra,
    Sei Implied, Adc AbsoluteY, Nop Implied extra, Rra AbsoluteY extra,
    Nop AbsoluteX extra, Adc AbsoluteX, Ror AbsoluteX, Rra AbsoluteX extra,
    // $80
    Nop Immediate extra, Sta IndirectX, Nop Immediate extra, Sax IndirectX extra,
    Sty ZeroPage, Sta ZeroPage, Stx ZeroPage, Sax ZeroPage extra,
    Dey Implied, Nop Immediate extra, Txa Implied, Ane Immediate extra,
    Sty Absolute, Sta Absolute, Stx Absolute, Sax Absolute extra,
    // $90
    Bcc Relative, Sta IndirectY, Jam Implied extra, Sha IndirectY extra,
    Sty ZeroPageX, Sta ZeroPageX, Stx ZeroPageY, Sax ZeroPageY extra,
    Tya Implied, Sta AbsoluteY, Txs Implied, Tas AbsoluteY extra,
    Shy AbsoluteX extra, Sta AbsoluteX, Shx AbsoluteY extra, Sha AbsoluteY extra,
    // $A0
    Ldy Immediate, Lda IndirectX, Ldx Immediate, Lax IndirectX extra,
    Ldy ZeroPage, Lda ZeroPage, Ldx ZeroPage, Lax ZeroPage extra,
    Tay Implied, Lda Immediate, Tax Implied, Lxa Immediate extra,
    Ldy Absolute, Lda Absolute, Ldx Absolute, Lax Absolute extra,
    // $B0
    Bcs Relative, Lda IndirectY, Jam Implied extra, Lax IndirectY extra,
    Ldy ZeroPageX, Lda ZeroPageX, Ldx ZeroPageY, Lax ZeroPageY extra,
    Clv Implied, Lda AbsoluteY, Tsx Implied, Las AbsoluteY extra,
    Ldy AbsoluteX, Lda AbsoluteX, Ldx AbsoluteY, Lax AbsoluteY extra,
    // $C0
    Cpy Immediate, Cmp IndirectX, Nop Immediate extra, Dcp IndirectX extra,
    Cpy ZeroPage, Cmp ZeroPage, Dec ZeroPage, Dcp ZeroPage extra,
    Iny Implied, Cmp Immediate, Dex Implied, Sbx Immediate extra,
    Cpy Absolute, Cmp Absolute, Dec Absolute, Dcp Absolute extra,
    // $D0
    Bne Relative, Cmp IndirectY, Jam Implied extra, Dcp IndirectY extra,
    Nop ZeroPageX extra, Cmp ZeroPageX, Dec ZeroPageX, Dcp ZeroPageX extra,
    Cld Implied, Cmp AbsoluteY, Nop Implied extra, Dcp AbsoluteY extra,
    Nop AbsoluteX extra, Cmp AbsoluteX, Dec AbsoluteX, Dcp AbsoluteX extra,
    // $E0
    Cpx Immediate, Sbc IndirectX, Nop Immediate extra, Isc IndirectX extra,
    Cpx ZeroPage, Sbc ZeroPage, Inc ZeroPage, Isc ZeroPage extra,
    Inx Implied, Sbc Immediate, Nop Implied, Sbc Immediate extra,
    Cpx Absolute, Sbc Absolute, Inc Absolute, Isc Absolute extra,
    // $F0
    Beq Relative, Sbc IndirectY, Jam Implied extra, Isc IndirectY extra,
    Nop ZeroPageX extra, Sbc ZeroPageX, Inc ZeroPageX, Isc ZeroPageX extra,
    Sed Implied, Sbc AbsoluteY, Nop Implied extra, Isc AbsoluteY extra,
    Nop AbsoluteX extra, Sbc AbsoluteX, Inc AbsoluteX, Isc AbsoluteX extra,
}
