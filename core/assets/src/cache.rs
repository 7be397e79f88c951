//! Remembers conversions by the content of the files that they read, so that a rebuild after a
//! keystroke converts nothing. The editor's builds and the running program's share it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Converted, Failure, Reader, Recipe};

const MOST_BYTES: usize = 96 << 20;
const MOST_ENTRIES: usize = 2048;

type Outcome = Result<Arc<Converted>, Arc<Failure>>;
type Read = (String, Result<Arc<[u8]>, String>);

struct Entry {
    recipe: Recipe,
    from: String,
    /// In the order in which they were read: each may name the next.
    files: Vec<Read>,
    outcome: Outcome,
    size: usize,
}

/// The most recently used first.
static ENTRIES: Mutex<VecDeque<Arc<Entry>>> = Mutex::new(VecDeque::new());

/// As [`Recipe::convert`]. Every file that the result depends on is read, even if it is remembered.
pub fn convert_cached(recipe: &Recipe, from: &str, read: Reader) -> Outcome {
    let lock = || ENTRIES.lock().unwrap_or_else(PoisonError::into_inner);
    let is_same_job = |entry: &Arc<Entry>| entry.from == from && entry.recipe == *recipe;
    let known = lock().iter().find(|entry| is_same_job(entry)).cloned();
    let current =
        known.filter(|entry| entry.files.iter().all(|(name, bytes)| read(name) == *bytes));
    let is_new = current.is_none();
    let entry = current.unwrap_or_else(|| Arc::new(convert(recipe, from, read)));

    let mut entries = lock();
    if let Some(old) = entries.iter().position(is_same_job) {
        entries.remove(old);
    }
    entries.push_front(entry.clone());
    if is_new {
        let totals = entries.iter().scan(0, |total, entry| {
            *total += entry.size;
            Some(*total)
        });
        let fitting = totals.take_while(|&total| total <= MOST_BYTES).count();
        entries.truncate(fitting.clamp(1, MOST_ENTRIES));
    }
    entry.outcome.clone()
}

fn convert(recipe: &Recipe, from: &str, read: Reader) -> Entry {
    let files = RefCell::new(Vec::<Read>::new());
    let outcome = recipe.convert(from, &|name| {
        let bytes = read(name);
        files.borrow_mut().push((name.to_owned(), bytes.clone()));
        bytes
    });
    let files = files.into_inner();
    let read_size: usize = files.iter().flat_map(|(_, bytes)| bytes).map(|it| it.len()).sum();
    let made_size =
        outcome.as_ref().map_or_else(|failure| 64 * failure.marks.len(), Converted::size);
    let outcome = outcome.map(Arc::new).map_err(Arc::new);
    Entry { recipe: recipe.clone(), from: from.into(), files, outcome, size: read_size + made_size }
}
