//! Snapshots.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trap15_cpu::m68000::Cpu;
use trap15_machine::{Output, Pages, Progress, Snapshot, SnapshotError};

use super::{Amiga, Standstill};
use crate::board::{Board, Chips};
use crate::config::Config;
use crate::disk::{Disk, RawTracks};
use crate::firmware::Firmware;

#[derive(Serialize, Deserialize)]
struct State<'a> {
    config: Config,
    cpu: Cow<'a, Cpu>,
    chips: Cow<'a, Chips>,
    firmware: Cow<'a, Option<Firmware>>,
    standstill: Cow<'a, Option<Standstill>>,
    origin: Option<Progress>,
    raw_tracks: Option<Cow<'a, RawTracks>>,
}

fn regions(board: &Board) -> [&[u8]; 5] {
    let [first, second] = board.screen.fields.each_ref().map(|field| bytemuck::cast_slice(field));
    let disk = board.disk.as_ref().map_or(&[][..], Disk::image);
    [board.memory.ram(), first, second, board.sources.bytes(), disk]
}

fn regions_mut(board: &mut Board) -> [&mut [u8]; 5] {
    let [first, second] =
        board.screen.fields.each_mut().map(|field| bytemuck::cast_slice_mut(field));
    let disk = board.disk.as_mut().map_or(&mut [][..], |disk| &mut disk.image);
    [board.memory.ram_mut(), first, second, board.sources.bytes_mut(), disk]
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
            raw_tracks: self.board.disk.as_ref().map(|disk| Cow::Borrowed(&disk.raw_tracks)),
        };
        let capture = |(index, bytes)| {
            Pages::capture(bytes, previous.and_then(|previous| previous.regions.get(index)))
        };
        Snapshot::new(&state, regions(&self.board).into_iter().enumerate().map(capture).collect())
    }

    pub(super) fn load(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let state: State = snapshot.decode_chips()?;
        if state.config != self.board.config
            || state.firmware.is_some() != self.board.firmware.is_some()
        {
            return Err(SnapshotError("it is of an Amiga with other memory, video or ROM".into()));
        }
        if !state.chips.is_plausible(&state.config) || state.cpu.cycles != 2 * state.chips.now {
            return Err(SnapshotError("its chips are in a state they cannot reach".into()));
        }
        for (index, bytes) in regions(&self.board).into_iter().enumerate() {
            snapshot.region(index, bytes.len())?;
        }

        for (pages, bytes) in snapshot.regions.iter().zip(regions_mut(&mut self.board)) {
            pages.copy_to(bytes);
        }
        if let Some(disk) = &mut self.board.disk {
            disk.raw_tracks = state.raw_tracks.unwrap_or_default().into_owned();
        }
        self.cpu = state.cpu.into_owned();
        self.board.firmware = state.firmware.into_owned();
        self.standstill = state.standstill.into_owned();
        self.origin = state.origin;
        self.woven_at = None;
        self.board.chips = state.chips.into_owned();
        self.board.output = Output::default();
        self.board.tap.blits.iter_mut().for_each(VecDeque::clear);
        self.board.tap.copper_stop = None;
        self.board.refresh();
        Ok(())
    }
}
