//! The files that exist, as far as one submission can tell: its own, and those that the teacher
//! gives to all.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use trap15_files::{
    Entry, EntryKind, FileSystem, Metadata, OnChange, PROJECT_FILE, SCRIPT_EXTENSION, SharedFiles,
    Watcher, case_folded, has_extension, is_source, slashed,
};

use super::TeacherFiles;
use super::submission::{Contents, Node};
use crate::{Options, Script};

/// How many of a submission's folders get the teacher's files.
const MAX_WORK_FOLDERS: usize = 32;

/// Nothing in it can be changed.
#[derive(Debug)]
pub struct SubmissionView {
    files: SharedFiles,
    folder: PathBuf,
    class: PathBuf,
    /// The submission's files, apart from those that the teacher's replace.
    own_files: Vec<PathBuf>,
    /// Wherever one of the teacher's files has been put.
    teacher_files: BTreeSet<PathBuf>,
    /// Both of those, what the teacher's options name, and every folder above any of them.
    known: BTreeMap<PathBuf, Node>,
    /// Each of those by its path in lower case.
    spellings: HashMap<String, PathBuf>,
    /// The files and folders that the teacher's options name.
    given: Vec<PathBuf>,
    notes: Vec<String>,
    script: Script,
    /// In lower case.
    script_text: String,
}

impl SubmissionView {
    pub fn new(
        files: &SharedFiles,
        contents: &Contents,
        teacher_files: &TeacherFiles,
        script: &Script,
        options: &Options,
    ) -> Result<Self> {
        let named = options.settings.named_paths();
        let mut view = Self {
            files: files.clone(),
            folder: contents.folder.clone(),
            class: contents.class.clone(),
            own_files: Vec::new(),
            teacher_files: BTreeSet::new(),
            known: BTreeMap::new(),
            spellings: HashMap::new(),
            given: named.iter().filter_map(|path| files.canonical(path).ok()).collect(),
            notes: Vec::new(),
            script: script.clone(),
            script_text: script.parts().map(|part| part.text.to_lowercase()).collect(),
        };
        for path in view.given.clone() {
            let node =
                if files.is_folder(&path) { Node::Folder } else { Node::Stored(path.clone()) };
            view.put(path, node);
        }
        // A teacher who grades the assignment's own folder means the starter.
        let secrets = script.assignment.as_ref().filter(|it| !it.is_secret(&contents.folder));
        for (path, node) in &contents.nodes {
            let is_elsewhere =
                secrets.is_some_and(|it| it.root == contents.folder && it.is_secret(path));
            if !is_elsewhere {
                view.put(path.clone(), node.clone());
            }
        }
        let is_own = |path: &&PathBuf| view.known.get(*path).is_some_and(Node::is_file);
        view.own_files = contents.nodes.keys().filter(is_own).cloned().collect();
        view.add_teacher_files(teacher_files);
        for (alias, path) in &contents.aliases {
            if let Some(node) = view.known.get(path).filter(|_| !view.known.contains_key(alias)) {
                view.put(alias.clone(), node.clone());
            }
        }
        Ok(view)
    }

    fn put(&mut self, path: PathBuf, node: Node) {
        for folder in path.ancestors().skip(1) {
            if matches!(self.known.insert(folder.to_owned(), Node::Folder), Some(Node::Folder)) {
                break;
            }
            self.spellings.insert(case_folded(folder), folder.to_owned());
        }
        self.spellings.insert(case_folded(&path), path.clone());
        self.known.insert(path, node);
    }

