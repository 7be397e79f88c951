//! The window: editor, screen and debugger panes over a project and its debugger.

pub mod text;
pub mod theme;
pub mod widgets;
