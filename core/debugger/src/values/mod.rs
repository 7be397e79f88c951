//! Variables and expressions as a tree of values, for any front end.
//!
//! A compiled program's values have C's types, and expressions are C's. For any other program the
//! variables are its labels of data. A value that cannot be known for certain says so.

mod arithmetic;
mod evaluate;
mod formula;
mod labels;
mod object;
mod syntax;
mod text;

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use trap15_machine::{Event, Machine};

use crate::frames::FrameContext;
use crate::{NumberType, Radix, Session, Travel};
use evaluate::Evaluator;
use object::Object;

pub(crate) use formula::Formula;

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
    pub number: Option<i64>,
    /// How many members or items it has.
    pub children: u32,
    pub is_array: bool,
    pub storage: Option<Storage>,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Typed(Box<FrameContext>, Object),
    /// The items at a label.
    Items {
        address: u32,
        item: NumberType,
    },
    /// An expression of the debugger's own language.
    Watch,
}

impl Value {
    /// The way to the instruction that gave it its value.
    pub fn last_write(&self) -> Option<Travel> {
        Some(match self.storage? {
            Storage::Memory { address, length } => Travel::LastWrite { address, length },
            Storage::Register(register) => Travel::LastChange { register },
        })
    }
}

impl Session {
    /// `frame` is an index into [`Self::frames`].
    pub fn variables(&mut self, frame: usize, scope: VariableScope) -> Vec<Value> {
        let Some(context) = self.frame_context(frame).filter(|it| it.has_variables()) else {
            return match scope {
                VariableScope::Locals => Vec::new(),
                VariableScope::Globals => {
                    labels::variables(&self.program, self.recording.machine())
                }
            };
        };
        let variables = match scope {
            VariableScope::Locals => context.locals(),
            VariableScope::Globals => context.code.compiled.globals.iter().collect(),
        };
        let mut evaluator = Evaluator { context: &context, machine: self.machine() };
        let value = |variable: &trap15_import::compiled::Variable| {
            let object = evaluator.variable(variable);
            evaluator.value(variable.name.clone(), variable.name.clone(), object)
        };
        variables.into_iter().map(value).collect()
    }

    /// Those of its members or items whose indexes are in `range`.
    pub fn children(&mut self, parent: &Value, range: Range<u32>) -> Vec<Value> {
        let (indexes, machine) = (range.start..range.end.min(parent.children), self.machine());
        match &parent.origin {
            Origin::Typed(context, object) => {
                let mut evaluator = Evaluator { context, machine };
                indexes.filter_map(|index| evaluator.child(parent, object, index)).collect()
            }
            &Origin::Items { address, item } => {
                indexes.map(|index| labels::item(parent, address, item, index, machine)).collect()
            }
            Origin::Watch => Vec::new(),
        }
    }

    /// The value of a C expression in a frame, or else of a watch as [`Self::read`] takes it.
    pub fn evaluate_in(&mut self, frame: usize, text: &str) -> Result<Value> {
        let text = text.trim();
        let Some(context) = self.frame_context(frame).filter(|it| it.has_variables()) else {
            return self.watch_value(text);
        };
        let mut evaluator = Evaluator { context: &context, machine: self.machine() };
        match evaluator.evaluate_text(text) {
            Ok(object) => Ok(evaluator.value(text.to_owned(), text.to_owned(), object)),
            // The other language would take a variable's name for its address, or for a flag.
            Err(error) if formula::names_variable(text, &context.code.compiled) => Err(error),
            Err(error) => self.watch_value(text).map_err(|_| error),
        }
    }

    /// Stores what a user typed, which may name the variables of `frame`, and gives the new value.
    pub fn set_value(&mut self, frame: usize, target: &Value, typed: &str) -> Result<Value> {
        let Origin::Typed(context, object) = &target.origin else {
            ensure!(target.children == 0, "Only one item at a time can be changed");
            self.assign(&target.expression, typed, Radix::Signed)?;
            return Ok(Value {
                name: target.name.clone(),
                ..self.watch_value(&target.expression)?
            });
        };
        ensure!(target.is_available, "{} is not available here", target.expression);
        let storage =
            target.storage.context("It is not kept in one place, so it cannot be changed")?;
        let scope = self.frame_context(frame).context("There is no such frame")?;
        let mut evaluator = Evaluator { context: &scope, machine: self.machine() };
        let new = evaluator.evaluate_text(typed)?;
        let bytes = evaluator.bytes_to_store(object, &new, typed.trim())?;
        let event = store(storage, &bytes, self.machine());
        self.apply(event);
        let object = object.after_storing(bytes);
        let mut evaluator = Evaluator { context, machine: self.machine() };
        Ok(evaluator.value(target.name.clone(), target.expression.clone(), object))
    }

    fn watch_value(&mut self, text: &str) -> Result<Value> {
        let label = self.program.symbol(text);
        match label.and_then(|label| labels::variable(label, self.recording.machine())) {
            Some(value) => Ok(value),
            None => {
                let expression = self.program.parse_watch(text)?;
                Ok(labels::watch(text, &expression, self.read(text)?))
            }
        }
    }
}

impl FrameContext {
    /// An assembler may write DWARF too, but only for lines.
    fn has_variables(&self) -> bool {
        !self.code.compiled.functions.is_empty()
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
