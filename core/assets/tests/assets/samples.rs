//! A small file of each format, put together from its description. The fuzzer starts from them too.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use trap15_assets::{Picture, colour, encode_png};

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::none());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// 16 by 8: a tile of colour 1 and one of colour 2, of black, red, green and blue.
pub fn tiles() -> Picture {
    let palette = [0x000, 0xF00, 0x0F0, 0x00F].map(colour::from_amiga).into();
    Picture::indexed(16, 8, (0..128).map(|at| 1 + at / 8 % 2).collect(), palette)
}

pub fn png() -> Vec<u8> {
    encode_png(&tiles()).unwrap()
}

/// 2 by 2 with 4 bits for each pixel: 0 and 1 above, 2 and 0 below.
pub fn bmp() -> Vec<u8> {
    let header = longs(&[74, 0, 66, 40, 2, 2, 0x0004_0001, 0, 8, 2835, 2835, 3, 0]);
    [b"BM", &header[..], &longs(&[0, 0xFF_0000, 0x00_FF00, 0x20, 0x01])].concat()
}

fn form(kind: &[u8], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut body = kind.to_vec();
    for (name, content) in chunks {
        let length = (content.len() as u32).to_be_bytes();
        body.extend([&name[..], &length, content, &[0][..content.len() % 2]].concat());
    }
    [b"FORM", &(body.len() as u32).to_be_bytes()[..], &body].concat()
}

/// 16 by 2 in two packed planes: a row of colour 1, and one of 2 and 0.
pub fn ilbm() -> Vec<u8> {
    let header = [0, 16, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 1, 1, 1, 64, 1, 0];
    let body = [0xFF, 0xFF, 0xFF, 0, 0xFF, 0, 1, 0xFF, 0];
    let palette = [0, 0, 0, 0xF0, 0, 0, 0, 0xF0, 0, 0, 0, 0xF0];
    form(b"ILBM", &[(b"BMHD", &header), (b"CMAP", &palette), (b"ANNO", b"notes"), (b"BODY", &body)])
}

/// Two rows of three pixels, 1 2 3 and 2 2 2, each padded to four bytes and packed.
pub fn pbm() -> Vec<u8> {
    let header = [0, 3, 0, 2, 0, 0, 0, 0, 8, 0, 1, 0, 0, 0, 1, 1, 1, 64, 1, 0];
    let palette = [0, 0, 0, 0xFF, 0, 0, 0, 0xFF, 0, 0, 0, 0xFF];
    form(b"PBM ", &[(b"BMHD", &header), (b"CMAP", &palette), (b"BODY", &[3, 1, 2, 3, 0, 0xFD, 2])])
}

/// The levels 1, 3, 6 and 5 in Fibonacci's packing, of which the last two repeat.
pub fn svx() -> Vec<u8> {
    let header = [0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 0, 0x20, 0xAB, 1, 1, 0, 1, 0, 0];
    form(b"8SVX", &[(b"VHDR", &header), (b"BODY", &[0, 0, 0x9A, 0xB7])])
}

/// Loads at $1000. Its routine to play counts at $1FFF, and that to begin sounds a note.
pub fn sid() -> Vec<u8> {
    let mut header = b"PSID\0\x02\0\x7C\0\0\x10\x04\x10\0\0\x02\0\x01\0\0\0\x02Scale".to_vec();
    header.resize(0x7C, 0);
    let play = [0xEE, 0xFF, 0x1F, 0x60];
    let begin =
        [0xA9, 0xF0, 0x8D, 0x06, 0xD4, 0xA9, 0x21, 0x8D, 0x01, 0xD4, 0x8D, 0x04, 0xD4, 0x60];
    [&header[..], &[0, 0x10], &play, &begin].concat()
}

/// Every cell has stripes of blue, white, red and green.
pub fn koala() -> Vec<u8> {
    [&[0, 0x60][..], &[0x1B; 8000], &[0x12; 1000], &[0xA5; 1000], &[6]].concat()
}

/// A white hires sprite, and a multicolour one that is red, dark grey and grey.
pub fn spritepad() -> Vec<u8> {
    [&b"SPD\x01\x01\0\0\x0B\x0C"[..], &[0xF0; 63], &[1], &[0x1B; 63], &[0x82], &[0, 1, 4, 0]]
        .concat()
}

