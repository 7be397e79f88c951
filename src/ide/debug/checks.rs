//! The project's scripted checks: lists and runs them, opens a failure in the debugger, and records
//! a play as a new one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use egui::{ScrollArea, Ui};
use serde::{Deserialize, Serialize};

use super::value::code;
use super::{DebugContext, DebugRequest};
use crate::ide::folders;
use crate::ide::host::ScriptRunner;
use crate::ide::task::{CancelFlag, Task};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_checks::{Check, Failure, Options, Outcome, Replay, Report, Script, Selection};
use trap15_debugger::{Command, Location};
use trap15_files::SharedFiles;
use trap15_host::Reply;
use trap15_project::Build;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ChecksPane {
    #[serde(skip)]
    state: Option<Arc<ChecksState>>,
}

type ReplayBuild = Task<anyhow::Result<(Build, Replay)>>;

/// Shared with the task that runs the scripts.
#[derive(Debug, Default)]
struct ChecksState {
    /// Shared with the task, which must not keep itself alive by holding the rest.
    reports: Arc<Mutex<Vec<Report>>>,
    task: Mutex<Option<Task<()>>>,
    /// Builds the program of the failure that the user wants to debug.
    to_debug: Mutex<Option<ReplayBuild>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Checks that were skipped this time keep what they showed before.
fn merge(reports: &mut Vec<Report>, mut report: Report, selection: &Selection) {
    let Some(known) = reports.iter_mut().find(|known| known.script == report.script) else {
        return reports.push(report);
    };
    for check in report.checks.iter_mut().filter(|_| *selection != Selection::All) {
        let before = known.checks.iter().find(|before| before.name == check.name);
        if let (Outcome::Skipped, Some(before)) = (&check.outcome, before) {
            check.outcome = before.outcome.clone();
        }
    }
    *known = report;
}

fn start_script(
    runner: &ScriptRunner,
    files: &SharedFiles,
    path: &Path,
    options: &Options,
    cancel: &CancelFlag,
) -> Reply<Report> {
    match Script::read(files, path) {
        Ok(mut script) => {
            if let Some(unsaved) = options.overlays.get(&script.path) {
                script.text = unsaved.text.to_string();
            }
            runner(script, options, cancel)
        }
        Err(error) => {
            let mut failure = Failure::default();
            failure.message = format!("{error:#}");
            let script = path.to_owned();
            Reply::ready(Report { script, error: Some(failure), ..Report::default() })
        }
    }
}

impl ChecksPane {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        let is_new = self.state.is_none();
        let state = self.state.get_or_insert_default().clone();
        finish_debugging(context, &state);
        Task::take_finished(&mut lock(&state.task));
        let is_busy = lock(&state.task).is_some();
        let mut wanted = is_new.then_some((None, Selection::None));
        ui.horizontal_wrapped(|ui| {
            if is_busy {
                if ui.button(format!("{} Stop the checks", icon::STOP)).clicked() {
                    lock(&state.task).iter().for_each(Task::cancel);
                }
            } else if ui.button(format!("{} Run all checks", icon::RUN)).clicked() {
                wanted = Some((None, Selection::All));
            } else if widgets::icon_button(ui, icon::RELOAD, "Look for checks again").clicked() {
                wanted = Some((None, Selection::None));
            }
            let record = egui::Button::new(format!("{} Save this play as a check…", icon::RECORD));
            let help = "A script that gives the same input, and expects the screen as it is now";
            if ui.add_enabled(context.view.program.is_some(), record).on_hover_text(help).clicked()
            {
                context.runner.send(Command::Pause);
                context.save_as("play.rhai", |session| {
                    Ok(trap15_checks::write_play(session, "a recorded play").into_bytes())
                });
            }
            summary(ui, &lock(&state.reports), is_busy);
        });

        let reports = lock(&state.reports);
        if reports.is_empty() && !is_busy && !is_new {
            widgets::placeholder(
                ui,
                icon::CHECKS,
                "Checks are .rhai scripts in the project's folder",
            );
        }
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            for report in reports.iter() {
                ui.label(theme::bold(folders::relative(
                    &report.script,
                    context.project.source_folder(),
                )));
                for (index, check) in report.checks.iter().enumerate() {
                    if ui
                        .push_id((&report.script, index), |ui| {
                            check_row(ui, context, &state, report, check, is_busy)
                        })
                        .inner
                    {
                        wanted = Some((
                            Some(report.script.clone()),
                            Selection::Named(check.name.clone()),
                        ));
                    }
                }
                report.error.iter().for_each(|error| explain(ui, context, &state, report, error));
            }
        });
        drop(reports);
        if let Some((script, selection)) = wanted {
            start(context, state, script, selection);
        }
    }
}

