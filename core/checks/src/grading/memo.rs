//! What is worked out from the teacher's files once for a whole class.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use trap15_asm::Segment;

use crate::report::Checked;

#[derive(Default)]
pub struct TeacherMemo {
    pub paths: Memo<PathBuf>,
    pub data: Memo<Arc<Data>>,
}

/// What `load_data` puts in memory.
pub struct Data {
    pub segments: Vec<Segment>,
    /// The files that it was made from.
    pub inputs: Vec<PathBuf>,
}

/// Values by a script's path and a name that it gave.
pub struct Memo<T>(Mutex<HashMap<(PathBuf, String), T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    /// Failures are not kept. Two threads may both make a value, so that neither has to wait.
    pub fn get(&self, script: &Path, name: &str, make: impl FnOnce() -> Checked<T>) -> Checked<T> {
        let values = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (script.to_owned(), name.to_owned());
        if let Some(known) = values().get(&key) {
            return Ok(known.clone());
        }
        make().inspect(|value| _ = values().insert(key, value.clone()))
    }
}
