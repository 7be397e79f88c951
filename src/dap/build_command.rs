//! A project's own build command, which runs before a launch and again when a source is saved.

use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use trap15_asm::{Diagnostic, Severity};
use trap15_debugger::{ReloadMode, Setting};
use trap15_project::{BuildCommand, Project};
use trap15_workspace::CommandOutcome;

use super::adapter::{Adapter, Incoming};
use super::client::Category;
use crate::native;

const CANCELLED: &str = "The launch was cancelled";

/// Whether build commands may run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuildConsent {
    Withheld,
    /// The editor can ask its user about each.
    Ask,
    Given,
}

impl Adapter {
    /// Says whether the project has a command, and that has run.
    pub fn run_build_command(&mut self, project: &Project) -> Result<bool> {
        self.command_runner = None;
        let Some(command) = &project.command else { return Ok(false) };
        if !self.is_allowed(project, command)? {
            let name = project.main.file_name().unwrap_or_default().display();
            let mut why =
                format!("the project's build command, `{}`, was not allowed", command.line);
            if self.options.build_consent == BuildConsent::Withheld {
                why += ". To allow it, start `trap15 dap` with --allow-build";
            }
            ensure!(project.missing_product().is_none(), "{name} has not been built: {why}");
            self.client.say(Category::Stderr, &format!("{name} is used as it is: {why}"));
            return Ok(false);
        }
        // In a restart, the old program must not take up what is half written.
        self.runner.set(Setting::Reload(ReloadMode::Off));
        self.client.say(Category::Console, &format!("Building with `{}`", command.line));
        let inbox = self.sender.clone();
        let wake = Box::new(move || drop(inbox.send(Incoming::PollBy(Instant::now()))));
        let mut runner = native::command::start_runner(project, command, wake);
        runner.request();
        let outcome = self.wait_until(|_| runner.take_outcome());
        if outcome.is_none() {
            runner.cancel();
        }
        // If a restart comes to nothing, the old program is still built again on save.
        self.command_runner = Some(runner);
        match self.report_build(outcome.context(CANCELLED)?) {
            Some(error) => bail!("{error}"),
            None => Ok(true),
        }
    }

    fn is_allowed(&mut self, project: &Project, command: &BuildCommand) -> Result<bool> {
        if self.options.build_consent != BuildConsent::Ask {
            return Ok(self.options.build_consent == BuildConsent::Given);
        }
        let folder = project.root.to_string_lossy();
        self.client.event("trap15/askBuild", json!({ "command": command.line, "folder": folder }));
        let answer = self.wait_until(|adapter| adapter.take_waiting("trap15/answerBuild"));
        let answer = answer.context(CANCELLED)?;
        self.client.respond(&answer, Ok(Value::Null));
        Ok(answer.arguments["allowed"] == true)
    }

    /// Keeps live reload off while the command runs, and after it has failed.
    pub fn follow_build_command(&mut self) {
        let (Some(runner), Some(launch)) = (&mut self.command_runner, &self.launch) else { return };
        let (was_busy, outcome) = (runner.is_busy(), runner.take_outcome());
        let mode = match outcome {
            Some(outcome) => {
                let mode = launch.reload_mode();
                self.report_build(outcome).map_or(mode, |_| {
                    let text = "The build failed; the old program keeps running";
                    self.client.say(Category::Console, text);
                    ReloadMode::Off
                })
            }
            None if runner.is_busy() && !was_busy => ReloadMode::Off,
            None => return,
        };
        self.runner.set(Setting::Reload(mode));
    }

    /// Gives the first error.
    fn report_build(
        &mut self,
        CommandOutcome { transcript, problems }: CommandOutcome,
    ) -> Option<String> {
        if problems.has_errors() && !transcript.trim().is_empty() {
            self.client.say(Category::Console, transcript.trim_end());
        }
        let describe = |found: &Diagnostic| {
            let site = found.site();
            json!({
                "source": self.sources.file(&problems.source_file(site.file).path),
                "line": self.sources.line_for(site.number),
                "severity": if found.severity == Severity::Error { "error" } else { "warning" },
                "message": found.help.iter().fold(found.message.clone(), |text, help| format!("{text}\n{help}")),
            })
        };
        let all: Vec<_> = problems.diagnostics().iter().map(describe).collect();
        self.client.event("trap15/problems", json!({ "problems": all }));
        self.print_diagnostics(problems, Severity::Warning)
    }
}
