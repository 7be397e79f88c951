//! The tree of variables as a list of rows, read from the session as far as it is open.

use std::collections::BTreeMap;

use trap15_debugger::{Session, Value, VariableScope};

/// How many more children of a value are shown at a time.
pub(super) const PAGE: u32 = 100;

/// By the keys of the open rows, how many of their children show.
pub(super) type Opened = BTreeMap<String, u32>;

pub(super) struct Row {
    /// The names on the way to it, which stay the same from one stop to the next.
    pub key: String,
    pub depth: usize,
    pub content: Content,
}

pub(super) enum Content {
    Heading(&'static str),
    Value(Value),
    /// An expression of the user's, with its value or why it has none.
    Expression(String, Result<Value, String>),
    /// So many children of the row with this key are not shown.
    More(u32),
}

pub(super) const SCOPES: [(&str, VariableScope); 2] =
    [("Locals", VariableScope::Locals), ("Globals", VariableScope::Globals)];

pub(super) fn read(
    session: &mut Session,
    frame: usize,
    expressions: &[String],
    opened: &Opened,
) -> Vec<Row> {
    let mut reader = Reader { session, opened, rows: Vec::new() };
    for text in expressions {
        let value = reader.session.evaluate_in(frame, text).map_err(|error| error.to_string());
        reader.add(format!("={text}"), 0, Content::Expression(text.clone(), value));
    }
    for (title, scope) in SCOPES {
        reader.add(title.to_owned(), 0, Content::Heading(title));
        if let Some(&shown) = opened.get(title) {
            let mut variables = reader.session.variables(frame, scope);
            let count = variables.len() as u32;
            variables.truncate(shown as usize);
            reader.add_children(title, 1, variables, count);
        }
    }
    reader.rows
}

impl Content {
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Value(value) | Self::Expression(_, Ok(value)) => Some(value),
            _ => None,
        }
    }
}

struct Reader<'a> {
    session: &'a mut Session,
    opened: &'a Opened,
    rows: Vec<Row>,
}

impl Reader<'_> {
    fn add(&mut self, key: String, depth: usize, content: Content) {
        let open = content.value().zip(self.opened.get(&key));
        let children = open.map(|(it, &shown)| (self.session.children(it, 0..shown), it.children));
        self.rows.push(Row { key: key.clone(), depth, content });
        if let Some((children, count)) = children {
            self.add_children(&key, depth + 1, children, count);
        }
    }

    fn add_children(&mut self, parent: &str, depth: usize, shown: Vec<Value>, count: u32) {
        let hidden = count - shown.len() as u32;
        // Two files may each have a static variable of one name.
        let mut uses = BTreeMap::<String, u32>::new();
        for child in shown {
            let earlier = uses.entry(child.name.clone()).and_modify(|it| *it += 1).or_default();
            self.add(format!("{parent}/{}#{earlier}", child.name), depth, Content::Value(child));
        }
        if hidden > 0 {
            self.rows.push(Row { key: parent.to_owned(), depth, content: Content::More(hidden) });
        }
    }
}
