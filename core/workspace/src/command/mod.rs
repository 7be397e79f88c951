//! What the faces share of a project's own build command: when it is due, and what it reported.
//! Running it is a host's work.

mod messages;
mod problems;
mod sources;

use std::sync::Arc;

pub use sources::CommandSources;
use trap15_project::Build;

/// Runs one project's build command: on request, and whenever a source has changed. Only the
/// user's yes may lead to one. Dropping it ends the command.
pub trait CommandRunner {
    fn request(&mut self);

    /// Ends the command if it is running. That counts as a failure.
    fn cancel(&mut self);

    /// Whether the command is running or about to, so that its outputs may be half written.
    fn is_busy(&self) -> bool;

    /// How the command came out, once after each time that it was busy.
    fn take_outcome(&mut self) -> Option<CommandOutcome>;
}

#[derive(Clone, Debug)]
pub struct CommandOutcome {
    /// All that the command printed.
    pub transcript: String,
    /// The errors and warnings in that, as a build with no program. It has an error exactly if
    /// the command failed.
    pub problems: Arc<Build>,
}

impl CommandOutcome {
    pub fn has_failed(&self) -> bool {
        self.problems.has_errors()
    }
}
