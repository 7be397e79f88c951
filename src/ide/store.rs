//! What the IDE keeps between runs, as JSON files in the user's data folder. Nothing is kept in a
//! project, so a project that arrives from someone else cannot grant itself a permission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use std::{fs, io};

use crate::native::disk;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest, Sha256};

/// Every field has a name and a default, so that a release can read the files of any other. The
/// version is for a change that this does not cover.
const FORMAT_VERSION: u32 = 1;

/// How long a change waits for others to be written with, and so the most that a kill can lose.
const GATHERING: Duration = Duration::from_millis(250);

/// How long after a failure, such as a full disk, the writing is tried again.
const RETRY_AFTER: Duration = Duration::from_secs(1);

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// Makes a file's bytes, on the writer's thread. `None` removes the file.
type Content = Option<Box<dyn Fn() -> serde_json::Result<Vec<u8>> + Send>>;
type Change = (PathBuf, Content);

/// Writes on a thread of its own, so that typing never waits for the disk.
pub struct Store {
    folder: PathBuf,
    writer: Option<(Sender<Change>, JoinHandle<()>)>,
    failure: Arc<Mutex<Option<String>>>,
}

impl Store {
    /// `wake` is called when [`Self::failure`] changes.
    pub fn new(folder: PathBuf, wake: impl Fn() + Send + 'static) -> Self {
        let ((sender, changes), failure) = (mpsc::channel(), Arc::<Mutex<_>>::default());
        let shared = failure.clone();
        let thread = std::thread::spawn(move || {
            let (mut pending, mut is_open) = (BTreeMap::new(), true);
            while is_open {
                is_open = gather(&changes, &mut pending);
                let now = write_all(&mut pending);
                if shared
                    .lock()
                    .is_ok_and(|mut old| std::mem::replace(&mut *old, now.clone()) != now)
                {
                    wake();
                }
            }
        });
        Self { folder, writer: Some((sender, thread)), failure }
    }

    /// `None` if the file is missing or damaged. A damaged one is set aside, not overwritten.
    pub fn load<T: DeserializeOwned>(&self, name: &Path) -> Option<T> {
        let path = self.folder.join(name);
        let content = serde_json::from_slice(&fs::read(&path).ok()?).ok();
        if content.is_none() {
            let _ = fs::rename(&path, path.with_extension("damaged"));
        }
        content
    }

    pub fn load_all<T: DeserializeOwned>(&self, kind: &str) -> Vec<T> {
        let files = fs::read_dir(self.folder.join(kind)).into_iter().flatten().flatten();
        let paths =
            files.map(|file| file.path()).filter(|p| trap15_files::has_extension(p, &["json"]));
        paths.filter_map(|path| self.load(&path)).collect()
    }

    pub fn save(&self, name: &Path, content: impl Serialize + Send + 'static) {
        let file = Versioned { version: FORMAT_VERSION, content };
        self.send(name, Some(Box::new(move || serde_json::to_vec_pretty(&file))));
    }

    pub fn remove(&self, name: &Path) {
        self.send(name, None);
    }

    fn send(&self, name: &Path, content: Content) {
        if let Some((sender, _)) = &self.writer {
            let _ = sender.send((self.folder.join(name), content));
        }
    }

    /// Why something has not been written yet, for as long as that is so.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().ok()?.clone()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

/// Waits until there is something to write, and says whether more can come.
fn gather(changes: &Receiver<Change>, pending: &mut BTreeMap<PathBuf, Content>) -> bool {
    match changes.recv_timeout(if pending.is_empty() { Duration::MAX } else { RETRY_AFTER }) {
        Ok(first) => {
            let deadline = Instant::now() + GATHERING;
            let left = || deadline.checked_duration_since(Instant::now());
            let more = std::iter::from_fn(|| changes.recv_timeout(left()?).ok());
            pending.extend([first].into_iter().chain(more));
            true
        }
        Err(error) => error == RecvTimeoutError::Timeout,
    }
}

/// Leaves what fails in `pending`, and gives the reason. Removals come last, so that a text whose
/// file was renamed is never without a copy.
fn write_all(pending: &mut BTreeMap<PathBuf, Content>) -> Option<String> {
    let mut failure = None;
    for is_removal in [false, true] {
        pending.retain(|path, content| {
            content.is_none() != is_removal || {
                let written = write(path, content);
                let reason =
                    |error| format!("{}: {error}", path.parent().unwrap_or(path).display());
                written.map_err(|error| failure = Some(reason(error))).is_err()
            }
        });
    }
    failure
}

fn write(path: &Path, content: &Content) -> io::Result<()> {
    match content {
        Some(content) => {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            disk().save(path, &content()?)
        }
        None if path.exists() => fs::remove_file(path),
        None => Ok(()),
    }
}

/// The name of the file of some `kind` that is about `subject`.
pub fn name_for(kind: &str, subject: &Path) -> PathBuf {
    Path::new(kind).join(fingerprint(subject.as_os_str().as_encoded_bytes()) + ".json")
}

pub fn fingerprint(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// For a field whose loss should not cost the rest of its file, such as a layout that names a
/// pane of a later release.
pub fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(serde_json::Value::deserialize(deserializer)?).unwrap_or_default())
}
