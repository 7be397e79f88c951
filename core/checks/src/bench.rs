//! The state of a running script: its program, and the checks so far.

use std::rc::{Rc, Weak};
use std::time::Instant;

use rhai::EvalAltResult;

use super::guest::{Guest, Moment};
use super::limits::{Confinement, MOST_CALLS, MOST_ITEMS, MOST_TEXT, Spent, Waits};
use super::load::{self, LoadOptions};
use super::report::Checked;
use super::watchdog::Watchdog;
use super::{Check, Failure, Options, Outcome, Reenactment, Report, Script, provenance};

const LOG_LIMIT: usize = 1 << 20;
const MOST_CHECKS: usize = 100_000;
/// Each can hold several megabytes.
const MOST_SNAPSHOTS: usize = 200;

/// What is put back when a check ends.
struct Outside {
    waits: Waits,
    /// The program that was loaded outside, once the check has loaded its own.
    displaced: Option<Option<Guest>>,
    began: Instant,
    spent: Spent,
}

pub struct Bench {
    pub script: Script,
    pub options: Options,
    pub confinement: Option<Confinement>,
    pub waits: Waits,
    /// By the present check, or else by the script outside checks.
    pub spent: Spent,
    /// The present check passes only if the program is caught out.
    pub is_negative_control: bool,
    pub watchdog: Watchdog,
    /// Those that the script was given.
    snapshots: Vec<Weak<Moment>>,
    guest: Option<Guest>,
    /// Where each check starts: the program as the script left it outside checks.
    start: Option<Moment>,
    /// A check has moved the program on from there.
    must_rewind: bool,
    outside: Option<Outside>,
    report: Report,
}

impl Bench {
    pub fn new(script: Script, options: Options, confinement: Option<Confinement>) -> Self {
        let (path, script_sha256) = (script.path.clone(), script.sha256.clone());
        Self {
            script,
            options,
            confinement,
            waits: Waits::default(),
            spent: Spent::default(),
            is_negative_control: false,
            watchdog: Watchdog::new(),
            snapshots: Vec::new(),
            guest: None,
            start: None,
            must_rewind: false,
            outside: None,
            report: Report { script: path, script_sha256, ..Report::default() },
        }
    }

    pub fn log(&mut self, line: &str) {
        let log = &mut self.report.log;
        if log.len() < LOG_LIMIT {
            log.extend([&line[..line.floor_char_boundary(LOG_LIMIT)], "\n"]);
        }
    }

    pub fn load(&mut self, name: Option<&str>, chosen: LoadOptions) -> Checked<()> {
        let build =
            load::build(&self.script, &self.options, self.confinement.as_ref(), name, chosen)?;
        let mut guest = Guest::new(build, &self.options, self.confinement.as_ref())?;
        if self.options.record {
            let program = provenance::describe(&mut guest.session);
            if !self.report.programs.contains(&program) {
                self.report.programs.push(program);
            }
        }
        let previous = self.guest.replace(guest);
        match &mut self.outside {
            Some(outside) => _ = outside.displaced.get_or_insert(previous),
            None => (self.start, self.must_rewind) = (None, false),
        }
        Ok(())
    }

    /// The program, which is loaded by default if need be. Checks share one state to start from,
    /// so it is saved and put back only when something touches the program.
    pub fn guest(&mut self) -> Checked<&mut Guest> {
        if self.guest.is_none() {
            // Loaded as if outside the check, so that later ones have it too.
            let outside = self.outside.take();
            let loaded = self.load(None, LoadOptions::default());
            self.outside = outside;
            loaded?;
        }
        let guest = self.guest.as_mut().expect("a program has just been loaded");
        if self.outside.as_ref().is_some_and(|outside| outside.displaced.is_some()) {
            return Ok(guest);
        }
        if std::mem::take(&mut self.must_rewind)
            && let Some(start) = &self.start
        {
            guest.return_to(start)?;
        }
        match self.outside {
            Some(_) => _ = self.start.get_or_insert_with(|| guest.moment()),
            None => self.start = None,
        }
        Ok(guest)
    }

    pub fn snapshot(&mut self) -> Checked<Rc<Moment>> {
        self.snapshots.retain(|snapshot| snapshot.strong_count() > 0);
        if self.snapshots.len() == MOST_SNAPSHOTS {
            let message = format!("the script keeps the limit of {MOST_SNAPSHOTS} snapshots");
            return Err(Failure::of_script(message));
        }
        let moment = Rc::new(self.guest()?.moment());
        self.snapshots.push(Rc::downgrade(&moment));
        Ok(moment)
    }

