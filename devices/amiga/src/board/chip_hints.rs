//! Hints about the use of the custom chips.

use trap15_cpu::m68000::Pins;
use trap15_machine::{HintKind, Note, NoteKind, past_the_end};

use super::Board;
use crate::agnus::blitter::{A, C, CHANNELS, D, LINE};
use crate::custom::*;
use crate::floppy::mechanics::MILLISECOND;
use crate::hooks::Writer;
use crate::manual;
use crate::memory::{ADDRESS_MASK, EXTENDED_ROM_START};

// Registers that only later chips have.
const BPLCON3: u16 = 0x106;
const FMODE: u16 = 0x1FC;

/// Many programs start the copper first, and then take a while to fill the gaps in its list.
const FRAMES_TO_FILL_A_LIST: u32 = 100;

impl Board {
    fn hint(&mut self, kind: HintKind, pc: u32, text: impl FnOnce() -> String) {
        self.hooks.hints.raise(kind, pc, text);
        self.hooks.hit = self.hooks.hit.take().or(self.hooks.hints.take_stop());
    }

    /// Call before the write takes effect.
    pub(super) fn check_write(&mut self, offset: u16, value: u16, writer: Writer) {
        match offset {
            BLTCON0..=BLTADAT if self.chips.blitter.is_busy() => {
                self.hint(HintKind::BlitterBusy, self.culprit(writer), || {
                    let (name, place) = (manual::name_of(offset), place_of(writer));
                    format!(
                        "{name} is written{place} while the blitter is still busy, which spoils the \
                         running blit. Wait until bit 14 of DMACONR is clear first."
                    )
                });
            }
            BLTSIZE => {
                let blitter = self.chips.blitter.clone();
                for (channel, name, enable) in CHANNELS {
                    let holds_error_term = channel == A && blitter.control1 & LINE != 0;
                    if blitter.control0 & enable != 0 && !holds_error_term {
                        let name = || format!("BLT{name}PT");
                        self.check_pointer(blitter.pointers[channel], name, writer);
                    }
                }
                self.check_destination(value, writer);
            }
            BLTCON0..=BLTADAT => {}
            DSKLEN if value & SET != 0 => self.check_transfer(writer),
            _ if offset & 2 != 0 && manual::is_pointer(offset - 2) => {
                let high = self.chips.written[usize::from(offset / 2 - 1)];
                let name = || manual::pointer_name_of(offset).to_owned();
                self.check_pointer(u32::from(high) << 16 | u32::from(value), name, writer);
            }
            _ => {}
        }
    }

    /// Programs for any Amiga reset the AGA registers, so only a value that turns something on counts.
    pub(super) fn warn_of_aga(&mut self, offset: u16, value: u16, writer: Writer) {
        let feature = match offset {
            BPLCON0 if value & 0x7010 == 0x0010 => "eight bit planes",
            BPLCON3 if value & 0xE000 != 0 => "more than 32 colours",
            BPLCON3 if value & 0x0200 != 0 => "24-bit colours",
            FMODE if value & 0x000F != 0 => "a wider fetch mode",
            _ => return,
        };
        if !std::mem::replace(&mut self.chips.has_asked_for_aga, true) {
            let text = format!(
                "The program asks for {feature}{}, which needs the AGA chips of an Amiga 1200. This \
                 Amiga 500 lacks them, so the picture may be wrong. Build the program here, and run \
                 it in an emulator of the Amiga 1200.",
                place_of(writer)
            );
            let pc = Some(self.culprit(writer));
            self.output.notes.push(Note { kind: NoteKind::Warning, pc, text });
        }
    }

    /// A pointer just below 0 is left alone: it is a scroll offset, or a mark for "unused".
    fn check_pointer(&mut self, pointer: u32, name: impl FnOnce() -> String, writer: Writer) {
        let (address, end) = (pointer & ADDRESS_MASK, self.memory.chip_addresses().end);
        if (end..EXTENDED_ROM_START).contains(&address) {
            self.hint(HintKind::DmaOutsideChipRam, self.culprit(writer), || {
                format!(
                    "{} is set to ${address:06X}{}, but the custom chips reach only chip RAM, below \
                     ${end:06X}. Put the data in a chip section, such as `section data,data_c`.",
                    name(),
                    place_of(writer)
                )
            });
        }
    }

    /// Looks for a blit of this size that writes both in a section and past its end.
    fn check_destination(&mut self, size: u16, writer: Writer) -> Option<()> {
        let mut blitter = self.chips.blitter.clone();
        blitter.write(BLTSIZE, size);
        let (reach, layout) = (blitter.reach()?, self.hooks.hints.layout()?);
        let section = layout.sections.iter().find(|it| {
            *reach.start() < i64::from(it.addresses.end) && *reach.end() >= it.margin.start.into()
        })?;
        // A shifted object covers one word more than it changes, and puts that back as it was.
        let copies_back = blitter.uses(C) && blitter.pointers[C] == blitter.pointers[D];
        let (mut is_inside, mut outside) = (false, None);
        while blitter.is_running() {
            let Some((address, word)) = blitter.step(true, &self.memory).write else { continue };
            is_inside |= section.addresses.contains(&address);
            if address >= section.margin.start
                && !(copies_back && word == self.memory.dma_read(address))
            {
                outside = outside.max(Some(address));
            }
        }
        let furthest = outside.filter(|_| is_inside)?;
        let text = format!(
            "The blit started{} writes as far as ${furthest:06X}, {}. Check its height, its modulo \
             and where it is clipped.",
            if matches!(writer, Writer::Processor(_)) { " here".into() } else { place_of(writer) },
            past_the_end(layout, section)
        );
        self.hint(HintKind::SectionOverrun, self.culprit(writer), || text);
        Some(())
    }

