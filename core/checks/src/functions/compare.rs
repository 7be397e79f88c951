//! Finds where a value differs from the expected one, and shows both briefly.

use rhai::{Array, Dynamic, INT, Map};

use crate::Failure;
use crate::report::Checked;

/// The most of a value that a failure shows, in bytes.
pub const SHOWN: usize = 1000;

/// Where two values differ.
pub enum Difference {
    Whole,
    /// The first item or character that differs.
    Index(usize),
    Fields(Vec<String>),
}

impl Difference {
    /// `None` if the values are equal. Values that no program could make equal, such as a number and
    /// a string, are a mistake in the script.
    pub fn between(actual: &Dynamic, expected: &Dynamic) -> Checked<Option<Self>> {
        if let (Some(actual), Some(expected)) = (actual.read_lock(), expected.read_lock()) {
            return Self::between_arrays(&actual, &expected);
        }
        if let (Some(actual), Some(expected)) = (actual.read_lock(), expected.read_lock()) {
            return Self::between_maps(&actual, &expected);
        }
        if let (Ok(actual), Ok(expected)) =
            (actual.as_immutable_string_ref(), expected.as_immutable_string_ref())
        {
            let shared = actual.chars().zip(expected.chars()).take_while(|(a, b)| a == b);
            return Ok((*actual != *expected).then(|| Self::Index(shared.count())));
        }
        let is_equal = match (actual.as_int(), expected.as_int()) {
            (Ok(a), Ok(b)) => a == b,
            _ if let (Some(a), Some(b)) = (as_number(actual), as_number(expected)) => a == b,
            _ if actual.type_id() == expected.type_id() => {
                actual.to_string() == expected.to_string()
            }
            _ => {
                let (actual, expected) = (kind(actual), kind(expected));
                return Err(Failure::of_script(format!("{actual} can never equal {expected}")));
            }
        };
        Ok((!is_equal).then_some(Self::Whole))
    }

    fn between_arrays(actual: &Array, expected: &Array) -> Checked<Option<Self>> {
        for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
            if Self::between(actual, expected)?.is_some() {
                return Ok(Some(Self::Index(index)));
            }
        }
        let shorter = actual.len().min(expected.len());
        Ok((actual.len() != expected.len()).then_some(Self::Index(shorter)))
    }

    /// Only the expected fields count, so a call's other registers can be left out.
    fn between_maps(actual: &Map, expected: &Map) -> Checked<Option<Self>> {
        let mut fields = Vec::new();
        for (name, expected) in expected {
            let Some(actual) = actual.get(name) else {
                let known: Vec<_> = actual.keys().take(32).map(|key| key.as_str()).collect();
                return Err(Failure::of_script(format!(
                    "the value has no field `{name}`, only {}",
                    known.join(", ")
                )));
            };
            if Self::between(actual, expected)?.is_some() {
                fields.push(name.to_string());
            }
        }
        Ok((!fields.is_empty()).then_some(Self::Fields(fields)))
    }

    /// Words that follow "not as expected".
    pub fn place(&self) -> String {
        match self {
            Self::Whole => String::new(),
            Self::Index(index) => format!(" at index {index}"),
            Self::Fields(names) => format!(" in {:.200}", names.join(", ")),
        }
    }

    /// The part of one of the two values that shows the difference.
    pub fn excerpt(&self, value: &Dynamic) -> String {
        match self {
            Self::Whole => show(value),
            Self::Index(index) => show_around(value, *index),
            Self::Fields(names) => {
                let map = value.read_lock::<Map>();
                let field = |name: &String| {
                    Some(format!("{name}: {}", show(map.as_ref()?.get(name.as_str())?)))
                };
                shortened(names.iter().filter_map(field).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

pub fn as_number(value: &Dynamic) -> Option<f64> {
    value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok()
}

/// A value's type, for a sentence.
pub fn kind(value: &Dynamic) -> &'static str {
    match value.type_name() {
        "i64" | "f64" => "a number",
        "string" => "a string",
        "char" => "a character",
        "bool" => "true or false",
        "array" => "an array",
        "map" => "a map",
        "()" => "`()`",
        other => other,
    }
}

/// Of a long array or string, only the part near `index`.
fn show_around(value: &Dynamic, index: usize) -> String {
    let near = |length: usize, reach: usize| {
        (index.saturating_sub(reach).min(length), length.min(index + 2 * reach), length)
    };
    let (part, (start, end, length)): (Dynamic, _) = match value.read_lock::<Array>() {
        Some(items) => {
            let range @ (start, end, _) = near(items.len(), 8);
            (items[start..end].to_vec().into(), range)
        }
        None => {
            let text = value.to_string();
            let range @ (start, end, _) = near(text.chars().count(), 60);
            (text.chars().take(end).skip(start).collect::<String>().into(), range)
        }
    };
    let more = |is_cut: bool| if is_cut { "..." } else { "" };
    format!("{}{}{}", more(start > 0), show(&part), more(end < length))
}

pub fn show(value: &Dynamic) -> String {
    shortened(match value.as_int() {
        Ok(number @ 10..=INT::MAX) => format!("{number} (${number:X})"),
        _ => format!("{value:?}"),
    })
}

fn shortened(mut text: String) -> String {
    if text.len() > SHOWN {
        text.truncate(text.floor_char_boundary(SHOWN));
        text += "...";
    }
    text
}
