//! Programs that own the machine, and ways to look at what they show and play.

use trap15_machine::{Event, Machine, SAMPLE_RATE, Stop};

pub use crate::firmware::guest::Guest;

/// Free chip RAM, all zeros.
pub const SCRATCH: u32 = 0x4_0000;

/// Denise's count at the left edge of the picture, and the beam's line at its top.
const LEFT: usize = 0x5C;
const TOP: usize = 26;

/// `body` starts in chip RAM, with DMA and interrupts off and A5 at the custom registers. Then the
/// processor spins, and `data` follows.
pub fn source(body: &str, data: &str) -> String {
    format!(
        r"
SCRATCH equ     {SCRATCH}
line    macro
.wait\@ cmp.b   #\1,vhposr(a5)
        bne.s   .wait\@
        endm
blitted macro
.wait\@ btst    #6,dmaconr(a5)
        bne.s   .wait\@
        endm
        section code,code_c
        lea     $dff000,a5
        move.w  #$7fff,intena(a5)
        move.w  #$7fff,dmacon(a5)
        move.w  #$7fff,intreq(a5)
{body}
spin:   bra.s   spin
{data}"
    )
}

pub fn start(body: &str, data: &str) -> Guest {
    Guest::new(&source(body, data))
}

pub fn run(body: &str, data: &str, frames: u64) -> Guest {
    let mut guest = start(body, data);
    assert_eq!(guest.run(frames), Stop::Reached);
    guest
}

/// What `body` reports within two frames.
pub fn reports(body: &str) -> Vec<u32> {
    run(body, "", 2).reported()
}

/// A standard window over the plane at `plane`, with the colours $00n for n up to 15 and $0n0 after.
/// `list` is the rest of the copper list, as pairs of words.
pub fn display(list: &str, data: &str) -> Guest {
    let body = r"
        lea     color(a5),a0
        moveq   #0,d0
.ink:   move.w  d0,32(a0)
        move.w  d0,d1
        lsr.w   #4,d1
        move.w  d1,(a0)+
        add.w   #$10,d0
        cmp.w   #$100,d0
        bne.s   .ink
        move.l  #list,cop1lc(a5)
        move.w  #$83a0,dmacon(a5)";
    let list: String = list
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| format!(" dc.w {line}\n"))
        .collect();
    let empty_sprites: String =
        (0..8).map(|sprite| format!(" dc.w sprpt+{0},0,sprpt+{0}+2,$100\n", 4 * sprite)).collect();
    let mut guest = start(
        body,
        &format!(
            "list:{empty_sprites} dc.w diwstrt,$2c81,diwstop,$2cc1,ddfstrt,$38,ddfstop,$d0
             dc.w bplcon1,0,bplcon2,$24,bpl1mod,0,bpl2mod,0
{list} dc.l -2
data: {data}
end:"
        ),
    );
    guest.poke(0x100, &[0; 4]);
    let data = guest.bytes(guest.address("data"), guest.address("end") - guest.address("data"));
    guest.poke(SCRATCH, &data);
    assert_eq!(guest.run(3), Stop::Reached);
    guest
}

/// Copper moves that point the pointer registers from `first` on at `offsets` into the data given
/// to [`display`].
pub fn point(first: &str, offsets: &[u32]) -> String {
    let pointer = |(index, offset): (usize, &u32)| {
        format!("{first}+{0},{1},{first}+{0}+2,{offset}\n", 4 * index, SCRATCH >> 16)
    };
    offsets.iter().enumerate().map(pointer).collect()
}

impl Guest {
    pub fn bytes(&mut self, address: u32, length: u32) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        self.amiga.peek(address, &mut bytes);
        bytes
    }

    pub fn words(&mut self, address: u32, count: u32) -> Vec<u16> {
        self.bytes(address, 2 * count)
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u16::from_be_bytes)
            .collect()
    }

    pub fn poke(&mut self, address: u32, bytes: &[u8]) {
        self.amiga.apply(&Event::Poke { address, bytes: bytes.to_vec() });
    }

    /// A row of the picture, as `$RGB`.
    pub fn row(&mut self, y: usize) -> Vec<u16> {
        let picture = self.amiga.picture();
        let colour = |pixel: &u32| {
            pixel.to_le_bytes()[..3]
                .iter()
                .fold(0, |colour, part| colour << 4 | u16::from(part >> 4))
        };
        picture.pixels.chunks(picture.width as usize).nth(y).unwrap().iter().map(colour).collect()
    }

    /// `count` high-resolution pixels of a line, from Denise's count `x` on.
    pub fn hires_pixels(&mut self, line: usize, x: usize, count: usize) -> Vec<u16> {
        self.row(2 * (line - TOP))[2 * (x - LEFT)..][..count].to_vec()
    }

    pub fn pixels(&mut self, line: usize, x: usize, count: usize) -> Vec<u16> {
        self.hires_pixels(line, x, 2 * count).into_iter().step_by(2).collect()
    }

    /// Each place in a line at which the colour changes, with the new colour.
    pub fn edges(&mut self, line: usize) -> Vec<(usize, u16)> {
        let pixels = self.pixels(line, LEFT, 376);
        let changes = (1..pixels.len()).filter(|&x| pixels[x] != pixels[x - 1]);
        changes.map(|x| (LEFT + x, pixels[x])).collect()
    }

    /// One side of the sound so far: 0 is the left.
    pub fn side(&self, side: usize) -> Vec<f64> {
        self.output.sound.iter().map(|sample| sample[side].into()).collect()
    }
}

pub fn loudness(samples: &[f64]) -> f64 {
    (samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64).sqrt()
}

/// In hertz, from the rising zero crossings.
pub fn pitch(samples: &[f64]) -> f64 {
    let rises: Vec<_> =
        (1..samples.len()).filter(|&at| samples[at - 1] < 0.0 && samples[at] >= 0.0).collect();
    (rises.len() - 1) as f64 * f64::from(SAMPLE_RATE) / (rises[rises.len() - 1] - rises[0]) as f64
}
