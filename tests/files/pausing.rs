//! A long build lets a host with one thread do other work.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use trap15_files::{Entry, FileSystem, Metadata, OnChange, SharedFiles, Watcher};

use crate::{build, tree};

#[derive(Debug)]
struct CountingPauses {
    base: SharedFiles,
    pauses: AtomicUsize,
}

macro_rules! pass_to_base {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result {
            self.base.$name($($argument),*)
        })*
    };
}

impl FileSystem for CountingPauses {
    fn pause(&self) {
        self.pauses.fetch_add(1, Ordering::Relaxed);
    }

    pass_to_base! {
        fn metadata(path: &Path) -> io::Result<Metadata>;
        fn is_link(path: &Path) -> bool;
        fn canonical(path: &Path) -> io::Result<PathBuf>;
        fn absolute(path: &Path) -> PathBuf;
        fn home() -> Option<PathBuf>;
        fn list(folder: &Path) -> io::Result<Vec<Entry>>;
        fn read(path: &Path) -> io::Result<Vec<u8>>;
        fn read_at(path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>>;
        fn write(path: &Path, bytes: &[u8]) -> io::Result<()>;
        fn write_at(path: &Path, position: u64, bytes: &[u8]) -> io::Result<()>;
        fn create_new(path: &Path) -> io::Result<()>;
        fn create_folder(path: &Path) -> io::Result<()>;
        fn rename(from: &Path, to: &Path) -> io::Result<()>;
        fn remove(path: &Path) -> io::Result<()>;
        fn watch(on_change: OnChange) -> io::Result<Box<dyn Watcher>>;
    }
}

#[test]
fn a_long_assembly_calls_the_file_systems_pause() {
    let source = b"* = $1000\n!for i, 1, 50000 {\n !byte <i\n}\n";
    let base = tree(&[("/game/main.a", source), ("/game/trap15.toml", b"dialect = 'acme'")]);
    let counting = Arc::new(CountingPauses { base, pauses: AtomicUsize::new(0) });
    let files: SharedFiles = counting.clone();
    build(&files, "/game/main.a");
    assert!(counting.pauses.load(Ordering::Relaxed) > 0);
}
