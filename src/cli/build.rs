//! `trap15 build`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::{Context, Result, anyhow, ensure};
use trap15_analysis::SizeMap;
use trap15_asm::ExtraFile;
use trap15_asm::format::binary;

use super::options::{address, extensions};
use super::{Exit, UsageError, diagnostics, generated};
use crate::native;
use trap15_project::{Build, BuildOptions, Export, ExportOptions, Format, Settings};

const DEBUG_FORMATS: [Format; 4] = [Format::Executable, Format::Prg, Format::D64, Format::Crt];

#[derive(clap::Args)]
pub struct Arguments {
    /// The main source, or an assembled file to convert
    pub(super) source: PathBuf,
    #[arg(short, long, value_name = "OUT", help = output_help())]
    pub(super) output: Option<PathBuf>,
    /// Also write a listing
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Put symbols and lines in an .exe, or write labels for VICE beside a .prg, .d64 or .crt
    #[arg(long)]
    debug: bool,
    /// Also put this file or folder on the disk, beside the files that the program names
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    /// The disk's name [default: the main file's]
    #[arg(long, value_name = "NAME")]
    disk_name: Option<String>,
    /// Compress the program, which then unpacks itself when it starts
    #[arg(long, conflicts_with = "debug")]
    crunch: bool,
    /// Also write where the bytes go, by section and label, and how much memory is left
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Only these addresses of a .bin, from FROM up to, not including, TO
    #[arg(long, value_name = "FROM..TO", value_parser = range)]
    range: Option<Range<u64>>,
    /// Deal a .bin's bytes out to this many EPROM images, named OUT_0.bin and so on
    #[arg(long, value_name = "PARTS", value_parser = clap::value_parser!(u8).range(2..=8))]
    split: Option<u8>,
}

fn output_help() -> String {
    format!(
        "The output, whose extension is its format: {} [default: the one the source names, else \
         the target's usual format beside the source]",
        extensions(&Format::outputs())
    )
}

fn range(text: &str) -> Result<Range<u64>, String> {
    let (from, to) = text.split_once("..").ok_or("write it as FROM..TO, such as $1000..$2000")?;
    let range = u64::from(address(from)?)..u64::from(address(to)?);
    if range.is_empty() { Err("TO must be above FROM".into()) } else { Ok(range) }
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let given = arguments.output.as_deref().map(format_of).transpose()?;
    let listing = arguments.listing.is_some();
    // The source map tells where the names of a disk's files stand in the program, and where a
    // program starts that is crunched or put in a cartridge.
    let needs_map = listing || arguments.debug || arguments.map.is_some() || arguments.crunch;
    let bytes_only = !needs_map && !given.is_some_and(|it| it.is_disk() || it == Format::Crt);
    let options =
        BuildOptions { output_format: given, listing, bytes_only, ..BuildOptions::default() };
    let Some(build) = diagnostics::build(&arguments.source, settings, &options)? else {
        return Ok(Exit::Failed);
    };
    let format = given.unwrap_or_else(|| build.usual_format());
    check_usage(arguments, format)?;
    let export = match &arguments.range {
        Some(range) => {
            build.raw_image(Some(range.clone())).map(|bytes| Export { bytes, ..Export::default() })
        }
        None if arguments.debug && format == Format::Executable => {
            build.executable_with_debug().map(|bytes| Export { bytes, ..Export::default() })
        }
        None => {
            let (with, disk_name) = (arguments.with.clone(), arguments.disk_name.clone());
            build.export_with(format, &ExportOptions { with, disk_name, crunch: arguments.crunch })
        }
    };
    let Export { bytes, contents, left_out } = export.with_context(|| {
        format!("cannot make a .{} file from {}", format.extension(), arguments.source.display())
    })?;
    let path = match (&arguments.output, &build.program().output) {
        (Some(path), _) => path.clone(),
        (None, Some(named)) => prepare_named_output(&build, &named.name, &bytes)
            .map_err(|error| anyhow!("{error:#}; name the output with -o"))?,
        (None, None) => build.project.main.with_extension(format.extension()),
    };

    let mut files = match arguments.split {
        None => vec![(path.clone(), bytes)],
        Some(ways) => eprom_images(&path, &bytes, ways),
    };
    if let Some(path) = &arguments.listing {
        let text = build.listing(&native::timestamp()).context("only a source has a listing")?;
        files.push((path.clone(), text.into()));
    }
    if arguments.debug && format != Format::Executable {
        files.push((path.with_extension(Build::LABELS_EXTENSION), build.vice_labels()?.into()));
    }
    if let Some(path) = &arguments.map {
        ensure!(build.file.is_none(), "only a source has a map");
        files.push((path.clone(), SizeMap::of(&build).to_string().into()));
    }
    write_all(&build, &arguments.with, &files)?;
    write_extra_files(&build, &files)?;

    if !contents.is_empty() {
        let list = format!("{} holds:\n{}", path.display(), contents.join("\n"));
        diagnostics::print_message(Level::NOTE, &list);
    }
    diagnostics::print_warnings(&left_out);
    Ok(Exit::Done)
}

