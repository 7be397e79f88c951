//! The routines of a KERNAL in which the emulator has a part.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Service {
    Irq,
    Nmi,
    Brk,
    GetIn,
    ChrIn,
    ChrOut,
    Print,
    AwaitKey,
    KeyLoop,
    NextStatement,
    Finish,
    File(FileCall),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileCall {
    Open,
    Close,
    ChkIn,
    ChkOut,
    ClrChn,
    ClAll,
    Load,
    Save,
    /// LISTEN or TALK.
    Address,
    /// SECOND or TKSA.
    Second,
    Acptr,
    Ciout,
    Unlisten,
    Untalk,
    /// The drive's half of OPEN and of CLOSE, with no entry in the table of files.
    SendName,
    CloseChannel,
}
