//! What a predecoded instruction keeps of its own words.

use crate::m68000::form::{Field, Form, Mode, quick_data};

/// All-zero bytes are a valid value.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Operands {
    /// The lower and the upper register field.
    fields: [Octal; 2],
    /// The three words after the opcode, last first, so that a long word is one load on most hosts.
    /// An instruction that lacks the third has its opcode there instead.
    words: [u16; KEPT_WORDS],
}

/// The few instructions that have a fourth extension word read it from memory.
pub const KEPT_WORDS: usize = 3;

/// A number below 8. The compiler knows an enum's range, so it indexes registers without a check.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Octal {
    Zero,
    One,
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
}

impl Octal {
    #[inline(always)]
    fn new(number: usize) -> Self {
        match number % 8 {
            0 => Self::Zero,
            1 => Self::One,
            2 => Self::Two,
            3 => Self::Three,
            4 => Self::Four,
            5 => Self::Five,
            6 => Self::Six,
            _ => Self::Seven,
        }
    }
}

/// How to fill the [`Operands`] of a form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packing {
    has_third_word: bool,
    has_quick_data: bool,
}

impl Packing {
    /// That of most forms.
    #[cfg(threaded_by_jumps)]
    pub const USUAL: Self = Self { has_third_word: false, has_quick_data: false };

    pub const fn of(form: Form) -> Self {
        let has_quick_data = matches!(form.source.mode, Mode::Quick);
        Self { has_third_word: form.length() >= 8, has_quick_data }
    }
}

impl Operands {
    #[cfg(not(threaded_by_jumps))]
    pub const ZERO: Self = Self { fields: [Octal::Zero; 2], words: [0; KEPT_WORDS] };

    /// `extension` gives the words after the opcode, counted from 0.
    #[inline(always)]
    pub fn new(packing: Packing, opcode: u16, extension: impl Fn(usize) -> u16) -> Self {
        let upper = if packing.has_quick_data {
            quick_data(opcode) as usize - 1
        } else {
            Field::Upper.of(opcode)
        };
        let third = if packing.has_third_word { extension(2) } else { opcode };
        Self {
            fields: [Octal::new(Field::Lower.of(opcode)), Octal::new(upper)],
            words: [third, extension(1), extension(0)],
        }
    }

    /// `number` is below [`KEPT_WORDS`].
    #[inline(always)]
    pub fn extension(&self, number: usize) -> u16 {
        self.words[KEPT_WORDS - 1 - number]
    }

    #[inline(always)]
    pub fn opcode(&self) -> u16 {
        self.words[0]
    }

    #[inline(always)]
    pub fn field(&self, field: Field) -> usize {
        self.fields[usize::from(field == Field::Upper)] as usize
    }

    #[inline(always)]
    pub fn quick(&self) -> u32 {
        self.field(Field::Upper) as u32 + 1
    }
}
