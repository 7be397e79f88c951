//! Questions that cover the window until they are answered.

mod help;
mod keys;
mod palette;
mod parts;
mod picker;
mod settings;

pub use help::about;
pub use keys::KeysDialog;
pub use palette::{Choice, CommandPalette, Item};
pub use parts::{Answer, Field, ask, buttons, confirm, modal, on, tell};
pub use picker::Picker;
pub use settings::{ProjectSettings, SettingsRequest, settings};
