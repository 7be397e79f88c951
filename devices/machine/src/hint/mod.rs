//! Hints: things that a running program does which are legal, but almost never meant.
//!
//! They are not state. A machine runs the same with them and without, and its snapshots are equal.

mod review;

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use trap15_cpu::layout::{MemoryLayout, Usage};
use trap15_cpu::memory_checker::{Finding, MemoryChecker};

use crate::{HintKind, HintProbes, Note, NoteKind, Output, Probes, Processor, Snapshot, Stop};
pub use review::{HintContext, past_the_end};

/// A machine's outbox for hints. Each is given once for each instruction.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    probes: Option<HintProbes>,
    raised: BTreeSet<(HintKind, u32)>,
    notes: Vec<Note>,
    stop: Option<Stop>,
    /// The first page of each of the machine's own snapshots that someone still keeps.
    own_pages: Vec<Weak<[u8]>>,
}

fn first_page(snapshot: &Snapshot) -> Option<Weak<[u8]>> {
    Some(Arc::downgrade(snapshot.regions.first()?.0.first()?))
}

impl Hints {
    pub fn set_probes(&mut self, probes: &Probes) {
        self.probes.clone_from(&probes.hints);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.probes.is_some()
    }

    /// `None` while hints are off.
    pub fn layout(&self) -> Option<&MemoryLayout> {
        self.probes.as_ref().map(|probes| &*probes.layout)
    }

    /// Gives a hint about the instruction at `pc`, in full sentences. Nothing happens if hints are
    /// off, if it has been given before, or if the program has a source and `pc` is not in it.
    pub fn raise(&mut self, kind: HintKind, pc: u32, text: impl FnOnce() -> String) {
        let Some(HintProbes { layout, stop_on }) = &self.probes else { return };
        let is_ours = layout.parts().is_empty() || layout.usage_at(pc) == Some(Usage::Code);
        if is_ours && self.raised.insert((kind, pc)) {
            self.notes.push(Note { kind: NoteKind::Hint(kind), pc: Some(pc), text: text() });
            if stop_on.contains(&kind) {
                self.stop.get_or_insert(Stop::Hint { kind, pc });
            }
        }
    }

    /// Gives the hint that a finding deserves, if any.
    pub fn review(&mut self, finding: Finding, context: &HintContext) {
        if self.is_on()
            && let Some((kind, pc, text)) = context.hint_for(finding)
        {
            self.raise(kind, pc, || text);
        }
    }

    /// Whether the probes bring a source that the machine's checker does not know.
    pub fn needs_new_checker(&self, checker: Option<&MemoryChecker>) -> bool {
        self.probes.as_ref().is_some_and(|HintProbes { layout, .. }| {
            !layout.parts().is_empty() && checker.is_none_or(|checker| checker.layout() != layout)
        })
    }

    /// A checker for the present source. A machine keeps it even while hints are off, as they are
    /// in a replay, so that it misses no store.
    pub fn checker(
        &self,
        old: Option<MemoryChecker>,
        processor: Processor,
        has_run: bool,
    ) -> MemoryChecker {
        let layout = self.probes.as_ref().map(|probes| probes.layout.clone()).unwrap_or_default();
        if let Some(mut checker) = old {
            checker.set_layout(layout);
            return checker;
        }
        let mut checker = MemoryChecker::new(layout, processor.last_address() as usize + 1);
        if has_run {
            checker.forget_stores();
        }
        checker
    }

    /// Notes a snapshot that the machine has made.
    pub fn saved(&mut self, snapshot: Snapshot) -> Snapshot {
        self.own_pages.retain(|page| page.strong_count() > 0);
        if !self.is_own(&snapshot) {
            self.own_pages.extend(first_page(&snapshot));
        }
        snapshot
    }

    /// Drops what has not been taken, and tells whether the snapshot is of the machine's own past.
    /// If not, its checker has not seen the stores that led there.
    pub fn restored(&mut self, snapshot: &Snapshot) -> bool {
        self.stop = None;
        for note in self.notes.drain(..) {
            if let (NoteKind::Hint(kind), Some(pc)) = (note.kind, note.pc) {
                self.raised.remove(&(kind, pc));
            }
        }
        self.is_own(snapshot)
    }

    /// A snapshot from a file or from another machine has pages of its own, however like ours.
    fn is_own(&self, snapshot: &Snapshot) -> bool {
        first_page(snapshot).is_some_and(|page| self.own_pages.iter().any(|own| own.ptr_eq(&page)))
    }

    /// Whether the run should end after this instruction, with [`Self::take_stop`].
    #[inline]
    pub fn wants_stop(&self) -> bool {
        self.stop.is_some()
    }

    #[inline]
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    pub fn take_notes(&mut self, output: &mut Output) {
        output.notes.append(&mut self.notes);
    }
}
