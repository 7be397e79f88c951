//! The project's scripted checks: lists and runs them, opens a failure in the debugger, and records
//! a play as a new one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use egui::style::ScrollAnimation;
use egui::{Align, Response, ScrollArea, Ui};
use serde::{Deserialize, Serialize};

use super::value::code;
use super::{DebugContext, DebugRequest};
use crate::ide::folders;
use crate::ide::host::ScriptRunner;
use crate::ide::task::{CancelFlag, Task};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_checks::output::points;
use trap15_checks::{Check, Failure, Options, Outcome, Replay, Report, Script, Selection};
use trap15_debugger::{Command, Location};
use trap15_files::SharedFiles;
use trap15_host::Reply;
use trap15_project::{Assignment, Build};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ChecksPane {
    #[serde(skip)]
    state: Option<Arc<ChecksState>>,
    /// The first failure is to be scrolled into view once the checks that run have ended.
    #[serde(skip)]
    seeks_failure: bool,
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
            (check.outcome, check.earned) = (before.outcome.clone(), before.earned);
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
            script.apply(&options.overlays);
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
            if context.assignment.is_none() {
                record_button(ui, context);
            } else if ui.button(format!("{} Hand in…", icon::EXPORT)).clicked() {
                context.requests.push(DebugRequest::HandIn);
            }
            summary(ui, &lock(&state.reports), context.assignment, is_busy);
        });

        let reports = lock(&state.reports);
        if reports.is_empty() && !is_busy && !is_new {
            widgets::placeholder(
                ui,
                icon::CHECKS,
                "Checks are .rhai scripts in the project's folder",
            );
        }
        let mut seeks_failure = !is_busy && std::mem::take(&mut self.seeks_failure);
        let mut reveal = |failure: &Response| {
            if std::mem::take(&mut seeks_failure) {
                failure.scroll_to_me_animation(Some(Align::Min), ScrollAnimation::none());
            }
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for report in reports.iter() {
                if context.assignment.is_none() || reports.len() > 1 {
                    let name = folders::relative(&report.script, context.project.source_folder());
                    ui.label(theme::bold(name));
                }
                let shows_points = context.assignment.is_some() || report.has_points();
                for (index, check) in report.checks.iter().enumerate() {
                    let row = ui.push_id((&report.script, index), |ui| {
                        let runs = check_row(ui, context, check, shows_points, is_busy);
                        if let Some(failure) = check.failure() {
                            ui.indent("failure", |ui| {
                                explain(ui, context, &state, report, failure)
                            });
                        }
                        runs
                    });
                    if check.failure().is_some() {
                        reveal(&row.response);
                    }
                    if row.inner {
                        let selection = Selection::Named(check.name.clone());
                        wanted = Some((Some(report.script.clone()), selection));
                    }
                }
                if let Some(error) = &report.error {
                    reveal(&ui.scope(|ui| explain(ui, context, &state, report, error)).response);
                }
            }
        });
        drop(reports);
        if let Some((script, selection)) = wanted {
            // Whoever runs one check is already looking at it.
            self.seeks_failure = script.is_none();
            start(context, state, script, selection);
        }
    }
}

fn record_button(ui: &mut Ui, context: &mut DebugContext) {
    let record = egui::Button::new(format!("{} Save this play as a check…", icon::RECORD));
    let help = "A script that gives the same input, and expects the screen as it is now";
    if ui.add_enabled(context.view.program.is_some(), record).on_hover_text(help).clicked() {
        context.runner.send(Command::Pause);
        context.save_as("play.rhai", |session| {
            Ok(trap15_checks::write_play(session, "a recorded play").into_bytes())
        });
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
    let folder =
        context.assignment.map_or(context.project.source_folder(), |it| &it.root).to_owned();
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

fn summary(ui: &mut Ui, reports: &[Report], assignment: Option<&Assignment>, is_busy: bool) {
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
    } else if assignment.is_some() || reports.iter().any(Report::has_points) {
        let checks = || reports.iter().flat_map(|report| &report.checks);
        let earned = points(checks().map(|check| check.earned).sum());
        let possible = points(checks().map(|check| check.points).sum());
        ui.label(theme::bold(match passed + failed {
            0 => format!("{possible} points"),
            _ => format!("{earned} of {possible} points"),
        }));
        if let Some(hidden) = assignment.map(|it| it.hidden_points).filter(|&it| it > 0.0) {
            ui.weak(format!("and {} in hidden checks", points(hidden)));
        }
    }
}

/// Says whether the user asked to run it.
fn check_row(
    ui: &mut Ui,
    context: &mut DebugContext,
    check: &Check,
    shows_points: bool,
    is_busy: bool,
) -> bool {
    let palette = theme::palette(ui);
    let (symbol, colour) = match check.outcome {
        Outcome::Passed => (icon::SUCCESS, palette.success),
        Outcome::Failed(_) if check.earned > 0.0 => (icon::WARNING, palette.warning),
        Outcome::Failed(_) => (icon::ERROR, palette.error),
        Outcome::Skipped | Outcome::NotReached => (icon::CHECKS, palette.faint),
    };
    let row = ui.horizontal_wrapped(|ui| {
        let run = ui
            .add_enabled_ui(!is_busy, |ui| widgets::icon_button(ui, icon::RUN, "Run this check"))
            .inner;
        ui.colored_label(colour, symbol);
        if ui.add(egui::Label::new(&check.name).sense(egui::Sense::click())).clicked() {
            let location = Location { path: check.script.clone(), line: check.line };
            context.requests.push(DebugRequest::GoToSource(location));
        }
        if shows_points {
            ui.weak(check.marks());
        }
        run.clicked()
    });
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
    ui.horizontal_wrapped(|ui| {
        if let Some(replay) = &failure.replay
            && ui.button(format!("{} Debug this failure", icon::HISTORY)).clicked()
        {
            let (replay, files) = (replay.clone(), context.project.files.clone());
            let build = Task::new(context.host, move |_| Ok((replay.build(&files)?, replay)));
            *lock(&state.to_debug) = Some(build);
        }
        let path = failure.script.as_ref().unwrap_or(&report.script).clone();
        let in_script = failure.script_line.map(|line| Location { path, line });
        let in_program = failure.guest_line.as_ref().map(|(location, _)| location.clone());
        for (title, location) in
            [("Go to the program", in_program), ("Go to the script", in_script)]
        {
            if let Some(location) = location.filter(|_| ui.button(title).clicked()) {
                context.requests.push(DebugRequest::GoToSource(location));
            }
        }
    });
}
