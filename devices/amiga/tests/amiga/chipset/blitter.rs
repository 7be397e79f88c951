//! The blitter's results, against the manual's description worked out bit by bit.

use fastrand::Rng;

use super::rig::{self, SCRATCH};

const WORDS: usize = 256;

#[derive(Debug)]
struct Blit {
    minterms: u8,
    shifts: [usize; 2],
    masks: [u16; 2],
    width: usize,
    height: usize,
    /// In words.
    modulo: usize,
    /// BLTCON1's lowest five bits.
    mode: u16,
}

impl Blit {
    fn is_descending(&self) -> bool {
        self.mode & 2 != 0
    }

    fn place(&self, row: usize, column: usize) -> usize {
        let place = row * (self.width + self.modulo) + column;
        if self.is_descending() { WORDS - 1 - place } else { place }
    }

    /// Bits are numbered in the order in which the blitter meets them.
    fn bit_in_word(&self, bit: usize) -> u16 {
        if self.is_descending() { 1 << (bit % 16) } else { 0x8000 >> (bit % 16) }
    }

    fn source_bit(&self, source: usize, words: &[u16], bit: usize) -> bool {
        let Some(bit) = bit.checked_sub(*self.shifts.get(source).unwrap_or(&0)) else {
            return false;
        };
        let (row, column) = (bit / 16 / self.width, bit / 16 % self.width);
        let edges = [column == 0, column == self.width - 1].into_iter().zip(self.masks);
        let mask = edges
            .filter(|&(is_edge, _)| is_edge && source == 0)
            .fold(!0, |all, (_, mask)| all & mask);
        words[self.place(row, column)] & mask & self.bit_in_word(bit) != 0
    }

    fn expected(&self, sources: &[u16]) -> Vec<u16> {
        let mut result = vec![0; WORDS];
        let mut inside = false;
        for bit in 0..16 * self.width * self.height {
            let term = sources.chunks(WORDS).enumerate().fold(0, |term, (source, words)| {
                term << 1 | u8::from(self.source_bit(source, words, bit))
            });
            let is_set = self.minterms >> term & 1 != 0;
            inside =
                is_set ^ if bit % (16 * self.width) == 0 { self.mode & 4 != 0 } else { inside };
            let is_set = match self.mode & 0x18 {
                0x08 => inside | is_set,
                0x10 => inside,
                _ => is_set,
            };
            let place = self.place(bit / 16 / self.width, bit / 16 % self.width);
            result[place] |= u16::from(is_set) * self.bit_in_word(bit);
        }
        result
    }

    fn program(&self, priority: bool) -> String {
        let Self { minterms, shifts: [a, b], masks: [first, last], width, height, modulo, mode } =
            self;
        let start = 2 * self.place(0, 0);
        format!(
            "
        move.w  #{a}<<12!$f00!{minterms},bltcon0(a5)
        move.w  #{b}<<12!{mode},bltcon1(a5)
        move.l  #{first}<<16!{last},bltafwm(a5)
        move.l  #{modulo}*$20002,bltcmod(a5)
        move.l  #{modulo}*$20002,bltamod(a5)
        move.l  #SCRATCH+{start},bltapt(a5)
        move.l  #SCRATCH+{start}+{WORDS}*2,bltbpt(a5)
        move.l  #SCRATCH+{start}+{WORDS}*4,bltcpt(a5)
        move.l  #SCRATCH+{start}+{WORDS}*6,bltdpt(a5)
        move.w  #$8240!{}<<10,dmacon(a5)
        move.w  #{height}*64+{width},bltsize(a5)",
            u8::from(priority)
        )
    }
}

#[test]
fn random_blits_give_what_the_manual_says() {
    let mut random = Rng::with_seed(1);
    for _ in 0..150 {
        let blit = Blit {
            minterms: random.u8(..),
            shifts: [random.usize(..16), random.usize(..16)],
            masks: [random.u16(..), random.u16(..)],
            width: random.usize(1..12),
            height: random.usize(1..16),
            modulo: random.usize(..4),
            mode: [0, 0, 2, 0x0A, 0x0E, 0x12, 0x16][random.usize(..7)],
        };
        let sources: Vec<u16> = (0..3 * WORDS).map(|_| random.u16(..)).collect();
        let mut guest = rig::start(&blit.program(random.bool()), "");
        guest
            .poke(SCRATCH, &sources.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>());
        guest.run(1);
        let result = guest.words(SCRATCH + 6 * WORDS as u32, WORDS as u32);
        assert!(result == blit.expected(&sources), "{blit:?}");
    }
}

