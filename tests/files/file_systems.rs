//! The file system in memory, judged against the disk.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use trap15::native::disk;
use trap15_files::FileSystem;

use crate::folder::Folder;
use crate::tree;

fn contents(files: &dyn FileSystem, top: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let (mut found, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in files.visible_entries(&folder).unwrap() {
            let name = entry.path.strip_prefix(top).unwrap().to_owned();
            found.push((name, files.read_limited(&entry.path).ok()));
            folders.extend(Some(entry.path).filter(|path| files.is_folder(path)));
        }
    }
    found
}

#[test]
#[cfg(unix)]
fn memory_behaves_as_the_disk_does() {
    const NAMES: [&str; 7] = ["a", "b", "a.b", "a/a", "a/b", "b/a", "a/a/b"];
    let (folder, memory) = (Folder::with(&[]), tree(&[]));
    memory.create_folder(Path::new("/top")).unwrap();
    let systems = [(disk(), folder.path("")), (memory, PathBuf::from("/top"))];
    let mut random = fastrand::Rng::with_seed(15);
    for step in 0..1500 {
        let [name, other] = [(); 2].map(|()| NAMES[random.usize(..NAMES.len())]);
        let (operation, position) = (random.u8(..7), random.u64(..6));
        let bytes = vec![random.u8(..); random.usize(1..4)];
        let [on_disk, in_memory] = systems.each_ref().map(|(files, top)| {
            let (path, other) = (top.join(name), top.join(other));
            let outcome = match operation {
                0 => files.write(&path, &bytes).map(|()| vec![]),
                1 => files.write_at(&path, position, &bytes).map(|()| vec![]),
                2 => files.create_new(&path).map(|()| vec![]),
                3 => files.create_folder(&path).map(|()| vec![]),
                4 => files.remove(&path).map(|()| vec![]),
                // Systems differ over moving onto an empty folder.
                5 if !files.is_folder(&other) => files.rename(&path, &other).map(|()| vec![]),
                _ => files.read_at(&path, position, bytes.len()),
            };
            (outcome.ok(), contents(&**files, top))
        });
        assert_eq!(on_disk, in_memory, "step {step}: operation {operation} on {name}, {other}");
    }
}

#[test]
fn a_watcher_in_memory_hears_of_its_files_until_it_is_dropped() {
    let files = tree(&[("/game/main.s", b""), ("/other/main.s", b"")]);
    let (main, (sender, changes)) = (files.real_path(Path::new("/game/main.s")), mpsc::channel());
    let mut watcher = files.watch(Box::new(move |paths| sender.send(paths).unwrap())).unwrap();
    watcher.watch_files(&[&main]);
    files.write(Path::new("/other/main.s"), b"1").unwrap();
    files.write(&main, b"1").unwrap();
    drop(watcher);
    files.write(&main, b"2").unwrap();
    assert_eq!(changes.try_iter().flatten().collect::<Vec<_>>(), [main]);
}

#[test]
#[cfg(unix)]
fn only_a_save_reaches_the_other_hard_links() {
    let folder = Folder::with(&[("main.s", "old text")]);
    let [main, link] = ["main.s", "link"].map(|name| folder.path(name));
    let relink = || std::fs::hard_link(&main, &link).unwrap();
    relink();
    for text in ["a longer text", "short"] {
        disk().save(&main, text.as_bytes()).unwrap();
        assert_eq!(folder.read("link"), text.as_bytes());
    }
    disk().write_at(&link, 0, b"S").unwrap();
    assert_eq!([folder.read("main.s"), folder.read("link")], [b"short", b"Short"]);
    disk().remove(&link).unwrap();
    relink();
    disk().write(&link, b"output").unwrap();
    assert_eq!(folder.read("main.s"), b"short");
    assert_eq!(disk().list(&folder.path("")).unwrap().len(), 2);
}
