//! Plays one sound or tune at a time, in step with the wall clock.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::{Result, bail};
use trap15_assets::Samples;
use trap15_debugger::Speaker;
use trap15_host::SharedClock;
use trap15_machine::{Machine, Output, SAMPLE_RATE, Stop, Until};

use super::ViewContext;
use crate::ide::actions::{Action, RunAction};
use crate::ide::host::NextStep;
use crate::ide::theme::{self, icon};

const CHUNK: Duration = Duration::from_millis(20);
const CHUNK_FRAMES: u64 = SAMPLE_RATE as u64 * CHUNK.as_millis() as u64 / 1000;
/// A speaker gathers some sound before it plays, so silence follows to push the end out.
const TAIL_FRAMES: u64 = 10 * CHUNK_FRAMES;
/// After a longer hold-up, the lost time is not made up.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

/// Gives the next [`CHUNK`] of sound, or `None` at the end.
pub type Music = Box<dyn FnMut() -> Result<Option<Vec<[i16; 2]>>> + Send>;

pub fn of_samples(samples: Arc<Samples>) -> Music {
    let (rate, mut next) = (u64::from(samples.rate), 0);
    let length = samples.levels.len() as u64 * u64::from(SAMPLE_RATE) / rate;
    Box::new(move || {
        let level = |index: u64| i64::from(*samples.levels.get(index as usize).unwrap_or(&0));
        let frame = |at: u64| {
            let (index, part) =
                (at * rate / u64::from(SAMPLE_RATE), at * rate % u64::from(SAMPLE_RATE));
            let rise = (level(index + 1) - level(index)) * part as i64 / i64::from(SAMPLE_RATE);
            [(level(index) + rise) as i16; 2]
        };
        let frames = next..next + CHUNK_FRAMES;
        next = frames.end;
        Ok((frames.start < length + TAIL_FRAMES).then(|| frames.map(frame).collect()))
    })
}

/// The machine is started in the background, with the first chunk.
pub fn of_machine(boot: impl Fn() -> Result<Box<dyn Machine>> + Send + 'static) -> Music {
    let mut running = None;
    Box::new(move || {
        let machine = match &mut running {
            Some(machine) => machine,
            none => none.insert(boot()?),
        };
        let ticks = machine.ticks_per_second() * CHUNK_FRAMES / u64::from(SAMPLE_RATE);
        let (end, mut output) = (Until::clock(machine.progress().clock + ticks), Output::default());
        let stop = machine.run(end);
        machine.take_output(&mut output);
        match stop {
            Stop::Fault(fault) => bail!("{}", fault.title),
            Stop::Halted | Stop::Host(_) => Ok(None),
            _ => Ok(Some(output.sound)),
        }
    })
}

#[derive(Default)]
pub struct Player {
    playing: Option<Playing>,
    /// Why a file could not be played.
    failure: Option<(PathBuf, String)>,
}

struct Playing {
    path: PathBuf,
    started: Duration,
    ending: Receiver<Result<()>>,
    /// The playing stops when this is dropped.
    _wanted: Arc<()>,
}

impl Player {
    pub fn is_playing(&self, path: &Path) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.path == path)
    }

    pub fn stop(&mut self, path: &Path) {
        self.playing.take_if(|playing| playing.path == path);
    }
}

impl ViewContext<'_> {
    /// The program is paused, since the two would be heard at once.
    pub fn play(&mut self, music: Music) {
        let (wanted, (sender, ending)) = (Arc::new(()), mpsc::channel());
        let (clock, started) = (self.host.clock().clone(), self.host.clock().now());
        let speaker = self.host.speaker().filter(|_| !self.is_muted);
        let mut feed =
            Feed { music, speaker, clock, due: started, wanted: Arc::downgrade(&wanted) };
        self.host.spawn(Box::new(move || match feed.step() {
            Ok(Some(delay)) => NextStep::After(delay),
            ending => {
                feed.speaker.iter_mut().for_each(|speaker| speaker.close());
                // Nobody listens once the playing has been stopped.
                let _ = sender.send(ending.map(drop));
                NextStep::Done
            }
        }));
        let playing = Playing { path: self.path.to_owned(), started, ending, _wanted: wanted };
        *self.player = Player { playing: Some(playing), failure: None };
        self.requests.push(Action::Run(RunAction::Pause).into());
    }

    /// For how long this file has been playing, if it is.
    pub fn time_played(&mut self) -> Option<Duration> {
        let playing = self.player.playing.as_ref().filter(|it| it.path == self.path)?;
        let Ok(ending) = playing.ending.try_recv() else {
            return Some(self.host.clock().now() - playing.started);
        };
        let failure = ending.err().map(|why| (self.path.to_owned(), format!("{why:#}")));
        *self.player = Player { playing: None, failure };
        None
    }

    pub fn show_time_played(&mut self, ui: &mut egui::Ui) {
        if let Some(seconds) = self.time_played().map(|time| time.as_secs()) {
            ui.monospace(format!("{}:{:02}", seconds / 60, seconds % 60));
            ui.ctx().request_repaint_after(Duration::from_millis(250));
        }
    }

    /// A button that plays or stops, and anything that keeps the file from being heard.
    pub fn play_button(&mut self, ui: &mut egui::Ui, music: impl FnOnce() -> Music) {
        let is_playing = self.time_played().is_some();
        let (symbol, verb) =
            if is_playing { (icon::STOP, "Stop playing") } else { (icon::RUN, "Play") };
        match ui.button(format!("{symbol}  {verb}")).accessible_name(verb).clicked() {
            true if is_playing => self.player.stop(self.path),
            true => self.play(music()),
            false => {}
        }
        if let Some((_, why)) = self.player.failure.as_ref().filter(|(path, _)| path == self.path) {
            ui.colored_label(theme::palette(ui).error, format!("Not played: {why}"));
        } else if self.is_muted {
            ui.weak(format!("{}  Sound is muted", icon::MUTED));
        }
    }
}

struct Feed {
    music: Music,
    speaker: Option<Box<dyn Speaker + Send>>,
    clock: SharedClock,
    /// Of the next chunk.
    due: Duration,
    wanted: Weak<()>,
}

impl Feed {
    /// Plays one chunk, and says how long to wait for the next unless that was all.
    fn step(&mut self) -> Result<Option<Duration>> {
        let chunk = if self.wanted.strong_count() > 0 { (self.music)()? } else { None };
        let Some(chunk) = chunk else { return Ok(None) };
        self.speaker.as_mut().map_or(Ok(()), |speaker| speaker.play(&chunk))?;
        let now = self.clock.now();
        self.due = (self.due + CHUNK).max(now.saturating_sub(LONGEST_DELAY));
        Ok(Some(self.due.saturating_sub(now)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_keeps_its_length_at_the_speakers_rate_and_ends() {
        let mut music =
            of_samples(Arc::new(Samples { levels: vec![900; 800], rate: 8000, repeat: None }));
        let frames: Vec<_> = std::iter::from_fn(|| music().unwrap()).flatten().collect();
        let heard = frames.iter().filter(|frame| frame[0] > 0).count();
        assert_eq!((frames[0], heard), ([900; 2], SAMPLE_RATE as usize / 10));
    }
}
