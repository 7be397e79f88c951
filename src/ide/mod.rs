//! The window: editor, screen and debugger panes over a project and its debugger.

pub mod debug;
pub mod text;
pub mod theme;
pub mod widgets;
