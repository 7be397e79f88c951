//! From a project's files to a program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use trap15_asm::format::{listing, srecord};
use trap15_asm::{
    Address, Assembly, Contents, Diagnostic, ExtraFile, FileId, FileKind, Files, Line, MemoryType,
    Options, Program, Section, Segment, Severity, SourceFile, Span,
};
use trap15_files::Outputs;
use trap15_machine::RawBinary;

use super::converted::FilesWithAssets;
use super::files::BuildFiles;
use super::imported::Importer;
use super::{Format, ImportedInfo, Input, Overlays, Project, text};

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    pub overlays: Overlays,
    /// The format that the program is wanted in. It counts when the dialect has to be guessed.
    pub output_format: Option<Format>,
    pub listing: bool,
    /// Leaves out the symbols and the source map.
    pub bytes_only: bool,
    pub cross_references: bool,
    pub cancel: Option<Arc<AtomicBool>>,
}

#[derive(Clone, Debug)]
pub struct Build {
    pub project: Project,
    /// It may hold errors. For an executable, a PRG or a disk it is empty: see [`Self::file`].
    pub assembly: Arc<Assembly>,
    /// The bytes of a main file that is not a source.
    pub file: Option<Arc<[u8]>>,
    /// The debug information that another toolchain left in that file or beside it.
    pub imported: Option<Arc<ImportedInfo>>,
    /// What [`super::Settings::data`] loads beside the program.
    pub data: Vec<Segment>,
    /// The disks and other files, ROMs aside, that the machine's options name, and the files of
    /// raw tracks, by their real paths.
    pub media: BTreeMap<PathBuf, Arc<[u8]>>,
    /// What the asset rules made, by where it seems to lie.
    pub converted: BTreeMap<PathBuf, Arc<[u8]>>,
    /// Every file that the build read or looked for.
    pub inputs: Vec<Input>,
    /// Binary includes that lie outside the project's root, each of which is also an error of the
    /// assembly. The user allows one by choosing its folder as an include folder.
    pub refused_includes: Vec<PathBuf>,
}

impl Project {
    /// Assembles the main source, or reads the assembled main file. Mistakes in a source are not
    /// an `Err`: they are the assembly's diagnostics.
    pub fn build(&self, options: &BuildOptions) -> Result<Build> {
        let with_assets = FilesWithAssets::new(self, options);
        let files = &with_assets.plain;
        let (mut assembly, file, imported) = match self.format {
            None => {
                let mut assembly = trap15_asm::assemble(
                    &self.main,
                    &self.assembler_options(options),
                    &with_assets,
                );
                assembly.diagnostics.extend(self.dialect_ambiguity(options));
                (assembly, None, None)
            }
            Some(format) => {
                let bytes = files.input(&self.main).with_context(|| cannot_read(&self.main))?;
                let (assembly, imported) = self.load(format, &bytes, files)?;
                (assembly, Some(bytes), imported)
            }
        };
        let (converted, remarks) = with_assets.convert_rest();
        assembly.diagnostics.extend(remarks);
        let mut data = Vec::new();
        for path in &self.settings.data {
            let read = || anyhow::Ok(srecord::read(&files.input(path)?)?);
            data.extend_from_slice(read().with_context(|| cannot_read(path))?.segments());
        }
        let mut media = BTreeMap::new();
        let options = self.chosen_options().filter(|(option, _)| !option.is_rom());
        let tracks = self.settings.disk.tracks.values();
        for path in options.flat_map(|(_, value)| value.paths()).chain(tracks) {
            let bytes = files.input(path).with_context(|| cannot_read(path))?;
            media.insert(self.files.real_path(path), bytes);
        }
        let (assembly, (inputs, refused_includes)) =
            (Arc::new(assembly), with_assets.plain.finish());
        Ok(Build {
            project: self.clone(),
            assembly,
            file,
            imported,
            data,
            media,
            converted,
            inputs,
            refused_includes,
        })
    }

    pub(super) fn assembler_options(&self, options: &BuildOptions) -> Options {
        // Other assemblers are usually run in the root, and seek includes from there.
        let root = Some(self.root.clone()).filter(|root| root != self.folder());
        Options {
            layout: self.target.description().layout,
            cartridge: self.cartridge_type(),
            defines: self.settings.defines.clone(),
            overrides: self.settings.overrides.clone(),
            include_folders: self.settings.include_folders.iter().cloned().chain(root).collect(),
            root: Some(self.root.clone()),
            modules: self.settings.modules.clone(),
            listing: options.listing,
            bytes_only: options.bytes_only,
            cross_references: options.cross_references,
            cancel: options.cancel.clone(),
            ..Options::new(self.dialect)
        }
    }

