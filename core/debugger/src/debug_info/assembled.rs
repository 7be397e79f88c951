//! Debug information from our own assembler.

use trap15_asm::{
    Address, Assembly, FileKind, ItemFormat, MapKind, SourceFile, SourceMap, Symbol, SymbolKind,
};

use super::{DebugFile, DebugInfo, DebugSection, DebugSymbol, DebugSymbolKind, Variable};
use crate::NumberType;

impl DebugInfo {
    /// Files keep their ids, so a [`trap15_asm::Line`] means the same in both.
    pub fn from_assembly(assembly: &Assembly) -> Self {
        let sections = assembly.program.sections().iter();
        let lines = assembly.banked.as_ref().map_or(&assembly.map, |banked| &banked.map);
        Self {
            files: assembly.files.iter().map(file).collect(),
            lines: lines.clone(),
            symbols: assembly.symbols.iter().filter_map(|it| symbol(it, assembly, lines)).collect(),
            sections: sections
                .map(|it| DebugSection { name: it.name.clone(), size: it.size, address: None })
                .collect(),
            breakpoints: assembly.program.breakpoints.clone(),
            ..Self::default()
        }
    }
}

fn file(source: &SourceFile) -> DebugFile {
    let file = DebugFile::new(source.path.clone());
    if source.kind != FileKind::Binary {
        file.supply_text(source.text.clone());
    }
    file
}

fn symbol(symbol: &Symbol, assembly: &Assembly, lines: &SourceMap) -> Option<DebugSymbol> {
    let banked = assembly.banked.as_ref().and_then(|banked| banked.address_of(symbol));
    let address = banked.map_or(symbol.address(), Address::absolute);
    let (kind, variable) = match symbol.kind {
        SymbolKind::Label => (DebugSymbolKind::Label, variable_at(address, lines)),
        SymbolKind::Constant | SymbolKind::Variable => (DebugSymbolKind::Constant, None),
        SymbolKind::Registers | SymbolKind::Macro | SymbolKind::Valueless => return None,
    };
    Some(DebugSymbol {
        name: symbol.name.clone(),
        is_local: symbol.is_local(),
        kind,
        value: address.offset,
        section: symbol.section,
        definition: symbol.definition.map(|span| span.line),
        variable,
    })
}

/// The data from a label to the end of the statement that it lies in.
fn variable_at(label: Address, lines: &SourceMap) -> Option<Variable> {
    let entry = lines.find(label).filter(|entry| entry.kind != MapKind::Code)?;
    let size = entry.len - (label.offset - entry.address.offset);
    let ItemFormat { width: bytes, big_endian: is_big_endian } = entry.item;
    Some(Variable { size, item: NumberType { bytes, is_big_endian } })
}
