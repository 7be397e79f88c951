//! The symbols and line blocks of an Amiga executable, as vasm, vbcc and Devpac write them.

use std::path::Path;

use trap15_asm::format::hunk::Executable;
use trap15_asm::{Address, FileId, Line, MapKind, SectionKind};

use crate::{Imported, Symbol};

pub fn read(executable: &Executable) -> Imported {
    let sections = &executable.sections;
    let mut imported = Imported::default();
    imported.section_sizes = sections.iter().map(|section| section.size).collect();
    for symbol in &executable.symbols {
        let address = Address { section: Some(symbol.hunk), offset: symbol.offset };
        let is_local = symbol.name.contains('.');
        imported.symbols.push(Symbol { is_local, ..Symbol::label(symbol.name.clone(), address) });
    }

    let blocks = executable.line_blocks().unwrap_or_else(|error| {
        imported.damage = Some(error.to_string());
        Vec::new()
    });
    let mut starts = Vec::new();
    for block in blocks {
        let file = imported.file_id(&block.file);
        starts.extend(block.lines.iter().map(|start| {
            let address = Address { section: Some(block.hunk), offset: start.offset };
            (address, Line { file, number: start.number })
        }));
    }
    starts.sort_by_key(|&(address, _)| address);

    let compiled: Vec<_> = imported.files.iter().map(|file| is_compiled(&file.path)).collect();
    let is_compiled = |file: FileId| compiled[file.index()];
    // Only where a line begins is recorded. What follows it may have no lines, but has a label.
    let labels = sorted_addresses(&imported, |_| true);
    let c_names = sorted_addresses(&imported, |name| name.starts_with(['_', '@']));
    for (index, &(address, line)) in starts.iter().enumerate() {
        let section = &sections[usize::from(address.section.unwrap_or(0))];
        let labels = if is_compiled(line.file) { &c_names } else { &labels };
        let next_label = labels.get(labels.partition_point(|&label| label <= address));
        let end = (starts.get(index + 1).map(|(next, _)| next).into_iter().chain(next_label))
            .filter(|next| next.section == address.section)
            .fold(section.size, |end, next| end.min(next.offset));
        let kind = if section.kind == SectionKind::Bss { MapKind::Reserved } else { MapKind::Code };
        imported.add_row(address, end.saturating_sub(address.offset), kind, line);
    }
    imported.add_statements_of(is_compiled);
    imported
}

fn sorted_addresses(imported: &Imported, is_wanted: impl Fn(&str) -> bool) -> Vec<Address> {
    let wanted = imported.symbols.iter().filter(|symbol| is_wanted(&symbol.name));
    let mut addresses: Vec<_> = wanted.map(|symbol| symbol.address).collect();
    addresses.sort();
    addresses
}

/// A line block does not say what made it.
fn is_compiled(path: &str) -> bool {
    let extension = Path::new(path).extension().unwrap_or_default();
    ["c", "h", "cc", "cpp"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
