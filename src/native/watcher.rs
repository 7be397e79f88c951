//! Tells when files change on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use notify::{Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use trap15_files::{OnChange, Watcher};

/// One save is a burst of events. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(15);
/// A file that is written without pause must not hold back news of the others.
const LONGEST_BURST: Duration = Duration::from_millis(250);
/// macOS allows a program about twenty watches, but those inside a recursive one are free.
const DEPTH: RecursiveMode =
    if cfg!(target_os = "macos") { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };

/// Watches folders, not files, because many editors save by renaming a new file over the old one.
pub(super) struct DiskWatcher {
    inner: RecommendedWatcher,
    folders: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl DiskWatcher {
    pub fn new(mut on_change: OnChange) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel::<notify::Result<Event>>();
        // Leave out the events for opening a file, since every build opens files.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher =
            Self { inner: RecommendedWatcher::new(sender, config)?, folders: Arc::default() };
        let folders = watcher.folders.clone();
        std::thread::spawn(move || {
            while let Ok(first) = events.recv() {
                let start = Instant::now();
                let rest = std::iter::from_fn(|| {
                    (start.elapsed() < LONGEST_BURST).then(|| events.recv_timeout(QUIET).ok())?
                });
                let burst = std::iter::once(first).chain(rest).flatten().collect();
                let paths = folders.lock().map(|all| touched(burst, &all)).unwrap_or_default();
                if !paths.is_empty() {
                    on_change(paths);
                }
            }
        });
        Ok(watcher)
    }
}

impl Watcher for DiskWatcher {
    /// Watches the folders of exactly these files. For a file whose folder is missing, it watches
    /// the nearest one that exists.
    fn watch_files(&mut self, files: &[&Path]) {
        let Ok(mut folders) = self.folders.lock() else { return };
        let parents: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
        let wanted: BTreeSet<PathBuf> = parents
            .into_iter()
            .filter_map(|parent| Some(parent.ancestors().find(|path| path.is_dir())?.to_owned()))
            .collect();
        for folder in folders.difference(&wanted) {
            // This fails only for a folder that is gone, and its watch went with it.
            let _ = self.inner.unwatch(folder);
        }
        // Watch again even what is watched: the folder may have been deleted and made anew.
        *folders = wanted;
        folders.retain(|folder| self.inner.watch(folder, DEPTH).is_ok());
    }
}

fn touched(events: Vec<Event>, folders: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    // A system that has dropped events, as in a large checkout, cannot say which.
    if events.iter().any(Event::need_rescan) {
        return folders.clone();
    }
    let is_watched = |path: &PathBuf| {
        DEPTH == RecursiveMode::NonRecursive
            || path.ancestors().take(2).any(|folder| folders.contains(folder))
    };
    events.into_iter().flat_map(|event| event.paths).filter(is_watched).collect()
}

#[cfg(test)]
mod tests {
    use notify::EventKind;
    use notify::event::Flag;

    use super::*;
    use crate::native::disk;

    #[test]
    fn when_events_were_dropped_every_folder_may_have_changed() {
        let folders = BTreeSet::from(["game", "library"].map(PathBuf::from));
        let save = Event::new(EventKind::Any).add_path("game/main.s".into());
        assert_eq!(touched(vec![save.clone()], &folders), BTreeSet::from(["game/main.s".into()]));
        let overflow = Event::new(EventKind::Other).set_flag(Flag::Rescan);
        assert_eq!(touched(vec![save, overflow], &folders), folders);
    }

    #[test]
    fn each_save_that_renames_a_new_file_over_the_old_is_seen() {
        let folder = tempfile::tempdir().unwrap();
        let main = disk().real_path(folder.path()).join("main.s");
        let (sender, changes) = mpsc::channel();
        let mut watcher = disk().watch(Box::new(move |paths| drop(sender.send(paths)))).unwrap();
        watcher.watch_files(&[&main]);
        for text in ["one", "two"] {
            disk().write(&main, text.as_bytes()).unwrap();
            while !changes.recv_timeout(Duration::from_secs(60)).unwrap().contains(&main) {}
        }
    }
}
