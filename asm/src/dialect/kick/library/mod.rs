//! What scripts can use without defining it: constants, functions, operators and methods.

mod collections;
mod files;
mod functions;
mod geometry;
mod methods;
mod operators;

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use collections::Table;
pub use functions::{Function, constant, function, function_names};

use super::text::Encoding;
use super::tree::Tree;
use super::value::{Value, fraction_text, number_text};
use crate::FileId;
use crate::engine::limits::check_nesting;
use crate::engine::{Engine, Problem, Result};
use crate::format::sid::Tune;
use files::Picture;

/// `random()` starts from this in every pass, so that builds repeat.
const RANDOM_SEED: u64 = 64;

/// A value that can change, or that is too large to copy. Values refer to objects by number, so
/// that a list which holds itself does no harm.
pub enum Object {
    /// It was changed in a way that depends on a label with no address yet.
    Unknown,
    List(Vec<Value>),
    Table(Table),
    /// An index into [`Tree::routines`], and the values of the fields.
    Structure(usize, Vec<Value>),
    Matrix(Box<geometry::Matrix>),
    Binary(files::Binary),
    /// With the colours that stand for the bit pairs 00 to 11.
    Picture(Rc<Picture>, Vec<u32>),
    Tune(Box<Tune>),
    /// An index into [`Runtime::created_files`].
    CreatedFile(usize),
}

/// All that the library works on.
pub struct Runtime<'r, 'e> {
    pub engine: &'r mut Engine<'e>,
    pub tree: &'r Tree,
    pub encoding: Encoding,
    /// The name and text of each file from `createFile`.
    pub created_files: Vec<(String, String)>,
    /// The file that makes the current call. Other files are sought beside it.
    pub caller: FileId,
    /// Each with whether it is locked.
    heap: Vec<(Object, bool)>,
    random: fastrand::Rng,
    /// Decoded once for all passes.
    pictures: FxHashMap<PathBuf, Rc<Picture>>,
}

impl<'r, 'e> Runtime<'r, 'e> {
    pub fn new(engine: &'r mut Engine<'e>, tree: &'r Tree) -> Self {
        let (encoding, created_files, caller, heap, pictures) = Default::default();
        let random = fastrand::Rng::with_seed(RANDOM_SEED);
        Self { engine, tree, encoding, created_files, caller, heap, random, pictures }
    }

    pub fn restart(&mut self) {
        self.engine.restart();
        self.encoding = Encoding::default();
        self.created_files.clear();
        self.heap.clear();
        self.random.seed(RANDOM_SEED);
    }

    pub fn allocate(&mut self, object: Object) -> Result<Value> {
        let items = match &object {
            Object::List(items) | Object::Structure(_, items) => items.len(),
            _ => 4,
        };
        self.spend_on_values(3 + items)?;
        self.heap.push((object, false));
        Ok(Value::Object(self.heap.len() - 1))
    }

    fn spend_on_values(&mut self, count: usize) -> Result<()> {
        self.engine.budget.spend(count.saturating_mul(size_of::<Value>()))
    }

    fn object(&self, value: &Value) -> Option<&Object> {
        match value {
            Value::Object(index) => Some(&self.heap[*index].0),
            _ => None,
        }
    }

    fn changeable(&mut self, index: usize) -> Result<&mut Object> {
        match &mut self.heap[index] {
            (object, false) => Ok(object),
            (_, true) => Err(Problem::error("this value is locked, so it cannot be changed")),
        }
    }

    pub fn lock(&mut self, value: &Value) {
        if let Value::Object(index) = value {
            self.heap[*index].1 = true;
        }
    }

    fn is_unknown(&self, value: &Value) -> bool {
        value.is_unknown() || matches!(self.object(value), Some(Object::Unknown))
    }

    pub fn character(&self, character: char) -> Value {
        Value::Character(character, self.encoding.byte(character))
    }

    fn new_text(&mut self, text: &str) -> Result<Value> {
        self.engine.budget.spend(4 * text.len())?;
        Ok(Value::text(text))
    }

    /// A value as `.print` shows it. `None` if any of it is unknown.
    pub fn display(&mut self, value: &Value) -> Result<Option<String>> {
        let mut text = String::new();
        Ok(self.write(value, &mut text, 0)?.then_some(text))
    }

    fn write(&mut self, value: &Value, out: &mut String, depth: u32) -> Result<bool> {
        check_nesting(depth)?;
        let numbers = |all: &[f64]| all.iter().map(|&it| fraction_text(it)).collect::<Vec<_>>();
        let text = match value {
            Value::Unknown(_) => return Ok(false),
            Value::Unset | Value::Null => "Null".to_owned(),
            Value::Boolean(boolean) => boolean.to_string(),
            Value::Number(number) | Value::Label(number, _) => number_text(*number),
            Value::Character(character, _) => character.to_string(),
            Value::Text(text) => text.iter().collect(),
            Value::Vector(vector) => format!("({})", numbers(&**vector).join(",")),
            Value::Operand(operand) => format!("Argument<{}>", &operand.0.script_type().0[3..]),
            Value::Scope(_) => "Scope".to_owned(),
            Value::Object(index) => match &self.heap[*index].0 {
                Object::Unknown => return Ok(false),
                Object::List(items) => return self.write_list(&items.clone(), out, depth),
                Object::Table(_) => "Hashtable".to_owned(),
                Object::Structure(kind, _) => {
                    format!("{}-struct", self.tree.text(self.tree.routines[*kind].name))
                }
                Object::Matrix(rows) => {
                    format!("[[{}]]", rows.map(|row| numbers(&row).join(",")).join("],["))
                }
                Object::Binary(_) => "BinaryFile".to_owned(),
                Object::Picture(..) => "Picture".to_owned(),
                Object::Tune(_) => "SidFile".to_owned(),
                Object::CreatedFile(_) => "OutputFile".to_owned(),
            },
        };
        self.engine.budget.spend(16 + text.len())?;
        out.push_str(&text);
        Ok(true)
    }

    fn write_list(&mut self, items: &[Value], out: &mut String, depth: u32) -> Result<bool> {
        self.spend_on_values(1 + items.len())?;
        out.push('[');
        for (index, item) in items.iter().enumerate() {
            out.push_str(if index > 0 { "," } else { "" });
            if !self.write(item, out, depth + 1)? {
                return Ok(false);
            }
        }
        out.push(']');
        Ok(true)
    }
}
