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

use serde::{Deserialize, Serialize};
use trap15_asm::MapKind;
use trap15_cpu::layout::{MemoryLayout, Part, Usage};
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
    MemoryLayout::new(parts)
}
