//! A built program as a file of each format.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use trap15_asm::format::crt::Cartridge;
use trap15_asm::format::prg::Prg;
use trap15_asm::format::sid::Tune;
use trap15_asm::format::{adf, binary, d64, hunk, listing, srecord};
use trap15_asm::{Address, Contents, OutputFile, Program, Segment};

use super::{Build, Format};

/// Where a boot block's code begins, after its name, checksum and root block.
const BOOT_CODE_OFFSET: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// Files and folders for a disk, beside those that the program and the project file name.
    pub with: Vec<PathBuf>,
    /// It wins over the project file's.
    pub disk_name: Option<String>,
    /// Whether the program is to unpack itself.
    pub crunch: bool,
}

/// A file made from a build.
#[derive(Clone, Debug, Default)]
pub struct Export {
    pub bytes: Vec<u8>,
    /// The names of the files on a disk that was made, for the user to see before sharing it.
    pub contents: Vec<String>,
    /// A sentence for each file that the program may need, but that the disk lacks.
    pub left_out: Vec<String>,
}

impl Build {
    /// The format of the output that the source names, or else the target's usual one.
    pub fn usual_format(&self) -> Format {
        let Program { output, cartridge, .. } = &self.assembly.program;
        let names_crt =
            |named: &OutputFile| Format::from_extension(named.name.as_ref()) == Some(Format::Crt);
        match output.as_ref().map(|named| named.format.as_deref()) {
            _ if cartridge.is_some() && output.as_ref().is_none_or(names_crt) => Format::Crt,
            None => self.project.target.formats()[0],
            Some(Some("cbm")) => Format::Prg,
            Some(Some("d64")) => Format::D64,
            Some(_) => Format::Binary,
        }
    }

    pub fn export(&self, format: Format) -> Result<Vec<u8>> {
        Ok(self.export_with(format, &ExportOptions::default())?.bytes)
    }

    /// A disk also gets the files that the program names.
    pub fn export_with(&self, format: Format, options: &ExportOptions) -> Result<Export> {
        let project = &self.project;
        let (extension, title) = (format.extension(), project.target.title());
        ensure!(project.target.opens(format), "the {title} has no .{extension} files");
        ensure!(!self.assembly.has_errors(), "the source has errors");
        ensure!(
            project.format.is_some() || self.has_bytes(),
            "the source produces no code or data"
        );
        let unchanged = self.file.as_ref().filter(|_| project.format == Some(format));
        let mut left_out = Vec::new();
        let mut bytes = match (unchanged, format) {
            (Some(file), _) => file.to_vec(),
            (None, Format::Elf) => bail!("ELF files are read, but not written"),
            (None, Format::Sid) => bail!("tunes are played, but not written"),
            (None, _) if project.format == Some(Format::Crt) && format != Format::Binary => {
                bail!("a cartridge's program runs only from its ROM")
            }
            (None, _) if project.format == Some(Format::Sid) && format != Format::Binary => {
                bail!("a tune is no program; include it in one that calls it")
            }
            (None, Format::Binary) if project.format == Some(Format::Crt) => {
                Cartridge::read(self.file.as_deref().unwrap_or_default())?.rom
            }
            (None, Format::Crt) => {
                let export = self.cartridge()?;
                left_out = export.left_out;
                export.bytes
            }
            (None, Format::Adf) => return self.amiga_disk(options),
            (None, Format::D64) => return self.c64_disk(options),
            (None, Format::SRecords) => srecord::write(&*self.absolute_program()?),
            (None, Format::Binary) => self.raw_image(None)?,
            (None, Format::Executable) => {
                let sections = self.assembly.program.sections();
                ensure!(!sections.is_empty(), "an executable needs code that is not placed by ORG");
                hunk::write(sections)
            }
            (None, Format::Prg) => {
                let start = binary::extent(self.absolute_program()?.segments()).start;
                let load_address = u16::try_from(start).context("the program lies above $FFFF")?;
                Prg { load_address, data: self.raw_image(None)? }.write()
            }
        };
        ensure!(
            options.with.is_empty() && options.disk_name.is_none(),
            "further files and a name can be given only to a disk that is made anew"
        );
        if options.crunch {
            bytes = self.crunch(format, &bytes).context("it cannot be crunched")?;
        }
        Ok(Export { bytes, left_out, ..Export::default() })
    }

