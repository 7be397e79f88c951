//! Which of a project's files go with its program, on a disk or in a packed game.

mod mentions;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trap15_asm::FileKind;
use trap15_files::{Entry, EntryKind, FileSystem, FolderAccess};

use crate::Build;
use crate::build::cannot_read;
use mentions::Mention;

/// A program in a home folder must not have the whole disk searched.
const MOST_ENTRIES: usize = 20_000;

pub(crate) struct ShippedFile {
    pub bytes: Vec<u8>,
    /// Its name as the program spells it, if that stands there whole.
    pub spelling: Option<Vec<u8>>,
    pub is_requested: bool,
}

#[derive(Default)]
pub(crate) struct ShippedFiles {
    /// By their paths from the program's folder.
    pub files: BTreeMap<PathBuf, ShippedFile>,
    /// A sentence for each file that the program may need, but that was not taken.
    pub left_out: Vec<String>,
}

impl Build {
    /// The files that the program's names lead to, and a sentence for each that was not taken.
    pub fn shipped_paths(&self) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let ShippedFiles { files, left_out } = ShippedFiles::gather(self, &[])?;
        let paths = files.keys().map(|name| self.project.folder().join(name));
        Ok((paths.filter(|path| !self.converted.contains_key(path)).collect(), left_out))
    }
}

impl ShippedFiles {
    /// The files that the program's names lead to, and those in or under `requested`.
    pub fn gather(build: &Build, requested: &[PathBuf]) -> Result<Self> {
        let (files, folder) = (&*build.project.files, build.project.folder());
        let mut access = FolderAccess::new(build.project.files.clone(), folder);
        let sources = build.assembly.files.iter().filter(|file| file.kind == FileKind::Source);
        access.set_sources(sources.map(|file| &file.path));

        let mut assets = Self::default();
        let parts = build.served_files();
        for path in requested {
            let has_made = assets.add_made(build, path);
            if !has_made || files.list(path).is_ok_and(|entries| !entries.is_empty()) {
                assets.add_requested(files, folder, path)?;
            }
        }
        let (mut names, is_complete) = names_under(files, folder);
        let unwritten = parts.keys().filter(|path| !files.exists(path));
        names.extend(unwritten.filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_owned())));
        names.retain(|name| folder.join(name) != build.project.main);
        for (name, requested) in &mut assets.files {
            if let Some(part) = parts.get(&folder.join(name)) {
                requested.bytes = part.to_vec();
            }
        }
        for (name, mention) in mentions::find(build, &names)? {
            if let Err(why) = assets.add_mentioned(&access, &parts, name, mention) {
                assets.left_out.push(format!("{} was left out: {why}", name.display()));
            }
        }
        if !is_complete {
            let folder = folder.display();
            assets.left_out.push(format!(
                "only the nearest {MOST_ENTRIES} entries of {folder} were searched for the program's files"
            ));
        }
        Ok(assets)
    }

    /// Adds the converted assets that are `path` or seem to lie under it, and says whether any do.
    fn add_made(&mut self, build: &Build, path: &Path) -> bool {
        let (files, folder) = (&build.project.files, build.project.folder());
        let (path, mut has_any) = (files.confine(folder, &files.absolute(path)), false);
        let is_main_part =
            |made: &PathBuf| build.project.asset_rules.iter().any(|it| it.path == *made);
        for (made, bytes) in &build.converted {
            let is_meant =
                |path: &PathBuf| made == path || made.starts_with(path) && is_main_part(made);
            if let Some(name) =
                made.strip_prefix(folder).ok().filter(|_| path.as_ref().is_some_and(is_meant))
            {
                let asset =
                    ShippedFile { bytes: bytes.to_vec(), spelling: None, is_requested: true };
                self.files.insert(name.to_owned(), asset);
                has_any = true;
            }
        }
        has_any
    }

    fn add_requested(&mut self, files: &dyn FileSystem, folder: &Path, path: &Path) -> Result<()> {
        files.metadata(path).with_context(|| cannot_read(path))?;
        // A link keeps its own name, since that is the one that the program uses.
        let absolute = files.absolute(path);
        let path = match absolute.parent().zip(absolute.file_name()) {
            Some((parent, name)) => files.real_path(parent).join(name),
            None => files.real_path(path),
        };
        let mut members = vec![path.clone()];
        if files.is_folder(&path) {
            let (names, is_complete) = names_under(files, &path);
            ensure!(is_complete, "{} has over {MOST_ENTRIES} entries", path.display());
            members = names.iter().filter(|it| !is_hidden(it)).map(|it| path.join(it)).collect();
            ensure!(!members.is_empty(), "{} holds no files but hidden ones", path.display());
        }
        // What lies outside the program's folder goes beside the program.
        let is_inside = path.starts_with(folder);
        let base = if is_inside { folder } else { path.parent().unwrap_or(&path) };
        for member in members {
            ensure!(
                files.confine(base, &member).is_some(),
                "{} is a link that leads out of {}",
                member.display(),
                base.display()
            );
            let bytes = files.read_limited(&member).with_context(|| cannot_read(&member))?;
            let asset = ShippedFile { bytes, spelling: None, is_requested: true };
            self.files.insert(member.strip_prefix(base)?.to_owned(), asset);
        }
        Ok(())
    }

    fn add_mentioned(
        &mut self,
        access: &FolderAccess,
        parts: &BTreeMap<PathBuf, &[u8]>,
        name: &Path,
        mention: Mention,
    ) -> Result<()> {
        const HOW: &str = "if the program opens it, add it with --with";
        if let Some(requested) = self.files.get_mut(name) {
            requested.spelling = mention.into_spelling();
            return Ok(());
        }
        let path = access.reach(&access.folder().join(name))?;
        access.check_unprotected(&path).map_err(|why| anyhow::anyhow!("{why}; {HOW}"))?;
        ensure!(
            mention != Mention::InPassing,
            "the program mentions its name, but not as a path to it; {HOW}"
        );
        let bytes = match parts.get(&path) {
            Some(part) => part.to_vec(),
            None => access.files().read_limited(&path)?,
        };
        let spelling = mention.into_spelling();
        self.files.insert(name.to_owned(), ShippedFile { bytes, spelling, is_requested: false });
        Ok(())
    }
}

