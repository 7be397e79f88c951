//! Runs a script from its first line to its last.

use std::cell::RefCell;
use std::rc::Rc;

use crate::grading::roles::Roles;
use crate::harness::Harness;
use crate::load::Loader;
use crate::{Environment, Options, Report, Script, TeacherFiles, functions};

impl Script {
    /// Runs the script on the programs beside it, and then any hidden checks. It can take seconds.
    pub fn run(&self, options: &Options, environment: &Environment) -> Report {
        // Only hidden checks need files that do not lie beside the program anyway.
        let teacher_files = match self.parts().any(Self::is_hidden) {
            true => TeacherFiles::read(&environment.files, self, &[], None),
            false => Ok(TeacherFiles::default()),
        };
        let teacher_files = match teacher_files {
            Ok(teacher_files) => teacher_files,
            Err(error) => return Report::of_error(self, format!("{error:#}")),
        };
        let run = |part: &Self| {
            let (options, environment) = (options.clone(), environment.clone());
            Loader::new(part.clone(), options, environment, teacher_files.clone(), None).run().0
        };
        let mut report = run(self);
        self.hidden.iter().for_each(|hidden| report.append(run(hidden)));
        report
    }
}

impl Loader {
    /// Also gives what the run has shown of the names that the script loads.
    pub fn run(self) -> (Report, Roles) {
        let (text, name) = (self.script.text.clone(), self.script.path.display().to_string());
        let harness = Rc::new(RefCell::new(Harness::new(self)));
        let engine = functions::engine(&harness);
        let result = engine.compile(text).map_err(Into::into).and_then(|mut tree| {
            tree.set_source(name);
            engine.run_ast(&tree)
        });
        let mut harness = harness.borrow_mut();
        let report = harness.finish(result);
        (report, harness.loader.grading.take().map(|grading| grading.roles).unwrap_or_default())
    }
}
