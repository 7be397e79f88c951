//! Hints. A machine gives those that need every access to memory, once it is told the program's
//! layout. The [`Inspector`] gives those that need the meaning of the code.

mod arrays;
mod code;
mod counters;
mod division;
mod inspector;
mod instruction;
mod partial_values;
mod sizes;
mod wide_uses;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use trap15_asm::MapKind;
use trap15_cpu::layout::{MemoryLayout, Part, Section, Usage};
use trap15_machine::{HintKind, Note, NoteKind};

use super::{LoadedProgram, Reason, Session};
use inspector::Hint;
pub(super) use inspector::Inspector;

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

impl Session {
    /// Call when the code, the settings or the run's past have changed.
    pub(super) fn renew_inspector(&mut self) {
        match self.own_probes.hints {
            Some(_) => self.inspector.read_code(self.recording.machine(), &self.program),
            None => self.inspector.turn_off(),
        }
        self.update_probes();
    }

    /// Call before the machine runs on. Gives the reason if a hint is to stop it.
    pub(super) fn inspect(&mut self) -> Option<Reason> {
        self.own_probes.hints.as_ref()?;
        if self.inspector.has_lost_track(self.progress()) {
            self.renew_inspector();
        }
        let mut reason = None;
        for Hint { kind, pc, text } in self.inspector.visit(self.recording.machine(), &self.program)
        {
            self.logged.push(Note { kind: NoteKind::Hint(kind), pc: Some(pc), text });
            reason = reason.or(self
                .hints()
                .stop_on
                .contains(&kind)
                .then_some(Reason::Hint { kind, pc }));
        }
        if self.inspector.drop_spent() {
            self.update_probes();
        }
        reason
    }
}

pub(super) fn layout(program: &LoadedProgram) -> MemoryLayout {
    let mut parts: Vec<Part> = Vec::new();
    for entry in program.info.lines.entries().iter().filter(|_| !program.info.is_partial) {
        // Nothing can be stored into a cartridge's ROM, or read from it before it is set.
        let is_banked = program.processor().bank_of(entry.address.offset).is_some();
        if entry.address.section.is_some() || is_banked {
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
    let mut layout = MemoryLayout::new(parts);
    if !program.info.is_partial {
        layout.sections = guarded_sections(program);
    }
    layout
}

/// A program at fixed addresses may use any memory, so only a store right at the end of a stretch
/// is suspect. Even that is not, if something seems meant to begin there.
fn guarded_sections(program: &LoadedProgram) -> Vec<Section> {
    const MARGIN: u32 = 256;
    const PAGE: u32 = 256;
    let (info, mut sections) = (&program.info, program.info.loaded_sections());
    sections.sort_by_key(|(_, addresses)| addresses.start);
    let next_starts = sections.iter().skip(1).map(|(_, next)| next.start).chain([u32::MAX]);
    let values: BTreeSet<u32> = info.symbols.all().iter().map(|symbol| symbol.value).collect();
    let guard = |((name, addresses), next): (&(&str, Range<u32>), u32)| {
        let (end, is_fixed) = (addresses.end, info.sections.is_empty());
        if is_fixed && (end.is_multiple_of(PAGE) || values.contains(&end)) {
            return None;
        }
        // A loader rounds a section up to whole long words.
        let (start, length) =
            if is_fixed { (end, 2) } else { (end.checked_next_multiple_of(4)?, MARGIN) };
        let title = match *name {
            "" if is_fixed => "the program's memory".into(),
            "" => "a section".into(),
            name => format!("section `{name}`"),
        };
        let margin = start..start.saturating_add(length).min(next).max(start);
        Some(Section { addresses: addresses.clone(), margin, title })
    };
    sections.iter().zip(next_starts).filter_map(guard).collect()
}
