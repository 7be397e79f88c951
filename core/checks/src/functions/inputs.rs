//! Making up inputs, and picking text apart with regular expressions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use regex::Regex;
use rhai::{Array, Dynamic, Engine, INT};

use super::{Returned, Shared, define};
use crate::Failure;
use crate::report::Checked;

/// A class is graded with the same few patterns, and compiling one takes longer than a check.
const PATTERNS_KEPT: usize = 256;

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "seed", |harness, seed: INT| {
        harness.reseed(seed.cast_unsigned());
        Ok(())
    });
    define!(engine, shared, "random", |harness, low: INT, high: INT| match low <= high {
        true => Ok(harness.random.between(low, high)),
        false => Err(Failure::of_slip(format!("there is no number from {low} to {high}"))),
    });
    define!(engine, shared, "random_choice", |harness, items: Array| match items.len() as INT {
        0 => Err(Failure::of_slip("an empty array has nothing to choose from")),
        length => Ok(items[harness.random.between(0, length - 1) as usize].clone()),
    });
    define!(engine, shared, "shuffled", |harness, items: Array| {
        let mut items = items;
        for last in (1..items.len()).rev() {
            items.swap(last, harness.random.between(0, last as INT) as usize);
        }
        Ok(items)
    });

    engine.register_fn("matches", |text: &str, pattern: &str| -> Returned<_> {
        Ok(regex(pattern)?.is_match(text))
    });
    engine.register_fn("find_all", |text: &str, pattern: &str| -> Returned<Array> {
        Ok(regex(pattern)?.find_iter(text).map(|found| found.as_str().into()).collect())
    });
    engine.register_fn("captures", |text: &str, pattern: &str| -> Returned<Array> {
        let groups = regex(pattern)?.captures(text);
        let groups = groups.iter().flat_map(|groups| groups.iter());
        Ok(groups
            .map(|group| Dynamic::from(group.map_or("", |it| it.as_str()).to_owned()))
            .collect())
    });
    engine.register_fn("replace_all", |text: &str, pattern: &str, with: &str| -> Returned<_> {
        Ok(regex(pattern)?.replace_all(text, with).into_owned())
    });
}

pub fn regex(pattern: &str) -> Checked<Rc<Regex>> {
    thread_local! {
        static COMPILED: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default();
    }
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(regex) = compiled.get(pattern) {
            return Ok(regex.clone());
        } else if compiled.len() == PATTERNS_KEPT {
            compiled.clear();
        }
        let regex = Regex::new(pattern).map_err(|error| {
            let why = error.to_string();
            let why = why.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Failure::of_slip(format!("`{pattern}` is not a regular expression: {why}"))
        })?;
        Ok(compiled.entry(pattern.to_owned()).or_insert(regex.into()).clone())
    })
}
