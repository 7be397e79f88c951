//! The panes, and how they are arranged.

mod dock;
mod pane;
mod stored;
mod style;

pub use dock::{Dock, Tab};
pub use pane::Pane;
pub use stored::Layout;
pub use style::dock_style;
