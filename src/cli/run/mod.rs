//! `trap15 run`.

mod arguments;
mod driver;
mod hold;
mod insert;
mod keyboard;
mod report;
mod wav;

use std::sync::Arc;

use anyhow::{Context, Result};
use trap15_machine::Until;

pub use arguments::Arguments;

use super::{Exit, UsageError, cannot_write, diagnostics};
use driver::Driver;
use report::{End, peeks, report};
use trap15_debugger::{Keep, Session};
use trap15_host::Host;
use trap15_project::{Build, BuildOptions, Settings};
use wav::Wav;

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let Some(build) = diagnostics::build(&arguments.file, settings, &BuildOptions::default())?
    else {
        return Ok(Exit::Failed);
    };
    check_outputs(&build, arguments)?;
    let host = Host::new(build.project.folder(), arguments.permissions.clone());
    let mut session = Session::new(Arc::new(build), host, Keep::Nothing)?;

    session.set_hints(&arguments.hint_settings());
    // A misspelt place should not cost a whole run. Addresses may still move, so they are read again.
    if session.program().assembly.program.sections().is_empty() {
        peeks(&mut session, &arguments.peek)?;
    }

    if arguments.save_disk.is_some() && session.machine().disk_image().is_none() {
        return Err(UsageError("--save-disk: this run has no disk in a drive".into()).into());
    }

    let mut inputs = hold::schedule(&arguments.hold);
    for insert in &arguments.insert {
        inputs.push_back(insert.schedule(session.machine())?);
    }
    inputs.make_contiguous().sort_by_key(|&(frame, _)| frame);
    let mut wav = arguments.wav.as_deref().map(Wav::create).transpose()?;
    let [frames, cycles] =
        [arguments.frames, arguments.max_cycles].map(|limit| limit.unwrap_or(u64::MAX));
    let end = Driver::new(&mut session, inputs, wav.as_mut()).run_to_end(Until {
        frames,
        cycles,
        ..Until::NEVER
    })?;

    wav.map(Wav::finish).transpose()?;
    if let Some(path) = &arguments.screenshot {
        trap15_host::save_png(path, session.machine().picture())
            .with_context(|| cannot_write(path))?;
    }
    if let Some((path, image)) = arguments.save_disk.as_ref().zip(session.machine().disk_image()) {
        trap15_files::write_atomically(path, image).with_context(|| cannot_write(path))?;
    }
    let peeks = peeks(&mut session, &arguments.peek)?;
    match &arguments.report {
        Some(path) => std::fs::write(path, report(&mut session, end, peeks))
            .with_context(|| cannot_write(path))?,
        None => peeks.iter().for_each(|(place, value)| eprintln!("{place} = {value}")),
    }
    Ok(match end {
        End::Halt | End::Frames => Exit::Done,
        End::Fault => Exit::Fault,
        End::Limit | End::Input => Exit::Limit,
    })
}

/// No output may replace a file that the run reads, except a disk that is saved over itself.
fn check_outputs(build: &Build, arguments: &Arguments) -> Result<()> {
    let saves_its_disk = build.file.is_some()
        && arguments.save_disk.as_deref().map(trap15_files::real_path)
            == Some(build.project.main.clone());
    let disk = arguments.save_disk.iter().filter(|_| !saves_its_disk);
    for path in
        [&arguments.screenshot, &arguments.wav, &arguments.report].into_iter().flatten().chain(disk)
    {
        build.check_output(path)?;
        for image in arguments.insert.iter().filter_map(|insert| insert.image.as_deref()) {
            let is_same = trap15_files::real_path(image) == trap15_files::real_path(path);
            anyhow::ensure!(!is_same, "{} is a disk that the run inserts", path.display());
        }
    }
    Ok(())
}
