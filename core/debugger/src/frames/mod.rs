//! The call stack as a debugger shows it: a named frame for each routine, inlined ones included.

mod context;
mod inlined;
mod unwind;

use trap15_asm::Line;
use trap15_machine::Machine;

use crate::call_stack::open_calls;
use crate::{CallFrame, DebugSymbolKind, LoadedProgram, Location, Session};

pub(crate) use context::{FrameContext, LoadedCode};
pub(crate) use inlined::Unentered;
pub(crate) use unwind::{Activation, unwind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    /// Its function, or the label of its routine.
    pub name: String,
    /// The next instruction in the innermost frame, and the call in any other.
    pub pc: u32,
    pub location: Option<Location>,
    /// Whether an interrupt, and not a call, led into it.
    pub is_interrupt: bool,
    /// Whether the compiler merged it into its caller, which is the next frame.
    pub is_inlined: bool,
}

impl StackFrame {
    pub fn title(&self) -> String {
        match self {
            Self { name, is_interrupt: true, .. } => format!("{name} (interrupt)"),
            Self { name, is_inlined: true, .. } => format!("{name} (inlined)"),
            Self { name, .. } => name.clone(),
        }
    }
}

impl Session {
    /// The innermost first. There is always one.
    pub fn frames(&mut self) -> Vec<StackFrame> {
        let (program, machine) = (&self.program, self.recording.machine());
        let code = LoadedCode::of(program);
        let (activations, calls) = activations(machine, program, code.as_ref());
        let mut frames = Vec::new();
        for (index, activation) in activations.iter().enumerate() {
            let (pc, call) = (activation.pc, calls.get(index));
            let is_interrupt = call.is_some_and(|call| call.is_interrupt);
            let mut location = program.locate(pc);
            let function = code.as_ref().and_then(|code| code.function_at(pc));
            let scopes = function.map(|(it, linked)| it.scopes_at(linked)).unwrap_or_default();
            for inlined in scopes.iter().rev().filter_map(|scope| scope.inlined.as_ref()) {
                let has_text = |line: &Line| program.info.file(line.file).text().is_some();
                let caller = inlined.call.filter(has_text).map(|line| program.location(line));
                let (name, location) =
                    (inlined.name.clone(), std::mem::replace(&mut location, caller));
                frames.push(StackFrame {
                    name,
                    pc,
                    location,
                    is_interrupt: false,
                    is_inlined: true,
                });
            }
            let name = match function {
                Some((function, _)) => function.name.clone(),
                None => program.function_label(pc).unwrap_or_else(|| {
                    program.describe(call.and_then(|call| call.routine).unwrap_or(pc))
                }),
            };
            frames.push(StackFrame { name, pc, location, is_interrupt, is_inlined: false });
        }
        frames.split_off(self.unentered_calls().len())
    }

    /// What the names of the frame with this index mean, if the program describes its variables.
    pub(crate) fn frame_context(&mut self, mut frame: usize) -> Option<FrameContext> {
        let unentered = self.unentered_calls().len();
        let (program, machine) = (&self.program, self.recording.machine());
        let code = LoadedCode::of(program)?;
        if frame == 0 {
            return Some(FrameContext::innermost(code, unentered, machine));
        }
        frame = frame.checked_add(unentered)?;
        for activation in unwind(machine, program, &code).0 {
            let frames = 1 + code.inlined_calls_at(activation.pc).len();
            match frame.checked_sub(frames) {
                Some(further) => frame = further,
                None => return Some(FrameContext::new(code, activation, frame)),
            }
        }
        None
    }
}

/// Each routine that has not returned, and the call that led into each but the outermost.
pub(crate) fn activations(
    machine: &mut dyn Machine,
    program: &LoadedProgram,
    code: Option<&LoadedCode>,
) -> (Vec<Activation>, Vec<CallFrame>) {
    if let Some(code) = code {
        return unwind(machine, program, code);
    }
    let calls = open_calls(machine, program);
    let places = std::iter::once(machine.pc()).chain(calls.iter().map(|call| call.call));
    (places.map(Activation::at).collect(), calls)
}

impl LoadedProgram {
    /// The name of the function around a compiled line, where the compiler describes no functions.
    fn function_label(&self, address: u32) -> Option<String> {
        self.entry_at(address).filter(|entry| self.info.statements.is_compiled(entry.line.file))?;
        let labels = self.info.symbols.all().iter().filter(|symbol| {
            symbol.kind == DebugSymbolKind::Label && !symbol.is_local && symbol.value <= address
        });
        // The linker's names for a segment's start have two underscores.
        let labels = labels.filter(|label| !label.name.starts_with("__"));
        let name = &labels.max_by_key(|label| label.value)?.name;
        Some(name.strip_prefix('_').unwrap_or(name).to_owned())
    }

    /// Where a breakpoint on a compiled function belongs: at its first statement, where its
    /// parameters can be read. An optimiser may have made copies of it, and inlined others.
    pub(crate) fn function_starts(&self, name: &str) -> Vec<u32> {
        let Some(code) = LoadedCode::of(self) else { return Vec::new() };
        code.compiled.starts_of(name).into_iter().filter_map(|it| code.loaded(it)).collect()
    }
}
