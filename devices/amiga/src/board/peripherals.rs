//! The wiring of the CIAs, the keyboard, the serial port and the voices.

use trap15_machine::Event;

use super::Board;
use crate::agnus::Clock;
use crate::cia::{Cia8520, PORT_A, PORT_B, SyncPulse};
use crate::custom::{self, interrupt};
use crate::paula::audio::{Audio, Requests};

/// Lines from port A of CIA-A.
const OVERLAY: u8 = 0x01;
const LIGHT_DIMMED: u8 = 0x02;

/// Lines from port A of CIA-B, which are also wired to its serial port.
const PRINTER_BUSY: u8 = 0x01;
const PAPER_OUT: u8 = 0x02;

/// The line in which the vertical sync ends, which is what CIA-A counts. CIA-B counts every line.
const END_OF_VERTICAL_SYNC: u16 = 5;

/// For each CIA, the slots from the start of a line to the count, and to its showing in a read.
const SYNC_DELAYS: [(Clock, Clock); 2] = [(0x59, 0xB4), (0x6B, 0x13C)];

const CIA_INTERRUPTS: [u16; 2] = [interrupt::PORTS, interrupt::EXTER];

impl Board {
    pub fn apply_input(&mut self, event: &Event) {
        let chips = &mut self.chips;
        match *event {
            Event::Key { key, down } => chips.keyboard.set_key(key, down, chips.now),
            Event::Character(character) => {
                chips.keyboard.type_character(character, chips.now);
                if let Some(firmware) = &mut self.firmware {
                    firmware.type_character(character);
                }
            }
            Event::ReleaseAll => {
                chips.keyboard.release_all(chips.now);
                chips.ports.release_all();
            }
            Event::Joystick { port, input, down } => chips.ports.set_joystick(port, input, down),
            Event::MouseMove { x, y } => chips.ports.move_pointer([x, y]),
            Event::MouseButton { button, down } => chips.ports.set_mouse_button(button, down),
            Event::Disk { drive, ref disk } => self.change_disk(drive.into(), disk.as_deref()),
            _ => {}
        }
        self.reschedule();
    }

    /// Does what the peripherals have due.
    #[inline]
    pub(super) fn run_peripherals(&mut self) {
        let now = self.chips.now;
        for index in 0..2 {
            if now >= self.chips.cia_due[index] {
                self.with_cia(index, |_| ());
            }
        }
        if now >= self.chips.drive_due {
            self.run_drives();
        }
        if now >= self.chips.keyboard.due()
            && let Some(byte) = self.chips.keyboard.run(now)
        {
            self.with_cia(0, |cia| cia.core.receive(byte));
        }
        if now >= self.chips.serial.due()
            && let Some(byte) = self.chips.serial.run(now)
        {
            self.request_interrupt(interrupt::TBE, 1);
            if !matches!(byte, 0 | b'\r') {
                self.output.console.push(byte.into());
            }
        }
    }

    /// Brings a CIA up to date, lets `act` at it, and passes on any interrupt.
    pub(super) fn with_cia<T>(&mut self, index: usize, act: impl FnOnce(&mut Cia8520) -> T) -> T {
        let cia = &mut self.chips.cias[index];
        cia.run_to(self.chips.now);
        let result = act(cia);
        if cia.core.is_interrupting()
            && self.chips.interrupts.requested & CIA_INTERRUPTS[index] == 0
        {
            self.write_interrupt_requests(custom::SET | CIA_INTERRUPTS[index]);
        }
        self.chips.cia_due[index] = self.chips.cias[index].due();
        result
    }

    /// Sends the CIAs the sync pulses of the line that has just begun.
    #[inline]
    pub(super) fn send_sync_pulses(&mut self) {
        let chips = &mut self.chips;
        let start = chips.beam.line_start;
        for (index, (count, read)) in SYNC_DELAYS.into_iter().enumerate() {
            if index == 1 || chips.beam.line == END_OF_VERTICAL_SYNC {
                let cia = &mut chips.cias[index];
                cia.expect_pulse(SyncPulse {
                    counted_at: start + count,
                    readable_at: start + read,
                });
                chips.cia_due[index] = chips.cia_due[index].min(cia.alarm_due());
            }
        }
    }

