//! The panes, and how they are arranged.

mod dock;
mod pane;
mod stored;
mod style;
mod tab_bar;

pub use dock::{Dock, Tab};
pub use pane::Pane;
pub use stored::Layout;
pub use style::dock_style;
pub use tab_bar::TabBars;
