//! Finds the modules that export what a program lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{Directive, Naming, OPERATIONS, Operation};
use super::{Devpac, RULES};
use crate::engine::{Engine, Result};
use crate::format::hunk::object;
use crate::has_extension;
use crate::motorola::{Cursor, Head, MissingName};
use crate::{FileId, Layout, Options};

const SOURCE_EXTENSIONS: [&str; 2] = ["s", "asm"];
const OBJECT_EXTENSIONS: [&str; 3] = ["o", "obj", "lib"];
/// How many files of each [`Reach`] are examined, the nearest first.
const MOST_CANDIDATES: usize = 2000;

/// What is linked with the main file.
#[derive(Default)]
pub struct Links {
    /// Those that were found, beyond those that the options name.
    pub modules: BTreeSet<PathBuf>,
    /// The names that are taken from our stand-in for amiga.lib.
    pub library_names: BTreeSet<String>,
    /// For each name that several files export, a list of them.
    pub rival_exporters: FxHashMap<String, String>,
}

/// How far from the main file a module is sought. The nearest that exports a name is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    MainFolder,
    Subfolders,
    /// A project may hold several programs, so this is only for names that are declared.
    Project,
}

/// How well a file serves as the exporter of a name, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exporter {
    Source,
    /// A source that includes the definition, as a test program for a module might.
    Includer,
    Object,
}

type Exports = FxHashMap<String, Exporter>;

/// Keeps what it learns of files, since each module that it finds may lack further names.
#[derive(Default)]
pub struct ModuleSearch {
    pub links: Links,
    candidates: BTreeMap<Reach, Vec<Candidate>>,
    library: Option<FxHashSet<String>>,
}

struct Candidate {
    path: PathBuf,
    /// All that a source spells like a name, until it has been assembled. Most sources have
    /// nothing that is wanted, and this spares assembling them.
    words: FxHashSet<String>,
    exports: Option<Exports>,
}

impl ModuleSearch {
    /// Adds to the links. Returns whether the program must be assembled again.
    pub fn resolve(&mut self, mut missing: Vec<MissingName>, engine: &mut Engine) -> Result<bool> {
        let count = |links: &Links| links.modules.len() + links.library_names.len();
        let linked_before = count(&self.links);
        missing.retain(|missing| !self.take_from_library(&missing.name, engine));
        let mut rivals = FxHashMap::default();
        for reach in [Reach::MainFolder, Reach::Subfolders, Reach::Project] {
            missing.retain(|missing| missing.is_declared || reach != Reach::Project);
            let mut elsewhere = Vec::new();
            for wanted in missing {
                match &self.exporters(&wanted.name, reach, engine)?[..] {
                    [] => elsewhere.push(wanted),
                    [only] => _ = self.links.modules.insert(only.clone()),
                    several => _ = rivals.insert(wanted.name, engine.sources.listed(several)),
                }
            }
            missing = elsewhere;
        }
        // A module that is linked for another name may yet settle a rivalry.
        let is_settled = count(&self.links) == linked_before;
        let has_new_rivals =
            is_settled && rivals.keys().any(|name| !self.links.rival_exporters.contains_key(name));
        if has_new_rivals {
            self.links.rival_exporters.extend(rivals);
        }
        Ok(!is_settled || has_new_rivals)
    }

    fn take_from_library(&mut self, name: &str, engine: &mut Engine) -> bool {
        let has_it = name.starts_with('_')
            && self.library.get_or_insert_with(|| library_names(engine)).contains(name);
        self.links.library_names.extend(has_it.then(|| name.to_owned()));
        has_it
    }

    /// The best files within this reach that export the name.
    fn exporters(&mut self, name: &str, reach: Reach, engine: &mut Engine) -> Result<Vec<PathBuf>> {
        let candidates = self.candidates.entry(reach).or_insert_with(|| candidates(reach, engine));
        let mut found = Vec::new();
        for Candidate { path, words, exports } in candidates {
            engine.budget.spend(8)?;
            if exports.is_none() && words.contains(name) {
                *exports = Some(source_exports(path, engine));
            }
            let exporter = exports.as_ref().and_then(|exports| exports.get(name));
            // A file that has been read is part of the program already.
            if let Some(&exporter) = exporter.filter(|_| engine.sources.id_of(path).is_none()) {
                found.push((exporter, path.clone()));
            }
        }
        let best = found.iter().map(|&(exporter, _)| exporter).min();
        found.retain(|&(exporter, _)| Some(exporter) == best);
        Ok(found.into_iter().map(|(_, path)| path).collect())
    }
}

