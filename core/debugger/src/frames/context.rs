//! What names mean in one frame, and where their values are.

use std::sync::Arc;

use trap15_import::compiled::{
    Compiled, FrameState, Function, InlinedCall, Locator, Place, STACK_POINTER, Scope, Variable,
};
use trap15_machine::Machine;

use super::Activation;
use crate::{LoadedProgram, read_value};

/// A compiler's description of a program, with the addresses at which that was loaded.
#[derive(Clone, Debug)]
pub(crate) struct LoadedCode {
    pub compiled: Arc<Compiled>,
    /// Empty for a program at fixed addresses, and until a ROM has loaded one.
    hunks: Arc<[u32]>,
}

impl LoadedCode {
    pub fn of(program: &LoadedProgram) -> Option<Self> {
        let hunks = program.info.sections.iter().map_while(|section| section.address);
        Some(Self { compiled: program.info.compiled.clone()?, hunks: hunks.collect() })
    }

    pub fn linked(&self, loaded: u32) -> Option<u32> {
        self.compiled.layout.linked(loaded, &self.hunks)
    }

    pub fn loaded(&self, linked: u32) -> Option<u32> {
        let place = self.compiled.layout.place(linked);
        let is_loaded = place.section.is_none_or(|hunk| usize::from(hunk) < self.hunks.len());
        is_loaded.then(|| place.relocated(&self.hunks).offset)
    }

    /// With the linked address of `pc`.
    pub fn function_at(&self, pc: u32) -> Option<(&Function, u32)> {
        let linked = self.linked(pc)?;
        Some((self.compiled.function_at(linked)?, linked))
    }

    /// The outermost first.
    pub fn inlined_calls_at(&self, pc: u32) -> Vec<InlinedCall> {
        let scopes = self.function_at(pc).map(|(function, linked)| function.scopes_at(linked));
        scopes.into_iter().flatten().filter_map(|scope| scope.inlined.clone()).collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FrameContext {
    pub code: LoadedCode,
    pub activation: Activation,
    /// How many of the calls that are inlined at its instruction lie within this frame.
    inner_calls: usize,
}

/// Why a variable has no value. Each completes "The value is …".
pub(crate) type Absence = &'static str;

impl FrameContext {
    pub const OPTIMISED_OUT: Absence = "optimised out";

    pub fn new(code: LoadedCode, activation: Activation, inner_calls: usize) -> Self {
        Self { code, activation, inner_calls }
    }

    pub fn innermost(code: LoadedCode, inner_calls: usize, machine: &mut dyn Machine) -> Self {
        let activation = Activation::innermost(machine, &code);
        Self::new(code, activation, inner_calls)
    }

    /// The function, and the address by which its scopes and places are looked up.
    fn function(&self) -> Option<(&Function, u32)> {
        self.code.function_at(self.activation.lookup_address())
    }

    /// This frame's own scopes, the outermost first.
    fn scopes(&self) -> Vec<&Scope> {
        let Some((function, pc)) = self.function() else { return Vec::new() };
        let scopes = function.scopes_at(pc);
        let mut frames = scopes.chunk_by(|_, inner| inner.inlined.is_none()).rev();
        frames.nth(self.inner_calls).map(<[_]>::to_vec).unwrap_or_default()
    }

    /// Parameters first, without those that an inner block hides.
    pub fn locals(&self) -> Vec<&Variable> {
        let mut locals = Vec::<&Variable>::new();
        for scope in self.scopes() {
            locals.retain(|outer| scope.variables.iter().all(|inner| inner.name != outer.name));
            locals.extend(&scope.variables);
        }
        locals.sort_by_key(|local| (!local.is_parameter, local.declaration));
        locals
    }

    /// A local, a variable of the function's own file, or one that all files share, in that order.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        let locals = self.scopes().into_iter().rev().flat_map(|scope| &scope.variables);
        let unit = self.function().map(|(function, _)| function.unit);
        let globals = self.code.compiled.globals.iter().filter(|global| global.name == name);
        let global = || globals.max_by_key(|it| (Some(it.unit) == unit, it.is_external));
        locals.into_iter().find(|local| local.name == name).or_else(global)
    }

    fn frame_base(&self) -> (&Locator, u32) {
        match self.function() {
            Some((function, pc)) => (&function.frame_base, pc),
            None => (&Locator::Nowhere, u32::MAX),
        }
    }

    /// The count of an array of variable length.
    pub fn array_length(&self, bound: usize, machine: &mut dyn Machine) -> Option<u32> {
        let (frame_base, pc) = self.frame_base();
        let locator = self.code.compiled.array_bounds.get(bound)?;
        // GCC misplaces what it moves to the stack, unless there is a frame pointer.
        let row = self.code.compiled.unwind_row(pc)?;
        if matches!(locator, Locator::ByAddress(_)) && row.register == STACK_POINTER {
            return None;
        }
        let last = match locator.place(4, pc, frame_base, &mut State { context: self, machine })? {
            Place::Memory(address) => read_value(machine, address, 4),
            Place::Register(index) => self.activation.register(index)?.value,
            Place::Bytes(bytes) => {
                let bytes: Option<Vec<_>> = bytes.into_iter().collect();
                u32::from_be_bytes(bytes?.try_into().ok()?)
            }
        };
        Some(last.wrapping_add(1))
    }

    pub fn place(&self, variable: &Variable, machine: &mut dyn Machine) -> Result<Place, Absence> {
        let (frame_base, pc) = self.frame_base();
        if variable.unset.contains(&pc) {
            return Err("not set yet");
        } else if variable.doubtful.iter().any(|code| code.contains(&pc)) {
            return Err("not reliably recorded");
        } else if variable.locator.needs_frame() && self.activation.is_leaving {
            return Err("gone, as the function returns");
        }
        let size = self.code.compiled.types.size(variable.type_id).unwrap_or(0);
        let mut state = State { context: self, machine };
        let absence = match variable.locator.fixed_address() {
            Some(_) => "not loaded yet",
            None => Self::OPTIMISED_OUT,
        };
        variable.locator.place(size, pc, frame_base, &mut state).ok_or(absence)
    }
}

struct State<'a> {
    context: &'a FrameContext,
    machine: &'a mut dyn Machine,
}

impl FrameState for State<'_> {
    fn register(&self, index: usize) -> Option<u32> {
        Some(self.context.activation.register(index)?.value)
    }

    fn call_frame_address(&self) -> Option<u32> {
        self.context.activation.callers_stack
    }

    fn loaded(&self, linked: u32) -> Option<u32> {
        self.context.code.loaded(linked)
    }

    fn read(&mut self, address: u32, bytes: &mut [u8]) {
        self.machine.peek(address, bytes);
    }
}
