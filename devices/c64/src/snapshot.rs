//! Saves and restores the machine.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trap15_asm::format::d64::Disk;
use trap15_machine::{Output, Pages, Snapshot, SnapshotError};

use crate::board::Chips;
use crate::firmware::BuiltIn;
use crate::state::{C64, State};

/// The order of the regions of a snapshot.
const RAM: usize = 0;
const PICTURE: usize = 1;
const DISK: usize = 2;
const CARTRIDGE: usize = 3;

#[derive(Serialize, Deserialize)]
struct Saved<S, C> {
    state: S,
    chips: C,
    last_instruction: u16,
    has_built_in_firmware: bool,
    #[serde(default)]
    built_in: Option<Arc<BuiltIn>>,
}

impl C64 {
    pub(crate) fn save_state(&mut self, previous: Option<&Snapshot>) -> Snapshot {
        self.board.catch_up();
        let board = &self.board;
        let disk = self.state.drive.storage.disk.as_ref().map_or(&[][..], Disk::image);
        let rom = board.chips.cartridge.as_ref().map_or(&[][..], |cartridge| &cartridge.rom);
        let regions = [&board.ram[..], &board.screen.pixels, disk, rom].into_iter().enumerate();
        let regions = regions.map(|(index, bytes)| {
            Pages::capture(bytes, previous.and_then(|previous| previous.regions.get(index)))
        });
        let saved = Saved {
            state: &self.state,
            chips: &board.chips,
            last_instruction: board.instruction,
            has_built_in_firmware: board.firmware.is_built_in,
            built_in: board.firmware.is_built_in.then(|| board.firmware.built_in.clone()),
        };
        let snapshot = Snapshot::new(&saved, regions.collect());
        self.board.hints.saved(snapshot)
    }

    pub(crate) fn load_state(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let mut saved: Saved<State, Chips> = snapshot.decode_chips()?;
        let board = &mut self.board;
        if saved.has_built_in_firmware != board.firmware.is_built_in {
            return Err(SnapshotError("it was made with other ROMs".into()));
        }
        if let Some((cartridge, pages)) =
            saved.chips.cartridge.as_mut().zip(snapshot.regions.get(CARTRIDGE))
        {
            cartridge.rom = pages.0.concat();
        }
        let is_valid = saved.chips.is_valid(board.standard)
            && saved.state.origin <= saved.chips.clock
            && saved.state.instructions <= saved.chips.clock;
        if !is_valid {
            return Err(SnapshotError("its chips are not those of this C64".into()));
        }
        let ram = snapshot.region(RAM, board.ram.len())?;
        let picture = snapshot.region(PICTURE, board.screen.pixels.len())?;
        if let Some(pages) = snapshot.regions.get(DISK).filter(|pages| pages.length() != 0) {
            let disk =
                Disk::open(pages.0.concat()).map_err(|error| SnapshotError(error.to_string()))?;
            saved.state.drive.storage.disk = Some(disk);
        }
        ram.copy_to(&mut board.ram[..]);
        picture.copy_to(&mut board.screen.pixels);
        (self.state, board.chips, board.instruction) =
            (saved.state, saved.chips, saved.last_instruction);
        board.output = Output::default();
        board.observer.trace.iter_mut().for_each(|trace| trace.clear());
        board.rewire();
        if !board.hints.restored(snapshot) {
            board.checker.iter_mut().for_each(|checker| checker.forget_stores());
        }
        let is_other =
            |built_in: &Arc<_>| board.firmware.is_built_in && *built_in != board.firmware.built_in;
        if let Some(built_in) = saved.built_in.filter(is_other) {
            board.firmware.replace_built_in(built_in);
            self.mark_services();
        }
        self.asked_at = None;
        Ok(())
    }
}
