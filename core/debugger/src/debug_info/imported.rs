//! Debug information from another toolchain.

use trap15_asm::SourceMap;
use trap15_import::{Data, Symbol};
use trap15_project::{ImportedInfo, ImportedSource};

use super::{
    DebugFile, DebugInfo, DebugSection, DebugSymbol, DebugSymbolKind, Statements, Variable,
};
use crate::NumberType;

impl DebugInfo {
    pub fn from_imported(ImportedInfo { info, sources }: &ImportedInfo) -> Self {
        let sections = info.section_sizes.iter();
        Self {
            files: sources.iter().map(file).collect(),
            lines: SourceMap::new(info.rows.clone(), info.expansions.clone()),
            symbols: info.symbols.iter().map(symbol).collect(),
            sections: sections
                .map(|&size| DebugSection { name: String::new(), size, address: None })
                .collect(),
            breakpoints: info.breakpoints.clone(),
            statements: Statements::new(info.statements.clone()),
            compiled: info.compiled.clone(),
            is_partial: true,
        }
    }
}

fn file(source: &ImportedSource) -> DebugFile {
    let file = DebugFile::new(source.path.clone());
    if let Some(text) = &source.text {
        file.supply_text(text.clone());
    }
    file
}

fn symbol(symbol: &Symbol) -> DebugSymbol {
    let variable = |Data { size, item }| Variable {
        size,
        item: NumberType { bytes: item.width, is_big_endian: item.big_endian },
    };
    DebugSymbol {
        name: symbol.name.clone(),
        is_local: symbol.is_local,
        kind: if symbol.is_label { DebugSymbolKind::Label } else { DebugSymbolKind::Constant },
        value: symbol.address.offset,
        section: symbol.address.section,
        definition: symbol.definition,
        variable: symbol.data.map(variable),
    }
}
