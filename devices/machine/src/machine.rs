//! The one trait through which everything else knows a machine.

use trap15_cpu::footprint::Footprint;

use crate::{
    Activity, Axis, Banks, Beam, Block, Coordinate, Description, Event, HardwareWindow,
    MemoryAccess, MemoryArea, MemoryPool, Notation, Output, Pace, Panel, Picture, Probes,
    Processor, Progress, Raster, Snapshot, SnapshotError, Stop, Ticks, Until, Watch,
};

/// Both fields of an interlaced picture, and the rest of the frame before them.
pub const FRAMES_TO_REDRAW: u64 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drive {
    /// Such as "DF0".
    pub name: &'static str,
    /// The [`DiskFile::path`] of the disk that is in it, or on its way in.
    pub disk: Option<String>,
}

/// A whole computer, as the debugger, the command line and the panes see it.
///
/// # Invariants
/// - The state at a tick depends only on the start state and the events before it. It does not
///   depend on how the run was cut into calls, on the probes (but see [`crate::Hidden`]), or on
///   anything having been looked at.
/// - Looking is free of effects on the guest. The methods that look take `&mut self` only so that
///   a lazily run chip can catch up.
/// - No guest program makes any method panic, or `run` outlast its [`Until`] by more than one
///   instruction.
pub trait Machine: Send {
    fn description(&self) -> &'static Description;

    fn ticks_per_second(&self) -> Ticks;

    /// The usual length of a frame.
    fn ticks_per_frame(&self) -> Ticks;

    fn progress(&self) -> Progress;

    /// The moment at which the frame in progress began.
    fn frame_start(&self) -> Ticks {
        self.progress().frames * self.ticks_per_frame()
    }

    /// On a machine with a beam. The ticks of such a machine are its processor's cycles.
    fn raster(&self) -> Option<Raster> {
        None
    }

    fn pace(&self) -> Pace {
        Pace::RealTime
    }

    /// Whether the program still waits at a blocking request for a character that
    /// [`Stop::WantsCharacter`] will not report again, as in a state that was saved there.
    fn awaits_character(&self) -> bool {
        false
    }

    /// Runs until the limit or another [`Stop`]. A breakpoint at the starting address does not stop
    /// it. A call for a single instruction is cheap: the profiler makes millions a second.
    fn run(&mut self, until: Until) -> Stop;

    /// Takes an event at the present moment. One that means nothing to this machine is ignored.
    fn apply(&mut self, event: &Event);

    /// Replaces what `run` looks out for. Probes are not state: they outlast a restore.
    fn set_probes(&mut self, probes: &Probes);

    /// While the run is unseen, a machine may leave out drawing that the guest cannot notice. The
    /// picture, and so a snapshot, is whole again [`FRAMES_TO_REDRAW`] after that has ended.
    fn set_unseen(&mut self, _is_unseen: bool) {}

    /// The screen as a viewer would see it at this moment.
    fn picture(&mut self) -> Picture<'_>;

    /// Appends to `output` all that was produced up to this moment and not yet taken.
    fn take_output(&mut self, output: &mut Output);

    /// Appends what the time since the last call went on, each kind in order. The first call starts
    /// the log. A pass through a waiting loop is reported once it has ended.
    fn take_activity(&mut self, activity: &mut Vec<Activity>);

    fn processor(&self) -> Processor {
        self.description().processor
    }

    /// The address of the next instruction, which in a cartridge is [banked](trap15_asm::bank).
    fn pc(&self) -> u32;

    /// The value of the register at `index` of [`Processor::registers`].
    fn register(&self, index: usize) -> u32;

    /// Reads memory as the processor sees it, wrapping at the end of the address space. A banked
    /// address reads that bank, whether or not it is switched in.
    fn peek(&mut self, address: u32, bytes: &mut [u8]);

    /// Saves the state, sharing the pages that equal those of `previous`. Two machines with the
    /// same past give equal snapshots.
    fn snapshot(&mut self, previous: Option<&Snapshot>) -> Snapshot;

