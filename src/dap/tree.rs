//! The tree of values that an editor shows: registers, the program's data, the stack and the chips.

use std::ops::Range;

use anyhow::Result;
use trap15_debugger::{
    LoadedProgram, NumberType, Radix, Reading, Session, Shape, Storage, Value, VariableScope,
    sign_extend, stack_extent, stack_top,
};
use trap15_machine::{Block, RegisterRole, Row};

use super::memory::reference_to;

/// How much of the stack its scope shows.
const STACK_BYTES: u32 = 64;
/// How many items of an array its own row shows.
const PREVIEW_ITEMS: u32 = 8;

/// Something that has items under it.
#[derive(Clone)]
pub enum Node {
    /// A compiled program's, in the frame with this index.
    Variables(usize, VariableScope),
    /// The members or items of one of those.
    Parts(Box<Value>),
    Registers,
    /// Of the status register with this index.
    Flags(usize),
    /// The labels of data.
    Data,
    Array {
        name: String,
    },
    Stack,
    /// One of the machine's panels, or with an index only that block of it.
    Panel {
        id: &'static str,
        block: Option<usize>,
    },
}

#[derive(Clone, Default)]
pub struct Item {
    pub name: String,
    pub value: String,
    /// What evaluates to it and can be assigned to. `None` if it is only for looking at.
    pub expression: Option<String>,
    /// The bytes in which it is stored.
    pub storage: Option<Range<u32>>,
    /// Where the editor's memory view opens for it.
    pub memory: Option<u32>,
    pub children: Option<Node>,
    /// How many children it has, if they are the items of an array.
    pub length: Option<u32>,
    /// If it has one of C's types.
    pub typed: Option<Box<Value>>,
}

impl Node {
    pub fn is_array(&self) -> bool {
        match self {
            Self::Parts(whole) => whole.shape == Shape::Array,
            other => matches!(other, Self::Array { .. }),
        }
    }
}

pub struct Scope {
    pub name: &'static str,
    pub node: Node,
}

/// The scopes of the frame with this index: the program's own, and then the machine's.
pub fn scopes(session: &mut Session, frame: usize) -> Vec<Scope> {
    let mut own =
        vec![("Registers", Node::Registers), ("Data", Node::Data), ("Stack", Node::Stack)];
    if session.program().has_typed_variables() {
        let typed = [("Locals", VariableScope::Locals), ("Globals", VariableScope::Globals)];
        own.splice(..0, typed.map(|(name, scope)| (name, Node::Variables(frame, scope))));
    }
    let machine = session.machine();
    let mut panels = machine.panels();
    // A viewer that is only a picture has nothing to list.
    panels.retain(|panel| {
        let blocks = machine.inspect(panel.id, &panel.values(&[]));
        // One that tells only of the past is empty until the session has run that again.
        blocks.is_empty()
            || blocks.iter().any(|block| matches!(block, Block::Table { .. } | Block::Swatches(_)))
    });
    let chips = panels.iter().map(|it| (it.title, Node::Panel { id: it.id, block: None }));
    own.into_iter().chain(chips).map(|(name, node)| Scope { name, node }).collect()
}

/// Reads items from a session.
pub struct Tree<'a> {
    pub session: &'a mut Session,
    /// Whether numbers are given without their decimal form.
    pub is_hex: bool,
}

