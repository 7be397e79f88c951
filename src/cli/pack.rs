//! `trap15 pack`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Exit, diagnostics};
use crate::native::{disk, packed};
use trap15_files::has_extension;
use trap15_project::{BuildOptions, Pack, Settings};
use trap15_share::{game_page, is_game_page};

#[derive(clap::Args)]
pub struct Arguments {
    /// The main source, or an assembled file
    pub(super) file: PathBuf,
    /// The executable to make, or the web page if it ends in .html [default: named after the file, in the working folder]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also pack this file or folder, for names that the program puts together as it runs
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let options = BuildOptions { listing: true, ..BuildOptions::default() };
    let Some(build) = diagnostics::build(&arguments.file, settings, &options)? else {
        return Ok(Exit::Failed);
    };
    build.boot()?;
    let (pack, left_out) = Pack::of(&build, &arguments.with)?;
    let usual = || format!("{}-game{}", build.project.name(), std::env::consts::EXE_SUFFIX).into();
    let path = arguments.output.clone().unwrap_or_else(usual);
    let is_page = has_extension(&path, &["html", "htm"]);
    let is_packed_game = || match is_page {
        true => disk().read_limited(&path).is_ok_and(|bytes| is_game_page(&bytes)),
        false => packed::read(&path).is_some(),
    };
    ensure!(
        !path.exists() || is_packed_game(),
        "{} is already there, and is not a packed game",
        path.display()
    );
    if is_page {
        build.outputs().write(&path, &game_page(&packed::page_player()?, &pack)?)?;
    } else {
        packed::write(&pack, &path, &build.outputs())?;
    }
    let names: String = pack.names().map(|name| format!("  {}\n", name.display())).collect();
    write!(std::io::stdout(), "{} plays:\n{names}", path.display())?;
    diagnostics::print_warnings(&left_out);
    Ok(Exit::Done)
}
