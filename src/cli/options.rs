//! The options that go with every command.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use trap15_asm::{Dialect, parse_number};
use trap15_easy68k::hardware::Addresses;

use crate::native::disk;
use trap15_project::{Settings, Target};

// A command's own arguments, and the project options. Clap's global options would be copied into
// every command at each start, which is a tenth of a small build's time.
#[derive(clap::Args)]
pub struct WithProject<A: clap::Args> {
    #[command(flatten)]
    own: A,
    #[command(flatten)]
    project: ProjectOptions,
}

impl<A: clap::Args> WithProject<A> {
    /// `earlier` is what the options before the command gave.
    pub fn run<T>(self, earlier: Settings, command: impl FnOnce(&A, &Settings) -> T) -> T {
        command(&self.own, &self.project.into_settings().or(earlier))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Project options")]
pub struct ProjectOptions {
    /// The machine [default: from trap15.toml, else from the file]
    #[arg(long, value_parser = one_of(Target::ALL, Target::name))]
    target: Option<Target>,
    /// The source language [default: from trap15.toml, else from the file]
    #[arg(long, value_parser = one_of(Dialect::ALL, Dialect::name))]
    dialect: Option<Dialect>,
    /// An NTSC Amiga or C64 in place of a PAL one
    #[arg(long)]
    ntsc: bool,
    /// Also look for included files here
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a constant; without a value it is 1
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = definition)]
    define: Vec<(String, i64)>,
    /// A further source, joined to the main one by XDEF and XREF
    #[arg(long, value_name = "SOURCE")]
    module: Vec<PathBuf>,
    /// Load this S-record file beside the program
    #[arg(long, value_name = "S68")]
    data: Vec<PathBuf>,
    /// Begin here
    #[arg(long, value_name = "ADDRESS|LABEL")]
    start: Option<String>,
    /// Where a raw binary lies in memory
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    origin: Option<u32>,
    /// Your own ROM in place of the built-in firmware; repeat it for the C64's three
    #[arg(long, value_name = "FILE")]
    rom: Vec<PathBuf>,
    /// The Amiga's extended ROM, as AROS has
    #[arg(long, value_name = "FILE")]
    ext_rom: Option<PathBuf>,
    /// The Amiga's chip RAM [default: 512]
    #[arg(long, value_name = "KB")]
    chip_ram: Option<u32>,
    /// The Amiga's slow RAM [default: 512]
    #[arg(long, value_name = "KB")]
    slow_ram: Option<u32>,
    /// The Amiga's fast RAM [default: 0]
    #[arg(long, value_name = "KB")]
    fast_ram: Option<u32>,
    /// Give the Amiga a second drive, with this disk in it
    #[arg(long, value_name = "ADF")]
    df1: Option<PathBuf>,
    /// Wrap text at the edge of EASy68K's window
    #[arg(long)]
    wrap: bool,
    /// Move the digits, leds, switches or buttons of EASy68K's hardware window
    #[arg(long, value_name = "DEVICE=ADDRESS,...", value_parser = hardware)]
    hardware: Option<Addresses>,
}

impl ProjectOptions {
    pub fn into_settings(self) -> Settings {
        let absolute = |path: PathBuf| disk().real_path(&path);
        let all_absolute = |paths: Vec<PathBuf>| paths.into_iter().map(absolute).collect();
        Settings {
            target: self.target,
            dialect: self.dialect,
            encoding: None,
            ntsc: self.ntsc.then_some(true),
            include_folders: all_absolute(self.include),
            defines: self.define,
            overrides: Vec::new(),
            modules: all_absolute(self.module),
            data: all_absolute(self.data),
            start: self.start,
            origin: self.origin,
            roms: all_absolute(self.rom),
            extended_rom: self.ext_rom.map(absolute),
            chip_ram: self.chip_ram,
            slow_ram: self.slow_ram,
            fast_ram: self.fast_ram,
            df1: self.df1.map(absolute),
            wrap: self.wrap.then_some(true),
            hardware: self.hardware,
        }
    }
}

fn one_of<T: Copy + Send + Sync + 'static>(
    all: [T; 3],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.map(name))
        .try_map(move |given| all.into_iter().find(|&each| name(each) == given).ok_or("unknown"))
}

fn definition(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let number =
        parse_number(value).ok_or(format!("`{value}` is not a number such as 12 or $FF"))?;
    if name.is_empty() { Err("the name is missing".into()) } else { Ok((name.to_owned(), number)) }
}

fn hardware(text: &str) -> Result<Addresses, String> {
    let mut addresses = Addresses::USUAL;
    for part in text.split(',') {
        let (name, value) =
            part.split_once('=').ok_or("write it as DEVICE=ADDRESS, such as leds=$FF8000")?;
        let device =
            addresses.named().into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        *device.ok_or(format!("`{name}` is not digits, leds, switches or buttons"))?.1 =
            address(value)?;
    }
    Ok(addresses)
}

pub(super) fn address(text: &str) -> Result<u32, String> {
    let address = parse_number(text).and_then(|value| u32::try_from(value).ok());
    address.ok_or(format!("`{text}` is not an address such as $1000 or 0x1000"))
}
