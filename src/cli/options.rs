//! The options that go with every command.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Command, FromArgMatches};
use trap15_asm::{Dialect, parse_number};

use super::machine_options::MachineArguments;
use crate::native::disk;
use trap15_project::{Format, Settings, Target};

#[derive(clap::Args)]
#[command(next_help_heading = "Project options")]
pub struct ProjectOptions {
    /// The machine [default: from trap15.toml, else from the file]
    #[arg(long, global = true, value_parser = one_of(Target::ALL, Target::name))]
    target: Option<Target>,
    /// The source language [default: from trap15.toml, else from the file]
    #[arg(long, global = true, value_parser = one_of(Dialect::ALL, Dialect::name))]
    dialect: Option<Dialect>,
    /// Also look for included files here
    #[arg(short = 'I', global = true, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a constant; without a value it is 1
    #[arg(short = 'D', global = true, value_name = "NAME=VALUE", value_parser = definition)]
    define: Vec<(String, i64)>,
    /// A further source, joined to the main one by XDEF and XREF
    #[arg(long, global = true, value_name = "SOURCE")]
    module: Vec<PathBuf>,
    /// Load this S-record file beside the program
    #[arg(long, global = true, value_name = "S68")]
    data: Vec<PathBuf>,
    /// Begin here
    #[arg(long, global = true, value_name = "ADDRESS|LABEL")]
    start: Option<String>,
    /// Where a raw binary lies in memory
    #[arg(long, global = true, value_name = "ADDRESS", value_parser = address)]
    origin: Option<u32>,
    /// Run the build command in the project's trap15.toml, which can do all that you can
    #[arg(long, global = true)]
    pub allow_build: bool,
    #[command(flatten, next_help_heading = "Machine options")]
    machine: MachineArguments,
}

impl ProjectOptions {
    /// The options that stand before the command's name. Clap lets a list that is given again after
    /// the name replace the earlier one, but ours add up, so that part is parsed by itself.
    pub fn before_command() -> Result<Self, clap::Error> {
        let only_options = Self::augment_args(Command::new("trap15"));
        Self::from_arg_matches(&only_options.allow_external_subcommands(true).try_get_matches()?)
    }

    pub fn into_settings(self) -> Settings {
        let absolute = |path: PathBuf| disk().real_path(&path);
        let all_absolute = |paths: Vec<PathBuf>| paths.into_iter().map(absolute).collect();
        let mut machine = self.machine.0;
        machine.all_paths_mut().for_each(|path| *path = absolute(path.clone()));
        Settings {
            target: self.target,
            dialect: self.dialect,
            include_folders: all_absolute(self.include),
            defines: self.define,
            modules: all_absolute(self.module),
            data: all_absolute(self.data),
            start: self.start,
            origin: self.origin,
            machine,
            ..Settings::default()
        }
    }
}

pub(super) fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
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

pub(super) fn address(text: &str) -> Result<u32, String> {
    let address = parse_number(text).and_then(|value| u32::try_from(value).ok());
    address.ok_or(format!("`{text}` is not an address such as $1000 or 0x1000"))
}

/// The help for an argument that is a program of any kind.
pub(super) fn program_help() -> String {
    format!("A source, or an {} file", extensions(&Format::ALL))
}

/// As a phrase, such as `.bin, .adf or .d64`.
pub(super) fn extensions(formats: &[Format]) -> String {
    let names: Vec<_> = formats.iter().map(|format| format!(".{}", format.extension())).collect();
    match &names[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
