//! The screen editor as a console: the transcript, and text that is typed with no keys.

use trap15_machine::Stop;

use super::variables::{CURSOR_LINE, CURSOR_OFF, KEY_BUFFER, KEY_COUNT};
use crate::firmware::petscii;
use crate::state::{C64, Ending};
use crate::vic::registers::MEMORY;

/// "READY." in screen codes.
pub const PROMPT: &[u8] = b"\x12\x05\x01\x04\x19.";

impl C64 {
    /// Whether the KERNAL is waiting for a line to be typed, and nothing is on its way.
    pub(crate) fn awaits_typing(&self) -> bool {
        self.state.is_reading_line && self.board.is_rom(self.state.cpu.pc) && self.is_editing()
    }

    /// Whether the cursor is on, with no key on its way.
    pub(super) fn is_editing(&self) -> bool {
        self.variable(CURSOR_OFF) == 0
            && self.variable(KEY_COUNT) == 0
            && self.board.chips.input.is_idle(self.board.chips.clock)
    }

    /// Whether the cursor is in the line below BASIC's prompt.
    pub(super) fn is_at_prompt(&mut self) -> bool {
        let above = self.board.peek_word(CURSOR_LINE).wrapping_sub(40);
        self.board.ram[above.into()..].starts_with(PROMPT)
    }

    fn is_lower_case(&self) -> bool {
        self.board.chips.vic.registers.has(MEMORY, 0x02)
    }

    pub(super) fn transcribe(&mut self) {
        self.state.is_reading_line = false;
        if !matches!(self.state.ending, Ending::Returned { .. }) {
            self.board
                .output
                .console
                .extend(petscii::to_character(self.state.cpu.a, self.is_lower_case()));
        }
    }

    /// Moves a pasted character into the KERNAL's buffer, if that is empty.
    pub(super) fn feed_key(&mut self) {
        while self.variable(KEY_COUNT) == 0
            && let Some(character) = self.board.chips.input.typed.pop_front()
        {
            if let Some(code) = petscii::from_character(character, self.is_lower_case()) {
                self.board.poke_watched(KEY_BUFFER, code);
                self.board.poke_watched(KEY_COUNT, 1);
            }
        }
    }

    pub(super) fn offer_key(&mut self, blocking: bool) -> Option<Stop> {
        let clock = self.board.chips.clock;
        let has_nothing = self.variable(KEY_COUNT) == 0 && self.board.chips.input.typed.is_empty();
        if has_nothing
            && self.probes.character_requests
            && self.asked_at.replace(clock) != Some(clock)
        {
            return Some(Stop::WantsCharacter { blocking });
        }
        self.feed_key();
        None
    }
}
