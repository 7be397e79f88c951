//! The machines' colours, and how alike two colours are.

use crate::Rgba;

pub const CLEAR: Rgba = [0; 4];

pub const C64_NAMES: [&str; 16] = [
    "black",
    "white",
    "red",
    "cyan",
    "purple",
    "green",
    "blue",
    "yellow",
    "orange",
    "brown",
    "light red",
    "dark grey",
    "grey",
    "light green",
    "light blue",
    "light grey",
];

/// Other measurements of the C64's colours that artists paint with: Pepto's, Colodore, VICE's and
/// CCS64's earlier ones, the C64 wiki's, and Aseprite's.
#[rustfmt::skip]
const OTHER_C64_PALETTES: [[u32; 16]; 6] = [
    [0x000000, 0xFFFFFF, 0x68372B, 0x70A4B2, 0x6F3D86, 0x588D43, 0x352879, 0xB8C76F,
     0x6F4F25, 0x433900, 0x9A6759, 0x444444, 0x6C6C6C, 0x9AD284, 0x6C5EB5, 0x959595],
    [0x000000, 0xFFFFFF, 0x96282E, 0x5BD6CE, 0x9F2DAD, 0x41B936, 0x2724C4, 0xEFF347,
     0x9F4815, 0x5E3500, 0xDA5F66, 0x474747, 0x787878, 0x91FF84, 0x6864FF, 0xAEAEAE],
    [0x000000, 0xFDFEFC, 0xBE1A24, 0x30E6C6, 0xB41AE2, 0x1FD21E, 0x211BAE, 0xDFF60A,
     0xB84104, 0x6A3304, 0xFE4A57, 0x424540, 0x70746F, 0x59FE59, 0x5F53FE, 0xA4A7A2],
    [0x101010, 0xFFFFFF, 0xE04040, 0x60FFFF, 0xE060E0, 0x40E040, 0x4040E0, 0xFFFF40,
     0xE0A040, 0x9C7448, 0xFFA0A0, 0x545454, 0x888888, 0xA0FFA0, 0xA0A0FF, 0xC0C0C0],
    [0x000000, 0xFFFFFF, 0x880000, 0xAAFFEE, 0xCC44CC, 0x00CC55, 0x0000AA, 0xEEEE77,
     0xDD8855, 0x664400, 0xFF7777, 0x333333, 0x777777, 0xAAFF66, 0x0088FF, 0xBBBBBB],
    [0x000000, 0xFFFFFF, 0x883932, 0x67B6BD, 0x8B3F96, 0x55A049, 0x40318D, 0xBFCE72,
     0x8B5429, 0x574200, 0xB86962, 0x505050, 0x787878, 0x94E089, 0x7869C4, 0x9F9F9F],
];

/// As the emulated screen shows it.
pub fn c64(number: u8) -> Rgba {
    trap15_c64::PALETTE[usize::from(number & 15)].to_le_bytes()
}

pub fn c64_palette() -> Vec<Rgba> {
    (0..16).map(c64).collect()
}

/// The known palette that these colours were most likely painted with. Ours, if several are as likely.
pub(crate) fn likeliest_c64_palette(colours: &[Rgba]) -> Vec<Rgba> {
    let others = OTHER_C64_PALETTES.iter().map(|palette| palette.map(from_number).to_vec());
    let total_gap = |palette: &Vec<Rgba>| -> u64 {
        colours.iter().map(|&it| u64::from(distance(it, palette[nearest(palette, it)]))).sum()
    };
    std::iter::once(c64_palette()).chain(others).min_by_key(total_gap).unwrap_or_default()
}

/// `$0RGB`, rounded.
pub fn to_amiga([red, green, blue, _]: Rgba) -> u16 {
    let level = |level: u8| (u16::from(level) + 8) / 17;
    level(red) << 8 | level(green) << 4 | level(blue)
}

pub fn from_amiga(word: u16) -> Rgba {
    let level = |shift: u16| (word >> shift & 15) as u8 * 17;
    [level(8), level(4), level(0), 255]
}

/// From `0xRRGGBB`.
pub fn from_number(number: u32) -> Rgba {
    (number << 8 | 255).to_be_bytes()
}

pub(crate) fn from_hex(digits: &str) -> Option<Rgba> {
    u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6).map(from_number)
}

pub fn to_hex([red, green, blue, _]: Rgba) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// The machines have nothing between opaque and clear.
pub fn is_clear(colour: Rgba) -> bool {
    colour[3] < 128
}

pub(crate) fn brightness([red, green, blue, _]: Rgba) -> u32 {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)
}

/// A squared distance, weighted as the eye is.
pub(crate) fn distance(a: Rgba, b: Rgba) -> u32 {
    let (red, green, blue) =
        (a[0].abs_diff(b[0]) as u32, a[1].abs_diff(b[1]) as u32, a[2].abs_diff(b[2]) as u32);
    3 * red * red + 4 * green * green + 2 * blue * blue
}

/// The index of the first of the nearest colours.
pub fn nearest(palette: &[Rgba], colour: Rgba) -> usize {
    let mut best = (u32::MAX, 0);
    for (index, &entry) in palette.iter().enumerate() {
        let distance = distance(entry, colour);
        if distance < best.0 {
            best = (distance, index);
        }
    }
    best.1
}

/// `top` painted over `bottom`, at `opacity` out of 255.
pub(crate) fn blend(bottom: Rgba, top: Rgba, opacity: u8) -> Rgba {
    let upper = (u32::from(top[3]) * u32::from(opacity) + 127) / 255;
    let lower = (u32::from(bottom[3]) * (255 - upper) + 127) / 255;
    if upper == 0 {
        return bottom;
    }
    let mix = |channel: usize| {
        let sum = u32::from(top[channel]) * upper + u32::from(bottom[channel]) * lower;
        (sum / (upper + lower)) as u8
    };
    [mix(0), mix(1), mix(2), (upper + lower) as u8]
}
