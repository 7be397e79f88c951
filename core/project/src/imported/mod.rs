//! Programs that another toolchain built: their debug information, from the file or beside it.

mod sources;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use trap15_asm::format::hunk::{self, Executable};
use trap15_asm::format::prg::Prg;
use trap15_asm::{Assembly, FileKind, Files, Program, Severity, SourceFile};
use trap15_files::FileSystem;
use trap15_import::{Elf, Imported, commodore};

use crate::build::{cannot_read, general_diagnostic};
use crate::export::first_on_d64;
use crate::files::BuildFiles;
use crate::{Format, Project, Target, text};

#[derive(Debug)]
pub struct ImportedInfo {
    pub info: Imported,
    /// One for each of the information's files.
    pub sources: Vec<ImportedSource>,
}

#[derive(Debug)]
pub struct ImportedSource {
    /// As the tool recorded it, if the file was not found.
    pub path: PathBuf,
    pub text: Option<Arc<str>>,
}

/// Relocations are kept only for a loader, so an ELF that has them goes to a machine with one.
pub(crate) fn usual_target_of_elf(files: &dyn FileSystem, path: &Path) -> Target {
    let bytes = files.read_limited(path).unwrap_or_default();
    let is_relocatable = Elf::parse(&bytes).is_ok_and(|elf| elf.keeps_relocations());
    let suits =
        |target: &Target| target.opens(Format::Elf) && target.has_loader() == is_relocatable;
    Target::ALL.into_iter().find(suits).unwrap_or(Target::ALL[0])
}

/// Looks for one program's debug information, and notes whatever it has to leave aside.
pub(crate) struct Importer<'a> {
    project: &'a Project,
    files: &'a BuildFiles<'a>,
    found: Option<Imported>,
    warnings: Vec<String>,
}

impl<'a> Importer<'a> {
    pub fn new(project: &'a Project, files: &'a BuildFiles<'a>) -> Self {
        Self { project, files, found: None, warnings: Vec::new() }
    }

    pub fn load_elf(&mut self, bytes: &[u8]) -> Result<Program> {
        let load = || {
            let elf = Elf::parse(bytes)?;
            match self.project.target.has_loader() && elf.keeps_relocations() {
                true => elf.relocatable_program(),
                false => elf.fixed_program(),
            }
        };
        let (program, info) = load().with_context(|| cannot_read(&self.project.main))?;
        self.found = Some(info);
        Ok(program)
    }

    /// A main file that is itself damaged is reported when it is started, and not here.
    pub fn search(&mut self, format: Format, bytes: &[u8], program: &Program) {
        self.found = match format {
            Format::Elf => return,
            Format::SRecords | Format::Binary => self.beside(&["elf"], |_, bytes| {
                Elf::parse(bytes)?.describe_segments(program.segments()).map(Some)
            }),
            Format::Executable => hunk::read(bytes).ok().map(|it| self.for_executable(&it)),
            Format::Adf => {
                trap15_amiga::first_program(bytes).ok().map(|it| self.for_executable(&it))
            }
            Format::Prg => Prg::read(bytes).ok().and_then(|it| self.for_prg(&it)),
            Format::D64 => first_on_d64(bytes).ok().and_then(|it| self.for_prg(&it)),
            // Label files do not say which bank a label is in.
            Format::Crt | Format::Sid => None,
        };
    }

    fn for_executable(&mut self, executable: &Executable) -> Imported {
        self.beside(&["elf"], |_, bytes| Elf::parse(bytes)?.describe_hunks(executable).map(Some))
            .unwrap_or_else(|| trap15_import::hunk::read(executable))
    }

    fn for_prg(&mut self, program: &Prg) -> Option<Imported> {
        let project = self.project;
        let modified = |path: &Path| project.files.metadata(path).ok().map(|it| it.modified);
        self.beside(&commodore::EXTENSIONS, |path, bytes| {
            let text = text::decode_any_size(bytes, project.encoding())?.0;
            commodore::read(&text, program, modified(path) < modified(&project.main))
        })
    }

    /// The first file that `read` accepts, named as `game.EXTENSION` or `game.prg.EXTENSION`.
    fn beside(
        &mut self,
        extensions: &[&str],
        read: impl Fn(&Path, &[u8]) -> Result<Option<Imported>>,
    ) -> Option<Imported> {
        let main = &self.project.main;
        let mut stems = vec![main.file_stem()?, main.file_name()?];
        stems.dedup();
        for (extension, stem) in extensions.iter().flat_map(|it| stems.iter().map(move |s| (it, s)))
        {
            let name = format!("{}.{extension}", stem.display());
            let Ok(path) = self.files.locate(self.project.folder(), &name) else { continue };
            let bytes = self.project.reach(&path).and_then(|()| Ok(self.files.input(&path)?));
            match bytes.and_then(|bytes| read(&path, &bytes)) {
                Ok(None) => {}
                Ok(found) => return found,
                Err(why) => self.warnings.push(format!("{name} was left aside: {why:#}")),
            }
        }
        None
    }

    /// Finds the sources, and adds the warnings to `assembly`, which must have no files yet.
    pub fn finish(mut self, assembly: &mut Assembly) -> Option<Arc<ImportedInfo>> {
        let damage = self.found.as_mut().and_then(|info| info.damage.take());
        self.warnings.extend(damage.map(|why| format!("the source lines were left aside: {why}")));
        let imported = self.found.filter(|info| !info.is_empty()).map(|mut info| {
            let sources = sources::find(self.project, &mut info, &mut self.warnings);
            Arc::new(ImportedInfo { info, sources })
        });
        if !self.warnings.is_empty() {
            let path = self.project.main.clone();
            assembly.files.push(SourceFile { path, kind: FileKind::Binary, text: "".into() });
            let warning = |message| general_diagnostic(Severity::Warning, message);
            assembly.diagnostics.extend(self.warnings.into_iter().map(warning));
        }
        imported
    }
}

impl Project {
    /// A file that is only found beside the program may not be a link to one outside the project.
    fn reach(&self, path: &Path) -> Result<()> {
        self.files.confine(&self.root, path).map(drop).context("it is outside the project's folder")
    }
}
