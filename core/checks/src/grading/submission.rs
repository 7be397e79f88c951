//! One student's work, and what is in it once its archives are unpacked.
//!
//! Archives are unpacked into memory, within the submission's limits, so none can write a file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use trap15_files::{
    EntryKind, SCRIPT_EXTENSION, SharedFiles, has_extension, is_hidden_name, is_source, slashed,
};
use trap15_share::{Archive, ArchiveEntry};

use super::downloads::without_saving_marks;
use crate::Script;

const MAX_SIZE: u64 = 256 << 20;
const MAX_ENTRIES: usize = 20_000;
/// Of ZIPs within one another.
const MAX_NESTING: usize = 4;
/// Of a name in an archive, in parts such as the two of `art/ball.png`.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub struct Submission {
    /// That of its folder or file, or the student's in a download from Canvas or Moodle.
    pub name: String,
    pub is_late: bool,
    pub(super) is_from_moodle: bool,
    /// Where its files seem to lie. Nothing need really be there.
    folder: PathBuf,
    /// What holds the other submissions.
    class: PathBuf,
    pub(super) parts: Vec<Part>,
    /// Second names for some of its files.
    pub(super) aliases: Vec<(PathBuf, PathBuf)>,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    /// From the submission's folder.
    pub path: PathBuf,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    /// A file or a folder.
    Disk(PathBuf),
    Packed(Archive, ArchiveEntry),
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Folder,
    /// A file, with its real path.
    Stored(PathBuf),
    Bytes(Arc<[u8]>),
}

/// All that a submission holds, without links, hidden files and scripts.
pub(crate) struct Contents {
    pub folder: PathBuf,
    pub class: PathBuf,
    /// By their absolute paths. Not every folder is listed.
    pub nodes: BTreeMap<PathBuf, Node>,
    pub aliases: Vec<(PathBuf, PathBuf)>,
    /// What the teacher should know of.
    pub notes: Vec<String>,
    size: u64,
    count: usize,
}

impl Part {
    pub fn under(self, folder: &Path) -> Self {
        Self { path: folder.iter().chain(&self.path).collect(), ..self }
    }
}

impl Submission {
    /// A folder, a ZIP or a single file that is graded by itself.
    pub fn at(files: &SharedFiles, path: &Path, script: &Script) -> Result<Self> {
        let path =
            files.canonical(path).with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let parts = vec![Part { path: PathBuf::new(), origin: Origin::Disk(path.clone()) }];
        let above = path.parent().unwrap_or(&path);
        let mut submission = Self::of_entry(name, files.is_folder(&path), parts, above);
        if script.path.starts_with(above) {
            // Its neighbours are the teacher's files, and not a class.
            submission.class = path;
        }
        Ok(submission)
    }

    /// The entry of this name at the top of `class`.
    pub(super) fn of_entry(name: String, is_folder: bool, parts: Vec<Part>, class: &Path) -> Self {
        let (folder, parts) = match is_folder {
            true => (class.join(&name), parts),
            false => (class.into(), parts.into_iter().map(|it| it.under(name.as_ref())).collect()),
        };
        let (class, aliases) = (class.to_owned(), Vec::new());
        Self { name, is_late: false, is_from_moodle: false, folder, class, parts, aliases }
    }

    /// The name for its feedback page, without an extension. Moodle takes a ZIP of pages back if
    /// they are named like its own files.
    pub fn feedback_name(&self) -> String {
        let ending = if self.is_from_moodle { "_assignsubmission_file_feedback" } else { "" };
        format!("{}{ending}", self.name)
    }

    /// The files and folders on disk that it is made of.
    pub fn stored_paths(&self) -> impl Iterator<Item = &Path> {
        self.parts.iter().filter_map(|part| match &part.origin {
            Origin::Disk(path) => Some(&**path),
            Origin::Packed(..) => None,
        })
    }

    pub(super) fn unpack(&self, files: &SharedFiles) -> Result<Contents> {
        let absolute = |path: &Path| self.folder.iter().chain(path).collect::<PathBuf>();
        let mut contents = Contents {
            folder: self.folder.clone(),
            class: self.class.clone(),
            nodes: BTreeMap::from([(self.folder.clone(), Node::Folder)]),
            aliases: self.aliases.iter().map(|(new, old)| (absolute(new), absolute(old))).collect(),
            notes: self.is_late.then(|| "it was handed in late".to_owned()).into_iter().collect(),
            size: 0,
            count: 0,
        };
        for Part { path, origin } in &self.parts {
            match origin {
                Origin::Disk(real) => {
                    ensure!(
                        !files.is_link(real),
                        "it is a symbolic link, and links are not followed"
                    );
                    contents.add_stored(files, absolute(path), real.clone())?;
                }
                Origin::Packed(archive, entry) => {
                    contents.charge(1, entry.size)?;
                    contents.add_file(absolute(path), Node::Bytes(archive.read(entry)?.into()));
                }
            }
        }
        contents.unpack_archives(files)?;
        contents.restore_names();
        Ok(contents)
    }
}

impl Node {
    pub fn read(&self, files: &SharedFiles) -> io::Result<Arc<[u8]>> {
        match self {
            Self::Folder => Err(io::ErrorKind::IsADirectory.into()),
            Self::Stored(path) => files.read_limited(path).map(Arc::from),
            Self::Bytes(bytes) => Ok(bytes.clone()),
        }
    }

    pub fn is_file(&self) -> bool {
        !matches!(self, Self::Folder)
    }
}