impl Tree<'_> {
    /// Those of a node's items that have these indexes.
    pub fn items(&mut self, node: &Node, wanted: Range<usize>) -> Vec<Item> {
        let all = match node {
            Node::Array { name } => return self.array_items(name, wanted),
            Node::Parts(whole) => {
                let [start, end] = [wanted.start, wanted.end].map(|it| it.min(u32::MAX as usize));
                let parts = self.session.children(whole, start as u32..end as u32);
                return parts.into_iter().map(|part| self.typed(part)).collect();
            }
            &Node::Variables(frame, scope) => {
                let variables = self.session.variables(frame, scope);
                variables.into_iter().map(|variable| self.typed(variable)).collect()
            }
            Node::Registers => self.registers(),
            Node::Flags(index) => self.flags(*index),
            Node::Data => self.data(),
            Node::Stack => self.stack(),
            Node::Panel { id, block } => self.panel(id, *block),
        };
        all.into_iter().take(wanted.end).skip(wanted.start).collect()
    }

    pub fn item_named(&mut self, node: &Node, name: &str) -> Option<Item> {
        let index = name.strip_prefix('[').and_then(|it| it.strip_suffix(']')?.parse::<u32>().ok());
        let wanted = index.map_or(0..usize::MAX, |index| index as usize..index as usize + 1);
        let wanted = if node.is_array() && index.is_none() { 0..0 } else { wanted };
        self.items(node, wanted).into_iter().find(|item| item.name == name)
    }

    /// As C, if it names a C variable or is nothing in the debugger's own language.
    pub fn evaluate(&mut self, frame: usize, text: &str) -> Result<Item> {
        let program = self.session.program();
        let is_c = program.has_typed_variables()
            && (program.reads_as_c(text) || program.parse_watch(text).is_err());
        match is_c {
            true => self.session.evaluate_in(frame, text).map(|value| self.typed(value)),
            false => self.watch(text),
        }
    }

    pub fn typed(&self, value: Value) -> Item {
        let storage = match value.storage {
            Some(Storage::Memory { address, length }) => {
                Some(address..address.saturating_add(length))
            }
            _ => None,
        };
        let target = value.number.filter(|_| value.shape == Shape::Pointer);
        let in_hex = value.number.filter(|_| self.is_hex && target.is_none()).map(|number| {
            format!("{}0x{:X}", if number < 0 { "-" } else { "" }, number.unsigned_abs())
        });
        Item {
            name: value.name.clone(),
            value: in_hex.unwrap_or_else(|| value.text.clone()),
            expression: Some(value.expression.clone()),
            memory: target.map(|it| it as u32).or(storage.as_ref().map(|bytes| bytes.start)),
            storage,
            children: (value.children > 0).then(|| Node::Parts(Box::new(value.clone()))),
            length: (value.shape == Shape::Array).then_some(value.children),
            typed: Some(Box::new(value)),
        }
    }

    fn watch(&mut self, text: &str) -> Result<Item> {
        let (text, program) = (text.trim(), self.session.program().clone());
        let reading = self.session.read(text)?;
        let symbol = program.symbol(text).filter(|symbol| Some(symbol.value) == reading.address);
        let variable = symbol.and_then(|symbol| self.variable(&symbol.name));
        Ok(variable.unwrap_or_else(|| self.number(text.into(), text.into(), reading)))
    }

    fn number(&self, name: String, expression: String, reading: Reading) -> Item {
        let Reading { value, bits, address } = reading;
        let program = self.session.program();
        let (hex, signed) = (Radix::Hex.format(value, bits), sign_extend(value.into(), bits));
        let unsigned = Radix::Unsigned.format(value, bits);
        let value_text = match signed {
            _ if self.is_hex => format!("${hex}"),
            0.. => format!("${hex} ({unsigned})"),
            _ => format!("${hex} ({unsigned} or {signed})"),
        };
        Item {
            name,
            value: value_text,
            expression: Some(expression),
            storage: address.map(|at| at..at.saturating_add(u32::from(bits / 8))),
            memory: address.or(Some(value)).map(|at| program.processor().wrap(at)),
            ..Item::default()
        }
    }

    fn registers(&mut self) -> Vec<Item> {
        let (program, values) = (self.session.program().clone(), self.session.registers());
        let registers = program.processor().registers().iter().zip(values).enumerate();
        let item = |(index, (register, value)): (usize, (&trap15_machine::Register, u32))| {
            let reading = Reading { value, bits: register.bits, address: None };
            let mut item = self.number(register.name.into(), register.name.into(), reading);
            let hex = format!("${}", Radix::Hex.format(value, register.bits));
            match register.role {
                RegisterRole::Data => {}
                RegisterRole::Status(flags) => {
                    let set = flags.iter().filter(|(_, bit)| value >> bit & 1 == 1);
                    let names: String = set.map(|(name, _)| format!(" {name}")).collect();
                    (item.value, item.memory) = (format!("{hex}{names}"), None);
                    item.children = Some(Node::Flags(index));
                }
                _ if self.is_hex => {}
                _ => item.value = with_label(hex, value, &program),
            }
            item
        };
        registers.map(item).collect()
    }

    fn flags(&mut self, index: usize) -> Vec<Item> {
        let machine = self.session.machine();
        let RegisterRole::Status(flags) = machine.processor().registers()[index].role else {
            return Vec::new();
        };
        let status = machine.register(index);
        let item = |&(name, bit): &(&str, u8)| Item {
            name: name.into(),
            value: (status >> bit & 1).to_string(),
            expression: Some(name.to_lowercase()),
            ..Item::default()
        };
        flags.iter().map(item).collect()
    }

    fn data(&mut self) -> Vec<Item> {
        let program = self.session.program().clone();
        let mut symbols: Vec<_> =
            program.info.symbols.all().iter().filter(|it| it.variable.is_some()).collect();
        symbols.sort_by_key(|symbol| symbol.value);
        symbols.into_iter().filter_map(|symbol| self.variable(&symbol.name)).collect()
    }

    fn variable(&mut self, name: &str) -> Option<Item> {
        let first = self.session.read_items(name, PREVIEW_ITEMS)?;
        let program = self.session.program().clone();
        let (symbol, variable) = program.symbol(name).and_then(|it| Some((it, it.variable?)))?;
        // A register or a flag of the same name would be read in its place.
        let reads_it = self.session.read(name).is_ok_and(|it| it.address == Some(symbol.value));
        let expression = match reads_it {
            true => name.to_owned(),
            false => in_memory(symbol.value, variable.item, &program),
        };
        let mut item = self.number(name.into(), expression, *first.first()?);
        let length = variable.size / u32::from(variable.item.bytes);
        if length > 1 {
            let values =
                first.iter().map(|it| format!("${}", Radix::Hex.format(it.value, it.bits)));
            let more = (length > PREVIEW_ITEMS).then(|| "…".to_owned());
            item.value = format!("[{}]", values.chain(more).collect::<Vec<_>>().join(", "));
            item.storage = Some(symbol.value..symbol.value.saturating_add(variable.size));
            (item.children, item.length) = (Some(Node::Array { name: name.into() }), Some(length));
        }
        Some(item)
    }

    fn array_items(&mut self, name: &str, wanted: Range<usize>) -> Vec<Item> {
        let symbol = self.session.program().symbol(name);
        let Some((start, variable)) = symbol.and_then(|it| Some((it.value, it.variable?))) else {
            return Vec::new();
        };
        let width = u32::from(variable.item.bytes);
        let indexes = (0..variable.size / width).take(wanted.end).skip(wanted.start);
        let item = |index| {
            self.stored(format!("[{index}]"), start.wrapping_add(index * width), variable.item)
        };
        indexes.map(item).collect()
    }

    fn stack(&mut self) -> Vec<Item> {
        let machine = self.session.machine();
        let (processor, top) = (machine.processor(), stack_top(machine));
        let word = NumberType::native(processor.word_size() as u8, processor);
        let slots = stack_extent(processor, top, STACK_BYTES).step_by(processor.word_size());
        let item = |at| self.stored(format!("${}", self.session.program().hex(at)), at, word);
        slots.map(item).collect()
    }

    fn stored(&mut self, name: String, address: u32, number: NumberType) -> Item {
        let value = number.read(self.session.machine(), address);
        let reading = Reading { value, bits: number.bits(), address: Some(address) };
        self.number(name, in_memory(address, number, self.session.program()), reading)
    }

    /// A panel's first table is listed in place unless it has a heading. Any other is a branch.
    fn panel(&mut self, id: &'static str, only: Option<usize>) -> Vec<Item> {
        let (mut items, mut heading) = (Vec::new(), None);
        for (index, block) in self.session.panel(id, &[]).into_iter().enumerate() {
            match block {
                Block::Heading(text) => heading = Some(text),
                Block::Table { columns, rows } => match (only, heading.take()) {
                    (Some(only), _) if only != index => {}
                    (None, title) if title.is_some() || !items.is_empty() => items.push(Item {
                        name: title
                            .unwrap_or_else(|| columns.first().copied().unwrap_or("").into()),
                        children: Some(Node::Panel { id, block: Some(index) }),
                        ..Item::default()
                    }),
                    _ => items.extend(rows.iter().map(|row| row_item(columns, row))),
                },
                Block::Swatches(cells) => items.extend(cells.iter().map(|cell| {
                    let (name, value) = cell.text.split_once('\n').unwrap_or((&cell.text, ""));
                    Item { name: name.into(), value: value.into(), ..Item::default() }
                })),
                Block::Text(_) | Block::Image(_) | Block::Waveform(_) | Block::Legend(_) => {}
            }
        }
        items
    }
}

