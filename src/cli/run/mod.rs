//! `trap15 run`.

mod aloud;
mod arguments;
mod hold;
mod insert;
mod keyboard;
mod peek;
mod profile;
mod terminal;
mod wav;

use std::path::Path;
use std::sync::Arc;

use annotate_snippets::Level;
use anyhow::{Context, Result, ensure};
use trap15_machine::Until;

pub use arguments::Arguments;

use super::{Exit, UsageError, diagnostics};
use crate::headless::{Driver, End, report, seconds};
use crate::native::disk;
use aloud::Aloud;
use peek::{check_peeks, peeks};
use terminal::StandardStreams;
use trap15_debugger::{Keep, SavedState, Session};
use trap15_files::Outputs;
use trap15_host::{GifRecorder, Sandbox, encode_png};
use trap15_project::{Build, BuildOptions, Format, Settings};
use wav::Wav;

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let Some(build) = diagnostics::build(&arguments.file, settings, &BuildOptions::default())?
    else {
        return Ok(Exit::Failed);
    };
    let outputs = checked_outputs(&build, arguments)?;
    let is_endless_tune = build.project.format == Some(Format::Sid)
        && arguments.frames.is_none()
        && arguments.max_cycles.is_none();
    if is_endless_tune && arguments.wav.is_some() {
        return Err(
            UsageError("--wav: a tune never ends; give its length with --frames".into()).into()
        );
    }
    let host = Sandbox::new(disk(), build.project.folder(), arguments.permissions.permissions())
        .with_host(crate::native::host());
    let mut session = Session::new(Arc::new(build), host, Keep::Nothing)?;

    session.set_hints(&arguments.hint_settings());
    if let Some(path) = &arguments.state {
        load_state(&mut session, path)
            .with_context(|| format!("cannot load {}", path.display()))?;
    }
    check_peeks(&mut session, &arguments.peek)?;

    if arguments.save_disk.is_some() && session.machine().disk_image().is_none() {
        return Err(UsageError("--save-disk: this run has no disk in a drive".into()).into());
    }
    if arguments.save_cartridge.is_some() && session.machine().cartridge_image().is_none() {
        return Err(UsageError("--save-cartridge: this run has no cartridge".into()).into());
    }

    let mut inputs = hold::schedule(&arguments.hold);
    for insert in &arguments.insert {
        inputs.push(insert.schedule(session.machine())?);
    }
    let mut wav = arguments.wav.is_some().then(Wav::new).transpose()?;
    // Frames and cycles count on from a loaded state.
    let start = session.progress();
    inputs.iter_mut().for_each(|(frame, _)| *frame = frame.saturating_add(start.frames));
    let from = |start: u64, limit: Option<u64>| start.saturating_add(limit.unwrap_or(u64::MAX));
    let limit = Until {
        frames: from(start.frames, arguments.frames),
        cycles: from(start.cycles, arguments.max_cycles),
        ..Until::NEVER
    };
    if arguments.profile.is_some() {
        session.trace_calls();
    }
    let mut terminal = StandardStreams::new(wav.as_mut());
    terminal.aloud = is_endless_tune.then(Aloud::new).transpose()?;
    let mut gif = arguments.gif.is_some().then(GifRecorder::new).transpose()?;
    let mut driver = Driver::new(&mut session, inputs, &mut terminal);
    driver.gif = gif.as_mut();
    let end = driver.run_to_end(limit)?;
    if end == End::Fault && session.program().info.statements.addresses().next().is_some() {
        diagnostics::print_calls(&mut session);
    }

    if let Some((wav, path)) = wav.zip(arguments.wav.as_ref()) {
        wav.save(path, &outputs)?;
    }
    if let Some(path) = &arguments.profile {
        profile::save(&mut session, path, &outputs)?;
    }
    if let Some(path) = &arguments.save_state {
        outputs.write(path, &session.save_state().to_bytes()?)?;
    }
    if let Some((mut gif, path)) = gif.zip(arguments.gif.as_ref()) {
        let seconds = seconds(session.machine());
        gif.add(session.machine().picture(), seconds)?;
        outputs.write(path, &gif.finish(seconds)?)?;
    }
    if let Some(path) = &arguments.screenshot {
        outputs.write(path, &encode_png(session.machine().picture())?)?;
    }
    if let Some((path, image)) = arguments.save_disk.as_ref().zip(session.machine().disk_image()) {
        outputs.write(path, image)?;
        for omission in session.machine().disk_image_omissions() {
            let text = format!("{} is not all that was written: {omission}", path.display());
            diagnostics::print_message(Level::WARNING, &text);
        }
    }
    if let Some(path) = &arguments.save_cartridge {
        outputs.write(path, &session.machine().cartridge_image().unwrap_or_default())?;
    }
    let peeks = peeks(&mut session, &arguments.peek)?;
    match &arguments.report {
        Some(path) => {
            outputs.write(path, format!("{:#}\n", report(&mut session, end, peeks)).as_ref())?
        }
        None => peeks.iter().for_each(|(place, value)| eprintln!("{place} = {value}")),
    }
    Ok(match end {
        End::Halt | End::Frames => Exit::Done,
        End::Fault => Exit::Fault,
        End::Limit | End::Input => Exit::Limit,
    })
}

fn load_state(session: &mut Session, path: &Path) -> Result<()> {
    if !session.load_state(&SavedState::from_bytes(&disk().read_limited(path)?)?)? {
        let caution = "is of another build, which it runs: lines and symbols may not fit it";
        diagnostics::print_message(Level::WARNING, &format!("{} {caution}", path.display()));
    }
    Ok(())
}

/// No output may replace a file that the run reads, except a disk, a cartridge or a state that is
/// saved over itself.
fn checked_outputs(build: &Build, arguments: &Arguments) -> Result<Outputs> {
    let mut outputs = build.outputs();
    for image in arguments.insert.iter().filter_map(|insert| insert.image.as_deref()) {
        outputs.add_input(image);
    }
    if let Some(path) = &arguments.save_state {
        outputs.check(path)?;
        let files = &build.project.files;
        let old = if files.is_file(path) { files.read_limited(path)? } else { Vec::new() };
        ensure!(
            old.is_empty() || SavedState::is_state_file(&old),
            "{} is not a saved state, so it was left alone",
            path.display()
        );
    }
    arguments.state.iter().for_each(|state| outputs.add_input(state));
    let Arguments {
        screenshot,
        gif,
        wav,
        report,
        profile,
        save_disk,
        save_cartridge,
        save_state,
        ..
    } = arguments;
    for path in [screenshot, gif, wav, report, profile].into_iter().flatten() {
        outputs.check(path)?;
    }
    if let Some(path) = &arguments.save_disk {
        if build.file.is_some() {
            outputs.remove_input(&build.project.main);
        }
        outputs.check(path)?;
    }
    if let Some(path) = save_cartridge {
        if build.project.format == Some(Format::Crt) {
            outputs.remove_input(&build.project.main);
        }
        outputs.check(path)?;
    }
    if let Some(path) = &arguments.save_state {
        // It was checked above against all the other inputs.
        outputs.remove_input(path);
    }
    let all = [screenshot, gif, wav, report, profile, save_disk, save_cartridge, save_state];
    outputs.check_all(all.into_iter().flatten().map(|path| path.as_path()))?;
    Ok(outputs)
}
