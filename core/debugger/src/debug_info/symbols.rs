//! A program's labels and constants, by name and by address.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use trap15_asm::{Address, Line};

use crate::NumberType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugSymbolKind {
    /// An address in the program.
    Label,
    /// A number in two's complement.
    Constant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugSymbol {
    /// A local name follows that of its scope: `draw.loop`.
    pub name: String,
    pub is_local: bool,
    pub kind: DebugSymbolKind,
    /// With a section, the offset into it.
    pub value: u32,
    /// The section that it lies in, until that has been loaded.
    pub section: Option<u16>,
    pub definition: Option<Line>,
    /// What lies there, if it is known to label data.
    pub variable: Option<Variable>,
}

/// The data at a label: one number, or an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Of all its items together, in bytes.
    pub size: u32,
    pub item: NumberType,
}

/// Each index is built when first needed, so that a plain run does not pay for it.
#[derive(Clone, Debug, Default)]
pub struct SymbolTable {
    symbols: Vec<DebugSymbol>,
    /// Indexes of the symbols, by their names in lower case.
    by_name: OnceLock<FxHashMap<String, Vec<usize>>>,
    /// Indexes of the labels that have addresses, in the order of those.
    by_address: OnceLock<Vec<usize>>,
}

impl FromIterator<DebugSymbol> for SymbolTable {
    fn from_iter<I: IntoIterator<Item = DebugSymbol>>(symbols: I) -> Self {
        Self { symbols: symbols.into_iter().collect(), ..Self::default() }
    }
}

impl SymbolTable {
    pub fn all(&self) -> &[DebugSymbol] {
        &self.symbols
    }

    /// The symbol with this name, in this letter case if there is one.
    pub fn named(&self, name: &str) -> Option<&DebugSymbol> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for (index, symbol) in self.symbols.iter().enumerate() {
                by_name.entry(symbol.name.to_ascii_lowercase()).or_default().push(index);
            }
            by_name
        });
        let namesakes = by_name.get(&name.to_ascii_lowercase())?.iter();
        namesakes.map(|&index| &self.symbols[index]).min_by_key(|symbol| symbol.name != name)
    }

    /// The nearest label at or before `address`; of several in one place, a global one.
    pub fn label_before(&self, address: u32) -> Option<&DebugSymbol> {
        self.labels_before(address).next()
    }

    /// The labels at or before `address`, the nearest first.
    pub fn labels_before(&self, address: u32) -> impl Iterator<Item = &DebugSymbol> {
        let symbols = &self.symbols;
        let labels = self.by_address.get_or_init(|| {
            let has_address = |&index: &usize| {
                symbols[index].kind == DebugSymbolKind::Label && symbols[index].section.is_none()
            };
            let mut labels: Vec<_> = (0..symbols.len()).filter(has_address).collect();
            labels.sort_by_key(|&index| (symbols[index].value, !symbols[index].is_local));
            labels
        });
        let count = labels.partition_point(|&index| symbols[index].value <= address);
        labels[..count].iter().rev().map(|&index| &symbols[index])
    }

    pub(super) fn relocate(&mut self, section_addresses: &[u32]) {
        for symbol in &mut self.symbols {
            let address = Address { section: symbol.section.take(), offset: symbol.value };
            symbol.value = address.relocated(section_addresses).offset;
        }
        self.by_address = OnceLock::new();
    }
}