fn with_label(hex: String, address: u32, program: &LoadedProgram) -> String {
    match program.describe(address) {
        label if label.starts_with('$') => hex,
        label => format!("{hex} ({label})"),
    }
}

/// The expression for the number at an address.
fn in_memory(address: u32, number: NumberType, program: &LoadedProgram) -> String {
    format!("[{}]{}", reference_to(address), number.suffix(program.processor()))
}

/// A register's row is named after it and gives its value first. Any other is named by its first cell.
fn row_item(columns: &[&str], row: &Row) -> Item {
    let name_column = columns.iter().position(|&column| column == "Name");
    let name = row.cells.get(name_column.unwrap_or(0)).filter(|cell| !cell.text.is_empty());
    let rest = columns.iter().zip(&row.cells).skip(name_column.unwrap_or(0) + 1);
    let parts = rest.filter(|(_, cell)| !cell.text.is_empty()).map(|(column, cell)| {
        match name_column.is_some() || column.is_empty() {
            true => cell.text.clone(),
            false => format!("{column}: {}", cell.text),
        }
    });
    let address = row.cells.iter().find_map(|cell| cell.link?.address());
    Item {
        name: name.or(row.cells.first()).map(|cell| cell.text.clone()).unwrap_or_default(),
        value: parts.collect::<Vec<_>>().join(" · "),
        storage: address.filter(|_| name_column.is_some()).map(|address| address..address + 1),
        memory: address,
        ..Item::default()
    }
}
