//! IFF ILBM and PBM files.

use anyhow::{Context, Result, bail};
use trap15_asm::format::iff;
use trap15_asm::format::ilbm::{Ilbm, Mode};

use super::set_bits;
use crate::{Picture, Pixels};

const LONGEST_RUN: usize = 128;

pub(super) fn write(file: &[u8], old: &Picture, new: &Picture) -> Result<Vec<u8>> {
    let ilbm = Ilbm::read(file)?;
    let (Pixels::Indexed { indices, palette }, Pixels::Indexed { palette: old_palette, .. }) =
        (&new.pixels, &old.pixels)
    else {
        bail!("it has no palette");
    };
    let mut rows = match ilbm.is_chunky {
        true => chunky_rows(indices, new.width),
        false => planar_rows(&ilbm, indices, new)?,
    };
    let row_size = rows.len() / (new.height * ilbm.planes);
    if ilbm.is_packed {
        rows = rows.chunks(row_size).flat_map(pack).collect();
    }

    let mut file = file.to_vec();
    replace_chunk(&mut file, b"BODY", &rows)?;
    let size = [u16::try_from(new.width)?, u16::try_from(new.height)?].map(u16::to_be_bytes);
    let header = iff::find(&file, b"BMHD").context("it has no BMHD chunk")?;
    file[header][..4].copy_from_slice(size.as_flattened());
    if palette != old_palette {
        let count = if ilbm.mode == Mode::HalfBrite { 32 } else { palette.len() };
        let own = palette.iter().take(count).map(|&[red, green, blue, _]| [red, green, blue]);
        let all: Vec<_> = own.chain(ilbm.palette.iter().copied().skip(count)).collect();
        replace_chunk(&mut file, b"CMAP", all.as_flattened())?;
    }
    Ok(file)
}

fn chunky_rows(indices: &[u8], width: usize) -> Vec<u8> {
    indices.chunks(width).flat_map(|row| [row, &[0][..width % 2]].concat()).collect()
}

fn planar_rows(ilbm: &Ilbm, indices: &[u8], new: &Picture) -> Result<Vec<u8>> {
    let row_size = 2 * new.width.div_ceil(16);
    // A mask's plane stays as it is, unless the picture has grown.
    let mut rows = match (ilbm.width, ilbm.height) == (new.width, new.height) {
        true => ilbm.interleaved()?,
        false => {
            let (colours, mask) = (usize::from(ilbm.depth), ilbm.planes - usize::from(ilbm.depth));
            [vec![0; colours * row_size], vec![0xFF; mask * row_size]].concat().repeat(new.height)
        }
    };
    for (planes, pixels) in rows.chunks_mut(row_size * ilbm.planes).zip(indices.chunks(new.width)) {
        for (row, plane) in planes.chunks_mut(row_size).zip(0..ilbm.depth) {
            pixels.iter().enumerate().for_each(|(x, index)| set_bits(row, x, 1, index >> plane));
        }
    }
    Ok(rows)
}

fn replace_chunk(file: &mut Vec<u8>, name: &[u8; 4], content: &[u8]) -> Result<()> {
    let old = iff::find(file, name);
    let old = old.with_context(|| format!("it has no {} chunk", name.escape_ascii()))?;
    let end = file.len().min(old.start + old.len().next_multiple_of(2));
    let chunk =
        [&(content.len() as u32).to_be_bytes(), content, &[0][..content.len() % 2]].concat();
    file.splice(old.start - 4..end, chunk);
    let length = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&length.to_be_bytes());
    Ok(())
}

/// One row in ByteRun1.
fn pack(mut row: &[u8]) -> Vec<u8> {
    let run =
        |bytes: &[u8]| bytes.iter().take(LONGEST_RUN).take_while(|it| **it == bytes[0]).count();
    let mut packed = Vec::new();
    while !row.is_empty() {
        let mut length = run(row);
        if length >= 3 {
            packed.extend([1_u8.wrapping_sub(length as u8), row[0]]);
        } else {
            let most = row.len().min(LONGEST_RUN);
            length = (1..most).find(|&start| run(&row[start..]) >= 3).unwrap_or(most);
            packed.push(length as u8 - 1);
            packed.extend_from_slice(&row[..length]);
        }
        row = &row[length..];
    }
    packed
}
