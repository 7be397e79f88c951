//! Tells when files change on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// One save is a burst of events. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(15);
/// A file that is written without pause must not hold back news of the others.
const LONGEST_BURST: Duration = Duration::from_millis(250);

/// Watches folders, not files, because many editors save by renaming a new file over the old one.
pub struct Watcher {
    inner: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    /// `on_change` is called from another thread with the paths that may have changed. Compare
    /// their contents before acting: a save without an edit is reported too.
    pub fn new(
        mut on_change: impl FnMut(BTreeSet<PathBuf>) + Send + 'static,
    ) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel::<notify::Result<notify::Event>>();
        // Merely opening a file is an event too, and a reload opens files.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let inner = RecommendedWatcher::new(sender, config)?;
        std::thread::spawn(move || {
            while let Ok(first) = events.recv() {
                let start = Instant::now();
                let rest = std::iter::from_fn(|| {
                    (start.elapsed() < LONGEST_BURST).then(|| events.recv_timeout(QUIET).ok())?
                });
                let burst = std::iter::once(first).chain(rest).flatten();
                on_change(burst.flat_map(|event| event.paths).collect());
            }
        });
        Ok(Self { inner, folders: BTreeSet::new() })
    }

    /// Watches the folders of exactly these files. For a file whose folder is missing, it watches
    /// the nearest one that exists.
    pub fn watch_files<'a>(&mut self, files: impl IntoIterator<Item = &'a Path>) {
        let parents: BTreeSet<&Path> = files.into_iter().filter_map(Path::parent).collect();
        let wanted: BTreeSet<PathBuf> = parents
            .into_iter()
            .filter_map(|parent| Some(parent.ancestors().find(|path| path.is_dir())?.to_owned()))
            .collect();
        for folder in self.folders.difference(&wanted) {
            // This fails only for a folder that is gone, and its watch went with it.
            let _ = self.inner.unwatch(folder);
        }
        // Watch again even what is watched: the folder may have been deleted and made anew.
        self.folders = wanted;
        self.folders.retain(|folder| self.inner.watch(folder, RecursiveMode::NonRecursive).is_ok());
    }
}
