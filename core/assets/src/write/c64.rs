//! Koala and SpritePad files, in which a cell's colours keep the bits that they had.

use anyhow::{Context, Result, bail};

use super::set_bits;
use crate::read::koala::{self, BITMAP_SIZE, CELLS, Koala};
use crate::read::spritepad::{CLEAR_INDEX, MULTICOLOUR, SPRITE, SpritePad};
use crate::{Picture, Pixels, Rect, Size};

fn numbers(picture: &Picture) -> Result<&[u8]> {
    match &picture.pixels {
        Pixels::Indexed { indices, .. } => Ok(indices),
        Pixels::Direct(_) => bail!("it has no palette"),
    }
}

/// Gives each colour of `pixels` that `slots` lacks one of the `own` slots that no pixel needs.
fn make_room(slots: &mut [u8], own: &[usize], pixels: &[u8]) -> Option<()> {
    for &colour in pixels {
        if !slots.contains(&colour) {
            let is_spare = |&slot: &usize| {
                !pixels.contains(&slots[slot]) || slots[..slot].contains(&slots[slot])
            };
            slots[own.iter().copied().find(is_spare)?] = colour;
        }
    }
    Some(())
}

/// Stores pixels as bits, if `slots` has two colours, or as pairs. Those that are right are left.
fn store(bytes: &mut [u8], slots: &[u8], pixels: &[u8]) -> Option<()> {
    let bits = slots.len() / 2;
    for (x, pixel) in pixels.chunks(bits).enumerate() {
        let old = bytes[x * bits / 8] << (x * bits % 8) >> (8 - bits);
        let shows_it = |slot: &usize| pixel.iter().all(|&colour| colour == slots[*slot]);
        let slot = [old.into()].into_iter().chain(0..slots.len()).find(shows_it)?;
        set_bits(bytes, x, bits, slot as u8);
    }
    Some(())
}

pub(super) fn koala(file: &[u8], old: &Koala, new: &Picture) -> Result<Vec<u8>> {
    let (mut written, numbers) = (file.to_vec(), numbers(new)?);
    let content = &mut written[koala::start(file)..];
    let whole = Rect { x: 0, y: 0, width: new.width, height: new.height };
    for (cell, area) in whole.cut(Size { width: 8, height: 8 }).enumerate() {
        let pixels: Vec<_> = area.offsets(new.width).map(|at| numbers[at]).collect();
        let mut slots = old.colours(cell);
        make_room(&mut slots, &[1, 2, 3], &pixels)
            .and_then(|()| store(&mut content[8 * cell..], &slots, &pixels))
            .with_context(|| {
                let Rect { x, y, .. } = area;
                format!("the cell at {x},{y} needs wide pixels, in the background and 3 colours")
            })?;
        content[BITMAP_SIZE + cell] = slots[1] << 4 | slots[2];
        set_bits(&mut content[BITMAP_SIZE + CELLS + cell..], 1, 4, slots[3]);
    }
    Ok(written)
}

pub(super) fn sprites(file: &[u8], old: &SpritePad, new: &Picture) -> Result<Vec<u8>> {
    let mut written = file.to_vec();
    let pixels = numbers(new)?.chunks(SPRITE.width * SPRITE.height);
    let stored = written[old.start..].as_chunks_mut::<64>().0.iter_mut();
    for ((sprite, pixels), number) in stored.zip(pixels).zip(1..) {
        let (mut slots, own) = match sprite[63] & MULTICOLOUR {
            0 => (vec![CLEAR_INDEX, sprite[63] & 15], 1),
            _ => (old.colours(sprite).to_vec(), 2),
        };
        make_room(&mut slots, &[own], pixels)
            .and_then(|()| store(sprite, &slots, pixels))
            .with_context(|| format!("sprite {number} has more colours than its mode allows"))?;
        set_bits(&mut sprite[63..], 1, 4, slots[own]);
    }
    Ok(written)
}