    /// Lets `action` run the program, on this check's account.
    pub fn drive<T>(&mut self, action: impl FnOnce(&mut Guest) -> Checked<T>) -> Checked<T> {
        let (waits, spent) = (self.waits, self.spent);
        let guest = self.guest()?;
        (guest.waits, guest.spent) = (waits, spent);
        let result = action(guest);
        let (spent, messages) = (guest.spent, std::mem::take(&mut guest.messages));
        if (spent.frames, spent.cycles) != (self.spent.frames, self.spent.cycles) {
            self.watchdog.reset();
        }
        self.spent = spent;
        messages.iter().for_each(|message| self.log(message));
        result
    }

    /// Says whether the check's body should run. If so, [`Self::end_check`] must follow.
    pub fn begin_check(
        &mut self,
        name: &str,
        points: f64,
        line: u32,
        must_fail: bool,
    ) -> Checked<bool> {
        if self.outside.is_some() {
            return Err(Failure::of_script("a check cannot be inside another"));
        } else if self.report.checks.len() == MOST_CHECKS {
            return Err(Failure::of_script(format!("there are more than {MOST_CHECKS} checks")));
        }
        let (name, outcome, time) = (name.to_owned(), Outcome::Skipped, Default::default());
        let is_selected = self.options.selection.includes(&name);
        self.report.checks.push(Check { name, line, points, outcome, frames: 0, cycles: 0, time });
        if is_selected {
            self.is_negative_control = must_fail;
            self.watchdog.reset();
            let (waits, spent) = (self.waits, std::mem::take(&mut self.spent));
            self.outside = Some(Outside { waits, displaced: None, began: Instant::now(), spent });
        }
        Ok(is_selected)
    }

    pub fn end_check(&mut self, result: Result<(), Box<EvalAltResult>>) {
        self.watchdog.reset();
        let must_fail = std::mem::take(&mut self.is_negative_control);
        let outcome = match result.map_err(|error| self.failure(&error)) {
            Ok(()) if must_fail => {
                let failure = Failure::of_program("this should have failed, but nothing did");
                let script_line = self.report.checks.last().map(|check| check.line);
                Outcome::Failed(Box::new(Failure { script_line, ..*failure }))
            }
            Ok(()) => Outcome::Passed,
            Err(failure) if must_fail && failure.blames_program => Outcome::Passed,
            Err(failure) => Outcome::Failed(failure.into()),
        };
        let (Some(outside), Some(check)) = (self.outside.take(), self.report.checks.last_mut())
        else {
            return;
        };
        (check.frames, check.cycles) = (self.spent.frames, self.spent.cycles);
        (check.outcome, check.time) = (outcome, outside.began.elapsed());
        (self.waits, self.spent, self.must_rewind) = (outside.waits, outside.spent, true);
        if let Some(guest) = outside.displaced {
            self.guest = guest;
        }
    }

    /// The failure that an error stands for, with where the script and the program stood.
    fn failure(&mut self, error: &EvalAltResult) -> Failure {
        let inner = error.unwrap_inner();
        let mut failure = match inner {
            EvalAltResult::ErrorRuntime(thrown, _) if thrown.is::<Failure>() => thrown.clone_cast(),
            EvalAltResult::ErrorTerminated(why, _) => *Failure::of_script(why),
            EvalAltResult::ErrorDataTooLarge(..) => *Failure::of_script(format!(
                "a value is over the limit of {} MB of text or {MOST_ITEMS} items",
                MOST_TEXT >> 20
            )),
            EvalAltResult::ErrorStackOverflow(_) => *Failure::of_script(format!(
                "functions call one another deeper than the limit of {MOST_CALLS}"
            )),
            other => {
                let place = format!(" ({})", other.position());
                // Text pasted from a web page has these, and they look like any other space.
                let message = other.to_string().replace("'\u{A0}'", "no-break space");
                *Failure::of_script(message.replace(&place, ""))
            }
        };
        failure.script_line = inner.position().line().map(|line| line as u32);
        let is_current =
            !self.must_rewind || self.outside.as_ref().is_some_and(|it| it.displaced.is_some());
        if let Some(guest) = self.guest.as_mut().filter(|_| is_current && failure.blames_program) {
            let session = &mut guest.session;
            // After a halt the program counter is past the instruction that ended the run.
            let pc = session.machine().pc().wrapping_sub(guest.is_halted.into());
            failure.guest_line = failure.guest_line.or_else(|| super::guest::line_at(session, pc));
            failure.reenactment = self.confinement.is_none().then(|| Reenactment {
                build: session.program().build.clone(),
                events: session.recording.events(),
                clock: session.progress().clock,
            });
        }
        failure
    }

    pub fn finish(&mut self, result: Result<(), Box<EvalAltResult>>) -> Report {
        self.report.error = match result {
            Err(error) => Some(self.failure(&error)),
            Ok(()) if self.report.checks.is_empty() => {
                Some(*Failure::of_script("the script has no checks"))
            }
            Ok(()) => None,
        };
        std::mem::take(&mut self.report)
    }
}
