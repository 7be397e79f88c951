//! The kinds of result.

macro_rules! kinds {
    ($($variant:ident $name:literal $summary:literal [$($group:expr),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind {
            $($variant),*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// On the command line and in project files.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => $summary),*
                }
            }

            /// The keys of the options that it heeds.
            pub fn options(self) -> Vec<&'static str> {
                let groups: &[&[&str]] = match self {
                    $(Self::$variant => &[$($group,)* &["address"]]),*
                };
                groups.concat()
            }
        }
    };
}

const SHEET: &[&str] =
    &["crop", "frame", "frames", "tag", "layer", "size", "recolour", "transparent"];
const REDUCING: &[&str] = &["reduce", "dither"];
const AMIGA_COLOURS: &[&str] = &["planes", "colours", "palette", "mode", "first", "truncate"];
const ROWS: &[&str] = &["interleaved", "whole-words", "spare-word"];
const CELLS: &[&str] = &["multicolour", "wide-pixels", "background"];
const ITEMS: &[&str] = &["item", "byte-order"];

kinds! {
    AmigaPlanes "amiga-planes" "Bit planes" [SHEET, REDUCING, AMIGA_COLOURS, ROWS];
    AmigaMask "amiga-mask" "A bob's mask" [SHEET, REDUCING, AMIGA_COLOURS, ROWS, &["inverted"]];
    AmigaPalette "amiga-palette" "A word for each colour" [SHEET, REDUCING, AMIGA_COLOURS];
    AmigaCopper "amiga-copper" "Copper instructions that set the palette" [SHEET, REDUCING, AMIGA_COLOURS];
    AmigaGradient "amiga-gradient" "Copper instructions that set a colour on each line"
        [SHEET, &["first", "line", "truncate"]];
    AmigaSprite "amiga-sprite" "Hardware sprites"
        [SHEET, REDUCING, &["attached", "control-words", "palette", "first", "truncate"]];
    AmigaTiles "amiga-tiles" "Tiles without duplicates, and their map"
        [SHEET, REDUCING, AMIGA_COLOURS, ROWS, ITEMS];
    AmigaSample "amiga-sample" "Signed 8-bit samples" [&["rate", "normalise"]];
    C64Koala "c64-koala" "A multicolour screen as a Koala file" [SHEET, REDUCING, &["background", "wide-pixels"]];
    C64Hires "c64-hires" "A hires screen: its bitmap, then its colours" [SHEET, REDUCING, &["background"]];
    C64Bitmap "c64-bitmap" "A bitmap of any size" [SHEET, REDUCING, CELLS];
    C64Sprites "c64-sprites" "Sprites of 64 bytes" [SHEET, REDUCING, CELLS, &["shared"]];
    C64Charset "c64-charset" "Characters without duplicates, with their screen and colours"
        [SHEET, REDUCING, CELLS, &["shared", "characters", "keep-duplicates"]];
    C64Tune "c64-tune" "The code and data of a PSID tune" [];
    Easy68kBmp "easy68k-bmp" "An uncompressed BMP file" [SHEET, REDUCING, &["colours", "depth"]];
    Easy68kPixels "easy68k-pixels" "A long word for each pixel, as the pen takes it" [SHEET];
    Map "map" "A layer of a Tiled map" [ITEMS, &["layer", "empty"]];
    Table "table" "The values of an expression" [ITEMS, &["expression", "length"]];
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// The name of the machine that it is for, unless it suits them all.
    pub fn machine(self) -> Option<&'static str> {
        self.name().split_once('-').map(|(machine, _)| machine)
    }

    pub fn needs_file(self) -> bool {
        self != Self::Table
    }

    pub fn is_from_picture(self) -> bool {
        self.options().contains(&"crop")
    }

    /// The parts without which the main one is of no use.
    pub fn essential_parts(self) -> &'static [&'static str] {
        match self {
            Self::C64Charset | Self::C64Bitmap => &["screen", "colours"],
            Self::AmigaTiles => &["map"],
            _ => &[],
        }
    }
}
