//! Running the processor: a tight inner loop, and around it all that can end or interrupt a run.

use trap15_cpu::LONGEST_LOOP;
use trap15_cpu::mos6510::{Cpu, Step};
use trap15_machine::{BeamPosition, Fault, Note, NoteKind, Progress, Stop, Until};

use crate::board::{Board, marks};
use crate::services::Served;
use crate::state::{C64, Ending, Halt};

/// A frame in which the program returned, and a whole one to draw what it left.
const FRAMES_TO_END: u64 = 2;
const SHORTEST_INSTRUCTION: u64 = 2;

/// Runs at least one instruction, and on until the board's deadline or an address with one of the
/// `attention` marks. Returns how many it completed, and how the last one ended.
#[inline(never)]
fn run_instructions(cpu: &mut Cpu, board: &mut Board, attention: u16) -> (u64, Step) {
    let mut registers = cpu.clone();
    let mut count = 0;
    board.observer.loops.disturb();
    let step = loop {
        let (pc, stack) = (registers.pc, registers.sp);
        board.instruction = pc;
        let step = registers.step(board);
        if step == Step::Jammed {
            break step;
        }
        count += 1;
        if step == Step::Interrupted {
            board.note_interrupt(registers.sp);
        } else if pc.wrapping_sub(registers.pc) <= LONGEST_LOOP && stack == registers.sp {
            count += board.close_loop(registers.clone(), count);
        }
        if board.chips.clock >= board.deadline || board.marks.at(registers.pc) & attention != 0 {
            break step;
        }
    };
    *cpu = registers;
    (count, step)
}

impl C64 {
    pub(crate) fn current_progress(&self) -> Progress {
        let clock = self.board.chips.clock - self.state.origin;
        Progress {
            clock,
            instructions: self.state.instructions,
            cycles: clock,
            frames: self.frames(),
        }
    }

    pub(crate) fn run_until(&mut self, until: Until) -> Stop {
        if let Some(stop) = self.standing_stop() {
            return stop;
        }
        let frame = self.board.standard.cycles_per_frame();
        let end = until.clock.min(until.cycles).min(until.frames.saturating_mul(frame));
        let end = end.saturating_add(self.state.origin);
        let beam = self.next_beam_probe();
        let deadline = beam.map_or(end, |(time, _)| time.min(end));
        while self.board.chips.clock < end && self.state.instructions < until.instructions {
            let started = self.board.chips.clock;
            self.note_reached();
            let served =
                if self.board.is_rom(self.state.cpu.pc) { self.serve() } else { Served::Continue };
            match served {
                Served::Stopped(stop) => return stop,
                Served::Returned => self.state.instructions += 1,
                Served::Continue => self.run_stretch(deadline, until.instructions),
            }
            if let Ending::Returned { frame: returned } = self.state.ending
                && started / frame != self.board.chips.clock / frame
                && self.frames().saturating_sub(returned) >= FRAMES_TO_END
            {
                self.end_if_quiet();
            }
            self.note_reached();
            self.review_findings();
            let hit = self.board.observer.hit.take();
            if let Some(stop) = self.standing_stop().or(hit) {
                return stop;
            } else if let Some((_, position)) =
                beam.filter(|&(time, _)| time <= self.board.chips.clock)
            {
                return Stop::Beam(position);
            } else if self.is_at_breakpoint() {
                return Stop::Breakpoint;
            }
        }
        Stop::Reached
    }

    /// The marks know no banks, so with a cartridge the probes decide.
    fn is_at_breakpoint(&self) -> bool {
        let pc = self.state.cpu.pc;
        let is_probed = |address: &u32| self.probes.breakpoints.contains(address);
        self.board.marks.at(pc) & marks::BREAKPOINT != 0
            && (self.board.chips.cartridge.is_none()
                || [pc.into(), self.board.banked(pc)].iter().any(is_probed))
    }

    fn note_reached(&mut self) {
        let pc = self.state.cpu.pc;
        self.board.marks.clear(pc..=pc, marks::UNREACHED);
    }

    fn run_stretch(&mut self, deadline: u64, last_instruction: u64) {
        let board = &mut self.board;
        let instructions = last_instruction - self.state.instructions;
        board.deadline = deadline.min(
            board.chips.clock.saturating_add(instructions.saturating_mul(SHORTEST_INSTRUCTION)),
        );
        if matches!(self.state.ending, Ending::Returned { .. }) {
            let next_frame =
                (board.chips.clock + 1).next_multiple_of(board.standard.cycles_per_frame());
            board.deadline = board.deadline.min(next_frame);
        }
        if board.observer.hit.is_some() {
            board.deadline = 0;
        }
        let firmware =
            if board.firmware.is_built_in { board.mapped_roms() } else { marks::SERVICE };
        let (count, step) = run_instructions(
            &mut self.state.cpu,
            board,
            firmware | marks::BREAKPOINT | marks::NOT_CODE | marks::UNREACHED,
        );
        self.state.instructions += count;
        if board.chips.serial_wait.is_hopeless() {
            self.stop_waiting_for_drive();
        } else if step == Step::Jammed {
            let pc = self.state.cpu.pc;
            let explanation = format!(
                "The opcode ${:02X} at ${pc:04X} locks the 6510 up. Usually the program has run into data, \
                 or has returned with the stack out of balance.",
                board.peek(pc)
            );
            self.state.halt = Some(Halt::Fault(Fault {
                pc: board.banked(pc),
                title: "Processor jammed".into(),
                explanation,
            }));
        }
    }

    fn end_if_quiet(&mut self) {
        self.board.catch_up_sound();
        if self.state.halt.is_some() || self.has_own_handler() || self.board.chips.sid.is_audible()
        {
            return;
        }
        self.state.halt = Some(Halt::Ended);
        for name in self.state.drive.unclosed_files() {
            let text = format!(
                "The program ended without closing \"{name}\". As on a real drive, what it wrote \
                 is stored only by CLOSE ($FFC3)."
            );
            self.remark(Note { kind: NoteKind::Warning, pc: None, text });
        }
    }

    fn standing_stop(&self) -> Option<Stop> {
        Some(match self.state.halt.as_ref()? {
            Halt::Host(request) => Stop::Host(request.clone()),
            Halt::Ended => Stop::Halted,
            Halt::Fault(fault) => Stop::Fault(fault.clone()),
        })
    }

    /// The first of the probed positions that the beam reaches after now, and when.
    fn next_beam_probe(&self) -> Option<(u64, BeamPosition)> {
        let (standard, next) = (self.board.standard, self.board.chips.clock + 1);
        let on_screen = self.probes.beam.iter().filter(|position| position.line < standard.lines());
        let timed = on_screen.map(|&position| {
            let column = position.column.clamp(1, standard.cycles_per_line());
            let wait = standard
                .cycles_between(standard.position_at(next), BeamPosition { column, ..position });
            (next + wait, position)
        });
        timed.min_by_key(|&(time, _)| time)
    }
}
