//! Scopes, variables and expressions: the requests that look at the [`super::tree`] or change it.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_debugger::{Radix, Travel, VariableScope};

use super::adapter::Adapter;
use super::breakpoints::data_id;
use super::memory::reference_to;
use super::tree::{Item, Node, Scope, Tree, scopes};

/// For an editor that asks for a long array in one piece.
const MOST_ITEMS: usize = 10_000;

#[derive(Clone, Copy, Default, Deserialize)]
struct Format {
    #[serde(default)]
    hex: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scopes {
    frame_id: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Variables {
    variables_reference: usize,
    filter: Option<String>,
    start: Option<usize>,
    count: Option<usize>,
    format: Option<Format>,
}

/// An item under a node, or without one an expression.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    variables_reference: Option<usize>,
    #[serde(alias = "expression")]
    name: String,
    frame_id: Option<usize>,
    format: Option<Format>,
}

#[derive(Deserialize)]
pub struct Evaluate {
    #[serde(flatten)]
    subject: Named,
    context: Option<String>,
}

#[derive(Deserialize)]
pub struct Assignment {
    #[serde(flatten)]
    subject: Named,
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DataInfo {
    #[serde(flatten)]
    subject: Named,
    bytes: Option<u32>,
    as_address: Option<bool>,
}

/// The innermost frame is meant if none is named.
fn frame_index(frame_id: Option<usize>) -> usize {
    frame_id.unwrap_or(0).saturating_sub(1)
}

impl Adapter {
    pub fn scopes(&mut self, Scopes { frame_id }: Scopes) -> Result<Value> {
        let scopes = self.call(move |session| Ok(scopes(session, frame_index(frame_id))))?;
        let describe = |Scope { name, node }| {
            let hint = match node {
                Node::Registers => Some("registers"),
                Node::Variables(_, VariableScope::Locals) => Some("locals"),
                _ => None,
            };
            json!({
                "name": name,
                "presentationHint": hint,
                // An editor reads the others only when the user opens them.
                "expensive": matches!(node, Node::Panel { .. }),
                "variablesReference": self.reference_for(node),
            })
        };
        Ok(json!({ "scopes": scopes.into_iter().map(describe).collect::<Vec<_>>() }))
    }

    pub fn variables(&mut self, wanted: Variables) -> Result<Value> {
        let node = self.node(wanted.variables_reference)?;
        let other_kind = if node.is_array() { "named" } else { "indexed" };
        let count = match wanted.count {
            _ if wanted.filter.as_deref() == Some(other_kind) => 0,
            None | Some(0) => MOST_ITEMS,
            Some(count) => count.min(MOST_ITEMS),
        };
        let start = wanted.start.unwrap_or(0);
        let items = self.with_tree(wanted.format, move |tree| {
            Ok(tree.items(&node, start..start.saturating_add(count)))
        })?;
        let variables: Vec<_> = items.into_iter().map(|it| self.describe(it, "value")).collect();
        Ok(json!({ "variables": variables }))
    }

    pub fn evaluate(&mut self, Evaluate { subject, context }: Evaluate) -> Result<Value> {
        self.program()?;
        if context.as_deref() == Some("repl")
            && let Some(typed) = self.type_line(&subject.name)
        {
            return Ok(typed);
        }
        let item = self.find(subject)?;
        Ok(self.describe(item, "result"))
    }

    pub fn assign(&mut self, Assignment { subject, value }: Assignment) -> Result<Value> {
        let Item { name, expression, length, typed, .. } = self.find(subject.clone())?;
        if let Some(target) = typed {
            let item = self.with_tree(subject.format, move |tree| {
                tree.session.set_value(&target, &value).map(|stored| tree.typed(stored))
            })?;
            return Ok(self.describe(item, "value"));
        }
        let place = expression.filter(|_| length.is_none());
        let place = place.with_context(|| format!("{name} cannot be changed here"))?;
        self.call(move |session| session.assign(&place, &value, Radix::Unsigned))?;
        let item = self.find(subject)?;
        Ok(self.describe(item, "value"))
    }

    pub fn data_breakpoint_info(&mut self, wanted: DataInfo) -> Result<Value> {
        let name = wanted.subject.name.clone();
        let place = match wanted.as_address {
            Some(true) => {
                self.program()?.parse(&name).map(|_| (name.clone(), 1)).map_err(Into::into)
            }
            _ => self.watchable(wanted.subject),
        };
        Ok(match place {
            Ok((address, length)) => json!({
                "dataId": data_id(&address, wanted.bytes.unwrap_or(length)),
                "description": name,
                "accessTypes": ["write", "read", "readWrite"],
            }),
            Err(why) => json!({ "dataId": null, "description": why.to_string() }),
        })
    }

    /// The address and length of something in memory. A label stands for its address, so that the
    /// breakpoint follows it through a reload.
    fn watchable(&mut self, subject: Named) -> Result<(String, u32)> {
        let Item { name, storage, .. } = self.find(subject)?;
        let bytes = storage.with_context(|| format!("{name} is not in memory"))?;
        let program = self.program()?;
        let label = program.describe(bytes.start);
        let start = bytes.start;
        let by_label = self.call({
            let label = label.clone();
            move |session| Ok(session.evaluate(&label) == Ok(Some(start.into())))
        })?;
        Ok((if by_label { label } else { reference_to(start) }, bytes.len() as u32))
    }

    /// Goes back to the instruction that last wrote a variable, or changed a register.
    pub fn last_write(&mut self, subject: Named) -> Result<Value> {
        let Item { name, storage, typed, .. } = self.find(subject)?;
        let register = self.program()?.processor().register_index(&name);
        let travel = match (typed, storage) {
            (Some(value), _) => value.last_write(),
            (_, Some(it)) => Some(Travel::LastWrite { address: it.start, length: it.len() as u32 }),
            _ => register.map(|register| Travel::LastChange { register }),
        };
        self.travel(travel.with_context(|| format!("{name} is neither a register nor in memory"))?)
    }

    fn find(&mut self, subject: Named) -> Result<Item> {
        let Named { variables_reference, name, frame_id, format } = subject;
        let parent =
            variables_reference.filter(|&it| it > 0).map(|it| self.node(it)).transpose()?;
        self.with_tree(format, move |tree| match parent {
            Some(node) => {
                tree.item_named(&node, &name).with_context(|| format!("There is no {name}"))
            }
            None => tree.evaluate(frame_index(frame_id), &name),
        })
    }

    fn with_tree<T: Send + 'static>(
        &mut self,
        format: Option<Format>,
        read: impl FnOnce(&mut Tree) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let is_hex = format.unwrap_or_default().hex;
        self.call(move |session| read(&mut Tree { session, is_hex }))
    }

    fn node(&self, reference: usize) -> Result<Node> {
        let node = reference.checked_sub(1).and_then(|index| self.nodes.get(index));
        node.cloned().context("These variables are those of an earlier stop")
    }

    fn reference_for(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len()
    }

    /// The protocol's `Variable`. Other answers are like it, with another name for the value.
    fn describe(&mut self, item: Item, value_key: &str) -> Value {
        let is_fixed = item.typed.as_ref().map_or(item.expression.is_none(), |it| !it.can_be_set());
        json!({
            "name": item.name,
            value_key: item.value,
            "type": item.typed.map(|typed| typed.type_name),
            "evaluateName": item.expression,
            "memoryReference": item.memory.map(reference_to),
            "variablesReference": item.children.map_or(0, |node| self.reference_for(node)),
            "indexedVariables": item.length,
            "presentationHint": is_fixed.then(|| json!({ "attributes": ["readOnly"] })),
        })
    }
}
