//! Aseprite's files. A painted pixel goes to the layer that showed there, or else to the top one, and
//! an erased pixel leaves every visible layer.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use trap15_asm::format::picture::area;

use super::changed_pixels;
use crate::read::aseprite::{Aseprite, CEL, HEADER_SIZE, PACKED_CEL, PALETTE, PALETTES};
use crate::{Picture, Pixels, Rgba};

type Chunks = Vec<(u16, Vec<u8>)>;

pub(super) fn check(file: &[u8]) -> Result<()> {
    let sprite = Aseprite::read(file)?;
    let cels = sprite.frames.iter().flat_map(|frame| &frame.cels);
    for (layer, cel) in cels.map(|(&layer, cel)| (&sprite.layers[layer], cel)) {
        ensure!(!layer.is_visible || layer.is_image, "it has a layer of tiles");
        ensure!(
            !layer.is_visible || layer.opacity.min(cel.opacity) == 255,
            "one of its layers is translucent"
        );
    }
    ensure!(sprite.layers.iter().any(|it| it.is_visible && it.is_image), "no layer is visible");
    Ok(())
}

pub(super) fn write(file: &[u8], new: &Picture) -> Result<Vec<u8>> {
    let file = with_frames(file, new.height)?;
    let sprite = Aseprite::read(&file)?;
    let (old, frame_size) = (sprite.art(None)?.picture, sprite.size.width * sprite.size.height);
    let mut changes = BTreeMap::<usize, Vec<usize>>::new();
    changed_pixels(&old, new).for_each(|at| changes.entry(at / frame_size).or_default().push(at));

    let mut painted = BTreeMap::new();
    for (frame, places) in changes {
        let mut cels = Vec::new();
        for (layer, _) in
            sprite.layers.iter().enumerate().filter(|(_, it)| it.is_visible && it.is_image)
        {
            cels.push(Canvas::new(&sprite, frame, layer)?);
        }
        cels.sort_by_key(|cel| std::cmp::Reverse((cel.layer as isize + cel.z_index, cel.z_index)));
        for at in places {
            let (x, y) = (at % new.width, at % frame_size / new.width);
            paint(&sprite, &mut cels, x, y, &pixel_of(new, at, sprite.pixel_size));
        }
        painted
            .extend(cels.into_iter().filter(|it| it.is_changed).map(|it| ((frame, it.layer), it)));
    }

    let mut frames = chunks_of(&sprite);
    for (number, frame) in sprite.frames.iter().enumerate() {
        // A cel that repeats a painted one keeps what that had.
        for (&layer, cel) in &frame.cels {
            if cel.link().is_some_and(|linked| painted.contains_key(&(linked, layer))) {
                frames[number][cel.chunk].1 = Canvas::new(&sprite, number, layer)?.to_cel()?;
            }
        }
    }
    for (&(frame, layer), canvas) in &painted {
        match sprite.frames[frame].cels.get(&layer) {
            Some(cel) => frames[frame][cel.chunk].1 = canvas.to_cel()?,
            None => frames[frame].push((CEL, canvas.to_cel()?)),
        }
    }
    if let (Pixels::Indexed { palette: old, .. }, Pixels::Indexed { palette, .. }) =
        (&old.pixels, &new.pixels)
        && old != palette
    {
        let first = frames[0].iter().position(|(kind, _)| PALETTES.contains(kind)).unwrap_or(0);
        frames[0].retain(|(kind, _)| !PALETTES.contains(kind));
        frames[0].insert(first, (PALETTE, palette_chunk(palette, &sprite.palette)));
    }
    assemble(&file, &sprite, &frames)
}

/// `cels` has the top one first.
fn paint(sprite: &Aseprite, cels: &mut [Canvas], x: usize, y: usize, pixel: &[u8]) {
    let is_clear = |pixel: &[u8]| match *pixel {
        [index] => index == sprite.clear_index,
        _ => pixel.last() == Some(&0),
    };
    if is_clear(pixel) || pixel.len() > 1 && pixel.last() != Some(&255) {
        let clear = clear_pixel(sprite);
        cels.iter_mut().filter(|it| !is_clear(it.get(x, y))).for_each(|it| it.set(x, y, &clear));
    }
    if !is_clear(pixel) {
        let shows =
            |cel: &Canvas| sprite.layers[cel.layer].is_background || !is_clear(cel.get(x, y));
        cels[cels.iter().position(shows).unwrap_or(0)].set(x, y, pixel);
    }
}

fn clear_pixel(sprite: &Aseprite) -> Vec<u8> {
    if sprite.pixel_size == 1 { vec![sprite.clear_index] } else { vec![0; sprite.pixel_size] }
}

fn pixel_of(picture: &Picture, at: usize, size: usize) -> Vec<u8> {
    match &picture.pixels {
        Pixels::Indexed { indices, .. } => vec![indices[at]],
        Pixels::Direct(colours) if size == 2 => vec![colours[at][0], colours[at][3]],
        Pixels::Direct(colours) => colours[at].to_vec(),
    }
}

