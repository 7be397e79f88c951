//! The variables that a line of C mentions, for an editor to show beside it.

use std::ops::Range;

use super::{Shape, Value};
use crate::Session;

/// The name at byte `column` of a line, with what leads to it: on its `x`, all of `balls[i].x`.
pub fn c_expression_at(line: &str, column: usize) -> Option<&str> {
    let path = paths(line).find(|path| path.contains(&column))?;
    let rest = line.get(column..path.end)?;
    let mut brackets = line[path.start..column].match_indices('[').map(|(at, _)| path.start + at);
    let is_around = |&at: &usize| index_length(&line[at..]).is_some_and(|own| at + own > column);
    if let Some(inner) = brackets.find(is_around).map(|at| at + 1) {
        return c_expression_at(&line[inner..path.end], column - inner);
    }
    let length = name_length(rest);
    (length > 0).then(|| &line[path.start..column + length])
}

impl Session {
    /// The numbers and pointers that the line names and that have values now, each once.
    pub fn values_in_line(&mut self, line: &str) -> Vec<Value> {
        let mut values = Vec::<Value>::new();
        for path in paths(line) {
            let is_call = line[path.end..].trim_start().starts_with('(');
            let text = &line[path];
            if is_call || values.iter().any(|value| value.expression == text) {
                continue;
            }
            let is_shown = |value: &Value| {
                value.is_available
                    && value.storage.is_some()
                    && matches!(value.shape, Shape::Number | Shape::Pointer)
            };
            values.extend(self.evaluate_in(0, text).ok().filter(is_shown));
        }
        values
    }
}

fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

/// Each name with the members and indexes that follow it, outside quotes and comments.
fn paths(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, line.get(at..)?);
            let first = rest.chars().next().filter(|_| !rest.starts_with("//"))?;
            if first.is_alphabetic() || first == '_' {
                at += path_length(rest);
                // A member of something that is not a path, as in `f(x)->next`, has no value alone.
                if !line[..start].ends_with('.') && !line[..start].ends_with("->") {
                    return Some(start..at);
                }
            } else if rest.starts_with("/*") {
                at += rest.find("*/")? + 2;
            } else if matches!(first, '"' | '\'') {
                at += quoted_length(rest, first);
            } else {
                at += name_length(rest).max(first.len_utf8());
            }
        }
    })
}

fn path_length(text: &str) -> usize {
    let mut length = name_length(text);
    loop {
        let rest = &text[length..];
        let member = rest.strip_prefix('.').or_else(|| rest.strip_prefix("->"));
        length += match member.map(|name| (name, name_length(name))) {
            Some((name, own @ 1..)) => rest.len() - name.len() + own,
            _ => match index_length(rest) {
                Some(index) => index,
                None => return length,
            },
        };
    }
}

/// Of the `[…]` that `text` begins with.
fn index_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    };
    text.starts_with('[').then(|| text.bytes().position(closes))?.map(|last| last + 1)
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let end = text[1..].find(|character| {
        let ends = character == quote && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 2)
}