    /// Returns to a saved state and drops output not yet taken. A snapshot may come from a damaged
    /// file: if it is refused, the machine is unchanged.
    ///
    /// A machine may know its own snapshots by the identity of their pages. After any other, such
    /// as one from a file, it cannot tell what was ever written, and gives no hint that needs that.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError>;

    /// The addresses that were written, and the instructions that were reached, since the last call.
    /// A search of the past skips any stretch whose footprint cannot hold a match, so it must cover
    /// everything that a [`Watch`] for writes or a breakpoint could have stopped at.
    ///
    /// The first call starts the tracking and gives `None`. Tracking is not part of the state: a
    /// restore does not reset it.
    fn take_footprint(&mut self) -> Option<Footprint>;

    /// Where the loader put each section of a relocatable program, once it is known.
    fn section_addresses(&self) -> Option<Vec<u32>> {
        None
    }

    /// The image of the machine's first disk, with what the guest has written to it.
    fn disk_image(&self) -> Option<&[u8]> {
        None
    }

    /// A sentence for each thing that the guest has written to a disk, and that
    /// [`Self::disk_image`] does not hold.
    fn disk_image_omissions(&self) -> Vec<String> {
        Vec::new()
    }

    fn banks(&self) -> Banks {
        Banks::default()
    }

    /// The file of the cartridge that is plugged in, with what the guest has written to its flash.
    fn cartridge_image(&self) -> Option<Vec<u8>> {
        None
    }

    /// The kinds of memory that a loader of ours gives out, and what it has left of each.
    fn memory_pools(&self) -> Vec<MemoryPool> {
        Vec::new()
    }

    /// What lies where now, apart from the program. Of two areas that overlap, the later is in
    /// front. A machine whose RAM is too large to show whole has no banks.
    fn memory_areas(&self) -> Vec<MemoryArea>;

    /// The accesses since the last call, while there is [`Probes::logs_accesses`].
    fn take_accesses(&mut self) -> Vec<MemoryAccess>;

    /// What is in each of [`Description::drives`].
    fn drives(&self) -> Vec<Drive> {
        Vec::new()
    }

    /// The number of the drive that a user has named, or else of the first.
    fn find_drive(&self, name: Option<&str>) -> Result<u8, String> {
        let names = self.description().drives;
        let is_meant = |known: &&str| name.is_none_or(|name| name.eq_ignore_ascii_case(known));
        match names.iter().position(is_meant) {
            Some(index) => Ok(index as u8),
            None if names.is_empty() => Err("this machine's disks cannot be changed".into()),
            None => Err(format!("the drives are {}", names.join(" and "))),
        }
    }

    /// When this pixel of [`Machine::picture`] was put on the screen: as the beam passed it, or as
    /// a hidden buffer was shown. What the program has drawn since is not yet to be seen.
    fn pixel_shown_at(&mut self, x: u32, y: u32) -> Ticks;

    /// At the moment of [`Machine::pixel_shown_at`], the watches that catch what drew the pixel.
    /// They come in groups, such as its shape and then its colour: the last write of the first
    /// group that has any is the one that drew it.
    fn pixel_sources(&mut self, x: u32, y: u32) -> Vec<Vec<Watch>>;

    /// How programs name a pixel of [`Machine::picture`].
    fn coordinates(&self) -> Vec<Coordinate> {
        let [x, y] = ["x", "y"].map(|name| Axis::new(name, Notation::Decimal));
        vec![Coordinate::across(x, 0..=i32::MAX), Coordinate::down(y, 0..=i32::MAX)]
    }

    /// Where the video beam is, on a machine that has one.
    fn beam(&mut self) -> Option<Beam> {
        None
    }

    fn hardware_window(&mut self) -> Option<HardwareWindow> {
        None
    }

    fn panels(&self) -> Vec<Panel> {
        (self.description().panels)()
    }

    /// The content of the panel with this [`Panel::id`], given a value for each of its controls.
    fn inspect(&mut self, _panel: &str, _controls: &[u32]) -> Vec<Block> {
        Vec::new()
    }
}
