//! `trap15 run`.

mod arguments;
mod driver;
mod hold;
mod insert;
mod keyboard;
mod report;
mod wav;

use std::sync::Arc;

use anyhow::Result;
use trap15_machine::Until;

pub use arguments::Arguments;

use super::{Exit, UsageError, diagnostics};
use crate::native::disk;
use driver::Driver;
use report::{End, peeks, report};
use trap15_debugger::{Keep, Session};
use trap15_files::Outputs;
use trap15_host::{Sandbox, encode_png};
use trap15_project::{Build, BuildOptions, Settings};
use wav::Wav;

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let Some(build) = diagnostics::build(&arguments.file, settings, &BuildOptions::default())?
    else {
        return Ok(Exit::Failed);
    };
    let outputs = checked_outputs(&build, arguments)?;
    let host = Sandbox::new(disk(), build.project.folder(), arguments.permissions.permissions())
        .with_host(crate::native::host());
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
        inputs.push(insert.schedule(session.machine())?);
    }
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
        outputs.write(path, &encode_png(session.machine().picture())?)?;
    }
    if let Some((path, image)) = arguments.save_disk.as_ref().zip(session.machine().disk_image()) {
        outputs.write(path, image)?;
    }
    let peeks = peeks(&mut session, &arguments.peek)?;
    match &arguments.report {
        Some(path) => outputs.write(path, report(&mut session, end, peeks).as_ref())?,
        None => peeks.iter().for_each(|(place, value)| eprintln!("{place} = {value}")),
    }
    Ok(match end {
        End::Halt | End::Frames => Exit::Done,
        End::Fault => Exit::Fault,
        End::Limit | End::Input => Exit::Limit,
    })
}

/// No output may replace a file that the run reads, except a disk that is saved over itself.
fn checked_outputs(build: &Build, arguments: &Arguments) -> Result<Outputs> {
    let mut outputs = build.outputs();
    for image in arguments.insert.iter().filter_map(|insert| insert.image.as_deref()) {
        outputs.add_input(image);
    }
    for path in [&arguments.screenshot, &arguments.wav, &arguments.report].into_iter().flatten() {
        outputs.check(path)?;
    }
    if let Some(path) = &arguments.save_disk {
        if build.file.is_some() {
            outputs.remove_input(&build.project.main);
        }
        outputs.check(path)?;
    }
    Ok(outputs)
}
