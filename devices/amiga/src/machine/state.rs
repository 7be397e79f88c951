//! Snapshots.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use trap15_asm::format::adf;
use trap15_cpu::m68000::Cpu;
use trap15_machine::{Output, Pages, Progress, Snapshot, SnapshotError};

use super::{Amiga, Standstill};
use crate::board::{Board, Chips};
use crate::config::Config;
use crate::firmware::Firmware;
use crate::floppy::disk::Disk;

#[derive(Serialize, Deserialize)]
struct State<'a> {
    config: Config,
    cpu: Cow<'a, Cpu>,
    chips: Cow<'a, Chips>,
    firmware: Cow<'a, Option<Firmware>>,
    standstill: Cow<'a, Option<Standstill>>,
    origin: Option<Progress>,
    disks: Cow<'a, [Disk]>,
}

/// The regions that every snapshot has. An image for each disk follows them.
const FIXED_REGIONS: usize = 4;

fn regions(board: &Board) -> [&[u8]; FIXED_REGIONS] {
    let [first, second] = board.screen.fields.each_ref().map(|field| bytemuck::cast_slice(field));
    [board.memory.ram(), first, second, board.sources.bytes()]
}

fn regions_mut(board: &mut Board) -> [&mut [u8]; FIXED_REGIONS] {
    let [first, second] =
        board.screen.fields.each_mut().map(|field| bytemuck::cast_slice_mut(field));
    [board.memory.ram_mut(), first, second, board.sources.bytes_mut()]
}

impl State<'_> {
    /// Progress stands still until the totals pass the origin, and a run to any limit with it.
    fn totals_agree(&self) -> bool {
        let Cpu { cycles, instructions, .. } = *self.cpu;
        let origin = self.origin.unwrap_or_default();
        cycles == 2 * self.chips.now
            && instructions <= cycles
            && origin.cycles <= cycles
            && origin.frames <= self.chips.beam.frames
            // The instruction that halts a program is taken off the count.
            && origin.instructions <= instructions + 1
    }

    /// The disks, each with its image.
    fn take_disks(&mut self, snapshot: &Snapshot) -> Result<Vec<Disk>, SnapshotError> {
        let mut disks = std::mem::take(&mut self.disks).into_owned();
        for (index, disk) in (FIXED_REGIONS..).zip(&mut disks) {
            let pages = snapshot.regions.get(index).map_or(&[][..], |pages| &pages.0);
            disk.image = pages.concat();
            adf::check_size(&disk.image)
                .map_err(|_| SnapshotError("one of its disks has the wrong size".into()))?;
        }
        Ok(disks)
    }
}

impl Amiga {
    pub(super) fn save(&mut self, previous: Option<&Snapshot>) -> Snapshot {
        self.board.settle();
        let state = State {
            config: self.board.config,
            cpu: Cow::Borrowed(&self.cpu),
            chips: Cow::Borrowed(&self.board.chips),
            firmware: Cow::Borrowed(&self.board.firmware),
            standstill: Cow::Borrowed(&self.standstill),
            origin: self.origin,
            disks: Cow::Borrowed(&self.board.disks),
        };
        let capture = |(index, bytes)| {
            Pages::capture(bytes, previous.and_then(|previous| previous.regions.get(index)))
        };
        let images = self.board.disks.iter().map(Disk::image);
        let regions = regions(&self.board).into_iter().chain(images);
        Snapshot::new(&state, regions.enumerate().map(capture).collect())
    }

    pub(super) fn load(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let mut state: State = snapshot.decode_chips()?;
        if state.config != self.board.config
            || state.firmware.is_some() != self.board.firmware.is_some()
        {
            return Err(SnapshotError("it is of an Amiga with other memory, video or ROM".into()));
        }
        let disks = state.take_disks(snapshot)?;
        if !state.chips.is_plausible(&state.config, disks.len()) || !state.totals_agree() {
            return Err(SnapshotError("its chips are in a state they cannot reach".into()));
        }
        if state.firmware.iter().any(|firmware| !firmware.is_plausible()) {
            return Err(SnapshotError("its firmware is in a state it cannot reach".into()));
        }
        for (index, bytes) in regions(&self.board).into_iter().enumerate() {
            snapshot.region(index, bytes.len())?;
        }

        for (pages, bytes) in snapshot.regions.iter().zip(regions_mut(&mut self.board)) {
            pages.copy_to(bytes);
        }
        self.board.disks = disks;
        self.cpu = state.cpu.into_owned();
        self.board.firmware = state.firmware.into_owned();
        if let Some(firmware) = &self.board.firmware {
            self.board.memory.replace_rom(&firmware.code.image());
        }
        self.standstill = state.standstill.into_owned();
        self.origin = state.origin;
        self.woven_at = None;
        self.board.chips = state.chips.into_owned();
        self.board.output = Output::default();
        self.board.hooks.trace.iter_mut().for_each(|trace| trace.clear());
        self.board.hooks.copper_stop = None;
        self.board.refresh();
        Ok(())
    }
}