    /// Nobody can tell yet which folder has the program, so each that has a source gets them.
    fn add_teacher_files(&mut self, teacher_files: &TeacherFiles) {
        let sources = self.own_files.iter().filter(|path| is_source(path));
        let mut folders: Vec<_> = sources.filter_map(|it| Some(it.parent()?.to_owned())).collect();
        let first = folders.first().unwrap_or(&self.folder).clone();
        let holds_all = |top: &&Path| folders.iter().all(|folder| folder.starts_with(top));
        let top = first.ancestors().find(holds_all).unwrap_or(&self.folder).to_owned();
        folders.push(top.clone());
        folders.sort_by_cached_key(|folder| (folder.components().count(), folder.clone()));
        folders.dedup();
        folders.truncate(MAX_WORK_FOLDERS);
        let roots = self.project_roots(&folders, &top);
        folders.extend(roots.iter().cloned());

        let script = self.script.clone();
        // A student who lacks one of the starter's sources has renamed it, or left that part out.
        let is_solution = script.assignment.iter().any(|it| it.solution == self.folder);
        for file in teacher_files.spares().filter(|file| is_solution || !is_source(&file.path)) {
            for name in &file.names {
                if !self.own_files.iter().any(|own| ends_with_name(own, name)) {
                    self.give(name, &file.bytes, &folders);
                }
            }
        }
        for file in teacher_files.for_script(&script) {
            file.names.iter().for_each(|name| self.give(name, &file.bytes, &folders));
        }
        if let Some(assignment) = &script.assignment
            && let Ok(bytes) = self.files.read_limited(&assignment.project_file)
        {
            let notes = self.notes.len();
            self.give(PROJECT_FILE.as_ref(), &bytes.into(), &roots);
            // The student's copy of it always differs.
            self.notes.truncate(notes);
        }
        self.own_files.retain(|path| !self.teacher_files.contains(path));
    }

    /// Where the assignment's project file goes, so that its settings reach the student's main file
    /// wherever that lies. `top` holds all the `folders`.
    fn project_roots(&self, folders: &[PathBuf], top: &Path) -> Vec<PathBuf> {
        let main = self.script.assignment.as_ref().and_then(|it| it.main.as_ref());
        let Some(main) = main.map(|name| written_path(name)) else { return vec![top.to_owned()] };
        let name = Path::new(main.file_name().unwrap_or_default());
        let namesakes: Vec<_> =
            self.own_files.iter().filter(|own| ends_with_name(own, name)).collect();
        let may_hold_main = |folder: &&Path| {
            namesakes.is_empty() || namesakes.iter().any(|own| own.parent() == Some(folder))
        };
        // The root of a main file such as `src/main.X68` is above its folder.
        let inner = main.parent().unwrap_or(&main);
        let root = |folder: &Path| {
            let above = folder.ancestors().nth(inner.iter().count());
            let is_root =
                |it: &&Path| ends_with_name(folder, inner) && it.starts_with(&self.folder);
            above.filter(is_root).unwrap_or(folder).to_owned()
        };
        folders.iter().map(PathBuf::as_path).filter(may_hold_main).chain([top]).map(root).collect()
    }

    /// Puts a file in each of `folders`, and in place of the student's files of the same name.
    fn give(&mut self, name: &Path, bytes: &Arc<[u8]>, folders: &[PathBuf]) {
        let mut places: BTreeSet<_> =
            self.own_files.iter().filter(|path| ends_with_name(path, name)).cloned().collect();
        for own in places.iter().filter(|path| !self.teacher_files.contains(*path)) {
            if !self.known[own].read(&self.files).is_ok_and(|found| found == *bytes) {
                let own = slashed(own.strip_prefix(&self.folder).unwrap_or(own));
                self.notes.push(format!("{own} differs from the teacher's, which was used"));
            }
        }
        places.extend(folders.iter().map(|folder| {
            // The student's `Art` and the teacher's `art` are one folder.
            name.iter().fold(folder.clone(), |folder, part| {
                let path = folder.join(part);
                self.spellings.get(&case_folded(&path)).cloned().unwrap_or(path)
            })
        }));
        for path in places {
            self.put(path.clone(), Node::Bytes(bytes.clone()));
            self.teacher_files.insert(path);
        }
    }

    /// The submission's folder. That of a single file is the class's, with nothing else in it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What holds all the submissions.
    pub fn class(&self) -> &Path {
        &self.class
    }