    /// What other devices put on port A of a CIA.
    pub fn cia_inputs(&self, index: usize) -> u8 {
        if index == 0 {
            self.chips.ports.fire_lines() & self.chips.drives.status(self.chips.now)
        } else {
            u8::MAX
        }
    }

    pub(super) fn read_cia(&mut self, index: usize, number: u8) -> u8 {
        let inputs = self.cia_inputs(index);
        let value = self.with_cia(index, |cia| cia.read(number, inputs));
        self.reschedule();
        value
    }

    pub fn write_cia(&mut self, index: usize, number: u8, value: u8) {
        let [a, _] = &self.chips.cias;
        let (was_sending, lines) = (a.core.is_sending(), a.driven(PORT_A));
        self.with_cia(index, |cia| {
            cia.write(number, value);
            if index == 1 {
                let lines = cia.driven(PORT_A);
                cia.core.drive_serial_pins(lines & PAPER_OUT != 0, lines & PRINTER_BUSY != 0);
            }
        });
        if was_sending && !self.chips.cias[0].core.is_sending() {
            self.chips.keyboard.handshake(self.chips.now);
        }
        self.follow_cia_outputs(lines);
    }

    /// `previous` is what port A of CIA-A had on it.
    fn follow_cia_outputs(&mut self, previous: u8) {
        let lines = self.chips.cias[0].driven(PORT_A);
        if (lines ^ previous) & OVERLAY != 0 {
            self.update_overlay();
        }
        if (lines ^ previous) & LIGHT_DIMMED != 0 {
            self.run_audio();
            self.chips.audio.mixer.set_led(self.chips.now, lines & LIGHT_DIMMED == 0);
        }
        let control = self.chips.cias[1].driven(PORT_B);
        let now = self.chips.now;
        self.chips.drives.iter_mut().for_each(|drive| drive.set_lines(control, now));
        self.schedule_drives();
        self.reschedule();
    }

    pub(super) fn update_overlay(&mut self) {
        self.memory.set_overlay(self.chips.cias[0].driven(PORT_A) & OVERLAY != 0);
    }

    /// What the RESET instruction does. Memory and the beam are left alone.
    pub(super) fn reset_chips(&mut self) {
        let lines = self.chips.cias[0].driven(PORT_A);
        self.chips.cias = [0, 1].map(|_| Cia8520::new(self.chips.now));
        self.chips.is_expansion_configured = false;
        self.chips.copper.may_use_blitter = false;
        for offset in [custom::DMACON, custom::INTENA, custom::INTREQ] {
            self.delay_write(self.chips.now, offset, !custom::SET);
        }
        self.follow_cia_outputs(lines);
    }

    #[inline]
    pub(super) fn run_audio(&mut self) {
        if self.chips.audio.next_byte() < self.chips.now {
            self.with_audio(|_, _| ());
        }
    }

    /// Brings the voices up to date, lets `act` at them, and passes on their interrupts.
    #[inline]
    pub(super) fn with_audio(&mut self, act: impl FnOnce(&mut Audio, &mut Requests)) {
        let mut requests = Requests { pending: self.chips.interrupts.requested, raised: 0 };
        self.chips.audio.run_to(self.chips.now, &mut requests);
        act(&mut self.chips.audio, &mut requests);
        self.request_interrupt(requests.raised, 0);
        self.next_timer = self.next_timer.min(self.chips.audio.next_interrupt().saturating_add(1));
    }

    pub(super) fn run_audio_slot(&mut self, number: usize) {
        let pointer = &mut self.chips.audio.voices[number].pointer;
        let (word, now) = (self.memory.dma_read(*pointer), self.chips.now - 1);
        *pointer = pointer.wrapping_add(2);
        self.with_audio(|audio, requests| audio.receive_word(number, word, now, requests));
    }
}
