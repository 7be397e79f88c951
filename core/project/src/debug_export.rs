//! Our own symbols and lines, in the forms that other debuggers read.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use trap15_asm::format::hunk::debug::{LineBlock, LineStart, Symbol};
use trap15_asm::format::hunk::write_with_debug;
use trap15_asm::{FileKind, MapKind, SymbolKind};

use crate::Build;

impl Build {
    /// The extension of the file that holds [`Self::vice_labels`].
    pub const LABELS_EXTENSION: &str = "lbl";

    /// An Amiga executable with its labels and the lines of its instructions.
    pub fn executable_with_debug(&self) -> Result<Vec<u8>> {
        self.check_has_own_symbols()?;
        // The plain export says what is wrong with a program that cannot be an executable.
        self.export(crate::Format::Executable)?;
        let labels = self.assembly.symbols.iter().filter(|it| it.kind == SymbolKind::Label);
        let mut symbols: Vec<_> = labels
            .filter_map(|it| {
                Some(Symbol { name: it.name.clone(), hunk: it.section?, offset: it.value })
            })
            .collect();
        symbols.sort_by_key(|symbol| (symbol.hunk, symbol.offset));
        Ok(write_with_debug(self.program().sections(), &symbols, &self.line_blocks()))
    }

    /// Commands that give the program's labels to VICE's monitor.
    pub fn vice_labels(&self) -> Result<String> {
        self.check_has_own_symbols()?;
        Ok(trap15_import::commodore::write_vice_labels(&self.assembly.symbols))
    }

    fn check_has_own_symbols(&self) -> Result<()> {
        ensure!(self.project.format.is_none(), "only a source gives debug information");
        Ok(())
    }

    /// The format knows nothing of macros, so their code goes to the lines that call them.
    fn line_blocks(&self) -> Vec<LineBlock> {
        let mut blocks = BTreeMap::<_, Vec<LineStart>>::new();
        let mut previous = None;
        for entry in self.assembly.map.entries().iter().filter(|it| it.kind == MapKind::Code) {
            let (site, offset) = (entry.site, entry.address.offset);
            let Some(hunk) = entry.address.section else { continue };
            let continues = previous == Some((hunk, site, offset)) && entry.line != site;
            if !continues && self.source_file(site.file).kind == FileKind::Source {
                let start = LineStart { number: site.number, offset };
                blocks.entry((hunk, site.file)).or_default().push(start);
            }
            previous = Some((hunk, site, offset + entry.len));
        }
        let path = |file| self.source_file(file).path.display().to_string();
        blocks
            .into_iter()
            .map(|((hunk, id), lines)| LineBlock { hunk, file: path(id), lines })
            .collect()
    }
}
