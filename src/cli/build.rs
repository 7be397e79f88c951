//! `trap15 build`.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use trap15_asm::format::binary;

use super::options::address;
use super::{Exit, UsageError, diagnostics};
use trap15_project::{Build, BuildOptions, Format, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// The main source, or an assembled file to convert
    source: PathBuf,
    /// The output, whose extension is its format: .S68, .bin, .exe, .adf, .prg or .d64
    /// [default: the one the source names, else the target's usual format beside the source]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also write a listing
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Only these addresses of a .bin, from FROM up to, not including, TO
    #[arg(long, value_name = "FROM..TO", value_parser = range)]
    range: Option<Range<u64>>,
    /// Deal a .bin's bytes out to this many EPROM images, named OUT_0.bin and so on
    #[arg(long, value_name = "PARTS", value_parser = clap::value_parser!(u8).range(2..=8))]
    split: Option<u8>,
}

fn range(text: &str) -> Result<Range<u64>, String> {
    let (from, to) = text.split_once("..").ok_or("write it as FROM..TO, such as $1000..$2000")?;
    let range = u64::from(address(from)?)..u64::from(address(to)?);
    if range.is_empty() { Err("TO must be above FROM".into()) } else { Ok(range) }
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let listing = arguments.listing.is_some();
    let options = BuildOptions { listing, bytes_only: !listing, ..BuildOptions::default() };
    let given = arguments.output.as_deref().map(|path| {
        let message =
            format!("{} does not end in .S68, .bin, .exe, .adf, .prg or .d64", path.display());
        Format::from_extension(path)
            .map(|format| (path.to_owned(), format))
            .ok_or(UsageError(message))
    });
    let given = given.transpose()?;
    let Some(build) = diagnostics::build(&arguments.source, settings, &options)? else {
        return Ok(Exit::Failed);
    };
    let (path, format) = given.map_or_else(|| usual_output(&build), Ok)?;
    if format != Format::Binary && (arguments.range.is_some() || arguments.split.is_some()) {
        return Err(
            UsageError("--range and --split need an output that ends in .bin".into()).into()
        );
    }
    let bytes = match &arguments.range {
        Some(range) => build.raw_image(Some(range.clone())),
        None => build.export(format),
    };
    let bytes = bytes.with_context(|| {
        format!("cannot make {} from {}", path.display(), arguments.source.display())
    })?;
    let outputs = build.outputs();
    match arguments.split {
        None => outputs.write(&path, &bytes)?,
        Some(ways) => {
            let stem = path.file_stem().unwrap_or_default().display();
            for (index, part) in binary::split(&bytes, ways.into()).iter().enumerate() {
                outputs.write(&path.with_file_name(format!("{stem}_{index}.bin")), part)?;
            }
        }
    }
    if let Some(path) = &arguments.listing {
        outputs.write(
            path,
            build
                .listing(&crate::native::timestamp())
                .context("only a source has a listing")?
                .as_bytes(),
        )?;
    }
    Ok(Exit::Done)
}

fn usual_output(build: &Build) -> Result<(PathBuf, Format)> {
    let project = &build.project;
    let Some(named) = &build.assembly.program.output else {
        let format = project.target.formats()[0];
        return Ok((project.main.with_extension(format.extension()), format));
    };
    let path = trap15_files::FolderAccess::new(project.files.clone(), project.folder())
        .writable(&named.name)
        .with_context(|| {
            format!("the source may not name {} as its output; give one with -o", named.name)
        })?;
    let format = if named.format.as_deref() == Some("cbm") { Format::Prg } else { Format::Binary };
    Ok((path, format))
}