    pub fn own_files(&self) -> &[PathBuf] {
        &self.own_files
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether the file that a build read is the student's work.
    pub fn is_own(&self, path: &Path) -> bool {
        path.starts_with(&self.folder) && !self.teacher_files.contains(path) && !self.is_given(path)
            || self.own_files.binary_search_by(|own| own.as_path().cmp(path)).is_ok()
    }

    /// Each place where the teacher's file of this name has been put.
    pub fn copies_of(&self, name: &str) -> Vec<PathBuf> {
        let name = written_path(name);
        self.teacher_files.iter().filter(|path| ends_with_name(path, &name)).cloned().collect()
    }

    /// Where `path` leads and what is there, if the submission can see that.
    fn locate(&self, path: &Path) -> io::Result<(PathBuf, Node)> {
        let known = |path: &Path| Some((path.to_owned(), self.known.get(path)?.clone()));
        let given = || {
            let real = self.files.canonical(path).ok()?;
            let node = match self.files.is_folder(&real) {
                true => Node::Folder,
                false => Node::Stored(real.clone()),
            };
            known(&real).or_else(|| self.is_given(&real).then_some((real, node)))
        };
        let found = known(path).or_else(|| known(&without_dots(path))).or_else(given);
        found.ok_or_else(|| ErrorKind::NotFound.into())
    }

    /// An include folder may be as wide as `.`, but that must not lay open the answers.
    fn is_given(&self, real: &Path) -> bool {
        let gives = |given: &PathBuf| {
            let is_inside_class = given.starts_with(&self.class) && *given != self.class;
            real.starts_with(given) && (is_inside_class || !real.starts_with(&self.class))
        };
        self.given.iter().any(gives) && !self.is_secret(real)
    }

    /// Scripts, archives of other work, the teacher's folder, the source that is named like this
    /// script, and the files that it names in quotes.
    fn is_secret(&self, real: &Path) -> bool {
        let name = real.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_quoted = ['"', '`'].into_iter().any(|quote| {
            let is_after = |before| self.script_text.contains(&format!("{before}{name}{quote}"));
            [quote, '/', '\\'].into_iter().any(is_after)
        });
        let is_namesake = real.with_extension(SCRIPT_EXTENSION) == self.script.path;
        let is_beside_script = real.starts_with(self.script.home());
        has_extension(real, &[SCRIPT_EXTENSION, "zip"])
            || self.script.assignment.as_ref().is_some_and(|it| it.is_secret(real))
            || (is_beside_script && (is_quoted || is_namesake) && self.files.is_file(real))
    }
}

impl FileSystem for SubmissionView {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let (kind, len) = match self.locate(path)?.1 {
            Node::Folder => (EntryKind::Folder, 0),
            Node::Bytes(bytes) => (EntryKind::File, bytes.len() as u64),
            Node::Stored(real) => self.files.metadata(&real).map(|it| (it.kind, it.len))?,
        };
        // How an archive was unpacked must not decide whether a submission can write.
        Ok(Metadata { kind, len, read_only: false, modified: 0 })
    }

    fn is_link(&self, _path: &Path) -> bool {
        false
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.locate(path)?.0)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.files.absolute(path)
    }

    /// The search for a project's root stops short of this, and so stays within the submission.
    fn home(&self) -> Option<PathBuf> {
        self.folder.parent().map(Path::to_owned)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let folder = &*self.canonical(folder)?;
        let below = self.known.range(folder.to_owned()..).take_while(|it| it.0.starts_with(folder));
        let children = below.filter(|(path, _)| path.parent() == Some(folder));
        let kind = |node: &Node| if node.is_file() { EntryKind::File } else { EntryKind::Folder };
        let mut entries: Vec<_> =
            children.map(|(path, node)| Entry { path: path.clone(), kind: kind(node) }).collect();
        if self.is_given(folder) {
            let others = self.files.list(folder)?.into_iter();
            entries.extend(others.filter(|entry| {
                !self.known.contains_key(&entry.path) && self.is_given(&entry.path)
            }));
        }
        Ok(entries)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.locate(path)?.1.read(&self.files)?.to_vec())
    }

    fn read_at(&self, path: &Path, position: u64, length: usize) -> io::Result<Vec<u8>> {
        match self.locate(path)?.1 {
            Node::Stored(real) => self.files.read_at(&real, position, length),
            node => Ok(crate::scratch::part_of(&node.read(&self.files)?, position, length)),
        }
    }

    fn write(&self, _path: &Path, _bytes: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn write_at(&self, _path: &Path, _position: u64, _bytes: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn create_new(&self, _path: &Path) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn create_folder(&self, _path: &Path) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn rename(&self, _from: &Path, _to: &Path) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn remove(&self, _path: &Path) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn watch(&self, _on_change: OnChange) -> io::Result<Box<dyn Watcher>> {
        Err(ErrorKind::Unsupported.into())
    }
}

/// A relative name from a script or a project file.
fn written_path(name: &str) -> PathBuf {
    name.replace('\\', "/").trim_start_matches("./").into()
}

/// Whether the last parts of `path` are those of `name`, in any letter case.
fn ends_with_name(path: &Path, name: &Path) -> bool {
    let mut own = path.iter().rev();
    name.iter().rev().all(|part| own.next().is_some_and(|own| own.eq_ignore_ascii_case(part)))
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