pub fn is_object(path: &Path) -> bool {
    has_extension(path, &OBJECT_EXTENSIONS)
}

fn candidates(reach: Reach, engine: &Engine) -> Vec<Candidate> {
    let (host, main) = (engine.sources.host(), &engine.sources.file(FileId::MAIN).path);
    let folder = engine.sources.folder(FileId::MAIN);
    let files = match reach {
        Reach::MainFolder => host.files_under(folder, 0),
        Reach::Subfolders => host.files_under(folder, 1),
        Reach::Project => engine.project_files(),
    };
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_ascii_lowercase();
    let is_source = |path: &&PathBuf| has_extension(path, &SOURCE_EXTENSIONS);
    let source_stems: FxHashSet<_> = files.iter().filter(is_source).map(|it| stem(it)).collect();
    // What another toolchain has left behind may be stale: the objects of sources that are here,
    // and all in the folder that holds the main file's own object.
    let own_objects = files.iter().filter(|path| is_object(path) && stem(path) == stem(main));
    let output_folders: Vec<_> =
        own_objects.filter_map(|path| path.parent()).filter(|&it| it != folder).collect();
    let is_leftover = |path: &Path| {
        source_stems.contains(&stem(path))
            || path.parent().is_some_and(|parent| output_folders.contains(&parent))
    };
    let examine = |path: &PathBuf| {
        let (words, exports) = if is_object(path) {
            (FxHashSet::default(), Some(object_exports(&host.bytes(path).ok()?)))
        } else {
            let text = host.text(path).ok()?.text;
            let is_in_name = |it: char| it.is_alphanumeric() || "_@$.".contains(it);
            (text.split(|it| !is_in_name(it)).map(str::to_owned).collect(), None)
        };
        Some(Candidate { path: path.clone(), words, exports })
    };
    let is_new = |path: &&PathBuf| {
        *path != main && (reach == Reach::MainFolder || path.parent() != Some(folder))
    };
    let modules = files.iter().filter(|it| is_source(it) || is_object(it) && !is_leftover(it));
    modules.filter(is_new).take(MOST_CANDIDATES).filter_map(examine).collect()
}

fn object_exports(bytes: &[u8]) -> Exports {
    let hunks = object::read(bytes).unwrap_or_default().into_iter().flat_map(|unit| unit.hunks);
    hunks.flat_map(|hunk| hunk.exports).map(|export| (export.name, Exporter::Object)).collect()
}

/// Reads a source as the assembler does, so that macros, conditions and includes count.
fn source_exports(path: &Path, engine: &mut Engine) -> Exports {
    in_trial(path, engine, |reader| {
        reader.read_module(FileId::MAIN);
        let kind = |file| match file {
            Some(FileId::MAIN) => Exporter::Source,
            _ => Exporter::Includer,
        };
        reader.asm.exported_names().map(|(name, file)| (name.to_owned(), kind(file))).collect()
    })
}

fn library_names(engine: &mut Engine) -> FxHashSet<String> {
    let main = engine.sources.file(FileId::MAIN).path.clone();
    in_trial(&main, engine, |reader| {
        reader.read_library();
        reader.asm.symbols.defined_names().map(str::to_owned).collect()
    })
}

/// Works with an assembler of its own, whose files and errors are not the program's.
fn in_trial<T>(main: &Path, engine: &mut Engine, work: impl FnOnce(&mut Devpac) -> T) -> T {
    let options = Options { listing: false, cross_references: false, ..engine.options.clone() };
    let mut trial = Engine::new(&options, engine.sources.host());
    // A file that cannot be read counts as empty.
    let _ = trial.sources.open_main(main);
    trial.budget = engine.budget.clone();
    let found = work(&mut Devpac::new(&mut trial, Layout::Absolute, false));
    engine.budget.catch_up_with(&trial.budget);
    found
}

/// Whether a source has a line that offers a name to other modules, as a main file seldom does.
pub fn exports_names(text: &str) -> bool {
    text.lines().filter_map(|line| Head::parse(&mut Cursor::new(line), &RULES).ok()).any(|head| {
        let directive = OPERATIONS.get(head.operation.text).and_then(Operation::directive);
        let shares = directive == Some(Directive::Name(Naming::Share));
        head.colons == 2
            || shares && !["xref", "nref", "extrn"].iter().any(|it| head.operation.is(it))
    })
}
