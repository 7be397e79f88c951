//! Debug information from our own assembler.

use trap15_asm::{Assembly, FileKind, ItemFormat, MapKind, SourceFile, Symbol, SymbolKind};

use super::{DebugFile, DebugInfo, DebugSection, DebugSymbol, DebugSymbolKind, Variable};
use crate::NumberType;

impl DebugInfo {
    /// Files keep their ids, so a [`trap15_asm::Line`] means the same in both.
    pub fn from_assembly(assembly: &Assembly) -> Self {
        let sections = assembly.program.sections().iter();
        Self {
            files: assembly.files.iter().map(file).collect(),
            lines: assembly.map.clone(),
            symbols: assembly.symbols.iter().filter_map(|it| symbol(it, assembly)).collect(),
            sections: sections.map(|it| DebugSection { size: it.size, address: None }).collect(),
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

fn symbol(symbol: &Symbol, assembly: &Assembly) -> Option<DebugSymbol> {
    let (kind, variable) = match symbol.kind {
        SymbolKind::Label => (DebugSymbolKind::Label, variable_at(symbol, assembly)),
        SymbolKind::Constant | SymbolKind::Variable => (DebugSymbolKind::Constant, None),
        SymbolKind::Registers | SymbolKind::Macro | SymbolKind::Valueless => return None,
    };
    Some(DebugSymbol {
        name: symbol.name.clone(),
        is_local: symbol.is_local(),
        kind,
        value: symbol.value,
        section: symbol.section,
        definition: symbol.definition.map(|span| span.line),
        variable,
    })
}

/// The data from a label to the end of the statement that it lies in.
fn variable_at(label: &Symbol, assembly: &Assembly) -> Option<Variable> {
    let entry = assembly.map.find(label.address()).filter(|entry| entry.kind != MapKind::Code)?;
    let size = entry.len - (label.value - entry.address.offset);
    let ItemFormat { width: bytes, big_endian: is_big_endian } = entry.item;
    Some(Variable { size, item: NumberType { bytes, is_big_endian } })
}