impl Contents {
    fn charge(&mut self, count: usize, size: u64) -> Result<()> {
        let (count, size) = (self.count + count, self.size.saturating_add(size));
        ensure!(size <= MAX_SIZE, "it is over the limit of {} MB", MAX_SIZE >> 20);
        ensure!(count <= MAX_ENTRIES, "it has over the limit of {MAX_ENTRIES} files");
        (self.count, self.size) = (count, size);
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, node: Node) {
        if !has_extension(&path, &[SCRIPT_EXTENSION]) {
            self.nodes.insert(path, node);
        }
    }

    /// Links are left out, since one could lead to another submission.
    fn add_stored(&mut self, files: &SharedFiles, path: PathBuf, real: PathBuf) -> Result<()> {
        let mut waiting = vec![(path, real)];
        while let Some((path, real)) = waiting.pop() {
            let name = path.file_name().unwrap_or_default().to_owned();
            let cannot_read = || format!("cannot read {}", name.display());
            let metadata = files.metadata(&real).with_context(cannot_read)?;
            if metadata.kind == EntryKind::Folder {
                self.charge(1, 0)?;
                let entries = files.visible_entries(&real).with_context(cannot_read)?.into_iter();
                waiting.extend(entries.filter(|it| it.kind != EntryKind::Link).map(|entry| {
                    (path.join(entry.path.file_name().unwrap_or_default()), entry.path)
                }));
                self.nodes.insert(path, Node::Folder);
            } else {
                self.charge(1, metadata.len)?;
                self.add_file(path, Node::Stored(real));
            }
        }
        Ok(())
    }

    /// Turns each ZIP into a folder of the same name. One that cannot be unpacked stays as it is,
    /// and fails the submission only if there is nothing else.
    fn unpack_archives(&mut self, files: &SharedFiles) -> Result<()> {
        let is_zip = |path: &Path, node: &Node| node.is_file() && has_extension(path, &["zip"]);
        let zips = self.nodes.iter().filter(|(path, node)| is_zip(path, node));
        let mut waiting: Vec<_> = zips.map(|(path, _)| (path.clone(), 1)).collect();
        while let Some((path, nesting)) = waiting.pop() {
            match self.members_of(files, &path, nesting) {
                Ok(members) => {
                    self.nodes.insert(path, Node::Folder);
                    for (path, node) in members {
                        waiting.extend(is_zip(&path, &node).then(|| (path.clone(), nesting + 1)));
                        self.add_file(path, node);
                    }
                }
                Err(why) => {
                    let note = format!("cannot unpack {}: {why:#}", self.name_of(&path));
                    if self.nodes.values().filter(|node| node.is_file()).nth(1).is_none() {
                        bail!(note);
                    }
                    self.notes.push(note);
                }
            }
        }
        Ok(())
    }

    fn members_of(
        &mut self,
        files: &SharedFiles,
        zip: &Path,
        nesting: usize,
    ) -> Result<BTreeMap<PathBuf, Node>> {
        ensure!(nesting <= MAX_NESTING, "ZIPs lie in one another past the limit of {MAX_NESTING}");
        let (archive, entries) = Archive::open(self.nodes[zip].read(files)?)?;
        let size = entries.iter().fold(0, |size: u64, entry| size.saturating_add(entry.size));
        self.charge(entries.len(), size)?;
        let (mut members, mut has_escaping_name) = (BTreeMap::new(), false);
        for entry in &entries {
            match safe_path(&entry.name) {
                Some(path) if is_clutter(&path) => {}
                Some(path) => {
                    _ = members.insert(zip.join(path), Node::Bytes(archive.read(entry)?.into()));
                }
                None => has_escaping_name = true,
            }
        }
        if has_escaping_name {
            let name = self.name_of(zip);
            self.notes.push(format!("files whose names lead out of {name} were left out"));
        }
        Ok(members)
    }

    /// Gives each source the name that its writer meant, unless another file has a claim to that.
    fn restore_names(&mut self) {
        let mut claims = BTreeMap::<_, Vec<_>>::new();
        for (path, _) in self.nodes.iter().filter(|(_, node)| node.is_file()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let meant = without_saving_marks(&name).map(|name| path.with_file_name(name));
            let meant = meant.filter(|meant| is_source(meant)).unwrap_or_else(|| path.clone());
            let key = meant.as_os_str().to_ascii_lowercase();
            claims.entry(key).or_default().push((path.clone(), meant));
        }
        for claim in claims.into_values() {
            match &claim[..] {
                [(path, meant)] if path == meant || self.nodes.contains_key(meant) => {}
                [(path, meant)] => {
                    let node = self.nodes.remove(path);
                    self.nodes.extend(node.map(|node| (meant.clone(), node)));
                    // Canvas's name for the file leads to the one that it had here.
                    self.aliases.insert(0, (path.clone(), meant.clone()));
                }
                versions => {
                    let names: Vec<_> = versions.iter().map(|it| self.name_of(&it.0)).collect();
                    self.notes
                        .push(format!("{} look like versions of one file", names.join(" and ")));
                }
            }
        }
    }

    fn name_of(&self, path: &Path) -> String {
        slashed(path.strip_prefix(&self.folder).unwrap_or(path))
    }
}

/// A name from an archive as a path that stays under any folder that it is joined to.
pub(super) fn safe_path(name: &str) -> Option<PathBuf> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|it| !matches!(*it, "" | ".")).collect();
    let is_plain = |part: &&str| *part != ".." && !part.contains([':', '\0']);
    ((1..=MAX_DEPTH).contains(&parts.len()) && parts.iter().all(is_plain))
        .then(|| parts.iter().collect())
}

/// Hidden files, and what macOS adds to its archives.
pub(super) fn is_clutter(path: &Path) -> bool {
    path.iter().any(is_hidden_name)
}
