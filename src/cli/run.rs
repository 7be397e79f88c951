//! `trap15 run`.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::Level;
use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hound::WavWriter;
use serde_json::{Map, Value, json};
use trap15_machine::{Event, HintKind, Pace, SAMPLE_RATE, Until};

use super::hold::{self, Hold};
use super::insert::Insert;
use super::{Exit, UsageError, diagnostics};
use crate::debugger::{Expression, HintSettings, Keep, Reason, Session};
use crate::host::{Host, Permissions};
use crate::project::{BuildOptions, Settings};

/// A WAV file cannot say that it holds more than 4 GB, which is six hours.
const MAX_WAV_SAMPLES: u32 = u32::MAX / 2 - (1 << 24);

/// A second of the machine's time, in which one that wants a character has said so.
const MAX_SLICES_WAITED: u64 = 60;
/// Waiting costs no cycles, so `--max-cycles` also ends a wait this long.
const MAX_IDLE_FRAMES: u64 = 10 * 60 * 60;

#[derive(clap::Args)]
pub struct Arguments {
    /// A source, or an .S68, .bin, .exe, .adf, .prg or .d64 file
    file: PathBuf,
    /// Stop after this many frames (1/60 s each on easy68k)
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Hold a key, joy-up, joy-down, joy-left, joy-right, joy-fire, mouse-left or mouse-right from
    /// frame FROM up to, not including, TO
    #[arg(long, value_name = "INPUT@FROM..TO")]
    hold: Vec<Hold>,
    /// Put a disk into DF0, or the drive named, at this frame. With no IMAGE, empty the drive
    #[arg(long, value_name = "[DRIVE=]IMAGE@FRAME")]
    insert: Vec<Insert>,
    /// Read a symbol or $address with .b, .w or .l at the end
    #[arg(long, value_name = "PLACE")]
    peek: Vec<String>,
    /// Stop, with status 4, after this many processor cycles
    #[arg(long, value_name = "N")]
    max_cycles: Option<u64>,
    /// Save the last frame
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Save all the sound
    #[arg(long, value_name = "WAV")]
    wav: Option<PathBuf>,
    /// Save the first disk with what the program wrote to it. Without this, no disk image is changed
    #[arg(long, value_name = "IMAGE")]
    save_disk: Option<PathBuf>,
    /// Save how the run ended, its counts, the registers and the peeks
    #[arg(long, value_name = "JSON")]
    report: Option<PathBuf>,
    /// Point out likely mistakes as the program makes them
    #[arg(long)]
    hints: bool,
    /// As --hints, and stop with status 3 at a hint of these kinds [default: any]
    #[arg(long, value_name = "KINDS", num_args = 0.., require_equals = true)]
    #[arg(value_delimiter = ',', value_parser = hint_kind())]
    stop_on_hint: Option<Vec<HintKind>>,
    #[command(flatten, next_help_heading = "Permissions")]
    permissions: Permissions,
}

fn hint_kind() -> impl TypedValueParser<Value = HintKind> {
    PossibleValuesParser::new(HintKind::ALL.map(HintKind::name)).map(|name| {
        HintKind::ALL.into_iter().find(|kind| kind.name() == name).expect("a possible value")
    })
}

