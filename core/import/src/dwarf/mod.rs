//! DWARF 2 to 5, read whole into lines and a [`Compiled`].
//!
//! A linker that drops unused code leaves its description behind, at address 0. A program for hunks
//! is often linked at 0 too, so what claims that address counts only if a symbol bears it out.

mod entries;
mod gcc_errors;
mod lines;
mod scopes;
mod types;
mod unwind;

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use gimli::{BigEndian, Dwarf, EndianSlice};
use rustc_hash::FxHashMap;
use trap15_asm::{FileId, ItemFormat};

use crate::compiled::{Compiled, Layout, Type, TypeId, Types};
use crate::{Data, Imported};
use entries::Units;

type Slice<'a> = EndianSlice<'a, BigEndian>;
/// Gives the address and the bytes of the section with a name; no bytes if there is none.
type Sections<'a, 'b> = &'b dyn Fn(&str) -> Result<(u64, &'a [u8])>;
/// Gives the program's bytes at some linked addresses.
type Code<'a, 'b> = &'b dyn Fn(Range<u32>) -> Option<&'a [u8]>;

/// `at_zero` has the names of the symbols that really are at address 0.
pub(crate) fn read(
    sections: Sections,
    code: Code,
    layout: Layout,
    at_zero: &[&str],
    imported: &mut Imported,
) -> Result<()> {
    let dwarf = Dwarf::load(|id| anyhow::Ok(EndianSlice::new(sections(id.name())?.1, BigEndian)))?;
    let units = Units::read(&dwarf, imported)?;
    if units.list.is_empty() {
        return Ok(());
    }
    ensure!(units.list.iter().all(|it| it.unit.encoding().address_size == 4), "it is not 32-bit");
    let mut compiled = scopes::read(&units, at_zero)?;
    compiled.layout = layout;
    lines::read(&units, &mut compiled, imported)?;
    compiled.unwind_rows = unwind::read(sections, &compiled)?;
    gcc_errors::check(&units, code, &mut compiled);
    describe_symbols(&compiled, imported);
    imported.compiled = Some(Arc::new(compiled));
    Ok(())
}

/// Gives the symbols of variables their sizes and lines, for the parts of the debugger that know
/// only labels.
fn describe_symbols(compiled: &Compiled, imported: &mut Imported) {
    let placed = compiled.globals.iter().filter_map(|global| {
        Some(((compiled.layout.place(global.locator.fixed_address()?), &*global.name), global))
    });
    let globals: FxHashMap<_, _> = placed.collect();
    for symbol in &mut imported.symbols {
        if let Some(global) = globals.get(&(symbol.address, &*symbol.name)) {
            symbol.definition = global.declaration.filter(|line| line.file != FileId::MAIN);
            symbol.data = data(&compiled.types, global.type_id);
        }
    }
}

fn data(types: &Types, id: TypeId) -> Option<Data> {
    // An array that has a size is not nested without end.
    let size = types.size(id)?;
    let mut item = id;
    while let Type::Array { element, .. } = types.underlying(item) {
        item = *element;
    }
    let is_number = matches!(types.underlying(item), Type::Integer { .. } | Type::Pointer(_));
    let width = types.size(item).filter(|&width| is_number && matches!(width, 1 | 2 | 4))? as u8;
    Some(Data { size, item: ItemFormat { width, big_endian: width > 1 } })
}