fn format_of(output: &Path) -> Result<Format, UsageError> {
    Format::from_extension(output).filter(|it| Format::outputs().contains(it)).ok_or_else(|| {
        let output = output.display();
        UsageError(format!("{output} does not end in {}", extensions(&Format::outputs())))
    })
}

fn check_usage(arguments: &Arguments, format: Format) -> Result<(), UsageError> {
    let needs = |option: &str, suits: fn(Format) -> bool| {
        let formats: Vec<_> = Format::ALL.into_iter().filter(|&format| suits(format)).collect();
        Err(UsageError(format!("{option} needs an output that ends in {}", extensions(&formats))))
    };
    if format != Format::Binary && (arguments.range.is_some() || arguments.split.is_some()) {
        Err(UsageError("--range and --split need an output that ends in .bin".into()))
    } else if arguments.debug && !DEBUG_FORMATS.contains(&format) {
        Err(UsageError(format!(
            "--debug needs an output that ends in {}",
            extensions(&DEBUG_FORMATS)
        )))
    } else if !format.is_disk() && !arguments.with.is_empty() {
        needs("--with", Format::is_disk)
    } else if !format.is_disk() && arguments.disk_name.is_some() {
        needs("--disk-name", Format::is_disk)
    } else if !format.can_be_crunched() && arguments.crunch {
        needs("--crunch", Format::can_be_crunched)
    } else {
        Ok(())
    }
}

fn eprom_images(path: &Path, bytes: &[u8], ways: u8) -> Vec<(PathBuf, Vec<u8>)> {
    let stem = path.file_stem().unwrap_or_default().display();
    let name = |index| path.with_file_name(format!("{stem}_{index}.bin"));
    (0..ways).map(name).zip(binary::split(bytes, ways.into())).collect()
}

/// Writes nothing unless every file is allowed, and no two are the same.
fn write_all(build: &Build, with: &[PathBuf], files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let mut outputs = build.outputs();
    with.iter().for_each(|path| outputs.add_input(path));
    outputs.check_all(files.iter().map(|(path, _)| path.as_path()))?;
    Ok(files.iter().try_for_each(|(path, bytes)| outputs.write(path, bytes))?)
}

/// Writes the further files that the source asks for. The program is whole without a list of its
/// symbols, so one that cannot be written is only a warning.
fn write_extra_files(build: &Build, written: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let (mut outputs, files) = (build.outputs(), &build.project.files);
    written.iter().for_each(|(path, _)| outputs.add_input(path));
    for ExtraFile { name, bytes, is_program_part } in build.extra_files() {
        let write = || {
            let path = prepare_named_output(build, name, bytes)?;
            let is_written =
                written.iter().any(|(done, same)| files.real_path(done) == path && same == bytes);
            // A source must not come to own a file by first writing what is already there.
            let is_own = !files.exists(&path) || generated::is_untouched(&path);
            if !is_written {
                outputs.write(&path, bytes)?;
            }
            if is_own && !is_program_part {
                // Without the record, the next build only asks for the file to be moved away.
                _ = generated::remember(&path, bytes);
            }
            anyhow::Ok(())
        };
        match write() {
            Err(error) if !is_program_part => {
                diagnostics::print_message(Level::WARNING, &format!("{error:#}"));
            }
            outcome => outcome?,
        }
    }
    Ok(())
}

/// Also makes the output's folder, which a repository seldom keeps.
fn prepare_named_output(build: &Build, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let path = build.named_output(name, bytes, generated::is_untouched)?;
    if let Some(folder) = path.parent() {
        let made = build.project.files.create_folder(folder);
        made.with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    Ok(path)
}
