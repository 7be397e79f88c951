//! The state of a running script: its programs, and the checks so far.

mod checks;

use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use rhai::EvalAltResult;

use crate::grading::roles::{Owner, Roles};
use crate::guest::{Guest, SavedGuest};
use crate::limits::{Timeouts, Usage};
use crate::load::{LoadOptions, Loader};
use crate::random::Random;
use crate::report::{Checked, Disclosure};
use crate::{Failure, Report, provenance};
use checks::OpenCheck;
pub use checks::{CheckKind, NewCheck};

const MAX_LOG: usize = 1 << 20;
/// Each can hold several megabytes.
const MAX_SNAPSHOTS: usize = 200;

/// The program that code outside checks works on, and that each check starts from.
struct SetUp {
    guest: Guest,
    /// Where checks start. It is saved only when one first touches the program.
    start: Option<SavedGuest>,
    /// An earlier check has moved the program on from there.
    must_rewind: bool,
}

impl SetUp {
    fn new(guest: Guest) -> Self {
        Self { guest, start: None, must_rewind: false }
    }

    fn guest(&mut self, is_for_check: bool) -> Checked<&mut Guest> {
        if std::mem::take(&mut self.must_rewind)
            && let Some(start) = &self.start
        {
            self.guest.restore(start)?;
        }
        match is_for_check {
            true => _ = self.start.get_or_insert_with(|| self.guest.save()),
            false => self.start = None,
        }
        Ok(&mut self.guest)
    }
}

pub struct Harness {
    pub loader: Loader,
    pub timeouts: Timeouts,
    /// Whether any of the student's programs has been run.
    pub has_run: bool,
    /// What the open check has used, or else the set-up.
    usage: Usage,
    /// When the script was first seen computing since a program last ran.
    computing_since: Option<Duration>,
    /// The snapshots that the script was given.
    snapshots: Vec<Weak<SavedGuest>>,
    /// In grading, a program that failed to load stays here to fail the checks that are about it.
    set_up: Option<Checked<SetUp>>,
    check: Option<OpenCheck>,
    /// Within `with_reference`, which charges the student nothing: the usage is to be put back.
    reference: Option<(Guest, Usage)>,
    pub report: Report,
    pub random: Random,
    /// What the random inputs of each later check come from.
    seed: u64,
    /// How often each check's name has been repeated.
    names: HashMap<String, usize>,
}

impl Harness {
    pub fn new(loader: Loader) -> Self {
        let mut harness = Self {
            random: Random::new(0, ""),
            seed: 0,
            names: HashMap::new(),
            report: Report::empty(&loader.script),
            loader,
            timeouts: Timeouts::default(),
            has_run: false,
            usage: Usage::default(),
            computing_since: None,
            snapshots: Vec::new(),
            set_up: None,
            check: None,
            reference: None,
        };
        harness.reseed(0);
        harness
    }

    pub fn log(&mut self, line: &str) {
        let log = &mut self.report.log;
        if log.len() < MAX_LOG {
            log.extend([&line[..line.floor_char_boundary(MAX_LOG)], "\n"]);
        }
    }

    pub fn load(&mut self, name: Option<&str>, chosen: LoadOptions) -> Checked<()> {
        self.refuse_within_reference("load")?;
        self.roles().into_iter().for_each(Roles::forget_judged);
        let guest = self.loader.load(name, chosen).map(|guest| self.recorded(guest));
        match &mut self.check {
            Some(check) => check.guest = Some(guest?),
            None if self.loader.grading.is_some() => self.set_up = Some(guest.map(SetUp::new)),
            None => self.set_up = Some(Ok(SetUp::new(guest?))),
        }
        Ok(())
    }

    /// Adds a program that has just been loaded to the execution record.
    fn recorded(&mut self, mut guest: Guest) -> Guest {
        if self.loader.options.record {
            let program = provenance::describe(&mut guest.session);
            if !self.report.programs.contains(&program) {
                self.report.programs.push(program);
            }
        }
        guest
    }

