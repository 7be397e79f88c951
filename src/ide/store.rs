//! What the IDE keeps between runs, as JSON files in the user's data folder. Nothing is kept in a
//! project, so a project that arrives from someone else cannot grant itself a permission.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use trap15_files::{FileSystem, SharedFiles, has_extension};

use super::host::{NextStep, SharedHost};

/// Every field has a name and a default, so that a release can read the files of any other. The
/// version is for a change that this does not cover.
const FORMAT_VERSION: u32 = 1;

/// How long a change waits for others to be written with, and so the most that a kill can lose.
const WRITE_DELAY: Duration = Duration::from_millis(250);

/// How long after a failure, such as a full disk, the writing is tried again.
const RETRY_AFTER: Duration = Duration::from_secs(1);

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

enum Change {
    /// The bytes are made in the background.
    Write(Box<dyn Fn() -> serde_json::Result<Vec<u8>> + Send>),
    /// Edits of whatever the file holds when it is written.
    Update(Vec<Edit>),
    Remove,
}

type Edit = Box<dyn Fn(&mut Map<String, Value>) + Send>;

impl Change {
    /// What has to be done for `earlier` and then this.
    fn after(self, earlier: Option<Self>) -> Self {
        match (earlier, self) {
            (Some(Self::Update(first)), Self::Update(next)) => {
                Self::Update(first.into_iter().chain(next).collect())
            }
            (_, latest) => latest,
        }
    }
}

/// Writes in the background, so that typing never waits for the disk.
pub struct Store {
    host: SharedHost,
    writer: Arc<Writer>,
}

struct Writer {
    files: SharedFiles,
    queue: Mutex<Queue>,
    /// Held while a batch is written, so that an older batch cannot overtake a newer one.
    writing: Mutex<()>,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct Queue {
    changes: BTreeMap<PathBuf, Change>,
    /// Whether a job is there to write the changes.
    has_job: bool,
    failure: Option<String>,
}

impl Store {
    pub fn new(host: SharedHost) -> Self {
        let (files, wake) = (host.files().clone(), host.waker());
        let writer = Writer { files, queue: Mutex::default(), writing: Mutex::default(), wake };
        Self { host, writer: Arc::new(writer) }
    }

    fn path_of(&self, name: &Path) -> PathBuf {
        self.host.folders().data.join(name)
    }

    /// See [`read`].
    pub fn load<T: DeserializeOwned>(&self, name: &Path) -> Option<T> {
        read(&*self.writer.files, &self.path_of(name))
    }

    /// The names of the files of one kind.
    pub fn names(&self, kind: &str) -> Vec<PathBuf> {
        let entries = self.writer.files.list(&self.path_of(kind.as_ref())).unwrap_or_default();
        let stored = entries.iter().filter(|entry| has_extension(&entry.path, &["json"]));
        stored.filter_map(|entry| Some(Path::new(kind).join(entry.path.file_name()?))).collect()
    }

    /// As [`name_for`], for a file that belongs to this window.
    pub fn own_name(&self, kind: &str, subject: &Path) -> PathBuf {
        name_for(kind, subject).with_extension(format!("{}.json", self.host.window_name()))
    }

    /// The names of the files of one kind whose window has gone.
    pub fn abandoned(&self, kind: &str) -> Vec<PathBuf> {
        let is_abandoned = |name: &PathBuf| {
            let window = name.file_stem().map(Path::new).and_then(Path::extension);
            !window.is_some_and(|window| self.host.is_window_open(&window.to_string_lossy()))
        };
        self.names(kind).into_iter().filter(is_abandoned).collect()
    }

    /// At once, and not in the background.
    pub fn rename(&self, old: &Path, new: &Path) -> io::Result<()> {
        self.writer.files.rename(&self.path_of(old), &self.path_of(new))
    }

