//! Runs a script from its first line to its last.

use std::cell::RefCell;
use std::rc::Rc;

use super::bench::Bench;
use super::limits::Confinement;
use super::{Options, Report, Script, functions};

impl Script {
    /// Runs the script. It can take seconds, and needs a stack of a few megabytes.
    pub fn run(&self, options: &Options) -> Report {
        self.run_confined(options, None)
    }

    pub(super) fn run_confined(
        &self,
        options: &Options,
        confinement: Option<Confinement>,
    ) -> Report {
        let bench = Rc::new(RefCell::new(Bench::new(self.clone(), options.clone(), confinement)));
        let result = functions::engine(&bench).run(&self.text);
        bench.borrow_mut().finish(result)
    }
}
