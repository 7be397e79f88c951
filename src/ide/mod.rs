//! The window: editor, screen and debugger panes over a project and its debugger.
//!
//! [`Ide`] shows the start page or a `workspace`. A workspace joins the open `project` to the `run`,
//! and lends each pane what it needs. Panes and menus change little themselves: they make a
//! `request`, which is carried out once the frame is drawn. The computer is reached only through
//! [`host`], and whatever takes long is a `task`. The window is redrawn only on input, or when
//! something has happened in the background.

mod actions;
mod app;
mod assets;
mod breakpoints;
mod chrome;
mod colour_picker;
mod debug;
pub(crate) mod dialogs;
mod documents;
mod editor;
mod folders;
mod gallery;
pub mod gamepads;
pub mod host;
mod keymap;
mod layout;
mod logo;
mod manual;
pub mod markdown;
mod panes;
pub mod player;
mod preferences;
mod project;
mod request;
mod run;
mod screen_window;
mod shortcuts;
mod source;
mod status;
mod store;
mod task;
pub mod text;
pub(crate) mod theme;
pub(crate) mod widgets;
mod workspace;
mod zoom;

pub use app::{HostCommand, Ide, ProjectOnShow};
pub use logo::window_icon;
pub use panes::screen::RunRemote;
pub use player::Player;
pub use preferences::Preferences;
pub use screen_window::{ScreenFeed, ScreenWindow};