    fn has_bytes(&self) -> bool {
        let program = &self.assembly.program;
        program.segments().iter().any(|segment| !segment.bytes.is_empty())
            || program.sections().iter().any(|section| !section.bytes.is_empty())
    }

    /// Memory as the program fills it: over `range`, or from its lowest byte to its highest.
    pub fn raw_image(&self, range: Option<Range<u64>>) -> Result<Vec<u8>> {
        let program = self.absolute_program()?;
        let range = range.unwrap_or_else(|| binary::extent(program.segments()));
        Ok(binary::image(program.segments(), range, program.fill)?)
    }

    /// The listing, if [`super::BuildOptions::listing`] asked for one. Its heading shows `created`.
    pub fn listing(&self, created: &str) -> Option<String> {
        listing::write(&self.assembly, created)
    }

    /// Where sections begin when no loader places them.
    pub fn origin(&self) -> u32 {
        self.project.settings.origin.or(self.assembly.program.origin).unwrap_or(0)
    }

    /// The program's bytes at addresses, whatever it came from. Sections follow one another from
    /// [`Self::origin`]. Of a disk, it is the program that starts.
    pub fn absolute_program(&self) -> Result<Cow<'_, Program>> {
        let file = self.file.as_deref().unwrap_or_default();
        let origin = self.origin();
        let mut program = match self.project.format {
            None | Some(Format::SRecords | Format::Binary | Format::Elf) => match &self
                .assembly
                .program
            {
                absolute if absolute.sections().is_empty() => return Ok(Cow::Borrowed(absolute)),
                relocatable => relocatable.clone(),
            },
            Some(Format::Executable) => executable_program(&hunk::read(file)?, origin),
            Some(Format::Adf) => disk_program(file, origin)?,
            Some(Format::Prg) => prg_program(Prg::read(file)?),
            Some(Format::D64) => prg_program(first_on_d64(file)?),
            Some(Format::Crt) => Program::absolute(Cartridge::read(file)?.segments()),
            Some(Format::Sid) => {
                let Tune { load_address, data, .. } = Tune::read(file)?;
                prg_program(Prg { load_address, data })
            }
        };
        program.relocate(&program.packed_bases(origin));
        Ok(Cow::Owned(program))
    }
}

fn executable_program(executable: &hunk::Executable, origin: u32) -> Program {
    let contents = Contents::Relocatable(executable.sections.clone());
    let bases = Program { contents, ..Program::default() }.packed_bases(origin);
    let start = Some(Address::absolute(origin));
    Program { start, ..Program::absolute(executable.relocate(&bases)) }
}

fn prg_program(Prg { load_address, data }: Prg) -> Program {
    Program::absolute(vec![Segment { address: load_address.into(), bytes: data }])
}

/// The program that a 1541 disk starts.
pub(crate) fn first_on_d64(image: &[u8]) -> Result<Prg> {
    let disk = d64::Disk::open(image.to_vec())?;
    let first = disk.first_program()?.context("the disk has no program on it")?;
    Ok(Prg::read(&disk.read(&first)?)?)
}

fn disk_program(image: &[u8], origin: u32) -> Result<Program> {
    let boot_block = adf::boot_block(image)?;
    if adf::Disk::open(image).is_err() {
        let bytes = boot_block[BOOT_CODE_OFFSET..].to_vec();
        return Ok(Program::absolute(vec![Segment { address: BOOT_CODE_OFFSET as u32, bytes }]));
    }
    let executable = trap15_amiga::first_program(image).map_err(anyhow::Error::msg)?;
    Ok(executable_program(&executable, origin))
}
