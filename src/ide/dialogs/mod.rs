//! Questions that cover the window until they are answered.

mod help;
mod palette;
mod parts;
mod picker;
mod settings;

pub use help::{about, shortcuts};
pub use palette::{Choice, CommandPalette, Item};
pub use parts::{Answer, Field, ask, buttons, confirm, modal, on, tell};
pub use picker::Picker;
pub use settings::{ProjectSettings, SettingsRequest, settings};