    /// The program that the script's functions work on, which is loaded by default if need be.
    pub fn guest(&mut self) -> Checked<&mut Guest> {
        let has_own = self.check.as_ref().is_some_and(|check| check.guest.is_some());
        if self.set_up.is_none() && self.reference.is_none() && !has_own {
            let guest = self.loader.load(None, LoadOptions::default())?;
            self.set_up = Some(Ok(SetUp::new(self.recorded(guest))));
        }
        let is_for_check = self.check.is_some();
        // Whatever a check does with a program can fail it, and so judges that program.
        if is_for_check
            && self.reference.is_none()
            && let Ok(Some(owner)) = self.current_owner()
            && let Some(roles) = self.roles()
        {
            roles.note_observation(&owner);
        }
        match (&mut self.reference, &mut self.check, &mut self.set_up) {
            (Some((guest, _)), ..) | (_, Some(OpenCheck { guest: Some(guest), .. }), _) => {
                Ok(guest)
            }
            (.., Some(Ok(set_up))) => set_up.guest(is_for_check),
            (.., Some(Err(failure))) => Err(failure.clone()),
            (.., None) => unreachable!("a program has just been loaded"),
        }
    }

    /// As [`Self::guest`], for a function that gives the script a value to judge the program by.
    pub fn observe(&mut self) -> Checked<&mut Guest> {
        if self.loader.grading.is_some() {
            let owner = self.guest()?.owner.clone();
            self.roles().into_iter().for_each(|roles| roles.note_observation(&owner));
        }
        self.guest()
    }

    /// Call before anything that can pass or fail the open check.
    pub fn note_verdict(&mut self) -> Checked<()> {
        if self.check.is_none() || self.reference.is_some() || self.loader.grading.is_none() {
            return Ok(());
        }
        let current = self.current_owner()?;
        if let (Some(grading), Some(check)) = (&mut self.loader.grading, self.report.checks.last())
        {
            grading.roles.note_verdict(&check.name, current.as_ref());
        }
        Ok(())
    }

    fn current_owner(&self) -> Checked<Option<Owner>> {
        let guest = match (self.check.as_ref().and_then(|it| it.guest.as_ref()), &self.set_up) {
            (Some(guest), _) | (_, Some(Ok(SetUp { guest, .. }))) => Some(guest),
            (_, Some(Err(failure))) => return Err(failure.clone()),
            (_, None) => None,
        };
        Ok(guest.map(|guest| guest.owner.clone()))
    }

    fn roles(&mut self) -> Option<&mut Roles> {
        self.loader.grading.as_mut().map(|grading| &mut grading.roles)
    }

    pub fn snapshot(&mut self) -> Checked<Rc<SavedGuest>> {
        self.snapshots.retain(|snapshot| snapshot.strong_count() > 0);
        if self.snapshots.len() == MAX_SNAPSHOTS {
            let message = format!("the script keeps the limit of {MAX_SNAPSHOTS} snapshots");
            return Err(Failure::of_script(message));
        }
        let saved = Rc::new(self.guest()?.save());
        self.snapshots.push(Rc::downgrade(&saved));
        Ok(saved)
    }

    /// Lets `action` run the program, and counts what that uses against the open check.
    pub fn drive<T>(&mut self, action: impl FnOnce(&mut Guest) -> Checked<T>) -> Checked<T> {
        let (timeouts, before) = (self.timeouts, self.usage);
        let guest = self.guest()?;
        (guest.timeouts, guest.usage) = (timeouts, before);
        let result = action(guest);
        let (usage, messages) = (guest.usage, std::mem::take(&mut guest.messages));
        if (usage.frames, usage.cycles) != (before.frames, before.cycles) {
            self.computing_since = None;
        }
        self.has_run |= self.reference.is_none();
        self.usage = usage;
        messages.iter().for_each(|message| self.log(message));
        result
    }

