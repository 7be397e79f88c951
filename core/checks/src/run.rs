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
        let allowance = Allowance { limits, began: (environment.processor_time)() };
        let view = match SubmissionView::new(&environment.files, submission, self, options) {
            Ok(view) => Arc::new(view),
            Err(error) => return Report::of_error(self, format!("{error:#}")),
        };
        let pictures = options.pictures.as_ref().map(|pictures| pictures.join(&submission.name));
        let options = Options { pictures, update_pictures: false, ..options.clone() };
        let mut roles = Roles::default();
        let mut report = loop {
            let grading = Some(Grading { view: view.clone(), allowance, roles });
            let loader = Loader::new(self.clone(), options.clone(), environment.clone(), grading);
            match self.run_with(loader) {
                (_, Some(corrected)) => roles = corrected,
                (report, None) => break report,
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

    /// Also gives the roles for another attempt, if this one presumed wrongly.
    fn run_with(&self, loader: Loader) -> (Report, Option<Roles>) {
        let harness = Rc::new(RefCell::new(Harness::new(loader)));
        let result = functions::engine(&harness).run(&self.text);
        let mut harness = harness.borrow_mut();
        let report = harness.finish(result);
        (report, harness.loader.grading.take().and_then(|grading| grading.roles.for_restart()))
    }
}
