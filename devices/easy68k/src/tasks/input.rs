//! The keyboard and the mouse.

use super::arguments::{Pause, TaskResult};
use super::console::BACKSPACE;
use crate::interrupts::InputSource;
use crate::state::Easy68k;
use crate::text;

const LONGEST_LINE: usize = 79;

impl Easy68k {
    fn next_character(&mut self) -> TaskResult<u8> {
        self.state.keyboard.take_character().ok_or_else(|| {
            let now = self.moment();
            self.state.pacing.on_input_wait(now);
            Pause::Character
        })
    }

    pub(super) fn read_character(&mut self) -> TaskResult {
        let code = self.next_character()?;
        self.set_byte(1, code);
        if !self.state.input.echo_off {
            let feeds_line = code == b'\r' && !(self.state.input.line_feed_off && self.is_retry());
            let echo_start = self.output.console.len();
            self.print(if feeds_line { b"\r\n" } else { std::slice::from_ref(&code) });
            self.output.mark_echo_from(echo_start);
            self.show_echo();
        }
        Ok(())
    }

    /// As in EASy68K, a key that had to be waited for is seen at once even with two buffers.
    fn show_echo(&mut self) {
        if self.is_retry() {
            self.screen.flip(self.state.clock);
        }
    }

    fn read_line(&mut self) -> TaskResult<Vec<u8>> {
        loop {
            let code = self.next_character()?;
            let input = &mut self.state.input;
            if code == b'\r' || code != BACKSPACE && input.typed.len() >= LONGEST_LINE {
                let line = std::mem::take(&mut input.typed);
                let echo_start = self.output.console.len();
                // Only the finished line goes in the transcript, which cannot take anything back.
                if !input.echo_off {
                    self.output.console.push_str(&text::decode(&line).replace(is_unprintable, ""));
                }
                self.new_line();
                self.output.mark_echo_from(echo_start);
                return Ok(line);
            }
            if code == BACKSPACE && input.typed.pop().is_some() {
                self.screen.move_back();
                let column = self.screen.settings.column;
                self.echo(b' ');
                self.screen.settings.column = column;
            } else if !matches!(code, BACKSPACE | b'\n') {
                input.typed.push(code);
                self.wrap_at_edge();
                self.echo(code);
                self.wrap_at_edge();
            }
        }
    }

    fn echo(&mut self, code: u8) {
        if self.state.input.echo_off {
            self.screen.move_right(1);
        } else {
            self.screen.show(&[code]);
            self.show_echo();
        }
    }

    pub(super) fn read_string(&mut self) -> TaskResult {
        let line = self.read_line()?;
        self.write_text(self.a(1), &line)?;
        self.set_long(1, line.len() as u32);
        Ok(())
    }

    pub(super) fn read_number(&mut self) -> TaskResult {
        self.read_line().map(|line| self.set_long(1, leading_number(&line)))
    }

    pub(super) fn prompt_for_number(&mut self) -> TaskResult {
        if !self.is_retry() {
            self.print_string()?;
        }
        self.read_number()
    }

    pub(super) fn check_for_character(&mut self) -> TaskResult {
        let is_waiting = self.state.keyboard.has_character();
        if !is_waiting && !self.is_retry() {
            return Err(Pause::CharacterIfAny);
        }
        self.set_byte(1, is_waiting.into());
        self.count_poll();
        Ok(())
    }

    pub(super) fn set_input_options(&mut self) {
        match self.d(1) as u8 {
            option @ (0 | 1) => self.state.input.prompt_off = option == 0,
            option @ (2 | 3) => self.state.input.line_feed_off = option == 2,
            _ => {}
        }
    }

    pub(super) fn read_keys(&mut self) {
        let (codes, now, keyboard) = (self.d(1), self.state.clock, &mut self.state.keyboard);
        if codes == 0 {
            let (released, pressed) = (keyboard.last_released, keyboard.last_pressed);
            self.set_halves(1, released.into(), pressed.into());
        } else {
            let down = codes.to_be_bytes().map(|code| 0xFF * u8::from(keyboard.poll(code, now)));
            self.set_long(1, u32::from_be_bytes(down));
        }
        self.count_poll();
    }

    pub(super) fn read_mouse(&mut self) {
        let (which, state) = (self.d(1) as u8, &mut self.state);
        let mouse = match which {
            0 => state.mouse.poll(state.clock, &state.keyboard),
            1 => state.mouse.last_up,
            2 => state.mouse.last_down,
            _ => return self.set_long(0, 0),
        };
        self.set_long(0, mouse.flags.into());
        self.set_halves(1, mouse.y as u16, mouse.x as u16);
        self.count_poll();
    }

    pub(super) fn assign_mouse_interrupt(&mut self) {
        self.assign_interrupt(&[
            InputSource::MouseDown,
            InputSource::MouseUp,
            InputSource::MouseMove,
        ]);
    }

    pub(super) fn assign_key_interrupt(&mut self) {
        self.assign_interrupt(&[InputSource::KeyDown, InputSource::KeyUp]);
    }

    fn assign_interrupt(&mut self, sources: &[InputSource]) {
        let [level, chosen] = (self.d(1) as u16).to_be_bytes();
        self.state.interrupts.assign(sources, chosen, level);
    }
}

fn is_unprintable(character: char) -> bool {
    character < ' ' && character != '\t'
}

/// Blanks, a sign and digits up to the first other character. It wraps, and is never an error.
fn leading_number(line: &[u8]) -> u32 {
    let (is_negative, rest) = match line.trim_ascii_start() {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    };
    let digits = rest.iter().map_while(|code| char::from(*code).to_digit(10));
    let number = digits.fold(0, |number: u32, digit| number.wrapping_mul(10).wrapping_add(digit));
    if is_negative { number.wrapping_neg() } else { number }
}
