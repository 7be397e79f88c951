//! Runs a script from its first line to its last.

use std::cell::RefCell;
use std::path::MAIN_SEPARATOR;
use std::rc::Rc;
use std::sync::Arc;

use crate::harness::Harness;
use crate::limits::Allowance;
use crate::load::{Grading, Loader};
use crate::roles::Roles;
use crate::view::SubmissionView;
use crate::{Environment, Limits, Options, Report, Script, Submission, functions};

impl Script {
    /// The stack that a thread needs to run any script.
    pub const STACK_SIZE: usize = 16 << 20;

    /// Runs the script on the programs beside it. It can take seconds.
    pub fn run(&self, options: &Options, environment: &Environment) -> Report {
        let loader = Loader::new(self.clone(), options.clone(), environment.clone(), None);
        self.run_with(loader).0
    }

    /// Runs the script on one submission, which can change no file and see only its own.
    pub fn grade(
        &self,
        submission: &Submission,
        limits: Limits,
        options: &Options,
        environment: &Environment,
    ) -> Report {
        let view = match SubmissionView::new(&environment.files, submission, self, options) {
            Ok(view) => Arc::new(view),
            Err(error) => return Report::of_error(self, format!("{error:#}")),
        };
        let pictures = options.pictures.as_ref().map(|pictures| pictures.join(&submission.name));
        let attempt = |roles, pictures| {
            // The student is not charged for the time of an attempt that gave no marks.
            let allowance = Allowance { limits, began: (environment.processor_time)() };
            let grading = Some(Grading { view: view.clone(), allowance, roles });
            let options = Options { pictures, update_pictures: false, ..options.clone() };
            self.run_with(Loader::new(self.clone(), options, environment.clone(), grading))
        };
        let mut roles = Roles::default();
        let mut report = loop {
            let (report, learnt) = attempt(roles, pictures.clone());
            match learnt.for_restart(|trial| attempt(trial, None).0) {
                Some(corrected) => roles = corrected,
                None => break report,
            }
        };
        // Where the class lies on the teacher's computer means nothing to a student.
        let folder = format!("{}{MAIN_SEPARATOR}", view.folder().display());
        for failure in report.failures_mut() {
            failure.message = failure.message.replace(&folder, "");
        }
        report.log = report.log.replace(&folder, "");
        report
    }

    /// Also gives what the run has shown of the names that the script loads.
    fn run_with(&self, loader: Loader) -> (Report, Roles) {
        let harness = Rc::new(RefCell::new(Harness::new(loader)));
        let result = functions::engine(&harness).run(&self.text);
        let mut harness = harness.borrow_mut();
        let report = harness.finish(result);
        (report, harness.loader.grading.take().map(|grading| grading.roles).unwrap_or_default())
    }
}
