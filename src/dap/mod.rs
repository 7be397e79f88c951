//! The debug adapter: the debugger for other editors, over standard input and output.
//!
//! One thread reads requests. Another answers them in order, and between answers polls the
//! [`trap15_debugger::Runner`], so a program runs no faster than the editor takes what it prints.
//! The main thread is kept for the program's window, as some systems demand.

mod adapter;
mod breakpoints;
mod build_command;
mod client;
mod console;
mod control;
mod launch;
mod memory;
mod notices;
mod panel;
mod sources;
mod stack;
mod tree;
mod variables;
#[cfg_attr(not(feature = "ide"), path = "no_window.rs")]
mod window;

use std::sync::mpsc;
use std::thread;

use anyhow::{Result, anyhow};
use trap15_host::Permissions;
use trap15_project::Settings;

use adapter::Adapter;
pub use build_command::BuildConsent;

/// What the user has said on the command line. Only this can grant anything, since a launch
/// configuration may have arrived with the project.
pub struct Options {
    pub settings: Settings,
    pub permissions: Permissions,
    pub build_consent: BuildConsent,
}

/// Serves one editor until it leaves.
pub fn serve(options: Options) -> Result<()> {
    let (sender, inbox) = mpsc::channel();
    client::read_requests(sender.clone());
    let (window, opener) = window::link(sender.clone());
    let adapter = thread::spawn(move || Adapter::new(options, sender, inbox, window).serve());
    opener.serve();
    adapter.join().map_err(|_| anyhow!("the debug adapter ended on an internal error"))
}
