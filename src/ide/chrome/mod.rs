//! The bars around the panes.

pub mod menus;
pub mod status_bar;
pub mod toolbar;
