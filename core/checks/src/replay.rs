//! The way back to a failure, as plain data.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use trap15_debugger::{EventLog, StampedEvent};
use trap15_files::SharedFiles;
use trap15_machine::Ticks;
use trap15_project::{Build, BuildOptions, Overlays, Project, Settings};

use crate::options::overlays_by_label;
use crate::scratch::ScratchFiles;

/// What the debugger needs to run a program to the moment at which a check failed. The replays of
/// one run share their memory.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) build_inputs: Arc<BuildInputs>,
    pub events: EventLog,
    pub clock: Ticks,
}

/// All that a build was made from.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct BuildInputs {
    main: PathBuf,
    /// As they were chosen, without those of the project file.
    settings: Settings,
    #[serde(with = "overlays_by_label")]
    overlays: Overlays,
    inputs: Vec<(PathBuf, Arc<[u8]>)>,
}

impl BuildInputs {
    pub fn of(build: &Build, settings: Settings, overlays: Overlays) -> Self {
        let inputs =
            build.inputs.iter().filter_map(|it| Some((it.path.clone(), it.bytes.clone()?)));
        Self { main: build.project.main.clone(), settings, overlays, inputs: inputs.collect() }
    }
}

impl Replay {
    /// Builds the program as it was when it failed, even if its sources have changed since.
    pub fn build(&self, files: &SharedFiles) -> Result<Build> {
        let BuildInputs { main, settings, overlays, inputs } = &*self.build_inputs;
        let as_it_was = ScratchFiles::new(files.clone(), Vec::new());
        for (path, bytes) in inputs {
            as_it_was.provide(path, bytes)?;
        }
        let as_it_was: SharedFiles = Arc::new(as_it_was);
        let options = BuildOptions { overlays: overlays.clone(), ..BuildOptions::default() };
        let mut build = Project::open(&as_it_was, main, settings)?.build(&options)?;
        build.project.files = files.clone();
        Ok(build)
    }
}

/// A replay as its difference from the one before it. Serde would write shared memory out in full
/// for each owner, and hundreds of failures may share a long set-up.
#[derive(Serialize, Deserialize)]
pub(crate) struct ReplayDelta {
    /// `None` if it is the same.
    build_inputs: Option<Arc<BuildInputs>>,
    /// How many events the two begin with alike.
    shared: usize,
    rest: Vec<StampedEvent>,
    clock: Ticks,
}

impl ReplayDelta {
    pub fn between(previous: Option<&Replay>, replay: &Replay) -> Self {
        let previous = previous.filter(|it| Arc::ptr_eq(&it.build_inputs, &replay.build_inputs));
        let pairs = previous.into_iter().flat_map(|it| it.events.iter()).zip(replay.events.iter());
        let shared = pairs.take_while(|(a, b)| std::ptr::eq(*a, *b)).count();
        Self {
            build_inputs: previous.is_none().then(|| replay.build_inputs.clone()),
            shared,
            rest: replay.events.iter().skip(shared).cloned().collect(),
            clock: replay.clock,
        }
    }

    pub fn applied_to(self, previous: Option<&Replay>) -> Option<Replay> {
        let build_inputs = self.build_inputs.or_else(|| Some(previous?.build_inputs.clone()))?;
        let mut events = previous.map(|it| it.events.clone()).unwrap_or_default();
        events.forget_from(self.shared);
        self.rest.into_iter().for_each(|stamped| events.push(stamped));
        Some(Replay { build_inputs, events, clock: self.clock })
    }
}
