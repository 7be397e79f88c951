//! The VIC-II's timing, as programs use it.

use trap15_machine::{BeamPosition, Event, Machine, Probes, Stop, Until};

use crate::{Rig, STANDARDS};

/// Clears the screen and idles. The tests then write registers at exact cycles.
const IDLE: &str = " sei : jsr $e544\n- !fill 200, $ea : jmp -";

impl Rig {
    fn write_at(&mut self, line: u16, cycle: u16, register: u16, value: u8) {
        let [low, high] = register.to_le_bytes();
        self.run_at(line, cycle, &[0xA9, value, 0x8D, low, high]);
    }

    /// Runs `instructions`, after a delay that puts their sixth cycle exactly at this place.
    fn run_at(&mut self, line: u16, cycle: u16, instructions: &[u8]) {
        let early = if cycle >= 20 {
            BeamPosition { line, column: 1 }
        } else {
            BeamPosition { line: line - 1, column: 56 }
        };
        self.machine.set_probes(&Probes { beam: vec![early], ..Probes::default() });
        assert_eq!(self.run(2), Stop::Beam(early));
        self.machine.set_probes(&Probes::default());
        let delay = (cycle + 63 - self.machine.beam().unwrap().position.column - 5) % 63;
        let mut code = vec![0xEA; usize::from(delay / 2 - delay % 2)];
        if delay % 2 == 1 {
            code.extend([0x24, 0x02]);
        }
        let [back, page, ..] = self.machine.pc().to_le_bytes();
        code.extend([instructions, &[0x4C, back, page]].concat());
        self.poke(0x3000, &code);
        self.machine.apply(&Event::SetRegister { index: 4, value: 0x3000 });
        while self.machine.pc() >= 0x3000 {
            let instructions = self.machine.progress().instructions + 1;
            self.machine.run(Until { instructions, ..Until::NEVER });
        }
    }
}

fn idle() -> Rig {
    let mut rig = Rig::new(IDLE);
    rig.frames(3);
    rig
}

#[test]
fn bad_lines_and_sprites_take_their_cycles() {
    for standard in STANDARDS {
        let lost = |setup: &str| {
            let mut rig =
                Rig::with(&format!(" sei : {setup} : jmp *"), |setup| setup.standard = standard);
            let before = rig.frames(2).machine.progress();
            let after = rig.frames(1).machine.progress();
            after.cycles - before.cycles - 3 * (after.instructions - before.instructions)
        };
        assert_eq!(lost("nop"), 25 * 43);
        assert_eq!(lost("lda #0 : sta $d011"), 0);
        assert_eq!(
            lost("lda #0 : sta $d011 : lda #99 : sta $d001 : sta $d003 : lda #3 : sta $d015"),
            21 * 7
        );
        // This sprite's DMA ends during a bad line.
        assert_eq!(lost("lda #102 : sta $d001 : lda #1 : sta $d015"), 25 * 43 + 21 * 5);
    }
}

#[test]
fn a_colour_changes_one_pixel_into_the_next_cycle() {
    let mut rig = idle();
    rig.write_at(20, 30, 0xD020, 2);
    assert_eq!(rig.frames(1).pixels_of(2)[0], (8 * 31 + 1 - 120, 19));
}

#[test]
fn two_mode_bits_fall_a_pixel_sooner_than_one() {
    for (control, pixel) in [(0x1B, 5), (0x3B, 6), (0x5B, 6)] {
        // Empty cells that are blue in each of the three modes, and black with both bits set.
        let mut rig = idle();
        rig.poke(0x0400, &[6; 80]);
        rig.poke(0xD018, &[0x18]);
        rig.poke(0xD011, &[0x7B]);
        rig.write_at(61, 30, 0xD011, control);
        assert_eq!(rig.frames(1).pixels_of(6)[0], (8 * 31 + pixel - 120, 60), "{control:#x}");
    }
}

