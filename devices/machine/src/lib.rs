//! What every machine has in common, and all that the debugger knows of one.
//!
//! A machine is a deterministic value. It has no wall clock, files or threads: everything from
//! outside arrives as an [`Event`], applied at a moment of the machine's own clock. A [`Snapshot`]
//! plus the events after it therefore reproduces a run exactly, which gives stepping back, replay,
//! reload and repeatable tests from one mechanism.

mod activity;
mod banks;
mod bit_field;
mod boot;
mod button;
pub mod cia;
mod description;
mod event;
mod fault;
mod format;
mod hardware_window;
mod hint;
mod hint_kind;
mod host;
mod image;
mod inspect;
mod key;
mod loop_watch;
mod machine;
mod manual;
mod memory_map;
mod options;
mod output;
mod probe;
mod processor;
mod random;
mod resample;
mod run;
mod scope;
mod snapshot;

pub use activity::{Activity, ActivityKind, ActivityLog, Raster};
pub use banks::Banks;
pub use bit_field::BitField;
pub use boot::BootRequest;
pub use button::{Button, UnknownButton};
pub use description::{Description, FirstPane, RawBinary};
pub use event::{DiskFile, Event, JoystickInput, JoystickPort, MouseButton};
pub use fault::Fault;
pub use format::Format;
pub use hardware_window::{HardwareWindow, Mapped, NumberedSwitch, Switch};
pub use hint::{HintContext, Hints, past_the_end};
pub use hint_kind::HintKind;
pub use host::{
    DialogPurpose, FileDialog, FolderEntry, HostError, HostReply, HostRequest, NetworkRequest,
    POLL_INTERVAL_MILLISECONDS, Parity, Protocol, SerialRequest, SerialSettings,
};
pub use image::{Area, Axis, CHART_BACKGROUND, Coordinate, Image, Notation, Region, dimmed};
pub use inspect::{Beam, Block, Cell, Control, ControlKind, Link, Panel, Row};
pub use key::Key;
pub use loop_watch::{LoopTop, LoopWatch, RepeatingPass};
pub use machine::{Drive, FRAMES_TO_REDRAW, Machine};
pub use manual::{Chapter, LongArgument, ManualEntry, Reference, Task, Tasks};
pub use memory_map::{AreaKind, MemoryAccess, MemoryArea, MemoryPool};
pub use options::{FileOption, MachineOption, MachineOptions, OptionKind, OptionValue};
pub use output::{Note, NoteKind, Output, Picture, RequestedPane, SAMPLE_RATE, rgb};
pub use probe::{Access, BeamPosition, DisplayWrite, Hidden, HintProbes, Probes, Watch};
pub use processor::{Processor, Register, RegisterRole};
pub use random::SplitMix;
pub use resample::Resampler;
pub use run::{Pace, Progress, Stop, Ticks, Until};
pub use scope::{Oscilloscope, Waveform};
pub use snapshot::{Pages, Snapshot, SnapshotError};