/// Two characters, red and green, in one tile of 2 by 1, which the map has twice.
pub fn charpad(version: u8) -> Vec<u8> {
    let (characters, tile) = ([[0xFF; 8], [0x0F; 8]].concat(), words(&[1, 0]));
    if version == 5 {
        let sizes = [&words(&[1, 0])[..], &[2, 1], &words(&[2, 1])].concat();
        let head = b"CTM\x05\0\0\0\0\x02\x01";
        return [head, &sizes[..], &characters, &[0x12, 0x35], &tile, &[0; 4]].concat();
    }
    let blocks = [
        [words(&[1]), characters].concat(),
        vec![1, 3],
        vec![2, 5],
        [vec![0, 0, 2, 1], tile].concat(),
        vec![0],
        b"wall\0".to_vec(),
        words(&[2, 1, 0, 0]),
    ];
    let blocks = blocks.iter().zip(0xB0..).flat_map(|(it, mark)| [&[0xDA, mark], &it[..]].concat());
    b"CTM\x08\0\x02\x01\0\0\0\0\0\0\0".iter().copied().chain(blocks).collect()
}

/// Three tiles wide, from `tiles.png`: the second, none and the first.
pub const TMX: &str = r#"<?xml version="1.0"?>
<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>
 <layer name="ground"><data encoding="csv">2,0,1</data></layer>
 <group><layer name="sky" visible="0"><data encoding="base64">AQAAAAEAAAACAAAA</data></layer></group>
 <objectgroup name="things"><object x="3" y="16.2" width="8" height="8" gid="2"/></objectgroup>
</map>"#;

pub const TMJ: &str = r#"{"width": 3, "height": 1, "tilewidth": 8, "tileheight": 8, "infinite": false,
 "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "tiles.png"}],
 "layers": [{"type": "tilelayer", "name": "ground", "visible": true, "data": [2, 0, 1]}]}"#;

/// Two frames of 4 by 2 with a palette. `back` is colour 1 in its top row and reaches outside, and
/// is linked in the second frame. `hero` is one pixel of colour 2 that moves. `notes` is hidden, and
/// is made of tiles.
pub fn aseprite() -> Vec<u8> {
    let text = |text: &str| [&words(&[text.len() as u16]), text.as_bytes()].concat();
    let chunk = |kind: u16, parts: &[&[u8]]| {
        [longs(&[parts.concat().len() as u32 + 6]), words(&[kind]), parts.concat()].concat()
    };
    let layer = |flags, kind, name| {
        chunk(0x2004, &[&words(&[flags, kind, 0, 0, 0, 0, 255, 0]), &text(name), &[0; 4]])
    };
    let cel = |layer, x, y, kind, content: &[&[u8]]| {
        chunk(
            0x2005,
            &[&words(&[layer, x, y]), &[255], &words(&[kind]), &[0; 7], &content.concat()],
        )
    };
    let frame = |chunks: &[Vec<u8>]| {
        let (size, count) = (chunks.concat().len() as u32 + 16, chunks.len() as u16);
        [longs(&[size]), words(&[0xF1FA, count, 100, 0, count, 0]), chunks.concat()].concat()
    };
    let tile_masks = longs(&[0xFF, 1 << 31, 1 << 30, 1 << 29]);
    let first = frame(&[
        chunk(0x0004, &[&[1, 0, 0, 4, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255]]),
        chunk(0x2023, &[&longs(&[0, 2, 1]), &words(&[2, 1]), &[0; 22], &zlib(&[3, 0])]),
        layer(1, 0, "back"),
        layer(1, 0, "hero"),
        layer(0, 2, "notes"),
        chunk(0x2018, &[&words(&[1, 0, 0, 0, 0, 1, 1]), &[0; 13], &text("walk")]),
        cel(0, 0xFFFF, 0, 0, &[&words(&[5, 1]), &[3, 1, 1, 1, 1]]),
        cel(1, 0, 0, 2, &[&words(&[1, 1]), &zlib(&[2])]),
        cel(2, 0, 0, 3, &[&words(&[1, 1, 32]), &tile_masks, &[0; 10], &zlib(&longs(&[1 << 31]))]),
    ]);
    let second =
        frame(&[cel(0, 0xFFFF, 0, 1, &[&[0, 0]]), cel(1, 1, 1, 0, &[&words(&[1, 1]), &[2]])]);
    let size = (128 + first.len() + second.len()) as u32;
    let mut header = [longs(&[size]), words(&[0xA5E0, 2, 4, 2, 8, 1])].concat();
    header.resize(128, 0);
    [header, first, second].concat()
}
