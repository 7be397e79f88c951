//! From the editor's first words to a program that runs, and its end.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use trap15_asm::Severity;
use trap15_debugger::{Command, Goal, ReloadMode, Setting, Speed, Start};
use trap15_project::{BuildOptions, Overlays, Project};
use trap15_workspace::ProjectModel;

use super::adapter::{Adapter, Stage, new_runner};
use super::breakpoints::exception_filters;
use super::client::Category;
use super::control::THREAD;
use super::panel::PanelSpeaker;
use super::sources::{Conventions, Sources};
use crate::native::{self, disk};

const CAPABILITIES: [&str; 23] = [
    "supportsConfigurationDoneRequest",
    "supportsRestartRequest",
    "supportsTerminateRequest",
    "supportsFunctionBreakpoints",
    "supportsInstructionBreakpoints",
    "supportsDataBreakpoints",
    "supportsDataBreakpointBytes",
    "supportsConditionalBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsLogPoints",
    "supportsExceptionFilterOptions",
    "supportsExceptionInfoRequest",
    "supportsStepBack",
    "supportsSteppingGranularity",
    "supportsGotoTargetsRequest",
    "supportsLoadedSourcesRequest",
    "supportsEvaluateForHovers",
    "supportsValueFormattingOptions",
    "supportsSetVariable",
    "supportsSetExpression",
    "supportsReadMemoryRequest",
    "supportsWriteMemoryRequest",
    "supportsDisassembleRequest",
];

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    program: String,
    /// What a relative `program` starts from.
    cwd: Option<PathBuf>,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    pub no_debug: bool,
    #[serde(default)]
    screen: ScreenPlace,
    #[serde(default)]
    sound: SoundPlace,
    #[serde(default)]
    reload: Reload,
    speed: Option<LaunchSpeed>,
    pub hints: Option<bool>,
    /// The project's options, among the editor's own keys.
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ScreenPlace {
    #[default]
    Window,
    /// The editor asks for the pictures.
    Panel,
    None,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SoundPlace {
    #[default]
    Device,
    Panel,
    None,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reload {
    #[default]
    Live,
    Restart,
    Off,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum LaunchSpeed {
    Times(f32),
    Named(String),
}

#[derive(Deserialize)]
pub struct Restart {
    arguments: Option<Launch>,
}

impl Launch {
    pub fn reload_mode(&self) -> ReloadMode {
        match self.reload {
            Reload::Live => ReloadMode::Live,
            Reload::Restart => ReloadMode::Restart,
            Reload::Off => ReloadMode::Off,
        }
    }

    fn settings(&self) -> Result<[Setting; 2]> {
        let speed = match &self.speed {
            None => Speed::default(),
            Some(LaunchSpeed::Times(times)) if (0.001..=1000.0).contains(times) => {
                Speed::Times(*times)
            }
            Some(LaunchSpeed::Named(name)) if name == "turbo" => Speed::Turbo,
            Some(_) => bail!("`speed` is a number from 0.001 to 1000, or \"turbo\""),
        };
        Ok([Setting::Speed(speed), Setting::Reload(self.reload_mode())])
    }
}

impl Adapter {
    pub fn initialize(&mut self, conventions: Conventions) -> Value {
        self.sources = Sources::new(conventions);
        let mut capabilities: Value = CAPABILITIES.map(|name| (name, true)).into_iter().collect();
        capabilities["exceptionBreakpointFilters"] = exception_filters();
        capabilities
    }

    /// Builds and boots the program, which then waits at its first instruction.
    pub fn launch(&mut self, launch: Launch) -> Result<Value> {
        let (settings, mut project) = (launch.settings()?, self.open_project(&launch)?);
        if self.run_build_command(&project)? {
            // Only now may it be known what kind of file the program is.
            project = self.open_project(&launch)?;
        }
        if self.launch.is_some() {
            // A restart that cannot be built must not cost the run and its history.
            let build = project.build(&BuildOptions::default())?;
            if let Some(first_error) = self.print_diagnostics(build.into(), Severity::Error) {
                bail!("{first_error}");
            }
        }
        let mut platform = native::platform(native::host());
        match launch.sound {
            SoundPlace::Device => {}
            SoundPlace::Panel => {
                platform.speaker = Some(Box::new(PanelSpeaker(self.client.clone())))
            }
            SoundPlace::None => platform.speaker = None,
        }
        self.runner = new_runner(platform, self.sender.clone());
        let (title, screen) = (project.name(), launch.screen);
        (self.stage, self.pending_travel, self.launch) = (Stage::NotBegun, None, Some(launch));
        settings.into_iter().for_each(|setting| self.runner.set(setting));
        self.give_breakpoints();
        self.give_hints();
        if let Err(error) = self.boot(project) {
            self.runner.send(Command::Stop);
            self.launch = None;
            return Err(error);
        }
        match screen {
            ScreenPlace::Window => self.window.open(title, &self.view),
            ScreenPlace::Panel => self.panel.open(),
            ScreenPlace::None => {}
        }
        Ok(Value::Null)
    }

    pub fn restart(&mut self, Restart { arguments }: Restart) -> Result<Value> {
        let launch = arguments.or(self.launch.clone()).context("No program has been launched")?;
        self.launch(launch)
    }

    /// A source that another one includes stands for that one's program.
    fn open_project(&mut self, launch: &Launch) -> Result<Project> {
        ensure!(!launch.program.is_empty(), "`program` is empty: name a source or a program");
        let (files, chosen) = (disk(), &self.options.settings);
        let mut path = self.sources.path_from(launch.cwd.as_deref(), &launch.program);
        if files.is_file(&path) {
            let mut model = ProjectModel::new(files.clone(), chosen.clone());
            model.set_search_roots(launch.cwd.iter().map(|cwd| files.real_path(cwd)).collect());
            path = model.program_of(&path);
        }
        Project::open_configured(&files, &path, &launch.others, chosen)
    }

    fn boot(&mut self, project: Project) -> Result<()> {
        let permissions = self.options.permissions.clone();
        let start = Start { project, overlays: Overlays::new(), permissions, goal: None };
        let pending = self.runner.start(start);
        let build = self.wait_for(&pending)?;
        match self.print_diagnostics(build, Severity::Note) {
            Some(first_error) => bail!("{first_error}"),
            None => Ok(()),
        }
    }

    /// Lets the program go, once it has been launched and the editor has set its breakpoints.
    pub fn begin_when_ready(&mut self) {
        let is_ready = self.is_configured && self.stage == Stage::NotBegun;
        let Some(launch) = self.launch.as_ref().filter(|_| is_ready) else { return };
        // Without this, Helix has no thread to step after the first stop. In a restart, it would
        // make VS Code drop the `continued` event before it.
        if !std::mem::replace(&mut self.has_told_of_thread, true) {
            self.client.event("thread", json!({ "reason": "started", "threadId": THREAD }));
        }
        if launch.stop_on_entry && !launch.no_debug {
            return self.tell_stopped(json!({ "reason": "entry" }));
        }
        self.runner.call(|session| {
            session.heed_breakpoints_here();
            Ok(())
        });
        if let Err(error) = self.go(Goal::Run) {
            self.client.say(Category::Stderr, &error.to_string());
        }
    }

    /// Ends the debugging. The exit code is that of a program that has ended by itself.
    pub fn end(&mut self, exit_code: Option<u8>) {
        if std::mem::replace(&mut self.stage, Stage::Ended) == Stage::Ended {
            return;
        }
        self.command_runner = None;
        self.runner.send(Command::Pause);
        self.runner.set(Setting::Reload(ReloadMode::Off));
        self.panel.send_last_picture(&self.view, &self.client);
        if let Some(exit_code) = exit_code {
            self.client.event("exited", json!({ "exitCode": exit_code }));
        }
        self.client.event("terminated", Value::Null);
    }
}
