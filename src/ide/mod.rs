//! The window: editor, screen and debugger panes over a project and its debugger.

pub mod theme;
pub mod widgets;