    fn load(
        &self,
        format: Format,
        bytes: &[u8],
        files: &BuildFiles,
    ) -> Result<(Assembly, Option<Arc<ImportedInfo>>)> {
        let mut importer = Importer::new(self, files);
        let program = match format {
            Format::SRecords => srecord::read(bytes).with_context(|| cannot_read(&self.main))?,
            Format::Elf => importer.load_elf(bytes)?,
            Format::Binary
                if self.target.opens(Format::Crt) && self.cartridge_type().is_chosen() =>
            {
                self.raw_cartridge(bytes)?
            }
            Format::Binary => self.raw_program(bytes)?,
            Format::Executable
            | Format::Adf
            | Format::Prg
            | Format::D64
            | Format::Crt
            | Format::Sid => Program::default(),
        };
        // The listing beside S-records is their source view, and holds the simulator's options.
        let listing_path = self.files.resolve(self.folder(), &format!("{}.L68", self.name()))?;
        if format == Format::SRecords && self.files.exists(&listing_path) {
            let read = || {
                let text =
                    text::decode_any_size(&files.bytes(&listing_path)?, self.encoding())?.0.into();
                anyhow::Ok(listing::read(&listing_path, text, program.clone())?)
            };
            return Ok((
                read().unwrap_or_else(|why| without_listing(program, listing_path, &why)),
                None,
            ));
        }
        importer.search(format, bytes, &program);
        let mut assembly = Assembly { dialect: self.dialect, program, ..Assembly::default() };
        let imported = importer.finish(&mut assembly);
        Ok((assembly, imported))
    }

    /// A raw binary says nothing of its place, so it goes where the machine's programs usually do.
    fn raw_program(&self, bytes: &[u8]) -> Result<Program> {
        let RawBinary { origin, starts_at_origin } = self.target.description().raw_binary;
        let origin = self.settings.origin.or(origin);
        let room = (u64::from(self.target.processor().last_address()) + 1)
            .saturating_sub(origin.unwrap_or(0).into());
        let name = self.main.display();
        anyhow::ensure!(!bytes.is_empty(), "{name} is empty");
        anyhow::ensure!(bytes.len() as u64 <= room, "{name} does not fit in memory");
        let (size, bytes) = (bytes.len() as u32, bytes.to_vec());
        Ok(match origin {
            Some(address) => Program {
                start: starts_at_origin.then_some(Address::absolute(address)),
                ..Program::absolute(vec![Segment { address, bytes }])
            },
            None => {
                let section =
                    Section { memory: MemoryType::Chip, size, bytes, ..Section::default() };
                Program { contents: Contents::Relocatable(vec![section]), ..Program::default() }
            }
        })
    }
}

impl Build {
    /// One that has only what another tool reported: see [`super::BuildCommand`].
    pub fn without_program(project: &Project, assembly: Assembly) -> Self {
        let (file, imported, data, media, converted, inputs, refused_includes) = Default::default();
        let (project, assembly) = (project.clone(), Arc::new(assembly));
        Self { project, assembly, file, imported, data, media, converted, inputs, refused_includes }
    }

    pub fn has_errors(&self) -> bool {
        self.assembly.has_errors()
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.assembly.diagnostics
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.assembly.errors()
    }

    /// The diagnostics as plain text, each with its place.
    pub fn report(&self) -> String {
        self.assembly.report()
    }

    /// The file that a line or a diagnostic lies in.
    pub fn source_file(&self, id: FileId) -> &SourceFile {
        self.assembly.file(id)
    }

    pub fn line_text(&self, line: Line) -> Option<&str> {
        self.assembly.line_text(line)
    }

    pub fn program(&self) -> &Program {
        &self.assembly.program
    }

    /// The addresses of a relocatable program's sections, if they follow each other from its origin.
    pub fn packed_bases(&self) -> Vec<u32> {
        self.program().packed_bases(self.origin())
    }

    /// The files that the source asks to have written, other than the program.
    pub fn extra_files(&self) -> &[ExtraFile] {
        &self.assembly.extra_files
    }

    /// The source files that were assembled, or that its debug information names.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self.assembly.files.iter();
        let imported = self.imported.iter().flat_map(|imported| &imported.sources);
        let found = imported.filter(|source| source.text.is_some()).map(|source| &source.path);
        files.filter(|file| file.kind == FileKind::Source).map(|file| &file.path).chain(found)
    }

    /// The way to write what is made from this build, which never replaces a file that it read.
    pub fn outputs(&self) -> Outputs {
        let Project { files, root, .. } = &self.project;
        let mut outputs = Outputs::new(files.clone());
        outputs.add_project(root);
        let read = self.inputs.iter().filter(|input| input.bytes.is_some());
        let roms = self.project.roms();
        read.map(|input| &input.path).chain(roms).for_each(|path| outputs.add_input(path));
        outputs
    }

    /// The address that [`super::Settings::start`] names, if it was given.
    pub fn chosen_start(&self) -> Result<Option<u32>> {
        let locate = |start: &String| {
            let number = trap15_asm::parse_number(start).map(|value| value as u32);
            let imported = || {
                let mut symbols = self.imported.as_ref()?.info.symbols.iter();
                Some(symbols.find(|symbol| symbol.name == *start)?.address.offset)
            };
            let address =
                number.or_else(|| Some(self.assembly.symbol(start)?.value)).or_else(imported);
            address
                .with_context(|| format!("the start `{start}` is neither an address nor a label"))
        };
        self.project.settings.start.as_ref().map(locate).transpose()
    }
}

fn without_listing(program: Program, path: PathBuf, why: &anyhow::Error) -> Assembly {
    let message = format!("the listing was left aside: {why}");
    let warning = general_diagnostic(Severity::Warning, message);
    let files = vec![SourceFile { path, kind: FileKind::Source, text: "".into() }];
    Assembly { program, files, diagnostics: vec![warning], ..Assembly::default() }
}

/// One that is about no line in particular.
pub(super) fn general_diagnostic(severity: Severity, message: String) -> Diagnostic {
    Diagnostic { severity, span: Span::default(), message, help: None, fix: None, via: Vec::new() }
}

pub(super) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