#[test]
fn the_side_border_opens_only_for_a_write_in_cycle_56() {
    for (cycle, is_open) in [(55, false), (56, true), (57, false)] {
        let mut rig = idle();
        rig.write_at(101, cycle, 0xD016, 0x00);
        assert_eq!(rig.frames(1).pixels_of(6).contains(&(360, 100)), is_open, "{cycle}");
    }
}

#[test]
fn display_enable_counts_up_to_the_last_cycle_of_line_48() {
    for (line, cycle, has_text) in [(48, 63, true), (49, 1, false)] {
        let mut rig = idle();
        rig.poke(0x0400, &[0xA0]);
        rig.poke(0xD800, &[1]);
        rig.poke(0xD011, &[0x0B]);
        rig.write_at(line, cycle, 0xD011, 0x1B);
        assert_eq!(rig.frames(1).pixels_of(1).len(), if has_text { 64 } else { 0 });
    }
}

#[test]
fn dodging_a_bad_line_moves_the_rest_of_the_screen_down() {
    let mut rig = idle();
    rig.poke(0x0400 + 40, &[0xA0]);
    rig.poke(0xD800 + 40, &[1]);
    rig.write_at(58, 20, 0xD011, 0x19);
    assert_eq!(rig.frames(1).pixels_of(1)[0], (24, 64));
}

#[test]
fn a_late_bad_line_shifts_the_screen_and_spoils_one_idle_access() {
    let mut rig = idle();
    rig.poke(0x0400 + 40, &[0xA0]);
    rig.poke(0xD800 + 40, &[1]);
    rig.poke(0x38FF, &[0x80]);
    rig.poke(0xD011, &[0x1C]);
    rig.write_at(51, 24, 0xD011, 0x1B);
    assert!(rig.frames(1).pixels_of(0).contains(&(24 + 8 * 9, 50)));
    assert_eq!(rig.pixels_of(1)[0].0, 24 + 8 * 10);
}

/// Two solid sprites, at (100, 100) and (`x`, 100).
fn two_sprites(x: u8) -> Rig {
    let mut rig = idle();
    rig.poke(0x2000, &[0xFF; 63]);
    rig.poke(0x07F8, &[0x80, 0x80]);
    rig.poke(0xD000, &[100, 100, x, 100]);
    rig.poke(0xD015, &[3]);
    rig
}

#[test]
fn sprites_collide_when_they_share_a_pixel() {
    for (x, expected) in [(123, 3), (124, 0)] {
        let mut rig = two_sprites(x);
        assert_eq!(
            (rig.frames(1).byte(0xD01E), rig.byte(0xD019) & 4 != 0),
            (expected, expected != 0)
        );
    }
}

#[test]
fn a_sprite_behind_the_foreground_still_hides_the_sprites_behind_it() {
    let mut rig = two_sprites(100);
    rig.poke(0x0400 + 7 * 40 + 10, &[0xA0]);
    rig.poke(0xD800 + 7 * 40 + 10, &[5]);
    rig.poke(0xD01B, &[1]);
    assert_eq!(
        [5, 1, 2].map(|colour| rig.frames(1).pixels_of(colour).len()),
        [64, 24 * 21 - 64, 0]
    );
    assert_eq!(rig.byte(0xD01F), 3);
}

#[test]
fn a_sprite_can_be_used_twice_in_a_frame() {
    let mut rig = two_sprites(200);
    rig.write_at(133, 30, 0xD001, 180);
    assert_eq!(rig.frames(1).pixels_of(1).len(), 2 * 24 * 21);
}

#[test]
fn reading_the_collisions_loses_those_of_the_next_twelve_pixels() {
    // Cycle 30 ends at X = 128, and the sprites' last row overlaps as far as X + 23.
    for (x, expected) in [(116, 0), (117, 3)] {
        let mut rig = two_sprites(x);
        rig.poke(0xD000, &[x]);
        rig.run_at(121, 30, &[0xEA, 0xAD, 0x1E, 0xD0]);
        assert_eq!(rig.frames(1).byte(0xD01E), expected, "{x}");
    }
}
