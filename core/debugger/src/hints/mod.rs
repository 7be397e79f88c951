//! What the debugger tells a machine so that it can give hints.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use trap15_asm::MapKind;
use trap15_cpu::layout::{MemoryLayout, Part, Usage};
use trap15_machine::HintKind;

use super::LoadedProgram;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HintSettings {
    pub enabled: bool,
    /// The hints that also stop the run.
    pub stop_on: BTreeSet<HintKind>,
}

impl Default for HintSettings {
    fn default() -> Self {
        Self { enabled: true, stop_on: BTreeSet::new() }
    }
}

pub(super) fn layout(program: &LoadedProgram) -> MemoryLayout {
    let mut parts: Vec<Part> = Vec::new();
    for entry in program.info.lines.entries().iter().filter(|_| !program.info.is_partial) {
        if entry.address.section.is_some() {
            continue;
        }
        let addresses = entry.address.offset..entry.address.offset.saturating_add(entry.len);
        let name = || program.label_at(addresses.start).map(String::into_boxed_str);
        let (usage, name) = match entry.kind {
            MapKind::Code => (Usage::Code, None),
            MapKind::Data => (Usage::Data, name()),
            MapKind::Reserved => (Usage::Reserved, name()),
        };
        let previous = parts.last_mut().filter(|part| part.addresses.end == addresses.start);
        match previous.filter(|_| usage != Usage::Code && name.is_none()) {
            Some(previous) if previous.usage == usage => previous.addresses.end = addresses.end,
            _ => parts.push(Part { addresses, usage, name }),
        }
    }
    MemoryLayout::new(parts)
}