impl Arguments {
    fn hint_settings(&self) -> HintSettings {
        let stop_on = match self.stop_on_hint.as_deref() {
            None => &[][..],
            Some([]) => &HintKind::ALL,
            Some(kinds) => kinds,
        };
        let enabled = self.hints || !stop_on.is_empty();
        HintSettings { enabled, stop_on: stop_on.iter().copied().collect() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum End {
    Halt,
    Frames,
    Fault,
    Limit,
    Input,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let Some(build) = diagnostics::build(&arguments.file, settings, &BuildOptions::default())?
    else {
        return Ok(Exit::Failed);
    };
    let saves_its_disk = build.file.is_some()
        && arguments.save_disk.as_deref().map(crate::paths::real_path)
            == Some(build.project.main.clone());
    let disk = arguments.save_disk.iter().filter(|_| !saves_its_disk);
    for path in
        [&arguments.screenshot, &arguments.wav, &arguments.report].into_iter().flatten().chain(disk)
    {
        build.check_output(path)?;
        for image in arguments.insert.iter().filter_map(|insert| insert.image.as_deref()) {
            let is_same = crate::paths::real_path(image) == crate::paths::real_path(path);
            anyhow::ensure!(!is_same, "{} is a disk that the run inserts", path.display());
        }
    }
    let host = Host::new(build.project.folder(), arguments.permissions.clone());
    let mut session = Session::new(Arc::new(build), host, Keep::Nothing)?;
    session.change_probes(|probes| probes.character_requests = true);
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
    let mut run = Run {
        session,
        inputs,
        keyboard: Keyboard::default(),
        wav: arguments.wav.as_deref().map(create_wav).transpose()?,
    };
    let end = run.run_to_end(arguments)?;
    let Run { mut session, wav, .. } = run;
    if let Some((wav, path)) = wav.zip(arguments.wav.as_deref()) {
        wav.finalize().with_context(|| cannot_write(path))?;
    }
    if let Some(path) = &arguments.screenshot {
        crate::host::save_png(path, session.machine().picture())
            .with_context(|| cannot_write(path))?;
    }
    if let Some((path, image)) = arguments.save_disk.as_ref().zip(session.machine().disk_image()) {
        crate::paths::write_atomically(path, image).with_context(|| cannot_write(path))?;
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

struct Run {
    session: Session,
    inputs: VecDeque<(u64, Event)>,
    keyboard: Keyboard,
    wav: Option<WavWriter<BufWriter<File>>>,
}

impl Run {
    fn run_to_end(&mut self, arguments: &Arguments) -> Result<End> {
        let frames = arguments.frames.unwrap_or(u64::MAX);
        let cycles = arguments.max_cycles.unwrap_or(u64::MAX);
        let mut slices_waited: u64 = 0;
        let is_terminal = io::stdin().is_terminal();
        let mut last_busy = self.session.progress();
        loop {
            let now = self.session.progress();
            if now.cycles != last_busy.cycles {
                last_busy = now;
            }
            if now.frames >= frames {
                return Ok(End::Frames);
            } else if now.cycles >= cycles {
                diagnostics::print_message(
                    Level::ERROR,
                    &format!("the run reached {cycles} cycles"),
                );
                return Ok(End::Limit);
            } else if arguments.max_cycles.is_some()
                && now.frames - last_busy.frames > MAX_IDLE_FRAMES
            {
                diagnostics::print_message(
                    Level::ERROR,
                    "the program has only waited for ten minutes",
                );
                return Ok(End::Limit);
            }
            while let Some((_, event)) = self.inputs.pop_front_if(|(frame, _)| *frame <= now.frames)
            {
                self.session.apply(event);
            }
            let frames = self.inputs.front().map_or(frames, |&(frame, _)| frame.min(frames));
            let reason = self.session.run_slice(Until { frames, cycles, ..Until::NEVER });
            self.pass_on_output()?;
            match reason {
                Some(Reason::Hint { .. }) => return Ok(End::Fault),
                Some(Reason::Halted) => return Ok(End::Halt),
                Some(Reason::Fault(fault)) => {
                    diagnostics::print_fault(self.session.program(), &fault);
                    return Ok(End::Fault);
                }
                // A program that only looks for a key must not be held up until someone types.
                Some(Reason::WantsCharacter { blocking: false }) if is_terminal => {}
                Some(Reason::WantsCharacter { blocking }) => {
                    slices_waited = 0;
                    io::stdout().flush()?;
                    match self.keyboard.next()? {
                        Some(character) => self.session.apply(Event::Character(character)),
                        None => {
                            // From here on, a program that polls need not be stopped to be told no.
                            self.session
                                .change_probes(|probes| probes.character_requests = blocking);
                            if blocking && self.inputs.is_empty() {
                                return Ok(out_of_input());
                            }
                        }
                    }
                }
                _ => {
                    let is_waiting = self.session.machine().pace() == Pace::AwaitingInput;
                    if is_waiting && self.keyboard.is_exhausted && self.inputs.is_empty() {
                        return Ok(out_of_input());
                    }
                    // It asks for no character, so it waits for a switch or the like.
                    slices_waited = if is_waiting { slices_waited + 1 } else { 0 };
                    if slices_waited > MAX_SLICES_WAITED && frames == u64::MAX {
                        let text = "the program waits for an interrupt that only a user can give";
                        diagnostics::print_message(Level::ERROR, text);
                        return Ok(End::Input);
                    }
                }
            }
        }
    }

    fn pass_on_output(&mut self) -> Result<()> {
        let output = self.session.take_output();
        io::stdout().write_all(output.console.as_bytes())?;
        for note in &output.notes {
            diagnostics::print_note(self.session.program(), note);
        }
        for message in self.session.recording.host().take_messages() {
            diagnostics::print_message(Level::NOTE, &message.text);
        }
        if let Some(wav) = &mut self.wav {
            anyhow::ensure!(
                wav.len() < MAX_WAV_SAMPLES,
                "the sound is longer than a WAV file can hold"
            );
            let samples = output.sound.as_flattened();
            let mut writer = wav.get_i16_writer(samples.len() as u32);
            samples.iter().for_each(|&sample| writer.write_sample(sample));
            writer.flush().context("cannot write the sound")?;
        }
        Ok(())
    }
}

fn out_of_input() -> End {
    diagnostics::print_message(
        Level::ERROR,
        "the program waits for a key, and the input has ended",
    );
    End::Input
}

/// Standard input as typed characters, read only as far as the program asks.
#[derive(Default)]
struct Keyboard {
    after_carriage_return: bool,
    is_exhausted: bool,
}

impl Keyboard {
    fn next(&mut self) -> io::Result<Option<char>> {
        let mut decoder = encoding_rs::UTF_8.new_decoder_with_bom_removal();
        let mut text = String::with_capacity(16);
        while !self.is_exhausted {
            let mut byte = [0];
            self.is_exhausted = io::stdin().read(&mut byte)? == 0;
            let _ = decoder.decode_to_string(
                &byte[..usize::from(!self.is_exhausted)],
                &mut text,
                self.is_exhausted,
            );
            let Some(character) = text.pop() else { continue };
            let ends_pair = std::mem::replace(&mut self.after_carriage_return, character == '\r');
            match character {
                '\n' if ends_pair => {}
                '\n' => return Ok(Some('\r')),
                _ => return Ok(Some(character)),
            }
        }
        Ok(None)
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn create_wav(path: &Path) -> Result<WavWriter<BufWriter<File>>> {
    let sample_format = hound::SampleFormat::Int;
    let format = hound::WavSpec {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format,
    };
    WavWriter::create(path, format).with_context(|| cannot_write(path))
}

fn peeks(session: &mut Session, places: &[String]) -> Result<Map<String, Value>, UsageError> {
    let mut peek = |place: &String| {
        let wrong = |why: &dyn std::fmt::Display| UsageError(format!("--peek {place}: {why}"));
        match session.program().parse(place).map_err(|error| wrong(&error))? {
            memory @ Expression::Memory { .. } => {
                Ok((place.clone(), json!(memory.evaluate(session.machine()))))
            }
            _ => Err(wrong(&"write a symbol or $address with .b, .w or .l")),
        }
    };
    places.iter().map(&mut peek).collect()
}

fn report(session: &mut Session, end: End, peeks: Map<String, Value>) -> String {
    let names =
        session.machine().processor().registers().iter().map(|register| register.name.to_owned());
    let registers: Map<_, _> =
        names.zip(session.registers().into_iter().map(Value::from)).collect();
    let progress = session.progress();
    let report = json!({
        "stop": end,
        "instructions": progress.instructions,
        "cycles": progress.cycles,
        "frames": progress.frames,
        "registers": registers,
        "peek": peeks,
    });
    format!("{report:#}\n")
}
