//! Finds included files by the names that Amiga sources give them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::Devpac;
use crate::engine::{Problem, Result};
use crate::motorola::{Cursor, Language, Word};
use crate::{FileId, FileKind};

/// Our own versions of the system includes, with lower-case paths.
static SYSTEM_INCLUDES: Dir = include_dir!("$CARGO_MANIFEST_DIR/include/amiga");

/// How far above the main file the root of a volume is sought.
const LEVELS_UP: usize = 3;
const INCLUDE_FOLDERS: usize = 200;

impl Devpac<'_, '_> {
    pub(super) fn add_include_folders(&mut self, cursor: &mut Cursor) -> Result<()> {
        loop {
            let mut folder = name_or_rest(cursor).text.to_owned();
            if !folder.ends_with([':', '/', '\\']) && !folder.is_empty() {
                folder.push('/');
            }
            let folders = &mut self.module.include_folders;
            if folders.len() == INCLUDE_FOLDERS {
                return Err(Problem::fatal(format!(
                    "there are more include folders than the limit of {INCLUDE_FOLDERS}"
                )));
            }
            if !folders.contains(&folder) {
                folders.push(folder);
            }
            if !cursor.comma() {
                return Ok(());
            }
        }
    }

    pub(super) fn include_source(&mut self, cursor: &mut Cursor) -> Result<()> {
        let name = file_name(cursor)?;
        let file = self.open_source(name).map_err(|problem| problem.at(name.columns))?;
        self.include(file, name.text)
    }

    fn open_source(&mut self, name: Word) -> Result<FileId> {
        let candidates = self.candidates(name.text)?;
        if let Some(path) = self.locate(&candidates)? {
            return self.asm.engine.sources.open(&path);
        }
        if let Some((name, text)) =
            candidates.iter().find_map(|candidate| system_include(candidate))
        {
            return Ok(self.asm.engine.sources.open_built_in(&name, text));
        }
        let path = self.locate_loosely(name, &candidates)?;
        self.asm.engine.sources.open(&path)
    }

    /// Reads our stand-in for amiga.lib.
    pub(super) fn read_library(&mut self) {
        let text = include_str!("../../../include/amiga.lib.i");
        let file = self.asm.engine.sources.open_built_in("amiga.lib", text);
        self.read_file(file);
    }

    /// Reads the file that is named here.
    pub(super) fn open_binary(&mut self, cursor: &mut Cursor) -> Result<Arc<[u8]>> {
        let name = file_name(cursor)?;
        let candidates = self.candidates(name.text)?;
        let path = self
            .locate(&candidates)
            .transpose()
            .unwrap_or_else(|| self.locate_loosely(name, &candidates));
        path.and_then(|path| self.asm.engine.sources.open_binary(&path))
            .map_err(|problem| problem.at(name.columns))
    }

    /// `INCBIN name[,offset[,length]]`.
    pub(super) fn include_binary(&mut self, cursor: &mut Cursor) -> Result<()> {
        let bytes = self.open_binary(cursor)?;
        let offset = if cursor.comma() { self.asm.number(cursor)? } else { 0 };
        let length = if cursor.comma() { self.asm.number(cursor)? } else { 0 };
        let start = usize::try_from(offset).ok().filter(|&start| start <= bytes.len());
        let start = start.ok_or_else(|| {
            Problem::error(format!(
                "the offset {offset} is outside the file's {} bytes",
                bytes.len()
            ))
        })?;
        let end = if length > 0 { bytes.len().min(start + length as usize) } else { bytes.len() };
        self.asm.binary(bytes, start..end)
    }

    /// The name by itself, then in each `INCDIR` folder.
    fn candidates(&mut self, name: &str) -> Result<Vec<String>> {
        let folders = self.module.include_folders.iter().filter(|_| !name.contains(':'));
        let all: Vec<_> = [name.to_owned()]
            .into_iter()
            .chain(folders.map(|folder| [folder, name].concat()))
            .collect();
        self.asm
            .engine
            .budget
            .spend(all.iter().map(|candidate| 512 + 16 * candidate.len()).sum())?;
        Ok(all)
    }

    fn beside(&self) -> Vec<FileId> {
        let current = self.asm.engine.at.line.file;
        let is_elsewhere = current != FileId::MAIN
            && self.asm.engine.sources.file(current).kind == FileKind::Source;
        [FileId::MAIN].into_iter().chain(is_elsewhere.then_some(current)).collect()
    }