/// The dots of a line from (16, 16) in a plane of 32 by 32.
fn line(dx: i32, dy: i32, mode: u16) -> Vec<(i32, i32)> {
    let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
    let (major, minor) = if dx.abs() >= dy.abs() { (dx, dy) } else { (dy, dx) };
    let error = 4 * short - 2 * long;
    let flags = [(dx.abs() >= dy.abs(), 0x10), (minor < 0, 8), (major < 0, 4), (error < 0, 0x40)];
    let control: u16 = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).sum();
    let body = format!(
        "
        move.l  #$0bca0001!{control}!{mode},bltcon0(a5)
        move.l  #-1,bltafwm(a5)
        move.l  #$ffff8000,bltbdat(a5)
        move.w  #4,bltcmod(a5)
        move.w  #4*{short},bltbmod(a5)
        move.w  #4*({short}-{long}),bltamod(a5)
        move.w  #{error},bltapt+2(a5)
        move.l  #SCRATCH+66,bltcpt(a5)
        move.l  #SCRATCH+66,bltdpt(a5)
        move.w  #$8240,dmacon(a5)
        move.w  #({long}+1)*64+2,bltsize(a5)"
    );
    let words = rig::run(&body, "", 1).words(SCRATCH, 64);
    let dots = (0..1024).filter(|dot| words[dot / 16] << (dot % 16) & 0x8000 != 0);
    dots.map(|dot| (dot as i32 % 32 - 16, dot as i32 / 32 - 16)).collect()
}

#[test]
fn lines_run_straight_in_every_octant() {
    for (dx, dy) in [(13, 5), (5, 13), (-5, 13), (-13, 5), (-13, -5), (-5, -13), (5, -13), (13, -5)]
    {
        let dots = line(dx, dy, 0);
        assert!(dots.len() == 14 && dots.contains(&(0, 0)) && dots.contains(&(dx, dy)), "{dots:?}");
        assert!(dots.iter().all(|(x, y)| 2 * (x * dy - y * dx).abs() <= 13), "{dots:?}");
    }
}

#[test]
fn a_line_for_filling_has_one_dot_in_each_row() {
    assert_eq!(line(13, 5, 2).iter().map(|dot| dot.1).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn the_zero_flag_tests_without_writing() {
    let body = "
        move.w  #$8240,dmacon(a5)
        move.l  #$00c00000,bltcon0(a5)
        move.l  #-1,bltafwm(a5)
        move.l  #$00ffff00,bltbdat(a5)
        rept    2
        move.w  #65,bltsize(a5)
        blitted
        report.w dmaconr(a5)
        move.w  #1,bltadat(a5)
        endr";
    assert_eq!(rig::reports(body), [0x2240, 0x0240]);
}

#[test]
fn a_word_reaches_the_zero_flag_a_cycle_after_its_last() {
    // B alone makes one word of ones, and the second read is one slot later than the first.
    for (pause, expected) in [("nop", 0x2240), ("exg d1,d1", 0x0240)] {
        let body = format!(
            "
        move.w  #$8240,dmacon(a5)
        move.l  #$04ff0000,bltcon0(a5)
        lea     dmaconr(a5),a0
        moveq   #65,d0
        line    $40
        move.w  d0,bltsize(a5)
        {pause}
        move.w  (a0),d0
        report.w d0"
        );
        assert_eq!(rig::reports(&body), [expected], "{pause}");
    }
}

#[test]
fn a_lines_pixel_reaches_the_zero_flag_before_it_is_written() {
    for (pause, expected) in [("", 0x6240), ("nop", 0x4240)] {
        let body = format!(
            "
        move.w  #$8240,dmacon(a5)
        move.l  #$0fff0001,bltcon0(a5)
        move.l  #SCRATCH,bltcpt(a5)
        move.l  #SCRATCH,bltdpt(a5)
        lea     dmaconr(a5),a0
        move.w  #3*64+2,d0
        line    $40
        move.w  d0,bltsize(a5)
        {pause}
        move.w  (a0),d0
        report.w d0"
        );
        assert_eq!(rig::reports(&body), [expected], "{pause}");
    }
}

#[test]
fn a_program_finds_the_masks_open() {
    let copy = "
        move.w  #$8240,dmacon(a5)
        move.l  #$09f00000,bltcon0(a5)
        move.l  #words,bltapt(a5)
        move.l  #SCRATCH,bltdpt(a5)
        move.w  #1<<6+2,bltsize(a5)
        blitted";
    assert_eq!(rig::run(copy, "words:  dc.l    $12345678", 2).long(SCRATCH), 0x1234_5678);
}

#[test]
fn a_word_written_to_b_is_shifted_in_after_the_last_blits_last() {
    let body = "
        move.w  #$8240,dmacon(a5)
        move.w  #$000f,SCRATCH
        move.l  #SCRATCH,bltbpt(a5)
        move.l  #$04cc0000,bltcon0(a5)
        move.w  #65,bltsize(a5)
        blitted
        move.l  #$01cc4000,bltcon0(a5)
        move.w  #$0120,bltbdat(a5)
        move.l  #SCRATCH,bltdpt(a5)
        move.w  #65,bltsize(a5)
        blitted
        report.w SCRATCH";
    assert_eq!(rig::reports(body), [0xF012]);
}