/// Runs one script, or else all that there are now, with a step of the task for each.
fn start(
    context: &DebugContext,
    state: Arc<ChecksState>,
    script: Option<PathBuf>,
    selection: Selection,
) {
    let (runner, files) = (context.host.script_runner(), context.host.files().clone());
    let folder = context.project.source_folder().to_owned();
    let options = Options {
        overlays: context.documents.drafts().into_overlays(),
        permissions: context.permissions.clone(),
        selection,
        root: Some(folder.clone()),
        ..Options::default()
    };
    let (reports, wake) = (state.reports.clone(), context.host.waker());
    let mut remaining = script.map(|script| vec![script].into_iter());
    let mut running = None;
    let task = Task::in_steps(context.host, move |cancel| {
        let find_all = || {
            let all = Script::find(&files, &folder);
            lock(&reports).retain(|report| all.contains(&report.script));
            all.into_iter()
        };
        if running.is_none() {
            let next = remaining.get_or_insert_with(find_all).next();
            running = next.map(|path| start_script(&runner, &files, &path, &options, cancel));
        }
        let Some(reply) = &mut running else { return Poll::Ready(()) };
        if let Poll::Ready(report) = reply.poll() {
            running = None;
            if let Some(report) = report {
                merge(&mut lock(&reports), report, &options.selection);
            }
            wake();
        }
        Poll::Pending
    });
    *lock(&state.task) = Some(task);
}

/// Takes the debugger to a failure, once its program has been built.
fn finish_debugging(context: &mut DebugContext, state: &ChecksState) {
    let Some(outcome) = Task::take_finished(&mut lock(&state.to_debug)) else { return };
    match outcome.unwrap_or_else(|aborted| Err(aborted.into())) {
        Ok((build, replay)) => {
            _ = context.runner.replay_events(Arc::new(build), replay.events, replay.clock)
        }
        Err(error) => context.requests.push(DebugRequest::ShowError(format!("{error:#}"))),
    }
}

fn summary(ui: &mut Ui, reports: &[Report], is_busy: bool) {
    let palette = theme::palette(ui);
    let passed =
        reports.iter().flat_map(|report| &report.checks).filter(|check| check.passed()).count();
    let failed = reports.iter().flat_map(Report::failures).count();
    for (count, word, colour) in
        [(passed, "passed", palette.success), (failed, "failed", palette.error)]
    {
        if count > 0 {
            widgets::badge(ui, &format!("{count} {word}"), colour);
        }
    }
    if is_busy {
        ui.weak("Running…");
    }
}

/// Says whether the user asked to run it.
fn check_row(
    ui: &mut Ui,
    context: &mut DebugContext,
    state: &ChecksState,
    report: &Report,
    check: &Check,
    is_busy: bool,
) -> bool {
    let palette = theme::palette(ui);
    let (symbol, colour) = match check.outcome {
        Outcome::Passed => (icon::SUCCESS, palette.success),
        Outcome::Failed(_) => (icon::ERROR, palette.error),
        Outcome::Skipped | Outcome::NotReached => (icon::CHECKS, palette.faint),
    };
    let row = ui.horizontal(|ui| {
        let run = ui
            .add_enabled_ui(!is_busy, |ui| widgets::icon_button(ui, icon::RUN, "Run this check"))
            .inner;
        ui.colored_label(colour, symbol);
        if ui.add(egui::Label::new(&check.name).sense(egui::Sense::click())).clicked() {
            context.requests.push(DebugRequest::GoToSource(Location {
                path: report.script.clone(),
                line: check.line,
            }));
        }
        run.clicked()
    });
    if let Some(failure) = check.failure() {
        ui.indent("failure", |ui| explain(ui, context, state, report, failure));
    }
    row.inner
}

fn explain(
    ui: &mut Ui,
    context: &mut DebugContext,
    state: &ChecksState,
    report: &Report,
    failure: &Failure,
) {
    let palette = theme::palette(ui);
    for (index, line) in
        trap15_checks::output::explain(failure, &report.script).into_iter().enumerate()
    {
        ui.label(code(line, if index == 0 { palette.error } else { palette.muted }));
    }
    ui.horizontal(|ui| {
        if let Some(replay) = &failure.replay
            && ui.button(format!("{} Debug this failure", icon::HISTORY)).clicked()
        {
            let (replay, files) = (replay.clone(), context.project.files.clone());
            let build = Task::new(context.host, move |_| Ok((replay.build(&files)?, replay)));
            *lock(&state.to_debug) = Some(build);
        }
        if let Some(line) = failure.script_line
            && ui.button("Go to the script").clicked()
        {
            context
                .requests
                .push(DebugRequest::GoToSource(Location { path: report.script.clone(), line }));
        }
    });
}
