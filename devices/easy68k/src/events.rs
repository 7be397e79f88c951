//! What the user, the debugger and the host do to the machine.

use trap15_cpu::m68000::{self, ADDRESS_MASK};
use trap15_machine::{Event, Switch};

use crate::interrupts::InputSource;
use crate::state::{Easy68k, RunState, Wait};
use crate::text;
use crate::time::{HUNDREDTH, HUNDREDTHS_IN_A_DAY};

impl Easy68k {
    pub(crate) fn take_event(&mut self, event: &Event) {
        let state = &mut self.state;
        let now = state.clock;
        if let RunState::Resting { .. } = state.activity {
            state.activity = RunState::Running;
        }
        match *event {
            Event::Key { key, down: true } => {
                state.keyboard.press(key, now);
                state.interrupts.signal(InputSource::KeyDown);
            }
            Event::Key { key, down: false } => {
                state.keyboard.release(key);
                state.interrupts.signal(InputSource::KeyUp);
            }
            Event::Character(character) => {
                let is_awaited = state.activity == RunState::InTask(Wait::Character);
                state.keyboard.type_character(text::encode(character), now, is_awaited);
            }
            Event::ReleaseAll => {
                state.keyboard.release_all();
                state.mouse.release_all();
            }
            Event::MouseMove { x, y } => {
                state.mouse.move_to(x, y);
                state.interrupts.signal(InputSource::MouseMove);
            }
            Event::MouseButton { button, down: true } => {
                state.mouse.press(button, now, &state.keyboard);
                state.interrupts.signal(InputSource::MouseDown);
            }
            Event::MouseButton { button, down: false } => {
                state.mouse.release(button, &state.keyboard);
                state.interrupts.signal(InputSource::MouseUp);
            }
            Event::Switch(switch) => self.operate(switch),
            Event::TimeOfDay { milliseconds } => {
                let elapsed = now / HUNDREDTH % HUNDREDTHS_IN_A_DAY;
                let at_start = u64::from(milliseconds / 10) + HUNDREDTHS_IN_A_DAY - elapsed;
                state.time_of_day = (at_start % HUNDREDTHS_IN_A_DAY) as u32;
            }
            Event::HostReply(ref reply) if state.activity == RunState::InTask(Wait::Host) => {
                self.reply = Some(reply.clone());
            }
            Event::Poke { address, ref bytes } => {
                self.flat.write(address, bytes);
                self.partial_loads.clear();
                if state.cpu.instructions == 0 {
                    self.loaded.push(address..address.saturating_add(bytes.len() as u32));
                }
                let pc = state.cpu.pc();
                self.flat.jump(&mut state.cpu, pc);
            }
            Event::SetRegister { index, value } => self.set_register(index, value),
            Event::Resume => {
                if let RunState::Halted | RunState::Faulted(_) = state.activity {
                    self.resume();
                }
            }
            Event::HostReply(_) | Event::Joystick { .. } | Event::Disk { .. } => {}
        }
        self.update_interrupt_lines();
    }

    fn operate(&mut self, switch: Switch) {
        let state = &mut self.state;
        match switch {
            Switch::Switches(byte) => self.flat.write(self.hardware.switches, &[byte]),
            Switch::Buttons(byte) => self.flat.write(self.hardware.buttons, &[byte]),
            Switch::Interrupt { level } => state.interrupts.request(level),
            Switch::Reset => {
                self.flat.reset(&mut state.cpu);
                self.resume();
            }
            Switch::Timer { level, milliseconds } => {
                state.interrupts.set_timer(level, milliseconds, state.clock);
            }
        }
    }

    fn set_register(&mut self, index: usize, value: u32) {
        let (cpu, flat) = (&mut self.state.cpu, &self.flat);
        let (pc, task) = (cpu.pc(), cpu.d(0) as u8);
        cpu.set_register(index, value, |address| flat.word(address));
        let has_moved = (cpu.pc() ^ pc) & ADDRESS_MASK != 0;
        match self.state.activity {
            RunState::InTask(_) if has_moved || cpu.d(0) as u8 != task => self.resume(),
            RunState::Stopped if has_moved => self.resume(),
            _ => {}
        }
    }

    /// Gives up whatever the machine was waiting for, and runs from the program counter.
    fn resume(&mut self) {
        self.state.activity = RunState::Running;
        self.state.cpu.activity = m68000::Activity::Running;
        self.state.input.typed.clear();
        self.reply = None;
    }
}
