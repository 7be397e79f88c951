//! A random program that keeps every chip busy at once, and logs the beam after all it does.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;
use trap15_asm::Layout;

use crate::chipset::roms::image_with;
use crate::firmware::guest::assemble;

pub const FRAMES: u64 = 4;

/// The word "done". The main code's log follows at $20010, the interrupts' at $22000, and what the
/// blitter writes around $28000. The stack and the code lie below.
pub const FIRST_RESULT: usize = 0x2_0000;

/// Random bytes for planes, blits and samples.
const NOISE: u32 = 0x1_8000;
const NOISE_SIZE: u32 = 0x1800;
const BLIT_TARGET: u32 = 0x2_8000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    SetUp,
    Main,
    Copper,
    Sprite(u8),
}

/// Any of its parts can be left out.
#[derive(Clone)]
pub struct Program {
    seed: u64,
    /// In chip RAM or in slow RAM.
    origin: u32,
    parts: Vec<(Place, String)>,
}

impl Program {
    pub fn random(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut parts = Vec::new();
        let display = pick(random, &[Display::Low, Display::Low, Display::High, Display::Ham]);
        parts.extend(set_up(random, display).into_iter().map(|text| (Place::SetUp, text)));
        parts.push((Place::Main, format!(" line ${:x}", random.u8(0x20..0x70))));
        for _ in 0..random.usize(10..30) {
            parts.push((Place::Main, format!("{}\n move.w vhposr(a5),(a4)+", statement(random))));
        }
        parts.extend(copper_list(random, display).into_iter().map(|text| (Place::Copper, text)));
        for number in 0..8 {
            let mut line = random.u16(0x28..0x70);
            for _ in 0..random.usize(..3) {
                parts.push((Place::Sprite(number), sprite(random, &mut line)));
            }
        }
        Self { seed, origin: pick(random, &[0x1_0000, 0xC1_0000]), parts }
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub fn without(&self, parts: Range<usize>) -> Self {
        let mut smaller = self.clone();
        smaller.parts.drain(parts.start..parts.end.min(self.parts.len()));
        smaller
    }

    fn text_at(&self, place: Place) -> String {
        self.parts.iter().filter(|part| part.0 == place).map(|part| part.1.clone() + "\n").collect()
    }

    /// It copies each segment to its address, and starts the first.
    pub fn rom(&self) -> Vec<u8> {
        let mut noise = vec![0; NOISE_SIZE as usize];
        Rng::with_seed(self.seed).fill(&mut noise);
        let assembly = assemble(&self.source(), Layout::Absolute);
        let segments = assembly.program.segments().iter().map(|it| (it.address, &it.bytes));
        let (mut loader, mut data) = (String::from(" org 0\n lea data(pc),a0\n"), Vec::new());
        for (address, bytes) in segments.chain([(NOISE, &noise)]) {
            // A fixed length, so that leaving out a part does not move the start in time.
            let longs = bytes.len().next_multiple_of(0x1800) / 4;
            loader += &format!(
                " lea {address},a1\n move.w #{}-1,d0\n move.l (a0)+,(a1)+\n dbf d0,*-2\n",
                longs
            );
            let end = data.len() + 4 * longs;
            data.extend(bytes);
            data.resize(end, 0);
        }
        let loader = assemble(&format!("{loader} jmp {}\ndata:", self.origin), Layout::Absolute);
        image_with(&[&loader.program.segments()[0].bytes[..], &data].concat())
    }

    fn source(&self) -> String {
        let [set_up, main, copper] =
            [Place::SetUp, Place::Main, Place::Copper].map(|place| self.text_at(place));
        let (mut pointers, mut sprites) = (String::new(), String::new());
        for number in 0..8 {
            let (register, label) = (format!("sprpt+{}", 4 * number), format!("sprite{number}"));
            pointers += &format!(" dc.w {register},{label}>>16,{register}+2,{label}&$ffff\n");
            sprites += &format!("{label}:\n{} dc.l 0\n", self.text_at(Place::Sprite(number)));
        }
        format!(
            r"
line    macro
.wait\@ cmp.b   #\1,vhposr(a5)
        bne.s   .wait\@
        endm
blitted macro
        tst.w   dmaconr(a5)
.wait\@ btst    #6,dmaconr(a5)
        bne.s   .wait\@
        endm
        org     {origin}
        lea     $8000,sp
        lea     $dff000,a5
        lea     {FIRST_RESULT}+$10,a4
        lea     {FIRST_RESULT}+$2000,a3
        lea     $9000,a2
        movem.l (a2),d0-d7
        lea     $64.w,a0
        rept    6
        move.l  #handler,(a0)+
        endr
        move.l  #list,cop1lc(a5)
        move.w  #$200,bplcon0(a5)
        move.l  #$2c812cc1,diwstrt(a5)
        move.l  #$003800d0,ddfstrt(a5)
        move.l  #-1,bltafwm(a5)
        lea     {NOISE},a0
        lea     color(a5),a1
        rept    16
        move.l  (a0)+,(a1)+
        endr
; Emulators leave reset at different moments, so the program waits for one slot of one line.
        line    $0f
        line    $10
        move.w  vhposr(a5),d1
        moveq   #$3f,d0
        sub.b   d1,d0
        lsl.w   d0,d1
        moveq   #0,d1
        moveq   #12,d0
        dbf     d0,*
        move.b  #0,$bfd900
        move.b  #1,$bfd800
        move.b  #1,$bfe801
        tst.b   $bfdd00
        tst.b   $bfed01
        move.w  d0,copjmp1(a5)
        move.w  #$7fff,intreq(a5)
        move.w  #$82c0,dmacon(a5)
{set_up}
        move    #$2000,sr
{main}
        move.w  #$7fff,intena(a5)
        blitted
        move.l  #'done',{FIRST_RESULT}
        stop    #$2700
handler:
        move.w  vhposr(a5),(a3)+
        move.w  intreqr(a5),d7
        move.w  d7,(a3)+
        move.b  $bfed01,(a3)+
        move.b  $bfdd00,(a3)+
        move.w  d7,intreq(a5)
        rte
        org     $14000
list:
{pointers}{copper}
        dc.l    -2
{sprites}",
            origin = self.origin
        )
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "; at ${:X}", self.origin)?;
        for parts in self.parts.chunk_by(|a, b| a.0 == b.0) {
            write!(f, "; {:?}\n{}", parts[0].0, self.text_at(parts[0].0))?;
        }
        Ok(())
    }
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn noise_address(random: &mut Rng) -> u32 {
    NOISE + 0x800 + 2 * random.u32(..0x400)
}

/// A program keeps to one of these. After a change among them in mid-line, vAmiga's pixels can differ
/// for a word or so.
#[derive(Clone, Copy, PartialEq)]
enum Display {
    Low,
    High,
    Ham,
}

impl Display {
    /// A value for BPLCON0.
    fn random_mode(self, random: &mut Rng) -> u16 {
        match self {
            Self::Low if random.u8(..4) == 0 => 0x0600 | random.u16(2..=6) << 12,
            Self::Low => 0x0200 | random.u16(..=6) << 12,
            Self::High => 0x8200 | random.u16(..=4) << 12,
            Self::Ham => 0x0A00 | random.u16(5..=6) << 12,
        }
    }
}

/// A value for BPLCON2. The playfield in front is never the deeper among the sprites: there the manual
/// says that the hidden playfield still hides a sprite, and vAmiga shows the sprite.
fn priorities(random: &mut Rng) -> u16 {
    let front = random.u16(..5);
    let back = random.u16(front..5);
    if random.bool() { back << 3 | front } else { 0x40 | front << 3 | back }
}

fn write(register: &str, value: u16) -> String {
    format!(" move.w #${value:04x},{register}(a5)")
}

/// A HAM picture begins inside the window, since vAmiga does not carry its colour under the border.
fn set_up(random: &mut Rng, display: Display) -> Vec<String> {
    let (fetch_start, left) = match display {
        Display::Ham => (0x38, random.u16(0x71..=0x81)),
        _ => (0x28 + 8 * random.u16(..6), random.u16(0x71..0xA1)),
    };
    let mut parts = vec![
        write("bplcon0", display.random_mode(random)),
        write("bplcon1", random.u16(..0x100)),
        write("bplcon2", priorities(random)),
        write("diwstrt", random.u16(0x20..0x40) << 8 | left),
        write("diwstop", random.u16(0x90..0xF0) << 8 | random.u16(0x81..0xC8)),
        write("ddfstrt", fetch_start + pick(random, &[0, 0, 0, 4])),
        write("ddfstop", 0xA0 + 8 * random.u16(..7)),
        write("bpl1mod", (2 * random.u16(..8)).wrapping_sub(44)),
        write("bpl2mod", (2 * random.u16(..8)).wrapping_sub(44)),
        write("clxcon", random.u16(..)),
        write("dmacon", 0x8100),
        write("dmacon", 0x8020),
        write("dmacon", pick(random, &[0x8400, 0x0400])),
    ];
    for source in [0x0008, 0x0010, 0x0020, 0x0040, 0x0780, 0x2000] {
        parts.extend(random.bool().then(|| write("intena", 0xC000 | source)));
    }
    parts
}

fn statement(random: &mut Rng) -> String {
    let any = random.u16(..);
    match random.u8(..20) {
        0..=2 => format!(" move.w #{},d0\n dbf d0,*", random.u8(..150)),
        3..=5 => area_blit(random),
        6 => line_blit(random),
        7 => voice(random),
        8 => timer(random),
        9 => write(&format!("color+{}", 2 * random.u8(..32)), any & 0xFFF),
        10 => format!(" move.w {}(a5),(a4)+", pick(random, &["dmaconr", "intreqr", "vposr"])),
        11 => {
            let cia = pick(random, &[0xBF_E001, 0xBF_D000]);
            format!(" move.b ${:x},(a4)\n addq.l #2,a4", cia + 0x100 * random.u32(4..10))
        }
        12 => " blitted\n move.w dmaconr(a5),(a4)+".into(),
        _ => {
            let forms = [
                "mulu #$5a5a,d1",
                "move.l d2,(a2)",
                "move.w (a2),2(a2)",
                "add.l d1,(a2)",
                "addq.w #1,(a2)",
                "movem.l d0-d4,(a2)",
                "movem.w (a2),d2-d4",
                "lsl.l #7,d3",
                "clr.l (a2)",
                "cmp.w 4(a2,d6.w),d1",
                "nop",
            ];
            format!(" rept {}\n {}\n endr", random.u8(1..12), pick(random, &forms))
        }
    }
}

fn area_blit(random: &mut Rng) -> String {
    // Fills need the descending mode.
    let mode = pick(random, &[0, 0, 0, 2, 0x0A, 0x12, 0x0E]) | random.u16(..16) << 12;
    // With no channel vAmiga leaves the zero flag set, and with all four it does not fill the last word.
    let channels = random.u16(1..if mode & 0x18 == 0 { 16 } else { 15 });
    let control = random.u16(..) & 0xF0FF | channels << 8;
    let mut text = format!(
        " blitted\n move.l #${control:04x}{mode:04x},bltcon0(a5)\n move.l #${:08x},bltafwm(a5)\n",
        random.u32(..)
    );
    for channel in ["a", "b", "c"] {
        text += &format!(" move.l #${:x},blt{channel}pt(a5)\n", noise_address(random));
        text += &(write(&format!("blt{channel}mod"), 2 * random.u16(..4)) + "\n");
        text += &(write(&format!("blt{channel}dat"), random.u16(..)) + "\n");
    }
    text += &format!(" move.l #${:x},bltdpt(a5)\n", BLIT_TARGET + 2 * random.u32(..0x400));
    text += &(write("bltdmod", 2 * random.u16(..4)) + "\n");
    text + &write("bltsize", random.u16(1..20) << 6 | random.u16(1..12))
}

fn line_blit(random: &mut Rng) -> String {
    let long = random.i16(1..100);
    let short = random.i16(0..=long);
    let error = 4 * short - 2 * long;
    let control = random.u16(..16) << 12 | 0x0B00 | pick(random, &[0xCA, 0x4A]);
    let mode = random.u16(..16) << 12 | u16::from(error < 0) << 6 | random.u16(..16) << 1 | 1;
    let start = BLIT_TARGET + 2 * random.u32(..0x400);
    format!(
        " blitted\n move.l #${control:04x}{mode:04x},bltcon0(a5)\n move.l #-1,bltafwm(a5)
 move.w #$8000,bltadat(a5)\n move.w #${:04x},bltbdat(a5)\n move.w #{error},bltapt+2(a5)
 move.w #{},bltamod(a5)\n move.w #{},bltbmod(a5)\n move.w #40,bltcmod(a5)\n move.w #40,bltdmod(a5)
 move.l #${start:x},bltcpt(a5)\n move.l #${start:x},bltdpt(a5)\n move.w #{},bltsize(a5)",
        random.u16(..),
        4 * (short - long),
        4 * short,
        (long + 1) << 6 | 2
    )
}

fn voice(random: &mut Rng) -> String {
    let number = random.u8(..4);
    format!(
        " move.l #${:x},aud{number}(a5)\n move.w #{},aud{number}+4(a5)
 move.w #{},aud{number}+6(a5)\n move.w #$8000+{},dmacon(a5)",
        noise_address(random),
        random.u16(4..40),
        random.u16(124..500),
        1 << number
    )
}

fn timer(random: &mut Rng) -> String {
    let (cia, timer) = (pick(random, &[0xBF_E001, 0xBF_D000]), random.u32(..2));
    let writes = [
        (4 + 2 * timer, random.u32(..256)),
        (5 + 2 * timer, random.u32(1..6)),
        (13, 0x81 + timer),
        (14 + timer, pick(random, &[0x11, 0x19])),
    ];
    let write = |(register, value)| format!(" move.b #${value:02x},${:x}", cia + 0x100 * register);
    writes.map(write).join("\n")
}

fn copper_list(random: &mut Rng, display: Display) -> Vec<String> {
    let point = |plane: u32, address: u32| {
        format!(" dc.w bplpt+{0},1,bplpt+{0}+2,${1:04x}", 4 * plane, address & 0xFFFF)
    };
    let mut parts: Vec<_> = (0..6).map(|plane| point(plane, noise_address(random))).collect();
    let mut line = 0x20;
    for _ in 0..random.usize(..16) {
        line += random.u16(..12);
        let mask = pick(random, &[0xFFFE, 0xFFFE, 0xFFFE, 0x7FFE]);
        parts.push(format!(" dc.w ${:04x},${mask:04x}", line << 8 | random.u16(..0xE0) | 1));
        for _ in 0..random.usize(1..4) {
            let (register, value) = match random.u8(..14) {
                0 => ("bplcon0".into(), display.random_mode(random)),
                1 => ("bplcon1".into(), random.u16(..0x100)),
                2 => ("bplcon2".into(), priorities(random)),
                3 => ("bpl1mod".into(), (2 * random.u16(..8)).wrapping_sub(44)),
                4 => (format!("bplpt+{}", 4 * random.u8(..6) + 2), noise_address(random) as u16),
                5 | 6 => ("intreq".into(), 0x8010),
                7 => (format!("spr+{}", 8 * random.u8(..8)), random.u16(0x40..0xD0)),
                _ => (format!("color+{}", 2 * random.u8(..4)), random.u16(..0x1000)),
            };
            parts.push(format!(" dc.w {register},${value:04x}"));
        }
    }
    parts
}

/// One use of a channel, from `line`, which is moved past it.
fn sprite(random: &mut Rng, line: &mut u16) -> String {
    let height = random.u16(1..12);
    let position = *line << 8 | random.u16(0x38..0xE0);
    let control = (*line + height) << 8 | random.u16(..) & 0x81;
    *line += height + random.u16(1..30);
    format!(" dc.w ${position:04x},${control:04x}\n dcb.l {height},${:08x}", random.u32(..))
}
