//! The condition codes, held in the form that is quickest to update.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
#[repr(C)]
pub(super) struct Flags {
    /// The last result, sign-extended. N is its sign, and Z is set if its low half is zero, so that
    /// both can be set at once.
    pub result: i64,
    pub overflow: bool,
    pub carry: bool,
    pub extend: bool,
}

impl Flags {
    /// The value of [`Self::result`] that stands for these two flags.
    #[inline(always)]
    pub fn result_for(negative: bool, zero: bool) -> i64 {
        i64::from(negative) << 63 | i64::from(!zero)
    }

    #[inline(always)]
    pub fn negative(&self) -> bool {
        self.result < 0
    }

    #[inline(always)]
    pub fn zero(&self) -> bool {
        self.result as u32 == 0
    }
}

impl From<u8> for Flags {
    #[inline]
    fn from(ccr: u8) -> Self {
        Self {
            result: Self::result_for(ccr & 8 != 0, ccr & 4 != 0),
            overflow: ccr & 2 != 0,
            carry: ccr & 1 != 0,
            extend: ccr & 16 != 0,
        }
    }
}

impl From<Flags> for u8 {
    #[inline]
    fn from(flags: Flags) -> Self {
        u8::from(flags.extend) << 4
            | u8::from(flags.negative()) << 3
            | u8::from(flags.zero()) << 2
            | u8::from(flags.overflow) << 1
            | u8::from(flags.carry)
    }
}

impl PartialEq for Flags {
    fn eq(&self, other: &Self) -> bool {
        u8::from(*self) == u8::from(*other)
    }
}

impl Eq for Flags {}