/// A cel that has grown to cover its frame, and keeps what lies outside that.
struct Canvas {
    layer: usize,
    left: isize,
    top: isize,
    width: usize,
    z_index: isize,
    pixel_size: usize,
    pixels: Vec<u8>,
    is_changed: bool,
}

impl Canvas {
    fn new(sprite: &Aseprite, frame: usize, layer: usize) -> Result<Self> {
        let cel = sprite.frames[frame].cels.get(&layer);
        let (x, y, z_index) = cel.map_or((0, 0, 0), |cel| (cel.x, cel.y, cel.z_index));
        let own = cel.map(|cel| sprite.pixels(layer, cel)).transpose()?;
        let size = own.as_ref().map_or(sprite.size, |(size, _)| *size);
        let (left, top, pixel_size) = (x.min(0), y.min(0), sprite.pixel_size);
        let width = (x + size.width as isize).max(sprite.size.width as isize).abs_diff(left);
        let height = (y + size.height as isize).max(sprite.size.height as isize).abs_diff(top);
        let mut pixels = clear_pixel(sprite).repeat(area(width, height)?);
        let rows = own.iter().flat_map(|(_, pixels)| pixels.chunks(size.width * pixel_size));
        for (row, down) in rows.zip(y.abs_diff(top)..) {
            let start = (down * width + x.abs_diff(left)) * pixel_size;
            pixels[start..][..row.len()].copy_from_slice(row);
        }
        Ok(Self { layer, left, top, width, z_index, pixel_size, pixels, is_changed: false })
    }

    fn place(&self, x: usize, y: usize) -> std::ops::Range<usize> {
        let at = (y + self.top.unsigned_abs()) * self.width + x + self.left.unsigned_abs();
        at * self.pixel_size..(at + 1) * self.pixel_size
    }

    fn get(&self, x: usize, y: usize) -> &[u8] {
        &self.pixels[self.place(x, y)]
    }

    fn set(&mut self, x: usize, y: usize, pixel: &[u8]) {
        let place = self.place(x, y);
        self.pixels[place].copy_from_slice(pixel);
        self.is_changed = true;
    }

    fn to_cel(&self) -> Result<Vec<u8>> {
        let word = |number: isize| (number as u16).to_le_bytes();
        let height = self.pixels.len() / self.pixel_size / self.width;
        let head = [
            [self.layer as isize, self.left, self.top].map(word).as_flattened(),
            &[255],
            [PACKED_CEL as isize, self.z_index].map(word).as_flattened(),
            &[0; 5],
            [u16::try_from(self.width)?, u16::try_from(height)?]
                .map(u16::to_le_bytes)
                .as_flattened(),
        ]
        .concat();
        let mut packer = ZlibEncoder::new(head, Compression::default());
        packer.write_all(&self.pixels)?;
        Ok(packer.finish()?)
    }
}

/// The file's own opacities stay, since the picture's clear colour is not clear in the file.
fn palette_chunk(palette: &[Rgba], stored: &[Rgba]) -> Vec<u8> {
    let count = palette.len() as u32;
    let entries = palette.iter().enumerate().flat_map(|(index, &[red, green, blue, _])| {
        [0, 0, red, green, blue, stored.get(index).map_or(255, |colour| colour[3])]
    });
    [count, 0, count - 1, 0, 0].into_iter().flat_map(u32::to_le_bytes).chain(entries).collect()
}

fn chunks_of(sprite: &Aseprite) -> Vec<Chunks> {
    let owned = |&(kind, content): &(u16, &[u8])| (kind, content.to_vec());
    sprite.frames.iter().map(|frame| frame.chunks.iter().map(owned).collect()).collect()
}

/// The file with its last frame repeated until all together are this high.
fn with_frames(file: &[u8], height: usize) -> Result<Vec<u8>> {
    let sprite = Aseprite::read(file)?;
    let mut frames = chunks_of(&sprite);
    let last = sprite.frames.last().context("it has no frames")?;
    let cels = last.cels.values().map(|cel| (CEL, last.chunks[cel.chunk].1.to_vec()));
    frames.resize(height / sprite.size.height, cels.collect());
    assemble(file, &sprite, &frames)
}

fn assemble(file: &[u8], sprite: &Aseprite, frames: &[Chunks]) -> Result<Vec<u8>> {
    let long = |number: usize| (number as u32).to_le_bytes();
    let mut written = file[..HEADER_SIZE].to_vec();
    for (number, chunks) in frames.iter().enumerate() {
        let start = written.len();
        written.extend_from_slice(sprite.frames[number.min(sprite.frames.len() - 1)].header);
        for (kind, content) in chunks {
            written.extend([&long(content.len() + 6)[..], &kind.to_le_bytes(), content].concat());
        }
        let (length, frame) = (written.len() - start, &mut written[start..]);
        frame[..4].copy_from_slice(&long(length));
        frame[6..8].copy_from_slice(&long(chunks.len().min(0xFFFF))[..2]);
        frame[12..16].copy_from_slice(&long(chunks.len()));
    }
    let length = written.len();
    written[..4].copy_from_slice(&long(length));
    written[6..8].copy_from_slice(&u16::try_from(frames.len())?.to_le_bytes());
    Ok(written)
}