    /// Why the script must be interrupted now, if it must. A count of its steps would not do: one
    /// step may take a nanosecond, or go over a whole picture or array.
    pub fn interruption(&mut self) -> Option<String> {
        if self.roles().is_some_and(|roles| roles.must_restart()) {
            return Some("the script is to be run again".into());
        } else if let Err(failure) = self.loader.check_time() {
            return Some(failure.message);
        }
        let (now, seconds) = (self.now(), self.timeouts.seconds);
        let computing = now.saturating_sub(*self.computing_since.get_or_insert(now));
        (computing > Duration::from_secs(seconds)).then(|| {
            format!("the script passed the limit of {seconds} seconds without running the program")
        })
    }

    fn now(&self) -> Duration {
        (self.loader.environment.processor_time)()
    }

    /// With no `name`, it is the assignment's solution. [`Self::end_reference`] must follow.
    pub fn begin_reference(&mut self, name: Option<&str>, chosen: LoadOptions) -> Checked<()> {
        self.refuse_within_reference("with_reference")?;
        let guest = self.loader.load_reference(name, chosen).map_err(blame_reference)?;
        self.reference = Some((self.recorded(guest), std::mem::take(&mut self.usage)));
        Ok(())
    }

    pub fn end_reference<T>(&mut self, result: Result<T, Box<EvalAltResult>>) -> Checked<T> {
        let result = result.map_err(|error| blame_reference(self.located(&error)));
        if let Some((_, usage)) = self.reference.take() {
            self.usage = usage;
        }
        result
    }

    fn refuse_within_reference(&self, function: &str) -> Checked<()> {
        match self.reference {
            Some(_) => Err(Failure::of_script(format!("{function} cannot be in with_reference"))),
            None => Ok(()),
        }
    }

    /// The failure that an error stands for, with where the program stood.
    fn located(&mut self, error: &EvalAltResult) -> Box<Failure> {
        let mut failure = Failure::of_error(error);
        let guest = match (&mut self.reference, &mut self.check, &mut self.set_up) {
            (Some((guest, _)), ..) | (_, Some(OpenCheck { guest: Some(guest), .. }), _) => guest,
            (.., Some(Ok(SetUp { guest, must_rewind: false, .. }))) => guest,
            _ => return failure,
        };
        if failure.blames_program {
            failure.guest_line = failure.guest_line.or_else(|| guest.line_to_blame());
            failure.replay = guest.replay();
            if let Some(warning) =
                guest.why_it_never_began().filter(|_| failure.guest_line.is_none())
            {
                failure.message += &format!(" ({warning})");
            }
        }
        failure
    }

    pub fn finish(&mut self, result: Result<(), Box<EvalAltResult>>) -> Report {
        self.report.error = match result {
            Err(error) => {
                if let (Ok(Some(owner)), Some(roles)) = (self.current_owner(), self.roles()) {
                    roles.note_judged_alone(&owner);
                }
                let mut failure = *self.located(&error);
                // The set-up may be that of hidden checks.
                let script = &self.loader.script;
                let has_hidden = script.is_hidden()
                    || script.text.contains("hidden_check")
                    || self.report.checks.iter().any(|check| check.is_hidden);
                if has_hidden && failure.disclosure == Disclosure::AsItsCheck {
                    failure.disclosure = Disclosure::Never;
                }
                Some(failure)
            }
            Ok(()) if self.report.checks.is_empty() && self.loader.script.hidden.is_none() => {
                Some(*Failure::of_slip("the script has no checks"))
            }
            Ok(()) => None,
        };
        self.report.notes = std::mem::take(&mut self.loader.notes);
        self.report.inputs = std::mem::take(&mut self.loader.inputs);
        std::mem::take(&mut self.report)
    }
}

/// What goes wrong with the teacher's program is no fault of the student's.
fn blame_reference(mut failure: Box<Failure>) -> Box<Failure> {
    failure.message = format!("in the reference: {}", failure.message);
    (failure.blames_program, failure.disclosure) = (false, Disclosure::Never);
    failure
}