/// The paths from `folder` of the files under it, shallowest first, and whether that is all of them.
/// Hidden folders are skipped, and links to folders are followed only within `folder`.
fn names_under(files: &dyn FileSystem, folder: &Path) -> (Vec<PathBuf>, bool) {
    let (mut waiting, mut names, mut seen) = (VecDeque::from([PathBuf::new()]), Vec::new(), 0);
    while let Some(parent) = waiting.pop_front() {
        let mut entries = files.list(&folder.join(&parent)).unwrap_or_default();
        seen += entries.len();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        for Entry { path, kind } in entries {
            let name = parent.join(path.file_name().unwrap_or_default());
            let is_followed = || {
                let is_above = |target: &Path| {
                    path.ancestors().skip(1).any(|above| files.real_path(above) == target)
                };
                files.confine(folder, &path).is_some_and(|target| !is_above(&target))
            };
            match kind {
                EntryKind::File => names.push(name),
                EntryKind::Link if files.is_file(&path) => names.push(name),
                _ if is_hidden(&name) => {}
                EntryKind::Folder => waiting.push_back(name),
                EntryKind::Link if files.is_folder(&path) && is_followed() => {
                    waiting.push_back(name);
                }
                EntryKind::Link | EntryKind::Other => {}
            }
        }
        if seen > MOST_ENTRIES {
            break;
        }
    }
    (names, waiting.is_empty())
}

fn is_hidden(name: &Path) -> bool {
    name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The name by which a 1541 knows a file of the program's folder, if that is not its own: there,
/// `LEVEL1` finds `level1.prg` and `level1.seq`.
pub(crate) fn without_1541_extension(name: &Path) -> Option<PathBuf> {
    trap15_files::has_extension(name, &["prg", "seq"]).then(|| name.with_extension(""))
}
