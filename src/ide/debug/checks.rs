//! The project's scripted checks: lists and runs them, opens a failure in the debugger, and records
//! a play as a new one.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use egui::{ScrollArea, Ui};
use serde::{Deserialize, Serialize};

use super::value::code;
use super::{DebugContext, Request};
use crate::ide::folders;
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use crate::native::scripts;
use trap15_checks::{Check, Environment, Failure, Options, Outcome, Report, Script, Selection};
use trap15_debugger::{Command, Location};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ChecksPane {
    #[serde(skip)]
    found: Option<Arc<Found>>,
}

/// Shared with the thread that runs the scripts.
#[derive(Debug, Default)]
struct Found {
    reports: Mutex<Vec<Report>>,
    is_busy: AtomicBool,
    cancel: Arc<AtomicBool>,
}

impl Found {
    fn reports(&self) -> std::sync::MutexGuard<'_, Vec<Report>> {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks that were skipped this time keep what they showed before.
    fn merge(&self, mut report: Report, selection: &Selection) {
        let mut reports = self.reports();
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
}

fn run_script(path: &Path, options: &Options, environment: &Environment) -> Report {
    match Script::read(&environment.files, path) {
        Ok(mut script) => {
            if let Some(unsaved) = options.overlays.get(&script.path) {
                script.text = unsaved.text.to_string();
            }
            script.run(options, environment)
        }
        Err(error) => {
            let mut failure = Failure::default();
            failure.message = format!("{error:#}");
            Report { script: path.to_owned(), error: Some(failure), ..Report::default() }
        }
    }
}

impl ChecksPane {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        let is_new = self.found.is_none();
        let found = self.found.get_or_insert_default().clone();
        let is_busy = found.is_busy.load(Ordering::Acquire);
        let mut wanted = is_new.then_some((None, Selection::None));
        ui.horizontal_wrapped(|ui| {
            if is_busy {
                if ui.button(format!("{} Stop the checks", icon::STOP)).clicked() {
                    found.cancel.store(true, Ordering::Relaxed);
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
            summary(ui, &found.reports(), is_busy);
        });

        let reports = found.reports();
        if reports.is_empty() && !is_busy && !is_new {
            widgets::placeholder(
                ui,
                icon::CHECKS,
                "Checks are .rhai scripts in the project's folder",
            );
        }
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            for report in reports.iter() {
                ui.label(theme::bold(folders::relative(&report.script, context.project.folder())));
                for (index, check) in report.checks.iter().enumerate() {
                    if ui
                        .push_id((&report.script, index), |ui| {
                            check_row(ui, context, report, check, is_busy)
                        })
                        .inner
                    {
                        wanted = Some((
                            Some(report.script.clone()),
                            Selection::Named(check.name.clone()),
                        ));
                    }
                }
                report.error.iter().for_each(|error| explain(ui, context, report, error));
            }
        });
        drop(reports);
        if let Some((script, selection)) = wanted {
            start(ui, context, found, script, selection);
        }
    }
}

/// Runs one script, or else all that there are now, on a thread of its own.
fn start(
    ui: &Ui,
    context: &DebugContext,
    found: Arc<Found>,
    script: Option<PathBuf>,
    selection: Selection,
) {
    let (folder, drafts, window) =
        (context.project.folder().to_owned(), context.documents.drafts(), ui.ctx().clone());
    let environment = Environment { cancel: found.cancel.clone(), ..scripts::environment() };
    let permissions = context.permissions.clone();
    found.cancel.store(false, Ordering::Relaxed);
    found.is_busy.store(true, Ordering::Release);
    let shared = found.clone();
    let work = move || {
        let scripts = script.map(|script| vec![script]).unwrap_or_else(|| {
            let all = Script::find(&environment.files, &folder);
            found.reports().retain(|report| all.contains(&report.script));
            all
        });
        let overlays = drafts.into_overlays();
        let options =
            Options { overlays, permissions, selection, root: Some(folder), ..Options::default() };
        for path in scripts.iter().take_while(|_| !found.cancel.load(Ordering::Relaxed)) {
            found.merge(run_script(path, &options, &environment), &options.selection);
            window.request_repaint();
        }
        found.is_busy.store(false, Ordering::Release);
        window.request_repaint();
    };
    if std::thread::Builder::new().stack_size(Script::STACK_SIZE).spawn(work).is_err() {
        shared.is_busy.store(false, Ordering::Release);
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
    report: &Report,
    check: &Check,
    is_busy: bool,
) -> bool {
    let palette = theme::palette(ui);
    let (symbol, colour) = match check.outcome {
        Outcome::Passed => (icon::SUCCESS, palette.success),
        Outcome::Failed(_) => (icon::ERROR, palette.error),
        Outcome::Skipped => (icon::CHECKS, palette.faint),
    };
    let row = ui.horizontal(|ui| {
        let run = ui
            .add_enabled_ui(!is_busy, |ui| widgets::icon_button(ui, icon::RUN, "Run this check"))
            .inner;
        ui.colored_label(colour, symbol);
        if ui.add(egui::Label::new(&check.name).sense(egui::Sense::click())).clicked() {
            context.requests.push(Request::GoToSource(Location {
                path: report.script.clone(),
                line: check.line,
            }));
        }
        run.clicked()
    });
    if let Some(failure) = check.failure() {
        ui.indent("failure", |ui| explain(ui, context, report, failure));
    }
    row.inner
}

fn explain(ui: &mut Ui, context: &mut DebugContext, report: &Report, failure: &Failure) {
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
            match replay.build(&context.project.files) {
                Ok(build) => {
                    _ = context.runner.reenact(Arc::new(build), replay.events.clone(), replay.clock)
                }
                Err(error) => context.runner.perform(|_| Err(error)),
            }
        }
        if let Some(line) = failure.script_line
            && ui.button("Go to the script").clicked()
        {
            context
                .requests
                .push(Request::GoToSource(Location { path: report.script.clone(), line }));
        }
    });
}
