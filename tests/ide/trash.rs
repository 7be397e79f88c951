//! The real disk, with a trash of the test's own in place of the user's.

use std::io;
use std::path::{Path, PathBuf};

use trap15::native::disk;
use trap15_files::{Entry, FileSystem, Metadata, OnChange, Watcher};

/// The trash works only while this folder exists.
#[derive(Debug)]
pub struct DiskWithTrash(pub PathBuf);

macro_rules! pass_to_disk {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result {
            disk().$name($($argument),*)
        })*
    };
}

impl FileSystem for DiskWithTrash {
    fn trash(&self, path: &Path) -> io::Result<()> {
        disk().rename(path, &self.0.join(path.file_name().unwrap()))
    }

    pass_to_disk! {
        fn metadata(path: &Path) -> io::Result<Metadata>;
        fn is_link(path: &Path) -> bool;
        fn canonical(path: &Path) -> io::Result<PathBuf>;
        fn absolute(path: &Path) -> PathBuf;
        fn home() -> Option<PathBuf>;
        fn list(folder: &Path) -> io::Result<Vec<Entry>>;
        fn read(path: &Path) -> io::Result<Vec<u8>>;
        fn read_at(path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>>;
        fn write(path: &Path, bytes: &[u8]) -> io::Result<()>;
        fn save(path: &Path, bytes: &[u8]) -> io::Result<()>;
        fn write_at(path: &Path, position: u64, bytes: &[u8]) -> io::Result<()>;
        fn create_new(path: &Path) -> io::Result<()>;
        fn create_folder(path: &Path) -> io::Result<()>;
        fn rename(from: &Path, to: &Path) -> io::Result<()>;
        fn remove(path: &Path) -> io::Result<()>;
        fn watch(on_change: OnChange) -> io::Result<Box<dyn Watcher>>;
    }
}
