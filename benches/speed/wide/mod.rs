//! The other things that a user waits for outside the IDE, each on a small and a large input.

mod commands;
mod drawing;
mod language_server;
mod waits;

use anyhow::Result;

use crate::table::Table;
use trap15::native::disk;
use waits::Waits;

pub fn row(table: &mut Table) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut waits = Waits { table, folder: &disk().real_path(folder.path()) };
    commands::measure(&mut waits)?;
    drawing::measure(&mut waits)?;
    language_server::measure(&mut waits)
}
