//! Making the edits that the assembler offers with its messages.

use trap15_asm::Severity;

use super::Workspace;
use crate::ide::request::{Jump, TextVersion};
use crate::ide::source::Repair;

impl Workspace {
    pub(super) fn repair_at_caret(&mut self) -> Option<()> {
        let document = self.active_document()?;
        let line = document.buffer.caret_line();
        let repair = self
            .source_info()
            .problems(document, line)
            .find_map(|problem| problem.repair.clone())?;
        self.repair(&repair);
        Some(())
    }

    pub(super) fn repair(&mut self, repair: &Repair) {
        let Repair { location, line: built, bytes, text, .. } = repair;
        let Some(line) = self.reveal(&Jump::new(TextVersion::Checked, location.clone())) else {
            return;
        };
        let Some(document) = self.model.documents.get_mut(&location.path) else { return };
        let buffer = &mut document.buffer;
        // In any other text than was built, the edit would land on the wrong words.
        if buffer.line(line) != built.as_str() {
            return self.set_status(Severity::Note, "That line has just changed");
        }
        let [start, end] = [bytes.start, bytes.end].map(|byte| buffer.position_in_line(line, byte));
        buffer.replace(start..end, text);
        self.tabs.editor(&location.path).focus();
    }
}
