//! Which file a script's `load` means.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use trap15_files::{PROJECT_FILE, has_extension, is_main_source, slashed};
use trap15_project::Input;

use crate::report::Checked;
use crate::{Failure, Script};

/// Finding out which source includes the others takes a build of each.
const MAX_TRIAL_BUILDS: usize = 32;
const ARCHIVES: [&str; 6] = ["zip", "7z", "rar", "tar", "gz", "tgz"];
/// How many files a message lists.
const MAX_LISTED: usize = 8;

/// The files among which a main file is sought.
pub struct Candidates<'a> {
    /// Messages name the files from here.
    pub folder: &'a Path,
    pub files: &'a [PathBuf],
    /// The files that a build of a source reads or looks for.
    pub inputs_of: &'a dyn Fn(&Path) -> Checked<Vec<Input>>,
}

pub struct Choice {
    pub path: PathBuf,
    /// For the teacher, if other files came into question.
    pub note: Option<String>,
}

impl Candidates<'_> {
    /// The file whose path ends with `name`, in any letter case.
    pub fn named(&self, name: &str) -> Checked<Option<Choice>> {
        let wanted: Vec<_> = parts(name).collect();
        self.shallowest(|path| {
            let mut own = self.relative(path).iter().rev();
            wanted.iter().all(|part| own.next().is_some_and(|own| own.eq_ignore_ascii_case(part)))
        })
    }

    /// What a script loads unasked: the source that is named like it, the only source, or the
    /// project file.
    pub fn default_for(&self, script: &Script) -> Checked<Option<Choice>> {
        if let Some(choice) = self.source_with_stem(script.path.file_stem())? {
            return Ok(Some(choice));
        }
        match self.sources().collect::<Vec<_>>()[..] {
            [only] => Ok(Some(Choice { path: only.clone(), note: None })),
            _ => self.named(PROJECT_FILE),
        }
    }

    /// Students name their files as they please, so this is the next best thing to [`Self::named`].
    pub fn substitute(&self, name: Option<&str>, script: &Script) -> Checked<Choice> {
        let file_name = name.and_then(|name| parts(name).next());
        let ways: [&dyn Fn() -> Checked<Option<Choice>>; 5] = [
            &|| file_name.map_or(Ok(None), |name| self.named(name)),
            &|| self.source_with_stem(file_name.and_then(|name| Path::new(name).file_stem())),
            &|| self.default_for(script),
            &|| self.outermost_source(),
            &|| self.source_called_main(),
        ];
        let choice = ways.iter().find_map(|way| way().transpose());
        choice.unwrap_or_else(|| Err(self.not_found(name)))
    }

    /// The one source that no other includes.
    fn outermost_source(&self) -> Checked<Option<Choice>> {
        if self.sources().count() > MAX_TRIAL_BUILDS {
            return Ok(None);
        }
        let mut included = HashSet::new();
        for source in self.sources() {
            let read = (self.inputs_of)(source)?.into_iter().filter(|it| it.bytes.is_some());
            included.extend(read.map(|input| input.path).filter(|input| input != source));
        }
        match self.sources().filter(|it| !included.contains(*it)).collect::<Vec<_>>()[..] {
            [only] => Ok(Some(Choice { path: only.clone(), note: None })),
            _ => Ok(None),
        }
    }

    /// The other programs beside it are probably the student's own tests.
    fn source_called_main(&self) -> Checked<Option<Choice>> {
        Ok(self.source_with_stem(Some("main".as_ref()))?.map(|Choice { path, note }| {
            let taken = || format!("{} was taken for the main file", self.list(&[&path], ""));
            Choice { note: Some(note.unwrap_or_else(taken)), path }
        }))
    }

    /// Whether the builds of all these sources read the same bytes.
    fn are_copies(&self, sources: &[&PathBuf]) -> Checked<bool> {
        if sources.len() > MAX_TRIAL_BUILDS {
            return Ok(false);
        }
        let mut contents = HashSet::new();
        for source in sources {
            let read = (self.inputs_of)(source)?.into_iter().filter_map(|input| input.bytes);
            contents.insert(read.collect::<Vec<_>>());
        }
        Ok(contents.len() == 1 && !contents.contains(&Vec::new()))
    }

    fn not_found(&self, name: Option<&str>) -> Box<Failure> {
        let wanted = name.unwrap_or("source named like the script");
        let sources: Vec<_> = self.sources().collect();
        let archive = self.files.iter().find(|path| has_extension(path, &ARCHIVES));
        let rest = match archive {
            _ if !sources.is_empty() => format!("and it could be {}", self.list(&sources, " or ")),
            Some(archive) => {
                format!(
                    "only the archive {}, which Trap15 cannot unpack",
                    self.list(&[archive], "")
                )
            }
            None => "and no other source".to_owned(),
        };
        Failure::of_script(format!("the submission has no {wanted}, {rest}"))
    }

    fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|path| is_main_source(path))
    }

    fn source_with_stem(&self, stem: Option<&OsStr>) -> Checked<Option<Choice>> {
        self.shallowest(|path| {
            let stems = path.file_stem().zip(stem);
            is_main_source(path) && stems.is_some_and(|(own, stem)| own.eq_ignore_ascii_case(stem))
        })
    }

    /// A deeper file of the same name is probably a backup. Between equals that differ there is no
    /// telling.
    pub fn shallowest(&self, matches: impl Fn(&Path) -> bool) -> Checked<Option<Choice>> {
        let found: Vec<_> = self.files.iter().filter(|path| matches(path)).collect();
        let depth = |path: &&PathBuf| path.components().count();
        let least = found.iter().map(depth).min();
        let (best, deeper): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|path| Some(depth(path)) == least);
        match best[..] {
            [] => Ok(None),
            [path] => {
                let (chosen, others) = (self.list(&best, ""), self.list(&deeper, " or "));
                let note =
                    (!deeper.is_empty()).then(|| format!("{chosen} was taken, not {others}"));
                Ok(Some(Choice { path: path.clone(), note }))
            }
            [path, ..] if self.are_copies(&best)? => {
                let note =
                    format!("{} are the same, and the first was taken", self.list(&best, " and "));
                Ok(Some(Choice { path: path.clone(), note: Some(note) }))
            }
            _ => Err(Failure::of_script(format!(
                "{} are equally likely to be the main file; keep only one",
                self.list(&best, " and ")
            ))),
        }
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.folder).unwrap_or(path)
    }

    fn list(&self, paths: &[&PathBuf], separator: &str) -> String {
        let name = |path: &&PathBuf| slashed(self.relative(path));
        let more = (paths.len() > MAX_LISTED).then(|| format!("{} more", paths.len() - MAX_LISTED));
        paths.iter().take(MAX_LISTED).map(name).chain(more).collect::<Vec<_>>().join(separator)
    }
}

/// The parts of a name as a script writes it, the last first.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
}