    pub fn save(&self, name: &Path, content: impl Serialize + Send + 'static) {
        let file = Versioned { version: FORMAT_VERSION, content };
        self.enqueue(name, Change::Write(Box::new(move || serde_json::to_vec_pretty(&file))));
    }

    /// For a file that other windows write too.
    pub fn update(&self, name: &Path, edit: impl Fn(&mut Map<String, Value>) + Send + 'static) {
        self.enqueue(name, Change::Update(vec![Box::new(edit)]));
    }

    pub fn remove(&self, name: &Path) {
        self.enqueue(name, Change::Remove);
    }

    fn enqueue(&self, name: &Path, change: Change) {
        let mut queue = self.writer.queue();
        let path = self.path_of(name);
        let change = change.after(queue.changes.remove(&path));
        queue.changes.insert(path, change);
        if std::mem::replace(&mut queue.has_job, true) {
            return;
        }
        drop(queue);
        // The job ends once the store is dropped, since dropping it writes whatever is left.
        let (writer, mut has_waited) = (Arc::downgrade(&self.writer), false);
        self.host.spawn(Box::new(move || match std::mem::replace(&mut has_waited, true) {
            false => NextStep::After(WRITE_DELAY),
            true => writer.upgrade().map_or(NextStep::Done, |writer| writer.step()),
        }));
    }

    /// Writes all that is waiting now, so that it can be loaded.
    pub fn flush(&self) {
        self.writer.write_batch();
    }

    /// Why something has not been written yet, for as long as that is so.
    pub fn failure(&self) -> Option<String> {
        self.writer.queue().failure.clone()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Writer {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn step(&self) -> NextStep {
        self.write_batch();
        let mut queue = self.queue();
        queue.has_job = !queue.changes.is_empty();
        match (queue.has_job, &queue.failure) {
            (false, _) => NextStep::Done,
            (true, None) => NextStep::After(WRITE_DELAY),
            (true, Some(_)) => NextStep::After(RETRY_AFTER),
        }
    }

    /// What fails goes back in the queue, unless something newer has taken its place.
    fn write_batch(&self) {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let mut batch = Vec::from_iter(std::mem::take(&mut self.queue().changes));
        // Removals come last, so that a text whose file was renamed is never without a copy.
        batch.sort_by_key(|(_, change)| matches!(change, Change::Remove));
        let mut failure = None;
        for (path, change) in batch {
            if let Err(error) = self.apply(&path, &change) {
                failure = Some(format!("{}: {error}", path.parent().unwrap_or(&path).display()));
                let changes = &mut self.queue().changes;
                let change = match changes.remove(&path) {
                    Some(newer) => newer.after(Some(change)),
                    None => change,
                };
                changes.insert(path, change);
            }
        }
        if std::mem::replace(&mut self.queue().failure, failure.clone()) != failure {
            (self.wake)();
        }
    }

    fn apply(&self, path: &Path, change: &Change) -> io::Result<()> {
        let write = |bytes: &[u8]| {
            self.files.create_folder(path.parent().unwrap_or(path))?;
            self.files.save(path, bytes)
        };
        match change {
            Change::Write(bytes) => write(&bytes()?),
            Change::Update(edits) => {
                let mut fields: Map<_, _> = read(&*self.files, path).unwrap_or_default();
                edits.iter().for_each(|edit| edit(&mut fields));
                fields.entry("version").or_insert(FORMAT_VERSION.into());
                write(&serde_json::to_vec_pretty(&fields)?)
            }
            Change::Remove if self.files.exists(path) => self.files.remove(path),
            Change::Remove => Ok(()),
        }
    }
}

/// `None` if the file is missing or damaged. A damaged one is set aside, not overwritten.
pub fn read<T: DeserializeOwned>(files: &dyn FileSystem, path: &Path) -> Option<T> {
    let content = serde_json::from_slice(&files.read(path).ok()?).ok();
    if content.is_none() {
        let _ = files.rename(path, &path.with_extension("damaged"));
    }
    content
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
