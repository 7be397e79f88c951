//! The window: editor, screen and debugger panes over a project and its debugger.
//!
//! [`Ide`] shows the start page or a `workspace`. A workspace owns the open project's `documents`,
//! the background builds of their text (`source`) and the running program, and lends each pane what
//! it needs. Panes and menus change little themselves: they make a `request`, which is carried out
//! once the frame is drawn. The window is redrawn only on input or news from another thread.

mod actions;
mod app;
mod breakpoints;
mod chrome;
mod debug;
mod dialogs;
mod documents;
mod editor;
mod folders;
mod gallery;
mod launch;
mod layout;
mod logo;
mod native;
mod panes;
mod player;
mod preferences;
mod request;
mod source;
mod store;
pub mod text;
mod theme;
mod widgets;
mod workspace;

pub use app::Ide;
pub use launch::Launch;
pub use player::play;
use preferences::Preferences;
use store::Store;

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> anyhow::Result<()> {
    let preferences = Preferences::load(&Store::new(launch.folders().data, || ()));
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(preferences.window_size.unwrap_or([1600.0, 960.0]))
        .with_maximized(preferences.maximized)
        .with_min_inner_size([720.0, 460.0]);
    native::open_window("Trap15", viewport, |context| Ide::new(context, launch))
}
