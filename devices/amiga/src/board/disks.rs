//! The way between chip RAM and a disk: DMA, Paula's controller and the drives.

use trap15_machine::DiskFile;
use trap15_machine::cia::source;

use super::Board;
use crate::agnus::NEVER;
use crate::custom::dma;
use crate::floppy::DRIVE_NAMES;
use crate::floppy::disk::Disk;
use crate::floppy::drive::{CLOCKS_PER_BYTE, Drive};
use crate::hooks::Owner;
use crate::paula::disk::{Transfer, WORD_SYNC};

impl Board {
    /// Does nothing if there is no such drive, or the file is not an ADF image.
    pub(super) fn change_disk(&mut self, unit: usize, file: Option<&DiskFile>) {
        let open = |file: &DiskFile| {
            Disk::from_adf(file.image.clone()).map(|disk| disk.with_path(file.path.clone()))
        };
        let (Ok(disk), true) = (file.map(open).transpose(), unit < DRIVE_NAMES.len()) else {
            return;
        };
        let disk = disk.map(|disk| disk.join(&mut self.disks));
        for (other, drive) in self.chips.drives.iter_mut().enumerate() {
            // A disk cannot be in two drives.
            let gives_up = if other == unit { disk.is_none() } else { drive.given_disk() == disk };
            if gives_up {
                drive.eject(&mut self.disks);
            }
        }
        if let Some(disk) = disk {
            self.chips.drives.plug_in(unit).insert(disk, &mut self.disks, self.chips.now);
        }
        self.schedule_drives();
    }

    fn is_passing_bytes(&self) -> bool {
        self.chips.disk.transfer != Transfer::Off
            || self.chips.drives.iter().any(Drive::is_streaming)
    }

    pub(super) fn schedule_drives(&mut self) {
        if self.chips.disk.transfer != Transfer::Write {
            self.chips.drives.iter_mut().for_each(|drive| drive.finish_writing(&mut self.disks));
        }
        let arrival = self.chips.drives.iter().filter_map(|drive| drive.arrival).min();
        let due = if self.is_passing_bytes() { Some(0) } else { arrival };
        self.chips.drive_due = (due.map(|due| due.max(self.chips.now)))
            .and_then(|due| due.checked_next_multiple_of(CLOCKS_PER_BYTE))
            .unwrap_or(NEVER);
    }

    pub(super) fn run_drives(&mut self) {
        let now = self.chips.now;
        self.chips.drives.iter_mut().for_each(|drive| drive.take_arrival(now));
        if self.is_passing_bytes() {
            self.pass_disk_byte();
        }
        self.schedule_drives();
        self.chips.drive_due = self.chips.drive_due.max(now + CLOCKS_PER_BYTE);
    }

    /// If several drives are selected, all write, and the pulses that they read are mixed.
    fn pass_disk_byte(&mut self) {
        let chips = &mut self.chips;
        let now = chips.now;
        let passes_index = Drive::is_at_index(now) && chips.drives.iter().any(Drive::is_streaming);
        let interrupts = if chips.disk.transfer == Transfer::Write {
            let (byte, interrupts) = chips.disk.send();
            if let Some(byte) = byte {
                let streaming = chips.drives.iter_mut().filter(|drive| drive.is_on_track(now));
                streaming.for_each(|drive| drive.write(&mut self.disks, now, byte));
            }
            interrupts
        } else {
            let streaming = chips.drives.iter().filter(|drive| drive.is_on_track(now));
            let byte = streaming.fold(0, |byte, drive| byte | drive.read(&self.disks, now));
            chips.disk.receive(byte, chips.disk_control & WORD_SYNC != 0)
        };
        self.request_interrupt(interrupts, 1);
        if passes_index {
            self.with_cia(1, |cia| cia.core.raise(source::FLAG));
        }
    }

    pub(super) fn run_disk_slot(&mut self) -> Owner {
        if !self.chips.dma_enabled(dma::DISK) || !self.chips.disk.wants_slot() {
            return Owner::Nobody;
        }
        let address = self.chips.disk.next_address();
        if self.chips.disk.transfer == Transfer::Write {
            self.chips.disk.give_word(self.memory.dma_read(address));
        } else {
            let (word, interrupts) = self.chips.disk.take_word();
            self.dma_write(address, word, self.chips.disk_starter);
            self.request_interrupt(interrupts, 1);
        }
        Owner::Disk
    }
}
