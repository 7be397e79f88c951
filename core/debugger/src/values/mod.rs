//! A compiled program's variables and C's expressions, as a tree of values for any front end.
//!
//! A value that cannot be known for certain says so.

mod arithmetic;
mod evaluate;
mod formula;
mod mentions;
mod object;
mod syntax;
mod text;

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use trap15_import::compiled::Variable;
use trap15_machine::{Event, Machine};

use crate::frames::FrameContext;
use crate::{LoadedProgram, Session, Travel};
use evaluate::Evaluator;
use object::Object;

pub(crate) use formula::Formula;
pub use mentions::c_expression_at;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableScope {
    /// With the parameters.
    Locals,
    Globals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Memory { address: u32, length: u32 },
    Register(usize),
}

/// It holds until the machine moves or is changed.
#[derive(Clone, Debug)]
pub struct Value {
    /// Within its parent: `speed` or `[3]`.
    pub name: String,
    /// What names it in its frame: `balls[3].speed`.
    pub expression: String,
    pub type_name: String,
    /// On one line. If it is not available, this says why.
    pub text: String,
    pub is_available: bool,
    /// If it is an integer or a pointer.
    pub number: Option<i128>,
    pub shape: Shape,
    /// How many members or items it has. Those of a pointer are what it points to.
    pub children: u32,
    pub storage: Option<Storage>,
    context: FrameContext,
    object: Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Number,
    Pointer,
    Array,
    /// A struct or a union.
    Record,
    Other,
}

impl Value {
    /// The way to the instruction that gave it its value.
    pub fn last_write(&self) -> Option<Travel> {
        Some(match self.storage? {
            Storage::Memory { address, length } => Travel::LastWrite { address, length },
            Storage::Register(register) => Travel::LastChange { register },
        })
    }

    pub fn can_be_set(&self) -> bool {
        self.is_available
            && self.storage.is_some()
            && matches!(self.shape, Shape::Number | Shape::Pointer)
    }
}

impl LoadedProgram {
    /// Whether a compiler has described its variables. An assembler's DWARF has only lines.
    pub fn has_typed_variables(&self) -> bool {
        self.info.compiled.as_ref().is_some_and(|compiled| !compiled.functions.is_empty())
    }
}

impl Session {
    /// `frame` is an index into [`Self::frames`].
    pub fn variables(&mut self, frame: usize, scope: VariableScope) -> Vec<Value> {
        let Some(context) = self.frame_context(frame) else { return Vec::new() };
        let variables = match scope {
            VariableScope::Locals => context.locals(),
            VariableScope::Globals => context.code.compiled.globals.iter().collect(),
        };
        let mut evaluator = Evaluator { context: &context, machine: self.machine() };
        let value = |variable: &Variable| {
            let object = evaluator.variable(variable);
            evaluator.value(variable.name.clone(), variable.name.clone(), object)
        };
        variables.into_iter().map(value).collect()
    }

    /// Those of its members or items whose indexes are in `range`.
    pub fn children(&mut self, parent: &Value, range: Range<u32>) -> Vec<Value> {
        let mut evaluator = Evaluator { context: &parent.context, machine: self.machine() };
        let indexes = range.start..range.end.min(parent.children);
        indexes.filter_map(|index| evaluator.child(parent, index)).collect()
    }

    /// The value of a C expression in a frame.
    pub fn evaluate_in(&mut self, frame: usize, text: &str) -> Result<Value> {
        let (context, text) = (self.typed_frame(frame)?, text.trim());
        let mut evaluator = Evaluator { context: &context, machine: self.machine() };
        let object = evaluator.evaluate_text(text)?;
        Ok(evaluator.value(text.to_owned(), text.to_owned(), object))
    }

    /// Stores what a user typed, which may name the variables of the target's frame, and gives the
    /// new value.
    pub fn set_value(&mut self, target: &Value, typed: &str) -> Result<Value> {
        let Value { name, expression, context, object, .. } = target;
        let storage = target.storage.filter(|_| target.can_be_set());
        let storage = storage.with_context(|| format!("{expression} cannot be changed here"))?;
        let mut evaluator = Evaluator { context, machine: self.machine() };
        let new = evaluator.evaluate_text(typed)?;
        let bytes = evaluator.bytes_to_store(object, &new, typed.trim())?;
        let event = store(storage, &bytes, self.machine());
        self.apply(event);
        let mut evaluator = Evaluator { context, machine: self.machine() };
        Ok(evaluator.value(name.clone(), expression.clone(), object.after_storing(bytes)))
    }

    fn typed_frame(&mut self, frame: usize) -> Result<FrameContext> {
        ensure!(self.program.has_typed_variables(), "the program does not describe its variables");
        self.frame_context(frame).context("there is no such frame")
    }
}

/// A value that is narrower than its register is in the low bytes.
fn store(storage: Storage, bytes: &[u8], machine: &mut dyn Machine) -> Event {
    match storage {
        Storage::Memory { address, .. } => Event::Poke { address, bytes: bytes.to_vec() },
        Storage::Register(index) => {
            let mut all = machine.register(index).to_be_bytes();
            all[4 - bytes.len()..].copy_from_slice(bytes);
            Event::SetRegister { index, value: u32::from_be_bytes(all) }
        }
    }
}
