//! The form of an instruction: all that its opcode says, apart from register numbers and quick data.

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub operation: Operation,
    pub size: Size,
    pub source: Operand,
    pub destination: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Word,
    Long,
}

impl Size {
    #[inline(always)]
    pub const fn bytes(self) -> u32 {
        1 << self as u32
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        8 * self.bytes()
    }

    #[inline(always)]
    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    #[inline(always)]
    pub const fn sign_extend(self, value: u32) -> i32 {
        match self {
            Self::Byte => value as i8 as i32,
            Self::Word => value as i16 as i32,
            Self::Long => value as i32,
        }
    }

    #[inline(always)]
    pub const fn is_negative(self, value: u32) -> bool {
        self.sign_extend(value) < 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub mode: Mode,
    /// Where the opcode holds its register number.
    pub field: Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Bits 11 to 9.
    Upper,
    /// Bits 2 to 0.
    Lower,
}

impl Field {
    #[inline(always)]
    pub const fn shift(self) -> u32 {
        match self {
            Self::Upper => 9,
            Self::Lower => 0,
        }
    }

    #[inline(always)]
    pub const fn of(self, opcode: u16) -> usize {
        (opcode >> self.shift() & 7) as usize
    }
}

/// The number from 1 to 8 that the upper field holds for [`Mode::Quick`].
#[inline(always)]
pub const fn quick_data(opcode: u16) -> u32 {
    (Field::Upper.of(opcode) as u32 + 7) % 8 + 1
}

/// The twelve addressing modes in the order of their encoding, then the other kinds of operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    DataRegister,
    AddressRegister,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displacement,
    Indexed,
    AbsoluteShort,
    AbsoluteLong,
    PcDisplacement,
    PcIndexed,
    Immediate,
    /// See [`quick_data`].
    Quick,
    /// A signed number in the opcode's low byte.
    QuickByte,
    /// A number in the opcode's low four bits.
    TrapNumber,
    /// A branch displacement in the opcode's low byte.
    ShortTarget,
    /// A branch displacement in an extension word.
    WordTarget,
    /// The mask of MOVEM, which is always the first extension word.
    RegisterList,
    Ccr,
    Sr,
    Usp,
    Absent,
}

impl Mode {
    #[inline(always)]
    pub const fn is_memory(self) -> bool {
        self as u8 >= Self::Indirect as u8 && self as u8 <= Self::PcIndexed as u8
    }

    pub const fn extension_words(self, size: Size) -> u32 {
        match (self, size) {
            (Self::AbsoluteLong, _) | (Self::Immediate, Size::Long) => 2,
            (Self::Displacement | Self::Indexed | Self::AbsoluteShort, _)
            | (Self::PcDisplacement | Self::PcIndexed | Self::Immediate, _)
            | (Self::WordTarget | Self::RegisterList, _) => 1,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Move,
    MoveMultiple,
    MovePeripheral,
    LoadAddress,
    PushAddress,
    Exchange,
    Swap,
    SignExtend,
    Link,
    Unlink,
    Binary(Binary),
    CompareMemory,
    Extended(Extended),
    Unary(Unary),
    Test,
    TestAndSet,
    Multiply(Signedness),
    Divide(Signedness),
    Shift(Shift),
    Bit(Bit),
    BitField(BitField),
    SetByCondition,
    /// With the number of its condition.
    Branch(u8),
    DecrementAndBranch(u8),
    BranchToSubroutine,
    Jump,
    JumpToSubroutine,
    Return,
    ReturnAndRestore,
    ReturnFromException,
    MoveFromStatus,
    MoveToStatus,
    LogicToStatus(Binary),
    MoveUserStack,
    Check,
    Trap,
    TrapOnOverflow,
    Stop,
    Reset,
    Nop,
    /// Any opcode that is no other operation, lines A and F included.
    Illegal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Compare,
    And,
    Or,
    ExclusiveOr,
}

/// Arithmetic that takes in the X flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extended {
    Add,
    Subtract,
    AddDecimal,
    SubtractDecimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Clear,
    Not,
    Negate,
    NegateExtended,
    NegateDecimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signedness {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    ArithmeticRight,
    ArithmeticLeft,
    LogicalRight,
    LogicalLeft,
    RotateExtendedRight,
    RotateExtendedLeft,
    RotateRight,
    RotateLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bit {
    Test,
    Change,
    Clear,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitField {
    Test,
    ExtractUnsigned,
    Change,
    ExtractSigned,
    Clear,
    FindFirstOne,
    Set,
    Insert,
}

impl Form {
    /// The size of an immediate source, which is not always that of the operation.
    #[inline(always)]
    pub const fn immediate_size(self) -> Size {
        match self.operation {
            Operation::Bit(_) => Size::Byte,
            _ => self.size,
        }
    }

    /// In bytes.
    pub const fn length(self) -> u32 {
        let size = self.immediate_size();
        2 * (1
            + self.source.mode.extension_words(size)
            + self.destination.mode.extension_words(size))
    }
}
