//! What can be known of a kind of machine without starting one.
//!
//! The command line, the IDE, scripts and the editor's help learn about a machine only from its
//! [`Description`], so a new option or pane is a change to that machine's crate alone.

use anyhow::Result;
use trap15_asm::{Dialect, Layout, Program};

use crate::{BootRequest, Format, Machine, MachineOption, Panel, Processor, Reference};

pub struct Description {
    /// On the command line and in project files, such as `c64`.
    pub name: &'static str,
    pub title: &'static str,
    pub processor: Processor,
    /// The dialect of a source that gives no sign of another.
    pub dialect: Dialect,
    /// Of the main files of its examples.
    pub source_extension: &'static str,
    /// Whether the assembler or a loader decides where code without an `ORG` goes.
    pub layout: Layout,
    /// What a program can be built as, the usual format first.
    pub formats: &'static [Format],
    /// The format that keeps everything which this program needs in order to run.
    pub runnable_format: fn(&Program) -> Format,
    pub raw_binary: RawBinary,
    pub options: &'static [MachineOption],
    /// The names of the drives that take an [`crate::Event::Disk`].
    pub drives: &'static [&'static str],
    /// Whether files of S-records can be loaded beside the program. Other machines keep data in the
    /// program's own file, or on its disk.
    pub loads_data_files: bool,
    pub has_joysticks: bool,
    /// Whether [`Machine::hardware_window`] gives anything.
    pub has_hardware_window: bool,
    /// The machine's own debugger panes: its chips' registers and its viewers.
    pub panels: fn() -> Vec<Panel>,
    /// The parts of the picture that can be [`crate::Hidden`], in groups.
    pub layers: &'static [&'static [&'static str]],
    /// The names of the voices that can be muted.
    pub voices: &'static [&'static str],
    /// The panes that lie under the editor until the user rearranges them.
    pub first_panes: &'static [FirstPane],
    pub reference: Reference,
    /// Makes a machine that stands at the program's first instruction.
    pub boot: fn(&BootRequest) -> Result<Box<dyn Machine>>,
    /// The firmware that Trap15 supplied, beside any ROMs of the user's, to a machine just booted.
    pub built_in_firmware: fn(&BootRequest, &mut dyn Machine) -> Result<Vec<u8>>,
}

impl Description {
    pub fn option(&self, key: &str) -> Option<&'static MachineOption> {
        self.options.iter().find(|option| option.key == key)
    }
}

/// How a file of bare bytes is loaded, since it cannot say so itself.
#[derive(Clone, Copy, Debug)]
pub struct RawBinary {
    /// Where it goes unless the user says. With `None`, the machine's loader finds room for it.
    pub origin: Option<u32>,
    /// Whether its first byte is its first instruction. Otherwise booting looks for the start.
    pub starts_at_origin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstPane {
    Console,
    Memory,
    Disassembly,
    Breakpoints,
    Profiler,
    /// The machine's panel with this [`Panel::id`].
    Panel(&'static str),
}
