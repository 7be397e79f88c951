//! The kinds of hint, and their names.

use serde::{Deserialize, Serialize};

/// Stored in users' settings by name, so keep the names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HintKind {
    UnwrittenRead,
    LeftoverUpperPart,
    UnbalancedReturn,
    StackOverflow,
    StoreIntoCode,
    RunningIntoData,
    ArrayOverrun,
    SectionOverrun,
    WrongSize,
    CounterOverwritten,
    DivisionOverflow,
    RemainderInQuotient,
    SignNotExtended,
    BadString,
    FirmwareAddress,
    DmaOutsideChipRam,
    BlitterBusy,
    WriteOnlyRead,
    EndlessCopperList,
    HurriedDrive,
}

impl HintKind {
    pub const ALL: [Self; 20] = [
        Self::UnwrittenRead,
        Self::LeftoverUpperPart,
        Self::UnbalancedReturn,
        Self::StackOverflow,
        Self::StoreIntoCode,
        Self::RunningIntoData,
        Self::ArrayOverrun,
        Self::SectionOverrun,
        Self::WrongSize,
        Self::CounterOverwritten,
        Self::DivisionOverflow,
        Self::RemainderInQuotient,
        Self::SignNotExtended,
        Self::BadString,
        Self::FirmwareAddress,
        Self::DmaOutsideChipRam,
        Self::BlitterBusy,
        Self::WriteOnlyRead,
        Self::EndlessCopperList,
        Self::HurriedDrive,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    pub fn title(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::UnwrittenRead => ("unwritten-read", "Read of memory never written"),
            Self::LeftoverUpperPart => {
                ("leftover-upper-part", "Upper part of a register left over")
            }
            Self::UnbalancedReturn => ("unbalanced-return", "Return with an unbalanced stack"),
            Self::StackOverflow => ("stack-overflow", "Stack grows into code or data"),
            Self::StoreIntoCode => ("store-into-code", "Store into code"),
            Self::RunningIntoData => ("running-into-data", "Running into data"),
            Self::ArrayOverrun => ("array-overrun", "Loop runs past the end of an array"),
            Self::SectionOverrun => ("section-overrun", "Write past the end of a section"),
            Self::WrongSize => ("wrong-size", "Variable used with the wrong size"),
            Self::CounterOverwritten => ("counter-overwritten", "Loop counter overwritten"),
            Self::DivisionOverflow => ("division-overflow", "Division overflows unnoticed"),
            Self::RemainderInQuotient => {
                ("remainder-in-quotient", "Remainder used as part of a quotient")
            }
            Self::SignNotExtended => ("sign-not-extended", "Negative number not extended"),
            Self::BadString => ("bad-string", "Task given no proper string or buffer"),
            Self::FirmwareAddress => ("firmware-address", "Address that only this firmware has"),
            Self::DmaOutsideChipRam => ("dma-outside-chip-ram", "DMA pointer outside chip RAM"),
            Self::BlitterBusy => ("blitter-busy", "Blitter register written while it is busy"),
            Self::WriteOnlyRead => ("write-only-read", "Read of a write-only register"),
            Self::EndlessCopperList => ("endless-copper-list", "Copper list with no end"),
            Self::HurriedDrive => ("hurried-drive", "Disk drive not given time"),
        }
    }
}