    /// For the copper, the instruction that gave it its list.
    pub(super) fn culprit(&self, writer: Writer) -> u32 {
        match writer {
            Writer::Processor(pc) => pc,
            Writer::Copper(_) => self.chips.copper_starter,
        }
    }

    pub(super) fn check_read(&mut self, offset: u16, pins: &Pins) {
        let pc = pins.instruction_address();
        if pins.is_unused_read() {
            // The write that follows puts most registers right again, but not these.
            if matches!(offset, DMACON | INTENA | INTREQ | ADKCON | BLTSIZE | SERDAT) {
                self.hint(HintKind::WriteOnlyRead, pc, || {
                    let name = manual::name_of(offset);
                    format!(
                        "A 68000 reads {name} before this instruction writes it, and the read \
                         writes whatever was on the bus to {name}. Use MOVE, which only writes."
                    )
                });
            }
        } else if manual::is_write_only(offset) {
            self.hint(HintKind::WriteOnlyRead, pc, || {
                let advice = match offset {
                    DMACON | INTENA | INTREQ | ADKCON => {
                        format!("Read {}R.", manual::name_of(offset))
                    }
                    _ => "Keep a copy of its value in memory.".into(),
                };
                format!(
                    "{} can only be written, so this reads whatever is on the bus, and writes that \
                     to the register. {advice}",
                    manual::name_of(offset)
                )
            });
        }
    }

    /// Call after a write to a CIA, which may have moved a drive's head.
    pub(super) fn check_steps(&mut self, pc: u32) {
        let now = self.chips.now;
        let hurried = self.chips.drives.iter().find_map(|drive| drive.mechanics.hurried_step(now));
        if let Some(interval) = hurried {
            self.hint(HintKind::HurriedDrive, pc, || {
                format!(
                    "The drive is told to step {} microseconds after its last step, so it may miss \
                     this one. Wait 3 ms between steps, by a CIA timer or the beam.",
                    interval * 1000 / MILLISECOND
                )
            });
        }
    }

    fn check_transfer(&mut self, writer: Writer) {
        let now = self.chips.now;
        let Some(drive) = self.chips.drives.iter().find(|drive| drive.is_streaming()) else {
            return;
        };
        let problem = if !drive.mechanics.is_up_to_speed(now) {
            "the disk is up to speed. Wait for DSKRDY (bit 5 of $BFE001) to go low, or 500 ms"
        } else if !drive.mechanics.has_settled(now) {
            "the head has settled. Wait 15 ms after the last step"
        } else {
            return;
        };
        let text = || format!("Disk DMA is started before {problem}.");
        self.hint(HintKind::HurriedDrive, self.culprit(writer), text);
    }

    /// Kickstart stops the beam for a few lines to look for a genlock, so only a long stop counts.
    pub(super) fn check_held_beam(&mut self) {
        if self.chips.beam.held_lines == self.config.video.lines().into() {
            let text = "Bit 1 of BPLCON0 (ERSY) is set, so the beam waits for a genlock, and there \
                        is none. The picture, all DMA and the vertical blank have stopped.";
            let pc = Some(self.chips.beam_stopper);
            self.output.notes.push(Note { kind: NoteKind::Warning, pc, text: text.into() });
        }
    }

    /// Call when a forbidden MOVE has stopped the copper. A list that is still empty is let pass.
    pub(super) fn check_stopped_copper(&mut self) {
        let copper = &self.chips.copper;
        let (address, words) = (copper.address, copper.instruction);
        let (gap, stops) = &mut self.hooks.copper_gap;
        (*gap, *stops) = (address, if *gap == address { stops.saturating_add(1) } else { 1 });
        let may_be_filled = (words.0, words.1) == (0, 0) && *stops < FRAMES_TO_FILL_A_LIST;
        if !copper.locations.contains(&address) && !may_be_filled {
            self.hint(HintKind::EndlessCopperList, self.chips.copper_starter, || {
                format!(
                    "The copper list started here runs on to ${address:06X}, where ${:04X},${:04X} \
                     is not an instruction it may carry out. End the list with `dc.w $FFFF,$FFFE`.",
                    words.0, words.1
                )
            });
        }
    }
}

fn place_of(writer: Writer) -> String {
    match writer {
        Writer::Processor(_) => String::new(),
        Writer::Copper(address) => format!(" by the copper instruction at ${address:06X}"),
    }
}
