//! Lists, hashtables and structures.

use rustc_hash::FxHashMap;

use super::super::tree::{Definition, Name};
use super::super::value::Value;
use super::methods::Answer;
use super::{Object, Runtime};
use crate::engine::{Problem, Result, excerpt};

/// Its keys are the printed form of values.
#[derive(Default)]
pub struct Table {
    /// Each value with the number of insertions before it.
    entries: FxHashMap<String, (usize, Value)>,
    insertions: usize,
    most_entries: usize,
}

impl Table {
    pub fn insert(&mut self, key: String, value: Value) {
        self.entries.entry(key).or_insert((self.insertions, Value::Null)).1 = value;
        self.insertions += 1;
        self.most_entries = self.most_entries.max(self.entries.len());
    }

    /// Sources make data in the order of the keys, so it is that of Java's `HashMap`: by bucket,
    /// then by age.
    fn keys(&self) -> Vec<Value> {
        let buckets = (self.most_entries * 4).div_ceil(3).next_power_of_two().max(16);
        let bucket = |key: &str| {
            let step = |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(u32::from(unit));
            let hash = key.encode_utf16().fold(0, step);
            (hash ^ hash >> 16) as usize % buckets
        };
        let mut keys: Vec<_> =
            self.entries.iter().map(|(key, it)| (bucket(key), it.0, key)).collect();
        keys.sort_unstable();
        keys.into_iter().map(|(.., key)| Value::text(key)).collect()
    }
}

impl<'r> Runtime<'r, '_> {
    pub(super) fn list(&self, value: &Value) -> Result<&[Value]> {
        match self.object(value) {
            Some(Object::List(items)) => Ok(items),
            _ => Err(value.mismatch("a list")),
        }
    }

    pub(super) fn list_method(&mut self, index: usize, name: &str, given: &[Value]) -> Answer {
        let list = Value::Object(index);
        let items = self.list(&list)?;
        let (length, is_first_unknown) =
            (items.len(), given.first().is_some_and(|it| self.is_unknown(it)));
        let added = match (name, given) {
            ("size", []) => return Ok(Some(length.into())),
            ("get", [_]) if is_first_unknown => return Ok(Some(Value::UNKNOWN)),
            ("get", [at]) => return Ok(Some(items[at.index(length)?].clone())),
            ("set" | "remove" | "addAll", _) if is_first_unknown => return self.spoil(index),
            ("sort", []) if items.iter().any(Value::is_unknown) => return self.spoil(index),
            ("add", _) => given.to_vec(),
            ("addAll", [other]) => self.list(other)?.to_vec(),
            _ => Vec::new(),
        };
        self.spend_on_values(added.len())?;
        self.engine.budget.spend(if matches!(name, "add" | "addAll" | "set") {
            0
        } else {
            length
        })?;
        let mut random = if name == "shuffle" { Some(self.random.fork()) } else { None };
        let Object::List(items) = self.changeable(index)? else { return Ok(None) };
        match (name, given, &mut random) {
            ("add", ..) | ("addAll", [_], _) => items.extend(added),
            ("set", [at, value], _) => items[at.index(length)?] = value.clone(),
            ("remove", [at], _) => drop(items.remove(at.index(length)?)),
            ("reverse", [], _) => items.reverse(),
            ("sort", [], _) => {
                items.iter().try_for_each(|item| item.number().map(drop))?;
                let key = |item: &Value| item.as_number().unwrap_or_default();
                items.sort_by(|a, b| key(a).total_cmp(&key(b)));
            }
            // `Rng::shuffle` would give another order where addresses have 32 bits.
            ("shuffle", [], Some(random)) => {
                (1..length).for_each(|last| items.swap(last, random.u32(..=last as u32) as usize));
            }
            _ => return Ok(None),
        }
        Ok(Some(list))
    }

    pub(super) fn table_method(&mut self, index: usize, name: &str, given: &[Value]) -> Answer {
        let keys = given.iter().step_by(2).map(|key| self.display(key));
        let Some(keys) = keys.collect::<Result<Option<Vec<_>>>>()? else {
            let is_change = matches!(name, "put" | "remove");
            return if is_change { self.spoil(index) } else { Ok(Some(Value::UNKNOWN)) };
        };
        let Object::Table(table) = &self.heap[index].0 else { return Ok(None) };
        let found = keys.first().and_then(|key| table.entries.get(key)).map(|it| it.1.clone());
        Ok(Some(match (name, given.len()) {
            ("get", 1) => found.unwrap_or(Value::Null),
            ("containsKey", 1) => Value::Boolean(found.is_some()),
            ("keys", 0) => {
                let (keys, size) =
                    (table.keys(), table.entries.keys().map(String::len).sum::<usize>());
                self.engine.budget.spend(4 * size)?;
                self.allocate(Object::List(keys))?
            }
            ("remove", 1) => {
                if let Object::Table(table) = self.changeable(index)? {
                    table.entries.remove(&keys[0]);
                }
                found.unwrap_or(Value::Null)
            }
            ("put", count) if count.is_multiple_of(2) => {
                self.spend_on_values(2 * count)?;
                if let Object::Table(table) = self.changeable(index)? {
                    let pairs = keys.into_iter().zip(given.iter().skip(1).step_by(2));
                    pairs.for_each(|(key, value)| table.insert(key, value.clone()));
                }
                Value::Object(index)
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn field_names(&self, kind: usize) -> &'r [Name] {
        match &self.tree.routines[kind].definition {
            Definition::Structure { fields } => fields,
            Definition::Code { .. } => &[],
        }
    }

    pub(super) fn structure_method(&mut self, index: usize, name: &str, given: &[Value]) -> Answer {
        let (Object::Structure(kind, values), tree) = (&self.heap[index].0, self.tree) else {
            return Ok(None);
        };
        let names = self.field_names(*kind);
        let find = |field: &Value| {
            let Ok(wanted) = field.string() else { return field.index(names.len()) };
            let missing = || Problem::error(format!("there is no field `{}`", excerpt(&wanted)));
            names.iter().position(|&name| tree.text(name) == wanted).ok_or_else(missing)
        };
        Ok(Some(match (name, given) {
            ("getStructName", []) => Value::text(tree.text(tree.routines[*kind].name)),
            ("getNoOfFields", []) => names.len().into(),
            ("getFieldNames", []) => {
                let names = names.iter().map(|&name| Value::text(tree.text(name)));
                self.allocate(Object::List(names.collect()))?
            }
            ("get", [Value::Unknown(_)]) => Value::UNKNOWN,
            ("get", [field]) => values[find(field)?].clone(),
            ("set", [Value::Unknown(_), _]) => return self.spoil(index),
            ("set", [field, value]) => {
                self.set_field(&Value::Object(index), names[find(field)?], value.clone())?;
                Value::Null
            }
            _ => return Ok(None),
        }))
    }
}
