//! `trap15 share`.

use std::io::Write;
use std::path::PathBuf;

use annotate_snippets::Level;
use anyhow::{Result, anyhow};
use trap15_project::{Overlays, Project, Settings};
use trap15_share::{Link, LinkContent, LinkTooLong};
use url::Url;

use super::{Exit, diagnostics};
use crate::native::disk;

#[derive(clap::Args)]
pub struct Arguments {
    /// The main source, or an assembled file
    pub(super) file: PathBuf,
    /// The address at which Trap15's site is published
    #[arg(long, value_name = "URL")]
    site: Url,
    /// Also share this file or folder
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let project = Project::open(&disk(), &arguments.file, settings)?;
    let (link, left_out) = Link::to_project(&project, settings, &Overlays::new(), &arguments.with)?;
    writeln!(std::io::stdout(), "{}", url_of(&link, &arguments.site)?)?;
    if let LinkContent::Project(bundle) = &link.content {
        let names: Vec<_> = bundle.files().keys().map(String::as_str).collect();
        diagnostics::print_message(Level::NOTE, &format!("the link holds {}", names.join(", ")));
    }
    diagnostics::print_warnings(&left_out);
    Ok(Exit::Done)
}

pub(super) fn url_of(link: &Link, site: &Url) -> Result<String> {
    link.to_url(site.as_str()).map_err(|error| match error.is::<LinkTooLong>() {
        true => anyhow!("{error}; put a ZIP of it on the site, and link to #zip=NAME.zip"),
        false => error,
    })
}
