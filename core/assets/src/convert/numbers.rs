//! Tables and maps, which are the same for every machine but for the order of their bytes.

use anyhow::{Context, Result, ensure};

use super::Converted;
use super::expression::Expression;
use crate::options::{ByteOrder, Item};
use crate::read::tiled::{Content, Map};
use crate::{Failure, Mark, Options, Rect};

/// Each number may be signed or not.
pub fn pack(numbers: &[i64], options: &Options) -> Result<Vec<u8>> {
    let size = options.item.unwrap_or(Item::Byte) as usize;
    let (range, mut bytes) = (-(1 << (8 * size - 1))..1 << (8 * size), Vec::new());
    for (index, number) in numbers.iter().enumerate() {
        ensure!(
            range.contains(number),
            "item {index} is {number}, which does not fit in {} bits; ask for a larger `item`",
            8 * size
        );
        match options.byte_order {
            Some(ByteOrder::Little) => bytes.extend_from_slice(&number.to_le_bytes()[..size]),
            _ => bytes.extend_from_slice(&number.to_be_bytes()[8 - size..]),
        }
    }
    Ok(bytes)
}

/// A 6502 indexes words most easily as two tables of bytes.
fn packed(numbers: &[i64], options: &Options) -> Result<Converted> {
    let converted = Converted::new(pack(numbers, options)?);
    let bytes = |shift: u32| numbers.iter().map(|number| (number >> shift) as u8).collect();
    Ok(match options.item {
        Some(Item::Word) => converted.with_part("low", bytes(0)).with_part("high", bytes(8)),
        _ => converted,
    })
}

pub fn table(options: &Options) -> Result<Converted> {
    let text = options.expression.as_deref().context("a table needs an `expression`")?;
    let (expression, length) = (Expression::parse(text)?, options.length.unwrap_or(256));
    const MOST_STEPS: usize = 1 << 25;
    ensure!(
        expression.len() * length <= MOST_STEPS,
        "the table takes over the limit of {MOST_STEPS} steps"
    );
    let item = |index: usize| {
        let value = expression.evaluate(index as f64, length as f64);
        ensure!(value.is_finite(), "item {index} of `{text}` is not a number");
        Ok(value.round() as i64)
    };
    let numbers = (0..length).map(item).collect::<Result<Vec<_>>>()?;
    Ok(packed(&numbers, options)?.constant("LENGTH", length))
}

/// The chosen layer, or else the lowest that has tiles.
pub fn map(map: &Map, options: &Options) -> Result<Converted, Failure> {
    let layer = match &options.layer {
        Some(name) => map.layer(name)?,
        None => {
            let has_tiles = map.layers.iter().find(|it| matches!(it.content, Content::Tiles(_)));
            has_tiles.context("it has no layer of tiles")?
        }
    };
    let cells = match &layer.content {
        Content::Tiles(cells) => cells,
        Content::Objects(objects) => {
            let options = Options { item: options.item.or(Some(Item::Word)), ..options.clone() };
            return Ok(packed(objects.as_flattened(), &options)?.constant("OBJECTS", objects.len()));
        }
    };
    let (columns, tile) = (map.size.width, map.tile);
    let flipped = cells.iter().enumerate().filter(|(_, cell)| cell.flips().contains(&true));
    let mark = |(at, _)| Mark {
        area: Rect {
            x: at % columns * tile.width,
            y: at / columns * tile.height,
            width: tile.width,
            height: tile.height,
        },
        why: "has a flipped one".into(),
    };
    let marks: Vec<_> = flipped.map(mark).collect();
    if !marks.is_empty() {
        let help =
            "paint the flipped tile in the tile set, or convert to amiga-tiles or c64-charset";
        return Err(Failure::marked("a map holds only the numbers of tiles", marks).help(help));
    }
    let empty = options.empty.unwrap_or(0).into();
    let numbers: Vec<_> = cells.iter().map(|cell| cell.tile().unwrap_or(empty).into()).collect();
    Ok(packed(&numbers, options)?
        .constant("COLUMNS", columns)
        .constant("ROWS", map.size.height)
        .constant("TILE_WIDTH", tile.width)
        .constant("TILE_HEIGHT", tile.height))
}