    fn locate(&mut self, candidates: &[String]) -> Result<Option<PathBuf>> {
        let beside = self.beside();
        for candidate in candidates {
            let sources = &mut self.asm.engine.sources;
            let found = match candidate.rsplit_once(':') {
                // The volume may be any folder from the project's upwards, or one of its name.
                Some((volume, path)) => {
                    let names = upwards(path)
                        .chain(upwards(&format!("{volume}/{path}")))
                        .collect::<Vec<_>>();
                    names.iter().find_map(|name| sources.locate(name, &beside).ok()?)
                }
                // On the Amiga each leading slash means the parent folder.
                None if candidate.starts_with('/') => {
                    let path = candidate.trim_start_matches('/');
                    let amiga = "../".repeat(candidate.len() - path.len()) + path;
                    [&amiga, candidate]
                        .into_iter()
                        .find_map(|name| sources.locate(name, &beside).ok()?)
                }
                None => sources.locate(candidate, &beside)?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The last resort, for a path that starts at some other working folder or on the author's
    /// own disk: that path or its tail, near the main file.
    fn locate_loosely(&mut self, name: Word, candidates: &[String]) -> Result<PathBuf> {
        let (beside, sources) = (self.beside(), &mut self.asm.engine.sources);
        let on_volumes =
            candidates.iter().filter_map(|candidate| Some(candidate.rsplit_once(':')?.1));
        let relative =
            Some(name.text).filter(|name| name.contains(['/', '\\']) && !name.contains(':'));
        // The path may begin with an earlier name of the main file's own folder.
        let within = relative
            .and_then(|name| tails(name).next())
            .filter(|_| name.text.starts_with(char::is_alphanumeric));
        let mut shortened = (relative.into_iter().chain(on_volumes.flat_map(tails)))
            .flat_map(upwards)
            .chain(within.map(str::to_owned));
        let near = shortened.find_map(|name| sources.locate(&name, &beside).ok()?);
        let path = near.map_or_else(|| self.locate_moved(name, candidates), Ok)?;
        let problem = Problem::warning(format!(
            "there is no such file here, so `{}` is used",
            path.display()
        ));
        self.asm.engine.report(problem.at(name.columns));
        Ok(path)
    }

    /// The folders of the author's disk are often rearranged when its files are archived. So a file
    /// on a volume is also sought by its name in all of the project. The one is taken whose folders
    /// agree best with those written, and then one under the main file's folder.
    fn locate_moved(&mut self, name: Word, candidates: &[String]) -> Result<PathBuf> {
        let engine = &mut *self.asm.engine;
        let on_volumes: Vec<_> = candidates.iter().filter(|path| path.contains(':')).collect();
        if on_volumes.is_empty() {
            return Err(engine.sources.not_found(name.text));
        }
        let files = self.project_files.get_or_insert_with(|| engine.project_files());
        engine.budget.spend(16 * files.len() * on_volumes.len())?;
        let folder = engine.sources.folder(FileId::MAIN);
        let likeness = |file: &Path| {
            let parts = on_volumes.iter().map(|written| common_tail(written, file)).max()?;
            (parts > 0).then(|| (parts, file.starts_with(folder)))
        };
        let mut found: Vec<_> = files.iter().filter_map(|it| Some((likeness(it)?, it))).collect();
        let best = found.iter().map(|&(likeness, _)| likeness).max();
        found.retain(|&(likeness, _)| Some(likeness) == best);
        let found: Vec<_> = found.into_iter().map(|(_, file)| file.clone()).collect();
        let Some((first, others)) = found.split_first() else {
            return Err(engine.sources.not_found(name.text));
        };
        let contents = |path: &PathBuf| engine.sources.host().bytes(path).ok();
        if others.iter().all(|other| contents(other) == contents(first)) {
            return Ok(first.clone());
        }
        let help = format!("write the path of one of these: {}", engine.sources.listed(&found));
        Err(engine.sources.not_found(name.text).help(help))
    }
}

/// How many of its last parts a written path shares with a file's.
fn common_tail(written: &str, file: &Path) -> usize {
    let pairs = written.rsplit(['/', '\\', ':']).zip(file.iter().rev());
    let is_same = |(part, real): &(&str, &OsStr)| {
        let lower = |text: &str| text.to_lowercase();
        real.to_str().is_some_and(|real| real.len() == part.len() && lower(real) == lower(part))
    };
    pairs.take_while(is_same).count()
}

/// As in vasm, a name whose quote is never closed ends with the line.
fn name_or_rest<'t>(cursor: &mut Cursor<'t>) -> Word<'t> {
    let start = cursor.at + 1;
    cursor.text().unwrap_or_else(|_| {
        Cursor { at: cursor.line.trim_ascii_end().len().max(start), ..*cursor }.since(start)
    })
}

fn file_name<'t>(cursor: &mut Cursor<'t>) -> Result<Word<'t>> {
    Some(name_or_rest(cursor))
        .filter(|name| !name.is_empty())
        .ok_or_else(|| cursor.expected("the name of a file"))
}

fn upwards(path: &str) -> impl Iterator<Item = String> {
    (0..=LEVELS_UP).map(move |levels| "../".repeat(levels) + path.trim_start_matches(['/', '\\']))
}

/// The path without its first folder, without its first two, and so on.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices(['/', '\\', ':']).take(16).map(|(at, _)| &path[at + 1..])
}

/// The system include whose path ends this one, and its text.
fn system_include(path: &str) -> Option<(String, &'static str)> {
    let path = path.replace('\\', "/").to_ascii_lowercase();
    [&*path]
        .into_iter()
        .chain(tails(&path))
        .find_map(|tail| Some((tail.to_owned(), SYSTEM_INCLUDES.get_file(tail)?.contents_utf8()?)))
}
