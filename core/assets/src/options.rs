//! What a conversion can be told. A rule in `trap15.toml` and the command line give the same table.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::{Table, Value};
use trap15_asm::parse_number;

use crate::{Kind, Rgba};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub kind: Kind,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Switch,
    /// From the first to the second.
    Number(i64, i64),
    /// With how it is written.
    Text(&'static str),
}

pub struct OptionInfo {
    pub key: &'static str,
    pub value: ValueKind,
    pub help: &'static str,
}

macro_rules! options {
    ($($field:ident: $type:ty, $key:literal, $value:expr, $help:literal;)*) => {
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
        #[serde(default, rename_all = "kebab-case")]
        pub struct Options {
            $(#[doc = $help] pub $field: $type),*
        }

        pub const OPTIONS: &[OptionInfo] = {
            use ValueKind::{Number, Switch, Text};
            &[$(OptionInfo { key: $key, value: $value, help: $help }),*]
        };
    };
}

options! {
    crop: Option<Rect>, "crop", Text("X,Y,WIDTH,HEIGHT"), "Take only this part of the picture";
    frame: Option<Size>, "frame", Text("WIDTHxHEIGHT"), "Cut the picture into frames or tiles of this size, row by row";
    frames: Option<usize>, "frames", Number(1, 1 << 16), "Take only the first so many frames";
    tag: Option<String>, "tag", Text("NAME"), "Take only the frames of this Aseprite tag";
    layer: Option<String>, "layer", Text("NAME"), "Take only this layer of an Aseprite or Tiled file";
    size: Option<Size>, "size", Text("WIDTHxHEIGHT"), "Scale each frame to this size";
    recolour: Option<String>, "recolour", Text("FILE"), "Change each colour of this picture's top row to the one beneath it";
    transparent: Option<Colour>, "transparent", Text("#RRGGBB|INDEX"), "The colour that stands for nothing";
    reduce: bool, "reduce", Switch, "Change colours until the picture keeps the hardware's rules";
    dither: Option<Dither>, "dither", Text("ordered|diffusion"), "Reduce, and mix colours to come closer";
    planes: Option<u8>, "planes", Number(1, 8), "The number of bit planes";
    colours: Option<usize>, "colours", Number(1, 256), "The number of colours in the palette";
    palette: Option<String>, "palette", Text("FILE"), "Use the palette of this picture";
    mode: Option<AmigaMode>, "mode", Text("ehb|ham"), "Extra half-brite, or hold and modify";
    first: Option<u16>, "first", Number(0, 31), "The first colour register that the copper sets";
    truncate: bool, "truncate", Switch, "Drop the low four bits of each channel instead of rounding";
    line: Option<usize>, "line", Number(0, 312), "The raster line at which a gradient begins [default: 44]";
    interleaved: bool, "interleaved", Switch, "Store a row of each plane in turn";
    whole_words: bool, "whole-words", Switch, "Pad each row to a whole number of words";
    spare_word: bool, "spare-word", Switch, "End each row with an empty word, for shifted blits";
    inverted: bool, "inverted", Switch, "Set the mask's bits where the picture is transparent";
    attached: bool, "attached", Switch, "Make pairs of sprites, which have 15 colours";
    control_words: bool, "control-words", Switch, "Put two empty words before and after each sprite";
    rate: Option<u32>, "rate", Number(100, 65_535), "Samples a second";
    normalise: bool, "normalise", Switch, "Make the sound as loud as it can be";
    multicolour: Option<bool>, "multicolour", Switch, "Two bits for each double-width pixel [default: if the picture needs it]";
    wide_pixels: Option<bool>, "wide-pixels", Switch, "Each pixel of the picture is a whole multicolour pixel";
    background: Option<u8>, "background", Number(0, 15), "The C64's background colour";
    shared: Option<SharedColours>, "shared", Text("COLOUR,COLOUR"), "The C64's two shared multicolours";
    characters: Option<usize>, "characters", Number(1, 256), "The most characters that the set may have";
    keep_duplicates: bool, "keep-duplicates", Switch, "A character for each cell in turn, as a font needs";
    depth: Option<u8>, "depth", Number(8, 32), "Bits for each pixel of a BMP: 8, 24 or 32 [default: 24]";
    empty: Option<u16>, "empty", Number(0, 0xFFFF), "The number of a map's cell that has no tile [default: 0]";
    expression: Option<String>, "expression", Text("EXPRESSION"), "The value of a table's item i of n, such as 127*sin(2*pi*i/n)";
    length: Option<usize>, "length", Number(1, 1 << 20), "The number of items in a table [default: 256]";
    item: Option<Item>, "item", Text("byte|word|long"), "The size of each number in a table or map [default: byte]";
    byte_order: Option<ByteOrder>, "byte-order", Text("big|little"), "Of words and long words [default: the target's]";
    address: Option<u16>, "address", Number(0, 0xFFFF), "Begin with this load address, as a C64's program file does";
}

impl Options {
    pub fn may_reduce(&self) -> bool {
        self.reduce || self.dither.is_some()
    }
}

impl Recipe {
    pub fn plain(kind: Kind) -> Self {
        Self { kind, options: Options::default() }
    }

    /// Checks options as they were written. Numbers may also be strings such as `"$4000"`.
    pub fn new(kind: &str, written: Table) -> Result<Self> {
        let kind = Kind::named(kind).with_context(|| {
            let names: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
            format!("`{kind}` is no kind of asset; the kinds are {}", names.join(", "))
        })?;
        let (known, mut table) = (kind.options(), Table::new());
        for (written_key, value) in written {
            let key = written_key.replace("color", "colour").replace("lize", "lise");
            let key = key.replace('_', "-");
            let info = OPTIONS.iter().find(|info| info.key == key && known.contains(&info.key));
            let info = info.with_context(|| {
                let (kind, known) = (kind.name(), known.join(", "));
                format!("{kind} has no option `{written_key}`; it has {known}")
            })?;
            let value = info.check(value).with_context(|| format!("`{written_key}`"))?;
            table.extend(value.map(|value| (key, value)));
        }
        let options = table.try_into();
        Ok(Self { kind, options: options.map_err(|why| anyhow::anyhow!("{}", why.message()))? })
    }
}

impl OptionInfo {
    /// The value in the form that its field is read from, or `None` if it turns the option off.
    fn check(&self, value: Value) -> Result<Option<Value>> {
        Ok(Some(match (self.value, value) {
            (_, Value::Boolean(is_on)) if self.key == "dither" => {
                return Ok(is_on.then(|| "diffusion".into()));
            }
            (ValueKind::Switch, value @ Value::Boolean(_)) => value,
            (ValueKind::Switch, _) => bail!("it must be true or false"),
            (ValueKind::Number(least, most), value) => {
                let number = value.as_integer().or_else(|| parse_number(value.as_str()?));
                let number = number.filter(|number| (least..=most).contains(number));
                number
                    .with_context(|| format!("it must be a number from {least} to {most}"))?
                    .into()
            }
            (ValueKind::Text(_), value @ Value::String(_)) => value,
            (ValueKind::Text(_), Value::Integer(number)) => number.to_string().into(),
            (ValueKind::Text(_), Value::Array(items)) => {
                let items: Vec<_> = items.iter().map(Value::to_string).collect();
                items.join(",").into()
            }
            (ValueKind::Text(form), _) => bail!("write it as \"{form}\""),
        }))
    }
}

fn numbers<const N: usize>(text: &str, form: &str) -> Result<[usize; N]> {
    let number = |part: &str| usize::try_from(parse_number(part.trim())?).ok();
    let parts = text.split([',', 'x', 'X', '×']).map(number);
    let parts: Option<Vec<_>> = parts.map(|part| part.filter(|&part| part <= 0xFFFF)).collect();
    parts.and_then(|it| it.try_into().ok()).with_context(|| format!("`{text}` is not like {form}"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl TryFrom<String> for Size {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let [width, height] = numbers(&text, "16x16")?;
        ensure!(width > 0 && height > 0, "the size `{text}` is empty");
        Ok(Self { width, height })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    pub fn size(self) -> Size {
        Size { width: self.width, height: self.height }
    }

    pub fn contains(self, [x, y]: [usize; 2]) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    /// The place of each of its pixels, row by row, in a picture that is `stride` wide.
    pub fn offsets(self, stride: usize) -> impl Iterator<Item = usize> + Clone {
        let rows = (self.y..self.y + self.height).map(move |y| y * stride + self.x);
        rows.flat_map(move |start| start..start + self.width)
    }

    /// Its parts of this size, row by row. Those at the edges may be smaller.
    pub fn cut(self, size: Size) -> impl Iterator<Item = Self> {
        (0..self.height).step_by(size.height).flat_map(move |y| {
            (0..self.width).step_by(size.width).map(move |x| Self {
                x: self.x + x,
                y: self.y + y,
                width: size.width.min(self.width - x),
                height: size.height.min(self.height - y),
            })
        })
    }
}

impl TryFrom<String> for Rect {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let [x, y, width, height] = numbers(&text, "0,0,320,200")?;
        ensure!(width > 0 && height > 0, "the area `{text}` is empty");
        Ok(Self { x, y, width, height })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct SharedColours(pub [u8; 2]);

impl TryFrom<String> for SharedColours {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let colours = numbers(&text, "11,12")?;
        ensure!(colours.iter().all(|&colour| colour < 16), "the C64's colours are 0 to 15");
        Ok(Self(colours.map(|colour| colour as u8)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub enum Colour {
    Exact(Rgba),
    Index(u8),
}

impl TryFrom<String> for Colour {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let exact = text.strip_prefix('#').and_then(crate::colour::from_hex).map(Self::Exact);
        let colour = exact.or_else(|| text.parse().ok().map(Self::Index));
        colour.with_context(|| format!("`{text}` is neither like #FF00FF nor an index"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dither {
    /// A fixed pattern, which holds still in an animation.
    Ordered,
    /// Floyd and Steinberg's.
    Diffusion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AmigaMode {
    Ehb,
    Ham,
}

/// Each has its number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Item {
    Byte = 1,
    Word = 2,
    Long = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    Big,
    Little,
}
