//! How a call to the drive can end.

use trap15_asm::format::d64;
use trap15_machine::HostRequest;

pub type Outcome<T> = Result<Result<T, Status>, Interruption>;

/// Why a call cannot finish now.
pub enum Interruption {
    Host(HostRequest),
    Damaged(d64::Error),
    TooLarge(String),
    /// A command or a kind of file that needs a real drive.
    Unsupported(String),
}

/// What the command channel reports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Status(pub u8, pub &'static str);

impl Status {
    pub const OK: Self = Self(0, " OK");
    pub const SCRATCHED: Self = Self(1, " FILES SCRATCHED");
    pub const WRITE_PROTECTED: Self = Self(26, "WRITE PROTECT ON");
    pub const BAD_ARGUMENTS: Self = Self(30, "SYNTAX ERROR");
    pub const BAD_COMMAND: Self = Self(31, "SYNTAX ERROR");
    pub const BAD_NAME: Self = Self(33, "SYNTAX ERROR");
    pub const NO_NAME: Self = Self(34, "SYNTAX ERROR");
    pub const NOT_FOUND: Self = Self(62, "FILE NOT FOUND");
    pub const EXISTS: Self = Self(63, "FILE EXISTS");
    pub const BLOCK_IN_USE: Self = Self(65, "NO BLOCK");
    pub const NO_SUCH_BLOCK: Self = Self(66, "ILLEGAL TRACK OR SECTOR");
    pub const NO_CHANNEL: Self = Self(70, "NO CHANNEL");
    pub const DISK_FULL: Self = Self(72, "DISK FULL");
}
